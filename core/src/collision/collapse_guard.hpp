// The guard against inelastic collapse, in which lossy bodies would meet infinitely often in a finite time.
#pragma once

#include "model/flight.hpp"

namespace carom {

/// A hit is tight if the parties closed by less than this many diameters since either's last event.
inline constexpr double kTightTravel = 1e-6;
/// Tight hits are elastic while the bodies' counter is above this. A struck row of touching balls stays far below it.
inline constexpr int kTightHitsAllowed = 4096;

struct GuardVerdict {
  std::uint16_t tight_hits;  ///< The counter for the flights that the hit begins.
  bool elastic;
};

/// `tight_hits` is the larger of the parties' counters.
constexpr GuardVerdict guard_collapse(int tight_hits, bool tight) {
  // The cap lets a cluster that has opened up forget its past within a bounded number of hits.
  const int next = tight ? std::min(tight_hits + 1, 2 * kTightHitsAllowed) : std::max(tight_hits - 1, 0);
  return {static_cast<std::uint16_t>(next), tight && next > kTightHitsAllowed};
}

/// `approach_speed` is along the normal, `age` the time since the later of the parties' last events.
constexpr bool is_tight(double approach_speed, double age, double diameter) {
  return approach_speed * age < kTightTravel * diameter;
}

}  // namespace carom
