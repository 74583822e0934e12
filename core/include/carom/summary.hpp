#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <carom/world.hpp>

namespace carom {

/// Since they were added, by all sensors of one name. One with no name is "sensor.ID".
struct SensorCount {
  std::string name;
  std::int64_t entered = 0;
  std::int64_t left = 0;
};

/// Totals over a world as it stands. None depends on the number of threads. Energy and momentum leave out driven
/// blocks.
struct Summary {
  double time = 0;
  SolverKind solver = SolverKind::exact;  ///< The one in use: never `automatic`.
  std::int64_t balls = 0;
  std::int64_t pair_collisions = 0;     ///< Between two bodies, since time 0.
  std::int64_t wall_collisions = 0;     ///< With the box and with fixed geometry.
  std::int64_t guarded_collisions = 0;  ///< Made elastic against inelastic collapse.
  double kinetic_energy = 0;
  double potential_energy = 0;  ///< Zero at the origin.
  Vec2 momentum;
  /// The balls' kinetic energy over N. In a fully periodic box, about their mean velocity and over N - 1.
  double temperature = 0;
  double max_overlap = 0;        ///< As a share of the smaller diameter.
  std::int64_t escaped = 0;      ///< Balls outside a walled side.
  std::uint64_t state_hash = 0;  ///< Of the positions, velocities and spins in order of id.
  double work = 0;               ///< The energy that drives, warm walls and thermostats have put in since time 0.
  std::optional<double> area_fraction;  ///< The share of the box that the balls cover. None in open space.
  std::vector<SensorCount> sensors;

  [[nodiscard]] std::int64_t collisions() const { return pair_collisions + wall_collisions; }
};

/// Looks at every body, and so costs about as much as one collision for each.
Summary summarize(const World& world);

}  // namespace carom
