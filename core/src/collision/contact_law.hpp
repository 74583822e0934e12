// The force in a lasting contact, and the energy that it stores. docs/contact-solver.md derives both.
//
// Per reduced mass, at compression d, approach speed u and slip s, and with x = max(d / knee - 1, 0):
//
//   elastic = w^2 (d + knee (kHardening x^2 + (x / kStop)^32))
//   normal  = elastic + r (q + kDashpot u)         dq/dt = S r u - q / T
//   tangent = r (p + kDashpot kShearShare s)       dp/dt = kShearShare r s
//   energy  = (the integral of elastic) + q^2 / (2 S) + p^2 / (2 kShearShare)
//
// r^2 is the slope of the elastic force. The work done on a contact is the rise of that energy plus terms that cannot
// be negative, and the limits below only ever shrink q and p. So a contact never gives back more than it took.
//
// Written once, for doubles and for Eigen arrays of floats.
#pragma once

#include <algorithm>
#include <cmath>

namespace carom::contact_law {

/// The knee lies at this share of the overlap that may be left at rest.
inline constexpr double kKneeShare = 0.625;
/// The load at the knee, in weights of the reduced mass. More is stiffer, and costs sub-steps as its square root.
/// Past the knee, the law costs more still.
inline constexpr double kKneeLoad = 350;
/// Takes up to six times that load gently, as a pile must while it lands.
inline constexpr float kHardening = 24;
/// In knees past the knee: where the stop takes over. It bears 4e5 knee loads at the overlap that may be left at rest,
/// and 6e39 at five times that.
inline constexpr float kStop = 0.4F;
/// Twice the damping ratio of one contact. It stills the shortest waves in a pile, and limits the sub-step.
inline constexpr float kDashpot = 0.375F;
/// S for equal masses: the stiffness of the spring that relaxes, as a share of the main one's. It stills the longest
/// waves. A heavy body on a light one rings through few contacts, so S grows with their imbalance, up to a limit.
inline constexpr float kRelaxingShare = 0.5F;
inline constexpr float kMostRelaxingShare = 5;
/// Under a steady load the contact creeps for (1 + S) T, and damps best when that is the time in which the load rings.
/// In 1 / r, that goes as the load for a pile, and is shorter by the imbalance for a heavy body. This is it at the
/// knee,
inline constexpr float kCreepTime = 192;
/// and this is the shortest T, which a sub-step must resolve.
inline constexpr float kShortestRelaxation = 4;
/// The stiffness along the surface, as a share of that across it. At this share, spin and translation ring alike.
inline constexpr float kShearShare = 0.25F;

/// What lets one formula serve both kinds of number. Arrays have their own beside the batch.
template <class Real>
struct Arithmetic {
  static Real larger(Real a, Real b) { return std::max(a, b); }
  static Real smaller(Real a, Real b) { return std::min(a, b); }
  static Real root(Real a) { return std::sqrt(a); }
};

/// What is fixed about a pair.
template <class Real>
struct Spring {
  Real frequency;  ///< w.
  Real per_knee;
  Real friction;
  Real imbalance;  ///< See imbalance_of().
  float dashpot = kDashpot;

  /// S.
  [[nodiscard]] Real relaxing_share() const {
    return Arithmetic<Real>::smaller(imbalance * kRelaxingShare, kMostRelaxingShare);
  }
};

/// `weight` is the acceleration that contacts are scaled by, `overlap` the share of a width that may be left at rest,
/// and `width` that of the smaller party.
inline Spring<double> spring_for(double weight, double overlap, double width, double friction) {
  const double per_knee = 1 / (kKneeShare * overlap * width);
  return {std::sqrt(kKneeLoad * weight * per_knee), per_knee, friction, 1};
}

/// The root of the heavier mass over twice the reduced mass: 1 for equal bodies, and against what cannot move.
inline double imbalance_of(double inverse_mass, double other_inverse_mass) {
  const auto [least, most] = std::minmax(inverse_mass, other_inverse_mass);
  return least == most || least == 0 ? 1 : std::min(std::sqrt((1 + most / least) / 2), 0x1p30);
}

/// q and p: each spring's force over r, a speed. Kept so, a change of stiffness changes no energy.
template <class Real>
struct Memory {
  Real relaxing{};
  Real shear{};
};

/// Per reduced mass. `tangent` opposes the slip.
template <class Real>
struct Force {
  Real normal;
  Real tangent;
};

/// What the law adds past the knee.
template <class Real>
struct Hardening {
  Real force;   ///< In loads at the knee.
  Real gentle;  ///< These two add to (r / w)^2.
  Real stop;

  [[nodiscard]] Real rate_squared() const { return gentle + stop + 1.0F; }
};

/// `knees` is the compression over the knee. Up to 1, this gives exactly 0.
template <class Real>
Hardening<Real> hardening(const Real& knees) {
  const Real past = Arithmetic<Real>::larger(knees - 1.0F, 0.0F);
  // Below an eighth, the power is lost beside the other terms, and would only underflow.
  Real square = Arithmetic<Real>::larger(past * (1 / kStop), 0.125F);
  Real power = square;
  for (int exponent = 1; exponent < 31; exponent = 2 * exponent + 1) {
    square = square * square;
    power = power * square;
  }
  const Real stop = power * (32 / kStop);
  return {past * (past * kHardening + power * (1 / kStop)), past * (2 * kHardening), stop};
}

/// Brings `memory` on by `elapsed`, and gives the force then. `rate` is r, `relaxation` is 1 / T, and `elastic` the
/// elastic force over r.
template <class Real, class Time>
Force<Real> respond(const Spring<Real>& spring, const Real& rate, const Real& relaxation, const Real& elastic,
                    const Real& approach, const Real& slip, Time elapsed, Memory<Real>& memory) {
  using Math = Arithmetic<Real>;
  const Real phase = rate * elapsed;
  const Real decay = relaxation * elapsed;
  // A contact cannot pull, and no one squeeze leaves more in q than the upper limit.
  const Real share = spring.relaxing_share();
  const Real relaxing = memory.relaxing - memory.relaxing * decay + phase * approach * share;
  memory.relaxing = Math::larger(Math::smaller(relaxing, elastic * share * 2.0F), elastic * -1.0F);
  const Real normal = Math::larger(elastic + memory.relaxing + approach * spring.dashpot, 0.0F);
  // Coulomb's limit.
  const Real most = spring.friction * normal;
  const auto limited = [&](const Real& value) { return Math::larger(Math::smaller(value, most), most * -1.0F); };
  memory.shear = limited(memory.shear + phase * slip * kShearShare);
  return {normal * rate, limited(memory.shear + slip * (spring.dashpot * kShearShare)) * rate};
}

/// The same, from the compression. Knowing that all of it is below the knee saves work, and changes no bit.
template <class Real, class Time>
Force<Real> force_at(const Spring<Real>& spring, bool is_below_knee, const Real& compression, const Real& approach,
                     const Real& slip, Time elapsed, Memory<Real>& memory) {
  Real rate = spring.frequency;
  Real depth = Arithmetic<Real>::larger(compression, 0.0F);
  Real load = depth * spring.per_knee;
  Real haste = rate * spring.imbalance;
  if (!is_below_knee) {
    const Hardening<Real> past = hardening<Real>(load);
    const Real root = Arithmetic<Real>::root(past.rate_squared());
    rate = rate * root;
    depth = (depth + past.force / spring.per_knee) / root;
    load = load + past.force;
    // No pile reaches far onto the stop. What does is a heavy body, however many light ones lie between.
    haste = rate * spring.imbalance + spring.frequency * (past.stop * (1.0F / 3));
  }
  const Real relaxation = Arithmetic<Real>::smaller(
      haste * (spring.relaxing_share() + 1.0F) / (load * kCreepTime + 0x1p-20F), rate * (1 / kShortestRelaxation));
  return respond<Real>(spring, rate, relaxation, spring.frequency * depth, approach, slip, elapsed, memory);
}

inline Force<double> force_at(const Spring<double>& spring, double compression, double approach, double slip,
                              double elapsed, Memory<double>& memory) {
  return force_at(spring, compression * spring.per_knee <= 1, compression, approach, slip, elapsed, memory);
}

/// How many times stiffer than below the knee a step must take the contact to be. That is more than (r / w)^2, because
/// the force r q also rises with r.
template <class Real>
Real stiffening(const Spring<Real>& spring, const Hardening<Real>& past) {
  return past.gentle * (spring.relaxing_share() + 1.0F) * (1 / (1 + kRelaxingShare)) + past.stop * 2.0F + 1.0F;
}

inline double stiffening(const Spring<double>& spring, double compression) {
  const double knees = compression * spring.per_knee;
  return knees <= 1 ? 1 : stiffening(spring, hardening(knees));
}

/// Per reduced mass, once the contact has relaxed.
inline double resting_force(const Spring<double>& spring, double compression) {
  const double depth = std::max(compression, 0.0) + hardening(compression * spring.per_knee).force / spring.per_knee;
  return spring.frequency * spring.frequency * depth;
}

/// Per reduced mass.
inline double stored_energy(const Spring<double>& spring, double compression, const Memory<double>& memory) {
  const double knees = std::max(compression, 0.0) * spring.per_knee;
  double integral = knees * knees / 2;
  if (const double past = knees - 1; past > 0) {
    const double gentle = kHardening * past * past;
    integral += past * (gentle / 3 + (hardening(knees).force - gentle) / 33);
  }
  const double speed = spring.frequency / spring.per_knee;
  return speed * speed * integral + memory.relaxing * memory.relaxing / (2 * spring.relaxing_share()) +
         memory.shear * memory.shear / (2 * kShearShare);
}

/// The longest stable step of a contact below its knee, in 1 / w. Its bodies can ring at up to sqrt(`crowding`) times
/// its own frequency. The midpoint rule holds while (ringing x step)^2 + 2 x damping x step < 4; this stays under 2.7.
inline double longest_phase(const Spring<double>& spring, double crowding) {
  return 1 / (std::sqrt(0.375 * (1 + spring.relaxing_share()) * crowding) + 0.375 * kDashpot * crowding);
}

/// The approach below which a pair that `pressing` draws together does not bounce: the bounce would last about as long
/// as the contact takes to ring, or be lower than the knee is deep.
inline double least_bounce(const Spring<double>& spring, double pressing) {
  return std::min(4 * pressing / spring.frequency, std::sqrt(pressing / spring.per_knee));
}

}  // namespace carom::contact_law
