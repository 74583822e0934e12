// What counts as touching. Every tolerance is a share of a size or of a coordinate, so none has units.
#pragma once

#include "model/flight.hpp"

namespace carom {

/// An overlap up to this share of the smaller body's width is a touch.
inline constexpr double kTouch = 1e-6;

/// A few roundings, as a share of the numbers that were rounded.
inline constexpr double kRounding = 0x1p-50;

/// How far rounding may have moved something of this size at this place.
inline double rounding_at(Vec2 position, double size) {
  return kRounding * (std::max(std::abs(position.x), std::abs(position.y)) + size);
}

/// Half the sides of the box around a body.
constexpr Vec2 half_extent(const Species& species) {
  return species.shape == Shape::ball ? Vec2{species.radius, species.radius} : species.half_size;
}

/// A ball's diameter, or the shorter side of a block or a frame.
constexpr double width_of(const Species& species) {
  const Vec2 half = half_extent(species);
  return 2 * std::min(half.x, half.y);
}

/// The deepest overlap that is still a touch, for a body of this width at this place.
inline double touch_depth(Vec2 position, double width) { return kTouch * width + rounding_at(position, width); }

}  // namespace carom
