// A flight against one piece that moves: a carried feature in one periodic image, or a side that oscillates.
#pragma once

#include "collision/closing.hpp"
#include "collision/outline_impact.hpp"

namespace carom {

/// A surface where a body touches it.
struct SurfaceMotion {
  Vec2 velocity;  ///< Of its shape: of a circle's centre, or of the point of a flat piece that the body leads with.
  Vec2 acceleration;
  double turning = 0;     ///< The spin of a flat piece.
  double skin_speed = 0;  ///< Of its skin over that shape, along perpendicular() of the normal from the body.

  [[nodiscard]] Vec2 skin_velocity(Vec2 normal) const { return velocity + perpendicular(normal) * skin_speed; }
};

/// `anchor` is the point whose motion stands for that of the shape, `point` that of the contact, and `belt` the
/// velocity of a belt.
inline SurfaceMotion surface_motion(const Pose& pose, Vec2 anchor, bool is_flat, Vec2 point, Vec2 normal, Vec2 belt) {
  return {pose.velocity_at(anchor), pose.acceleration_at(anchor), is_flat ? pose.spin : 0,
          cross(normal, belt) + pose.spin * dot(point - anchor, normal)};
}

/// The direction in which a side's belt runs.
constexpr Vec2 belt_direction(BoxSide side) { return on_axis(1 - side.axis(), 1); }

/// Bounds how fast the distance of a point from a line of a turning piece can bend away from its tangent, for a beat.
/// `arm` and `velocity` are the point's, seen from the pivot, and `pull` bounds its acceleration so.
inline double bend_in_turning(Vec2 arm, Vec2 velocity, double pull, double spin, double beat) {
  const double speed = length(velocity) + pull * beat;
  return pull + 2 * std::abs(spin) * speed + spin * spin * (length(arm) + speed * beat);
}

/// There are several ways in which they can touch, each a *probe*: a point against a line or a circle. A ball has one.
/// A block has each of its corners, and each of its sides against the centre of a circle.
class Pursuit {
 public:
  Pursuit(const Model& model, const Flight& flight, const Feature& feature, Vec2 laps);
  Pursuit(const Model& model, const Flight& flight, BoxSide side);

  /// The first impact from `start` to just before `end`, which are at most a beat apart. See first_hit() for `until`.
  [[nodiscard]] FixedImpact first_impact(double start, double end, double until) const;

  /// Of an impact that first_impact() gave, for the flight that it begins.
  static std::pair<Touching, SurfaceMotion> meeting(const Model& model, const Flight& flight, FixedImpact impact);

 private:
  class Instant;

  [[nodiscard]] int probe_count() const;

  const Model& model_;
  const Flight& flight_;
  const RigidMotion& motion_;
  Feature piece_;  ///< A side is an endless face, with the box to its left.
  Vec2 laps_;
  double beat_;
};

}  // namespace carom
