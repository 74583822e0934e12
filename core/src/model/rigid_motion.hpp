// The motion of a fixture or a side of the box: a pose as a pure function of time.
#pragma once

#include <carom/definitions.hpp>

#include "base/plane.hpp"
#include "base/portable_math.hpp"

namespace carom {

/// Where something rigid is at one time, and how it moves then.
struct Pose {
  Vec2 pivot;  ///< As it was defined. It is now at `pivot + shift`.
  Vec2 shift;
  Vec2 velocity;  ///< Of the pivot, like the next.
  Vec2 acceleration;
  Vec2 turn{1, 0};  ///< The cosine and sine of its angle.
  double spin = 0;

  /// Of a point as it was defined.
  [[nodiscard]] Vec2 place_of(Vec2 point) const {
    return (spin == 0 ? point : pivot + turned(point - pivot, turn)) + shift;
  }
  [[nodiscard]] Vec2 arm_to(Vec2 place) const { return place - (pivot + shift); }
  /// Of the point of it that is at a place now.
  [[nodiscard]] Vec2 velocity_at(Vec2 place) const { return velocity + perpendicular(arm_to(place)) * spin; }
  [[nodiscard]] Vec2 acceleration_at(Vec2 place) const { return acceleration - arm_to(place) * (spin * spin); }
};

struct RigidMotion {
  double since = 0;  ///< When it was where it is defined, but for the oscillation.
  Vec2 velocity;
  double spin = 0;
  Vec2 pivot;
  Oscillation oscillation;  ///< With no amplitude, it has no frequency.

  [[nodiscard]] bool oscillates() const { return oscillation.frequency != 0; }
  [[nodiscard]] bool is_still() const { return velocity == Vec2{} && spin == 0 && !oscillates(); }
  [[nodiscard]] double angular_frequency() const { return kFullTurn * oscillation.frequency; }
  /// The pivot's acceleration is this times a sine.
  [[nodiscard]] Vec2 peak_acceleration() const {
    return oscillation.amplitude * (angular_frequency() * angular_frequency());
  }
  /// Of any point within `reach` of the pivot.
  [[nodiscard]] double top_speed(double reach) const {
    return length(velocity) + length(oscillation.amplitude) * angular_frequency() + std::abs(spin) * reach;
  }
  /// The time in which it turns or swings by half a radian, or slides by half a period of the box. May be infinite.
  [[nodiscard]] double beat(Vec2 period) const;

  [[nodiscard]] Pose at(double time) const;
  /// Holds every Pose::shift between two times,
  [[nodiscard]] Bounds shifts(double from, double until) const;
  /// and so does this, which takes in the whole swing and needs no sine.
  [[nodiscard]] Bounds widest_shifts(double from, double until) const;
  /// Holds all of something that is defined within `defined`, between two times.
  [[nodiscard]] Bounds sweep_of(const Bounds& defined, double from, double until) const;
  /// The other way round: holds every point, as it was defined, that comes into a box of the world.
  [[nodiscard]] Bounds preimage_of(const Bounds& box, double from, double until) const;

 private:
  /// The cosine and sine of the oscillation's phase.
  [[nodiscard]] Vec2 phase_at(double time) const {
    return direction_at_turns(oscillation.frequency * (time - since) + oscillation.phase / kFullTurn);
  }
  /// Holds a box while it turns about the pivot, with time or against it.
  [[nodiscard]] Bounds turning(const Bounds& box, double from, double until, double sense) const;
};

/// One that has no amplitude is none at all.
constexpr Oscillation unless_idle(const Oscillation& oscillation) {
  return oscillation.amplitude == Vec2{} ? Oscillation{} : oscillation;
}

/// How far the furthest corner of a box is from a point.
inline double reach_of(const Bounds& box, Vec2 point) {
  return length(absolute(box.centre() - point) + box.size() * 0.5);
}

}  // namespace carom
