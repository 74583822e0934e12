// What a solver reports of the events that it has committed.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "base/exact_sum.hpp"
#include "collision/events.hpp"

namespace carom {

/// What a Tally needs of an Outcome.
struct Contribution {
  double term = 0;  ///< Of the virial between bodies, and of the impulse on a side.
  bool guarded = false;
  double work = 0;

  static Contribution of(Party other, const Outcome& outcome) {
    return {is_side(other) ? std::abs(along(outcome.impulse, BoxSide::of(other).axis())) : outcome.virial,
            outcome.guarded, outcome.work};
  }
};

/// Running totals, none of which depends on the order in which events were added.
struct Tally {
  std::int64_t pair_collisions = 0;
  std::int64_t wall_collisions = 0;
  std::int64_t guarded_collisions = 0;
  ExactSum virial;        ///< Of Outcome::virial. Kept in a fully periodic box only.
  ExactSum side_impulse;  ///< Of the normal impulses on the walled sides of the box.
  ExactSum work;          ///< The energy that drives, warm walls and thermostats have put in.

  static bool keeps_virial(const Model& model) { return model.box.is_fully_periodic(); }

  /// Counts an event between a body and `other`, or takes it back if `times` is -1.
  void count(const Model& model, Party other, const Outcome& outcome, int times = 1) {
    count(model, other, Contribution::of(other, outcome), times);
  }
  void count(const Model& model, Party other, Contribution contribution, int times = 1) {
    switch (model.kind_of(other)) {
      case EventKind::pair:
        pair_collisions += times;
        if (keeps_virial(model)) virial.add(times * contribution.term);
        break;
      case EventKind::side:
        side_impulse.add(times * contribution.term);
        [[fallthrough]];
      case EventKind::fixture:
        wall_collisions += times;
        break;
      case EventKind::crossing:
        break;
    }
    if (contribution.guarded) guarded_collisions += times;
    if (contribution.work != 0) work.add(times * contribution.work);
  }

  Tally& operator+=(const Tally& other) {
    pair_collisions += other.pair_collisions;
    wall_collisions += other.wall_collisions;
    guarded_collisions += other.guarded_collisions;
    virial += other.virial;
    side_impulse += other.side_impulse;
    work += other.work;
    return *this;
  }
};

/// One collision or periodic crossing. Element 0 is the body of lower id. The other party is after[0].partner, and
/// element 1 is set only if that is a body.
struct EventRecord {
  std::array<Flight, 2> before;  ///< The flights that ended, as they began: evaluate them at after[0].time.
  std::array<Flight, 2> after;
  Outcome outcome;
  EventKind kind = EventKind::pair;
};

/// Receives committed events in order, a batch at a time, on the thread that advances the solver.
using EventSink = std::function<void(std::span<const EventRecord>)>;

}  // namespace carom
