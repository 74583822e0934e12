// Everything about a world that events do not change.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/fixtures.hpp"
#include "model/flight.hpp"

namespace carom {

struct Model {
  std::optional<Vec2> size;  ///< A box from (0, 0), or open space.
  std::array<bool, 2> periodic{};
  Vec2 gravity;
  std::optional<double> side_restitution;
  bool per_axis_law = false;
  /// The share of the slip that a rough hit gives back reversed, within the Coulomb limit. From -1 to 1; 0 stops it.
  double tangential_restitution = 0;
  /// The TC rule of Luding and McNamara: a hit loses nothing if a party had another less than this long ago.
  double contact_duration = 0;
  std::vector<Species> species;
  Fixtures fixtures;

  [[nodiscard]] const Species& species_of(const Flight& flight) const { return species[flight.species]; }
  [[nodiscard]] bool has_gravity() const { return gravity != Vec2{}; }
  [[nodiscard]] bool is_crossing(Party party) const { return is_side(party) && periodic[side_of(party) / 2]; }
  [[nodiscard]] Surface surface_of(Party fixed) const {
    return is_side(fixed) ? Surface{side_restitution, {}} : fixtures.surface(fixtures.feature(feature_of(fixed)));
  }
  /// The box's length on each periodic axis, and 0 on any other.
  [[nodiscard]] Vec2 period() const { return {periodic[0] ? size->x : 0, periodic[1] ? size->y : 0}; }
  /// Whether collide_smooth_balls() is the whole law for these two.
  [[nodiscard]] bool are_smooth_balls(const Species& a, const Species& b) const {
    return a.shape == Shape::ball && b.shape == Shape::ball && std::min(a.friction, b.friction) == 0 && !per_axis_law &&
           contact_duration == 0;
  }
  /// Whether it is so for any two balls. Reads every species.
  [[nodiscard]] bool has_only_smooth_balls() const {
    return std::ranges::all_of(
        species, [this](const Species& one) { return one.shape != Shape::ball || are_smooth_balls(one, one); });
  }

  [[nodiscard]] Vec2 acceleration_of(const Flight& flight) const {
    const Vec2 mobility = species_of(flight).mobility;
    return {gravity.x * mobility.x, gravity.y * mobility.y};
  }
  [[nodiscard]] Vec2 position_at(const Flight& flight, double time) const {
    const double age = time - flight.time;
    if (!has_gravity()) return flight.position + flight.velocity * age;
    return flight.position + (flight.velocity + acceleration_of(flight) * (0.5 * age)) * age;
  }
  [[nodiscard]] Vec2 velocity_at(const Flight& flight, double time) const {
    return has_gravity() ? flight.velocity + acceleration_of(flight) * (time - flight.time) : flight.velocity;
  }
};

}  // namespace carom
