// Everything about a world that events do not change.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "geometry/fixtures.hpp"
#include "geometry/flight.hpp"

namespace carom {

struct Model {
  std::optional<Vec2> size;  ///< A box from (0, 0), or open space.
  std::array<bool, 2> periodic{};
  Vec2 gravity;
  std::optional<double> side_restitution;
  bool per_axis_law = false;
  std::vector<Species> species;
  Fixtures fixtures;

  [[nodiscard]] const Species& species_of(const Flight& flight) const { return species[flight.species]; }
  [[nodiscard]] bool has_gravity() const { return gravity != Vec2{}; }
  [[nodiscard]] bool is_crossing(Party party) const { return is_side(party) && periodic[side_of(party) / 2]; }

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
