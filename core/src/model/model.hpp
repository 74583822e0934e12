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
  double growth_rate = 0;
  std::array<Surface, kSideCount> side_surfaces;
  std::array<RigidMotion, kSideCount> side_motions;
  /// The time that Species::radius and Box::skew are for: the world's, between two windows.
  double now = 0;
  /// Growing balls that have jammed are to go on to `until_pressure`, for as long as doubles can tell their gaps.
  bool presses_on = false;

  /// With no species and no fixtures.
  static Model of(const WorldSettings& settings);
  /// Sets `now`. A radius that has been set since the last call is taken for that at the old time.
  void move_to(double time);

  [[nodiscard]] bool grows() const { return growth_rate != 0; }
  /// Whether balls can be squeezed by each other alone.
  [[nodiscard]] bool is_strained() const { return grows() || box.shears(); }
  /// A ball's radius over its first.
  [[nodiscard]] double swell_at(double time) const { return 1 + growth_rate * time; }
  /// The rate at which a radius grows, over that radius.
  [[nodiscard]] double expansion_at(double time) const { return growth_rate / swell_at(time); }
  [[nodiscard]] Species species_at(const Flight& flight, double time) const {
    Species then = species_of(flight);
    if (grows()) then.radius = then.first_radius * swell_at(time);
    return then;
  }
  /// Whether two balls touch across the top and the bottom of a sheared box.
  [[nodiscard]] bool slides_by(Touch touch) const { return box.shears() && Image::of(touch).y != 0; }

  /// How far a side has moved into the box by a time.
  [[nodiscard]] double inset_of(BoxSide side, double time) const {
    const RigidMotion& motion = side_motions[side.index];
    return motion.oscillates() ? -dot(motion.at(time).shift, side.outward_normal()) : 0;
  }
  /// The most that it ever does.
  [[nodiscard]] double deepest_inset_of(BoxSide side) const {
    return std::abs(along(side_motions[side.index].oscillation.amplitude, side.axis()));
  }
  /// The least RigidMotion::beat() of the sides and the fixtures.
  [[nodiscard]] double beat() const;
  /// Of any point of a side or a fixture. 0 if none moves.
  [[nodiscard]] double top_surface_speed() const;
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
    if (!is_side(fixed)) return fixtures.fixture_of(fixed).surface;
    Surface surface = side_surfaces[side_of(fixed)];
    if (!surface.restitution) surface.restitution = side_restitution;
    return surface;
  }
  /// Whether that holds of a side or a fixture.
  template <class Test>
  [[nodiscard]] bool has_surface(const Test& test) const {
    return std::ranges::any_of(side_surfaces, test) || std::ranges::any_of(fixtures.all(), test, &Fixture::surface);
  }
  /// Reads every species and fixture.
  [[nodiscard]] bool has_friction() const {
    return std::ranges::any_of(species, [](const Species& one) { return one.friction > 0; }) ||
           has_surface([](const Surface& one) { return one.friction > 0; });
  }
  /// Likewise.
  [[nodiscard]] bool has_rolling_friction() const {
    return std::ranges::any_of(species, [](const Species& one) { return one.rolling_friction > 0; }) ||
           has_surface([](const Surface& one) { return one.rolling_friction > 0; });
  }
  /// Whether any restitution is below 1, or there is friction. Reads them all too.
  [[nodiscard]] bool has_loss() const {
    return has_friction() || side_restitution.value_or(1) < 1 ||
           std::ranges::any_of(species, [](const Species& one) { return one.restitution < 1; }) ||
           has_surface([](const Surface& one) { return one.restitution.value_or(1) < 1; });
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
