// Rolling friction: a spring and a dashpot between the spins of two parties in lasting contact, limited as sliding is.
//
// With R the smaller radius, the parties roll at u = R (first spin - second spin). Per reduced mass, and with w and
// the normal force as in contact_law.hpp, equal and opposite torques R f oppose that:
//
//   f = w (m + kDashpot kRollingShare u)     dm/dt = kRollingShare w u     energy = m^2 / (2 kRollingShare)
//
// Both f and w m are cut to the coefficient times the normal force. That only ever shrinks m, so no energy is gained.
#pragma once

#include "collision/contact_law.hpp"

namespace carom::contact_law {

/// The stiffness against rolling, as a share of that across the surface. Rolling and sliding stiffen opposite patterns
/// of spin, so any share below kShearShare leaves the stable step as it is.
inline constexpr float kRollingShare = 0.125F;

/// Brings `memory` on by `elapsed`, and gives f then. `most` is the limit of f.
template <class Real>
Real rolling_force(Real frequency, Real most, Real speed, Real elapsed, Real& memory) {
  const Real limit = most / frequency;
  const auto limited = [limit](Real value) { return std::max(std::min(value, limit), -limit); };
  memory = limited(memory + frequency * elapsed * speed * kRollingShare);
  return limited(memory + speed * (kDashpot * kRollingShare)) * frequency;
}

inline double rolling_energy(double memory) { return memory * memory / (2 * kRollingShare); }

}  // namespace carom::contact_law
