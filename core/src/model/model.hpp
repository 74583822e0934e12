// Everything about a world that events do not change.
#pragma once

#include <optional>
#include <vector>

#include "model/box.hpp"
#include "model/fixtures.hpp"

namespace carom {

/// A sensor in its world.
struct SensorZone {
  SensorId id{};
  Sensor sensor;
  double since = 0;  ///< When it was added.
  Bounds region;     ///< On a periodic axis it is endless, or else shorter than the period and near the box.
};

struct Model {
  Box box;
  Vec2 gravity;
  std::optional<double> side_restitution;
  bool per_axis_law = false;
  /// The share of the slip that a rough hit gives back reversed, within the Coulomb limit. From -1 to 1; 0 stops it.
  double tangential_restitution = 0;
  /// The TC rule of Luding and McNamara: a hit loses nothing if a party had another less than this long ago.
  double contact_duration = 0;
  /// The exact solver is to take a collapse against a surface for lasting contact, and to leave jams to its successor.
  bool hands_over = false;
  std::vector<Species> species;
  Fixtures fixtures;
  WorldSettings settings;  ///< Every key of the world. The laws above are copies, close together for the hot loops.
  std::vector<SensorZone> sensors;  ///< In order of id.
  bool has_drains = false;          ///< Some of them remove balls.

  [[nodiscard]] const Species& species_of(const Flight& flight) const { return species[flight.species]; }
  [[nodiscard]] bool has_gravity() const { return gravity != Vec2{}; }
  [[nodiscard]] bool is_crossing(Party party) const {
    return is_side(party) && box.periodic[BoxSide::of(party).axis()];
  }
  /// Of an event between a body and `other`.
  [[nodiscard]] EventKind kind_of(Party other) const {
    CAROM_ASSERT(other != kNobody);
    if (is_body(other)) return EventKind::pair;
    if (!is_side(other)) return other == kDrain ? EventKind::drain : EventKind::fixture;
    return is_crossing(other) ? EventKind::crossing : EventKind::side;
  }
  [[nodiscard]] Surface surface_of(Party fixed) const {
    return is_side(fixed) ? Surface{side_restitution, {}} : fixtures.fixture_of(fixed).surface;
  }
  /// Reads every species and fixture.
  [[nodiscard]] bool has_friction() const {
    return std::ranges::any_of(species, [](const Species& one) { return one.friction > 0; }) ||
           std::ranges::any_of(fixtures.all(), [](const Fixture& one) { return one.surface.friction > 0; });
  }
  /// Likewise.
  [[nodiscard]] bool has_rolling_friction() const {
    return std::ranges::any_of(species, [](const Species& one) { return one.rolling_friction > 0; }) ||
           std::ranges::any_of(fixtures.all(), [](const Fixture& one) { return one.surface.rolling_friction > 0; });
  }
  /// Whether any restitution is below 1, or there is friction. Reads them all too.
  [[nodiscard]] bool has_loss() const {
    return has_friction() || side_restitution.value_or(1) < 1 ||
           std::ranges::any_of(species, [](const Species& one) { return one.restitution < 1; }) ||
           std::ranges::any_of(fixtures.all(),
                               [](const Fixture& one) { return one.surface.restitution.value_or(1) < 1; });
  }
  /// Whether collide_smooth_balls() is the whole law for these two.
  [[nodiscard]] bool are_smooth_balls(const Species& a, const Species& b) const {
    return a.shape == Shape::ball && b.shape == Shape::ball && std::min(a.friction, b.friction) == 0 && !per_axis_law &&
           contact_duration == 0;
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
