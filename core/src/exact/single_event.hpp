// One event taken by itself, of any kind: what every way of ordering events has in common.
#pragma once

#include <bit>
#include <optional>

#include "collision/record.hpp"
#include "colouring/first_colour.hpp"
#include "exact/tuning.hpp"
#include "exact/window.hpp"
#include "jam/jam.hpp"
#include "model/halt.hpp"

namespace carom::exact {

/// 2^64 over the golden ratio.
inline constexpr std::uint64_t kHashFactor = 0x9e3779b97f4a7c15;

/// A flight's first impact on anything fixed, from `from` on. Where it is `blurred` and reaches its precision_limit()
/// before that, this is an impact on kNobody, which halts the run.
inline FixedImpact next_fixed_impact(const Window& window, const Flight& flight, double from, bool blurred) {
  const FixedImpact impact = first_fixed_impact(window.model, flight, from, window.end);
  if (!blurred || is_drained(flight)) return impact;
  const double limit = std::max(from, precision_limit(window.model, flight));
  return limit <= impact.time ? FixedImpact{.time = limit, .party = kNobody} : impact;
}

/// Takes an event between `flights[0]` and `other`, which is `flights[1]` if it is a body.
inline Outcome take_event(const Model& model, std::array<Flight, 2>& flights, Party other, Impact impact,
                          std::array<double, 2>* spins) {
  if (is_body(other)) return collide(model, flights[0], flights[1], impact, spins);
  return collide(model, flights[0], {impact.time, other, impact.touch}, spins != nullptr ? spins->data() : nullptr);
}

/// Under strain, any hit may be a rattle and a look for a jam takes in all balls. So only one time in 4096 counts.
inline bool is_chosen_time(double time) {
  return (std::bit_cast<std::uint64_t>(time) << 12 >> 12) * kHashFactor >> 52 == 2048;
}

/// An event worked out on copies, so that one with no continuation changes nothing.
struct SingleEvent {
  /// `second` is `first` again unless the key names two bodies. The spins are both given, or neither.
  SingleEvent(const Model& model, const EventKey& key, Touch touch, const Flight& first, const Flight& second,
              const double* first_spin, const double* second_spin)
      : flights{first, second}, other(is_body(key.low) ? key.high : key.low) {
    if (other == kNobody) return;
    if (first_spin != nullptr) spins = {*first_spin, *second_spin};
    outcome = take_event(model, flights, other, {key.time, touch}, first_spin == nullptr ? nullptr : &spins);
  }

  [[nodiscard]] int body_count() const { return is_body(other) ? 2 : 1; }
  [[nodiscard]] bool halts() const { return other == kNobody || outcome.fault != Fault::none; }
  [[nodiscard]] Halt halt(double time) const {
    if (other == kNobody) return {Halt::Cause::precision, time, {flights[0].id}};
    const bool lasting = outcome.fault == Fault::lasting_contact;
    return {lasting ? Halt::Cause::lasting_contact : Halt::Cause::jam, time, {flights[0].id, other}};
  }

  /// Whether one of the bodies, which came on these flights, had next to no play against something that could hold it
  /// in a jam. What is held in a world that hands over is the contact solver's to judge.
  [[nodiscard]] bool rattles(const Model& model, const Flight& first, const Flight& second) const {
    if (model.hands_over) return false;
    return rattles(model, 0, first) || (is_body(other) && rattles(model, 1, second));
  }
  [[nodiscard]] bool rattles(const Model& model, int which, const Flight& before) const {
    const double travel = taxicab_length(before.velocity) * (flights[which].time - before.time);
    const double play = model.presses_on ? kRoundedPlay : kJamPlay;
    if (!(travel < play * 2 * model.species_at(before, before.time).radius)) return false;
    if (model.is_strained() && flights[which].depth <= kDepthOfARattle) {
      return is_chosen_time(flights[which].time) && (is_body(other) || !model.is_crossing(other));
    }
    if (!is_body(other)) return !model.is_crossing(other) && other != kDrain;
    const Species& met = model.species_of(flights[1 - which]);
    return met.mobility != Vec2{1, 1} || met.shape == Shape::frame || flights[which].depth > kDepthOfARattle;
  }

  /// A chain of hits this long at one instant may be going round a periodic axis, where nothing is immovable.
  static constexpr std::uint32_t kDepthOfARattle = 10'000;
  /// In widths: see Model::presses_on.
  static constexpr double kRoundedPlay = 0x1p-42;

  std::array<Flight, 2> flights;
  std::array<double, 2> spins{};
  Party other;
  Outcome outcome;
};

/// A rattle after which to look for a jam: once all events of its time and depth are done.
struct Probe {
  EventKey key;
  Link bodies;  ///< By Body::index().
};

/// Whether the rattle of this key is a Probe. The scene alone decides that, and with it when a jam is found.
inline bool is_probe(const EventKey& key, std::size_t bodies) {
  // A look may cost as much as there are bodies.
  const std::uint64_t rattles_per_probe = std::max<std::uint64_t>(256, bodies / 16);
  // Without its exponent, the time is the same in any units that are a power of two apart.
  std::uint64_t hash = std::bit_cast<std::uint64_t>(key.time) << 12 >> 12;
  for (const auto part : {key.depth, static_cast<std::uint32_t>(key.low), static_cast<std::uint32_t>(key.high)}) {
    hash = (hash + part) * kHashFactor;
    hash ^= hash >> 32;
  }
  return hash % rattles_per_probe == 0;
}

/// What the events that one thread took came to.
struct Totals {
  Tally tally;
  Statistics statistics;
  std::vector<Probe> probes;  ///< Undone ones too.
};

/// How far a window in strict order got.
struct StrictEnd {
  double time;  ///< Every event before this is done, and none after it.
  std::optional<Halt> halt;
  std::uint32_t depth = 0;  ///< The grid has also done those of that time up to this depth, but for any that halt.
};

}  // namespace carom::exact
