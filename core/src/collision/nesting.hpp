// Which side of a frame or a ring something is on. Flights do not record it, so it is read from the positions: of the
// arrangements that are possible, the one with the least overlap. Rounding cannot turn that over.
#pragma once

#include <span>

#include "model/feature.hpp"
#include "model/tolerance.hpp"

namespace carom {

/// Any body, peg, tip or ring: a box with its corners rounded by `radius`, which may be hollow.
struct Outline {
  Vec2 half_size;
  double radius = 0;
  bool hollow = false;

  static constexpr Outline of(const Species& species) {
    if (species.shape == Shape::ball) return {{}, species.radius, false};
    return {species.half_size, 0, species.shape == Shape::frame};
  }
  static constexpr Outline of(const Feature& circle) { return {{}, circle.radius, circle.kind == Feature::Kind::ring}; }

  [[nodiscard]] constexpr bool is_round() const { return half_size == Vec2{}; }
};

/// The distance from a point to a box around the origin; negative within it.
inline double distance_to_box(Vec2 point, Vec2 half_size) {
  const Vec2 beyond = absolute(point) - half_size;
  return beyond.x > 0 && beyond.y > 0 ? length(beyond) : std::max(beyond.x, beyond.y);
}

/// How far the centre of `inner` can be from that of a frame, on each axis.
constexpr Vec2 room_in_frame(const Outline& frame, const Outline& inner) {
  return frame.half_size - inner.half_size - Vec2{inner.radius, inner.radius};
}

/// The least gap between a frame or a ring and something within it, their centres being `apart`.
inline double gap_within(const Outline& outer, const Outline& inner, Vec2 apart) {
  if (outer.is_round()) return outer.radius - inner.radius - length(absolute(apart) + inner.half_size);
  const Vec2 gaps = room_in_frame(outer, inner) - absolute(apart);
  return std::min(gaps.x, gaps.y);
}

/// A frame and a wall with no thickness could touch with nothing to tell on which side of the frame the wall lies.
/// So a frame stops short of a wall by a few times what rounding can carry it. `reach` is the size of the numbers that
/// are rounded: coordinates, and speed times time. The cap is still several roundings where precision runs out.
inline double frame_skin(const Species& frame, double reach) {
  return std::min(4 * kRounding * reach, width_of(frame) / 5);
}

/// A wall this near to the side of a frame lies on it. Approaches too slow to be hits can carry it a little way in.
constexpr double side_band(Vec2 half_size, double slack) { return slack + 0x1p-42 * (half_size.x + half_size.y); }

enum class Nesting : std::uint8_t { apart, first_within, second_within };

/// `offset` leads from the first centre to the second. A tip that lies on the side of a frame is on the side that its
/// wall runs to, and outside if the wall runs along the frame.
inline Nesting nesting_of(const Outline& first, const Outline& second, Vec2 offset, std::span<const Vec2> shoulders,
                          double slack) {
  if (!first.hollow && !second.hollow) return Nesting::apart;
  const double band = side_band(first.half_size, slack);
  if (first.hollow && !shoulders.empty() && std::abs(distance_to_box(offset, first.half_size)) <= band) {
    const double step = kTouch * std::min(first.half_size.x, first.half_size.y) + 8 * band;
    const auto runs_in = [&](Vec2 way) { return distance_to_box(offset + way * step, first.half_size) < -2 * band; };
    return std::ranges::any_of(shoulders, runs_in) ? Nesting::second_within : Nesting::apart;
  }
  const double outside = distance_to_box(offset, first.half_size + second.half_size) - first.radius - second.radius;
  const double first_within = second.hollow ? gap_within(second, first, offset) : -kInfinity;
  const double second_within = first.hollow ? gap_within(first, second, offset) : -kInfinity;
  if (outside >= std::max(first_within, second_within)) return Nesting::apart;
  return first_within >= second_within ? Nesting::first_within : Nesting::second_within;
}

/// A wall within a frame meets it with its tips alone.
inline bool is_within_frame(const Feature& face, const Species& body, Vec2 position) {
  if (body.shape != Shape::frame) return false;
  const Vec2 offset = absolute(face.centre - position);
  const Vec2 farthest = offset + absolute(face.direction) * face.half_length;
  return distance_to_box(offset, body.half_size) < -side_band(body.half_size, rounding_at(face.centre, body.radius)) &&
         distance_to_box(farthest, body.half_size) <= touch_depth(position, width_of(body));
}

}  // namespace carom
