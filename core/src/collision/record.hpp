// What a solver reports of the events that it has committed.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "base/exact_sum.hpp"
#include "collision/events.hpp"
#include "collision/virial.hpp"

namespace carom {

/// What a Tally needs of an Outcome.
struct Contribution {
  Virial virial;
  double side_impulse = 0;
  bool guarded = false;
  double work = 0;

  static Contribution of(Party other, const Outcome& outcome) {
    Virial virial = Virial::of(outcome.impulse, outcome.apart);
    if (is_body(other)) virial.trace = outcome.virial;
    return {virial, is_side(other) ? std::abs(along(outcome.impulse, BoxSide::of(other).axis())) : 0, outcome.guarded,
            outcome.work};
  }
};

/// Running totals, none of which depends on the order in which events were added.
struct Tally {
  std::int64_t pair_collisions = 0;
  std::int64_t wall_collisions = 0;
  std::int64_t guarded_collisions = 0;
  ExactSum virial;        ///< The trace of the impulses' Virial. The rest of it is `deviator`.
  ExactSum side_impulse;  ///< Of the normal impulses on the walled sides of the box.
  ExactSum work;          ///< The energy that drives, warm walls and thermostats have put in.
  std::array<ExactSum, 2> deviator;

  static bool keeps_virial(const Model& model) { return model.box.size.has_value(); }
  /// The pressure in a fully periodic box is that between the bodies, so there what is fixed is left out.
  static bool keeps_fixed_virial(const Model& model) { return keeps_virial(model) && !model.box.is_fully_periodic(); }

  void add(const Virial& term) {
    virial.add(term.trace);
    deviator[0].add(term.deviator.x);
    deviator[1].add(term.deviator.y);
  }
  [[nodiscard]] Virial whole_virial() const { return {virial.value(), {deviator[0].value(), deviator[1].value()}}; }

  /// Counts an event between a body and `other`, or takes it back if `times` is -1.
  void count(const Model& model, Party other, const Outcome& outcome, int times = 1) {
    count(model, other, Contribution::of(other, outcome), times);
  }
  void count(const Model& model, Party other, Contribution contribution, int times = 1) {
    switch (model.kind_of(other)) {
      case EventKind::pair:
        pair_collisions += times;
        if (keeps_virial(model)) add(contribution.virial * times);
        break;
      case EventKind::side:
        side_impulse.add(times * contribution.side_impulse);
        [[fallthrough]];
      case EventKind::fixture:
        wall_collisions += times;
        if (keeps_fixed_virial(model)) add(contribution.virial * times);
        break;
      case EventKind::crossing:
      case EventKind::drain:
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
    deviator[0] += other.deviator[0];
    deviator[1] += other.deviator[1];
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

/// Two parties that touch, at one instant.
struct ContactForce {
  Party a = 0;
  Party other = kNobody;  ///< If a body, it has the greater id.
  Vec2 centre;            ///< Of `a`.
  Vec2 apart;             ///< As in Outcome.
  Vec2 point;
  Vec2 normal;  ///< Unit, from `a` towards the other party.
  Vec2 force;   ///< On `a`.
  double overlap = 0;
};

/// The periods by which a crossing has moved its body back, on each axis. Under shear, the image that it goes on in is
/// also ahead by its row times Box::shear_speed() times the time.
inline std::array<std::int64_t, 2> laps_in(const Model& model, const EventRecord& crossing) {
  const Flight& after = crossing.after[0];
  const BoxSide side = BoxSide::of(after.partner);
  const int step = side.is_low() ? -1 : 1;
  if (side.axis() == 0) return {step, 0};
  if (!model.box.shears()) return {0, step};
  const double jump = model.position_at(crossing.before[0], after.time).x - after.position.x;
  return {std::llround((jump - step * model.box.shear_speed() * after.time) / model.box.size->x), step};
}

/// Receives committed events in order, a batch at a time, on the thread that advances the solver.
using EventSink = std::function<void(std::span<const EventRecord>)>;

}  // namespace carom
