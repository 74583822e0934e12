// The books of energy: kinetic energy may change only by the work of gravity and of drives, or by loss.
#pragma once

#include "verify/verdict.hpp"
#include "verify/wide.hpp"

namespace carom::verify {

/// For one hit, or for a whole run.
struct Ledger {
  Real before = 0;
  Real after = 0;
  Real work = 0;
  Real peak = 0;          ///< The greatest energy that is known to have been in play in between.
  Real turnover = 0;      ///< The sum of all energies that were rounded in between.
  Real allowed_gain = 0;  ///< As a share of the greatest energy, beside rounding.

  /// `place` gives the times and parties of any finding.
  void audit(bool lossless, Finding place, Verdict& verdict) const {
    constexpr Real kRoundingOfEnergy = 0x1p-46;
    const Real gain = after - before - work;
    const Real error = lossless ? std::abs(gain) : std::max<Real>(gain, 0);
    if (error == 0) return;
    const Real greatest = std::max({before, after, peak});
    const auto share = static_cast<double>(error / greatest);
    place.offence = Offence::energy;
    place.size = std::isfinite(share) ? share : 1;
    verdict.energy_error = std::max(verdict.energy_error, place.size);
    if (!(error <= allowed_gain * greatest + kRoundingOfEnergy * (before + after + turnover))) verdict.note(place);
  }
};

}  // namespace carom::verify
