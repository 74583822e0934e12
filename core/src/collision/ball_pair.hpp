// Ball against ball: the formulas of the hot path, inline so that the solver's loops can take them in.
#pragma once

#include "model/model.hpp"

namespace carom {

/// Model::position_at() and velocity_at() in a world without gravity, for loops that should not ask each time.
struct Coasting {
  static Vec2 position_at(const Flight& flight, double time) {
    return flight.position + flight.velocity * (time - flight.time);
  }
  static Vec2 velocity_at(const Flight& flight, double /*time*/) { return flight.velocity; }
};

/// Calls `work` with the model, or with Coasting where that gives the same.
template <class Work>
auto with_motion(const Model& model, Work work) {
  return model.has_gravity() ? work(model) : work(Coasting{});
}

/// Whether both flights date from a hit between the two at this very place. Such a contact cannot close again.
constexpr bool just_collided(const Flight& low, const Flight& high, Touch touch) {
  return low.partner == high.id && high.partner == low.id && low.touch == touch;
}

/// An approach slower than 2^-44 of the bodies' own speeds is rounding, and no hit. This is that ratio, squared.
inline constexpr double kRoundingApproachSquared = 0x1p-88;

/// How long until two disks touch, or infinity: `apart` and `closing` are their relative position and velocity,
/// `reach` the sum of their radii, and `speeds_squared` the sum of their squared speeds.
inline double disk_delay(Vec2 apart, Vec2 closing, double reach, double speeds_squared) {
  const double approach = dot(apart, closing);
  const double miss = cross(apart, closing);
  // This form of the discriminant keeps its digits at any distance; the textbook one loses the hit at 1e8 radii.
  const double discriminant = reach * reach * dot(closing, closing) - miss * miss;
  const bool real = approach * approach > kRoundingApproachSquared * (reach * reach) * speeds_squared;
  if (!(approach < 0 && discriminant > 0 && real)) return kInfinity;
  // An overlap left by rounding is an immediate hit.
  return std::max(0.0, (dot(apart, apart) - reach * reach) / (std::sqrt(discriminant) - approach));
}

/// Two balls from the time that the later of their flights began, in the terms of disk_delay().
struct Approach {
  double start;
  Vec2 apart, closing;
  double reach, speeds_squared;

  /// For balls whose velocities are `u` and `v`.
  static Approach of(double start, Vec2 apart, Vec2 u, Vec2 v, double reach) {
    return {start, apart, u - v, reach, dot(u, u) + dot(v, v)};
  }
  /// When they next touch, "just collided" aside.
  [[nodiscard]] double touch_time() const { return start + disk_delay(apart, closing, reach, speeds_squared); }
};

/// In one periodic image. Gravity pulls both alike, so they close in a straight line. In their own image, the order of
/// the two does not change a bit of the time.
template <class Motion>
Approach approach_of(const Model& model, const Motion& motion, const Flight& low, const Flight& high, Image image) {
  const double start = std::max(low.time, high.time);
  const Vec2 apart = model.box.separation(motion.position_at(low, start), motion.position_at(high, start), image);
  return Approach::of(start, apart, motion.velocity_at(low, start), motion.velocity_at(high, start),
                      model.species_of(low).radius + model.species_of(high).radius);
}

/// The impact of two balls in one periodic image.
inline Impact ball_impact(const Model& model, const Flight& low, const Flight& high, Image image) {
  if (just_collided(low, high, image.touch())) return {};
  return {approach_of(model, model, low, high, image).touch_time(), image.touch()};
}

/// The impulse of a smooth hit over the separation: the impulse on the first ball is this times `apart`. Written for
/// doubles and for Eigen arrays alike, so that a batch gives the bits of a single hit.
template <class Real>
Real impulse_per_separation(const Real& approach, const Real& distance_squared, const Real& inverse_mass_sum,
                            const Real& restitution) {
  // No unary minus: Eigen negates by subtracting from zero, which loses the sign of a zero.
  return (-1.0 - restitution) * approach / (distance_squared * inverse_mass_sum);
}

}  // namespace carom
