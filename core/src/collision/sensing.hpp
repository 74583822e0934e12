// Where a ball's centre enters and leaves the region of a sensor.
//
// Whether it does follows from the positions at the ends of a stretch, and the next stretch begins with the same bits.
// So however a path is cut up, each passage is found once, and entries and exits alternate. The time of a passage is a
// pure function of the parabola.
#pragma once

#include <vector>

#include "model/model.hpp"

namespace carom {

struct Parabola {
  Vec2 origin;
  Vec2 position;  ///< From `origin`.
  Vec2 velocity;
  Vec2 acceleration;
  double time = 0;
  Bounds limits = kPlane;  ///< That rounding may not take it past.

  /// Within the periodic sides, at which a flight ends.
  static Parabola of(const Model& model, const Flight& flight) {
    return {{},          flight.position,          flight.velocity, model.acceleration_of(flight),
            flight.time, model.box.clipped(kPlane)};
  }
  [[nodiscard]] Vec2 limited(Vec2 point) const {
    return {std::clamp(point.x, limits.low.x, limits.high.x), std::clamp(point.y, limits.low.y, limits.high.y)};
  }
  [[nodiscard]] Vec2 at(double when) const {
    const double age = when - time;
    return limited(origin + (position + (velocity + acceleration * (0.5 * age)) * age));
  }
  [[nodiscard]] Vec2 velocity_at(double when) const { return velocity + acceleration * (when - time); }
};

struct Stretch {
  Parabola path;
  double from = 0;
  double until = 0;
  Vec2 start;  ///< The positions at those times.
  Vec2 end;
  bool is_last = false;  ///< The parabola ends with it, so that no passage on it may be dated later.

  [[nodiscard]] Bounds bounds() const {
    Bounds all = Bounds::spanning(start, end);
    all.include(all.shifted(path.acceleration * (-0.125 * (until - from) * (until - from))));
    return all;
  }
};

SensorZone zone_of(const Box& box, SensorId id, const Sensor& sensor, double since);

/// False only if no centre that stays within `bounds` can enter or leave the sensor, or be removed by it.
bool may_sense(const Box& box, const SensorZone& zone, const Bounds& bounds);

/// Appends the passages of a ball along a stretch, for a sensor that does not remove.
void add_passages(const Box& box, const SensorZone& zone, BodyId body, const Stretch& stretch,
                  std::vector<SensorEvent>& events);
/// Likewise for a ball that is at once somewhere else, as at a periodic side.
void add_leap(const Box& box, const SensorZone& zone, BodyId body, Vec2 from, const Parabola& next,
              std::vector<SensorEvent>& events);

/// The first time from `from` to `until` at which a centre is in a sensor that removes, and that sensor's place.
/// `until` may be infinite if the path has limits on each periodic axis.
Impact drain_impact(const Model& model, const Parabola& path, double from, double until);
/// The same for a flight, as an event.
FixedImpact drain_impact(const Model& model, const Flight& flight);

}  // namespace carom
