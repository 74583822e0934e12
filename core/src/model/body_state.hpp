// A body as everything above the solvers sees it.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "model/model.hpp"
#include "model/tolerance.hpp"

namespace carom {

/// A body at the world's present time, whichever solver moves it. Engine wraps its position into a periodic box.
struct BodyState {
  Vec2 position;
  Vec2 velocity;
  double spin = 0;
  Party id = kNobody;
  std::uint32_t species = 0;
};

using BodyVisitor = std::function<void(std::span<const BodyState>)>;

/// Visits `count` bodies that `make(index)` gives, in runs that fit the first-level cache.
template <class Make>
void visit_in_runs(std::size_t count, const Make& make, const BodyVisitor& visit) {
  std::array<BodyState, 128> run;
  for (std::size_t done = 0; done < count; done += run.size()) {
    const std::size_t size = std::min(run.size(), count - done);
    for (std::size_t index = 0; index < size; ++index) run[index] = make(done + index);
    visit(std::span(run).first(size));
  }
}

constexpr bool is_ball(const Species& species) { return species.shape == Shape::ball; }
constexpr bool is_driven(const Species& species) { return species.mass == kInfinity; }
constexpr std::string_view kind_name(Shape shape) { return shape == Shape::ball ? "ball" : "block"; }

constexpr Bounds bounds_of(const Species& species, Vec2 position) {
  return Bounds{position, position}.grown(half_extent(species));
}

inline Bounds bounds_of(const Model& model, const BodyState& body) {
  return bounds_of(model.species[body.species], body.position);
}

inline BodyState state_at(const Model& model, const Flight& flight, double spin, double time) {
  return {model.position_at(flight, time), model.velocity_at(flight, time), spin, flight.id, flight.species};
}

inline BodyState wrapped(const Model& model, BodyState body) {
  body.position = model.box.wrapped(body.position);
  return body;
}

/// A body at a place. On a periodic axis the place is within the box.
struct Placed {
  const Species& species;
  Vec2 position;
};

inline Placed placed(const Model& model, const BodyState& body) { return {model.species[body.species], body.position}; }

}  // namespace carom
