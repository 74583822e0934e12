// A body as everything above the solvers sees it.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "collision/overlap.hpp"
#include "model/periodic.hpp"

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

}  // namespace carom
