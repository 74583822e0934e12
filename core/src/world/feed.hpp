// What feeds a world and takes from it: sources, sensors and the thermostat, as far as they have got.
//
// Sources and the thermostat act between windows, at times that follow from the state alone. Where they choose an
// interval it is a power of two, and they act at its multiples, so that a run to a round time ends in step with them.
#pragma once

#include <optional>
#include <vector>

#include <carom/world.hpp>

#include "base/exact_sum.hpp"
#include "base/plane.hpp"

namespace carom {

class Engine;

struct SourceState {
  SourceId id{};
  Source source;
  double start = 0;  ///< Its n-th turn is n / rate after this.
  double turns = 0;  ///< That are over: each made a ball, or found no room.
  std::int64_t made = 0;
  std::int64_t searches = 0;  ///< For a place.
  double next_time = kInfinity;
};

struct ThermostatState {
  Thermostat thermostat;
  std::int64_t acts = 0;
  std::int64_t planned_count = -1;  ///< How many bodies there were when `next_time` was chosen.
  double next_time = kInfinity;     ///< Infinite while there are no balls.
  /// White noise gives the heat for a span of time in the middle of it. This is the next such span.
  double heat_from = 0;
  double heat_until = 0;
};

struct Feed {
  struct Count {
    std::int64_t entered = 0;
    std::int64_t left = 0;
  };

  std::vector<SourceState> sources;  ///< In order of id.
  std::int32_t sources_issued = 0;
  std::vector<Count> counts;  ///< By SensorId, of removed sensors too.
  std::optional<ThermostatState> thermostat;
  /// The times at which sources have added balls, less those at which sensors have removed them.
  ExactSum absence;
};

/// The first multiple of an interval after a time.
inline double next_multiple(double interval, double time) {
  const double multiple = std::floor(time / interval) * interval;
  if (multiple > time) return multiple;
  const double next = (std::floor(time / interval) + 1) * interval;
  return next > time ? next : std::max((std::floor(time / interval) + 2) * interval, std::nextafter(time, kInfinity));
}

/// The greatest that is no more than a positive number.
inline double power_of_two_below(double value) { return std::ldexp(1.0, std::ilogb(std::clamp(value, 1e-300, 1e300))); }

/// Checks a source against its world. Throws DefinitionError.
SourceState start_source(const Engine& engine, SourceId id, const Source& source);
/// Where its balls begin.
Bounds region_of(const Engine& engine, const Source& source);
/// The balls that are due and have room. Moves the source on, unless it throws MotionError for a lack of memory or ids.
std::vector<Ball> run_source(const Engine& engine, SourceState& state);

/// When the thermostat next needs run_thermostat(), if only to choose its interval.
double next_time_of(const Engine& engine, const ThermostatState& state);

struct Kicks {
  std::vector<Vec2> velocities;  ///< For the balls among Engine::own_rows().
  double work = 0;
};
/// None if there is nothing to do.
std::optional<Kicks> run_thermostat(const Engine& engine, ThermostatState& state);

}  // namespace carom
