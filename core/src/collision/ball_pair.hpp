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

/// The same for disks whose `reach` grows at the rate `swelling`. They approach when their surfaces do.
inline double growing_disk_delay(Vec2 apart, Vec2 closing, double reach, double swelling, double speeds_squared) {
  // |apart + closing t|^2 = (reach + swelling t)^2 is outrunning t^2 + 2 approach t + |apart|^2 - reach^2 = 0.
  const double outrunning = dot(closing, closing) - swelling * swelling;
  const double approach = dot(apart, closing) - reach * swelling;
  const Vec2 lead = closing * reach - apart * swelling;
  const double miss = cross(apart, closing);
  const double discriminant = dot(lead, lead) - miss * miss;
  const double root = std::sqrt(std::max(discriminant, 0.0));
  const double scale = speeds_squared + swelling * swelling;
  const bool real = approach * approach > kRoundingApproachSquared * (reach * reach) * scale;
  // Disks that part more slowly than they grow are bound to meet.
  const bool overtaken = outrunning < -0x1p-40 * scale;
  const bool closes = approach < 0;
  const double delay =
      (closes ? dot(apart, apart) - reach * reach : root + approach) / (closes ? root - approach : -outrunning);
  return overtaken || (closes && discriminant > 0 && real) ? std::max(0.0, delay) : kInfinity;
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
  /// The same where balls grow, with `reach` as it was at time 0.
  [[nodiscard]] double touch_time(double growth_rate) const {
    return start +
           growing_disk_delay(apart, closing, reach * (1 + growth_rate * start), reach * growth_rate, speeds_squared);
  }
};

/// The sum of two balls' radii, as it was at time 0.
inline double first_reach(const Model& model, const Flight& low, const Flight& high) {
  const Species& a = model.species_of(low);
  const Species& b = model.species_of(high);
  return model.grows() ? a.first_radius + b.first_radius : a.radius + b.radius;
}

inline double touch_time_in(const Model& model, const Approach& approach) {
  return model.grows() ? approach.touch_time(model.growth_rate) : approach.touch_time();
}

/// In one periodic image. Gravity pulls both alike, so they close in a straight line. In their own image, the order of
/// the two does not change a bit of the time.
template <class Motion>
Approach approach_of(const Model& model, const Motion& motion, const Flight& low, const Flight& high, Image image) {
  const double start = std::max(low.time, high.time);
  const Vec2 apart = model.box.separation(motion.position_at(low, start), motion.position_at(high, start), image);
  return Approach::of(start, apart, motion.velocity_at(low, start), motion.velocity_at(high, start),
                      first_reach(model, low, high));
}

/// The impact of two balls in one periodic image, which under shear must be of their own row.
inline Impact ball_impact(const Model& model, const Flight& low, const Flight& high, Image image) {
  if (just_collided(low, high, image.touch())) return {};
  return {touch_time_in(model, approach_of(model, model, low, high, image)), image.touch()};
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
