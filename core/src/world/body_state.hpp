// A body as everything above the solvers sees it.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "geometry/overlap.hpp"

namespace carom {

/// A body at the world's present time, whichever solver moves it. Its position is wrapped into a periodic box.
struct BodyState {
  Vec2 position;
  Vec2 velocity;
  double spin = 0;
  Party id = kNobody;
  std::uint32_t species = 0;
};

using BodyVisitor = std::function<void(std::span<const BodyState>)>;

constexpr bool is_ball(const Species& species) { return species.shape == Shape::ball; }
constexpr bool is_driven(const Species& species) { return species.mass == kInfinity; }
constexpr std::string_view kind_name(Shape shape) { return shape == Shape::ball ? "ball" : "block"; }

constexpr Bounds bounds_of(const Species& species, Vec2 position) {
  return Bounds{position, position}.grown(half_extent(species));
}

inline Bounds bounds_of(const Model& model, const BodyState& body) {
  return bounds_of(model.species[body.species], body.position);
}

inline Placed placed(const Model& model, const BodyState& body) { return {model.species[body.species], body.position}; }

/// Calls `visit` with a box and with its images one period away.
template <class Visit>
void for_each_image(const Model& model, const Bounds& box, const Visit& visit) {
  const Vec2 period = model.period();
  const int columns = model.periodic[0] ? 1 : 0;
  const int rows = model.periodic[1] ? 1 : 0;
  for (int row = -rows; row <= rows; ++row) {
    for (int column = -columns; column <= columns; ++column) visit(box.shifted({column * period.x, row * period.y}));
  }
}

inline bool touches_in_any_image(const Model& model, const Bounds& box, const Bounds& other) {
  bool touches = false;
  for_each_image(model, box, [&](const Bounds& image) { touches = touches || image.overlaps(other); });
  return touches;
}

inline bool is_fully_periodic(const Model& model) { return model.periodic[0] && model.periodic[1]; }

/// Brings a position into [0, size) on each periodic axis.
inline Vec2 wrapped(const Model& model, Vec2 position) {
  for (int axis = 0; axis < 2; ++axis) {
    if (!model.periodic[axis]) continue;
    const double period = along(*model.size, axis);
    double& coordinate = along(position, axis);
    if (coordinate >= 0 && coordinate < period) continue;
    coordinate = std::fmod(coordinate, period);
    if (coordinate < 0) coordinate += period;
    if (coordinate == period || coordinate == 0) coordinate = 0;  // A sum that rounded up, or a negative zero.
  }
  return position;
}

}  // namespace carom
