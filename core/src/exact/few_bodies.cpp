#include "exact/few_bodies.hpp"

#include <algorithm>
#include <utility>

#include "exact/probes.hpp"

namespace carom::exact {

namespace {

/// The next impact of every pair, and of every body on something fixed.
class Forecast {
 public:
  struct Next {
    EventKey key{kInfinity, 0, 0, 0};
    Touch touch = 0;
    std::array<std::size_t, 2> places{};
  };

  Forecast(const Window& window, std::span<const Flight> flights) : window_(window), flights_(flights) {
    for (std::size_t high = 0; high < flights.size(); ++high) {
      predict_fixed(high, window.start);
      for (std::size_t low = 0; low < high; ++low) predict_pair(low, high);
    }
  }

  /// After an event, for its one or two bodies.
  void renew(const Next& event) {
    const auto [first, second] = event.places;
    predict_fixed(first, event.key.time);
    if (second != first) predict_fixed(second, event.key.time);
    for (std::size_t other = 0; other < flights_.size(); ++other) {
      if (other != first) predict_pair(std::min(first, other), std::max(first, other));
      if (second != first && other != first && other != second) {
        predict_pair(std::min(second, other), std::max(second, other));
      }
    }
  }

  [[nodiscard]] Next earliest() const {
    Next best;
    for (std::size_t high = 0; high < flights_.size(); ++high) {
      for (std::size_t low = 0; low <= high; ++low) {
        const FixedImpact& impact = impacts_[high][low];
        if (impact.time > best.key.time || !(impact.time < window_.end)) continue;
        const EventKey key = low == high ? fixed_key(flights_[low], impact.party, impact.time)
                                         : pair_key(flights_[low], flights_[high], impact.time);
        if (key < best.key) best = {key, impact.touch, {low, high}};
      }
    }
    return best;
  }

 private:
  void predict_fixed(std::size_t place, double from) {
    impacts_[place][place] = next_fixed_impact(window_, flights_[place], from, window_.may_blur(flights_[place]));
  }
  void predict_pair(std::size_t low, std::size_t high) {
    const Impact impact = pair_impact(window_.model, flights_[low], flights_[high]);
    impacts_[high][low].time = impact.time;
    impacts_[high][low].touch = impact.touch;
  }

  const Window& window_;
  std::span<const Flight> flights_;
  /// Row n holds body n's impacts on the bodies before it, and then on anything fixed.
  std::array<std::array<FixedImpact, kFewBodies>, kFewBodies> impacts_;
};

/// Looks for a jam if the events of the probes' time and depth are all done, as `next` shows.
std::optional<Halt> jam_before(const Model& model, std::span<const Flight> flights, const EventKey& next,
                               std::vector<Probe>& probes) {
  if (probes.empty() || (next.time == probes[0].key.time && next.depth == probes[0].key.depth)) return std::nullopt;
  return first_jam(
      model, probes, [&](std::uint32_t place, const EventKey& /*key*/) { return flights[place]; },
      [&](const Bounds& /*bounds*/, const EventKey& /*key*/) { return std::vector(flights.begin(), flights.end()); });
}

}  // namespace

StrictEnd solve_few(const Window& window, Tile& tile, std::int64_t most_events, Totals& totals,
                    std::vector<EventRecord>* records) {
  const std::span<Flight> flights = tile.flights;
  CAROM_ASSERT(flights.size() <= kFewBodies);
  if (!std::ranges::is_sorted(flights, {}, &Flight::id)) {
    stamp_places(flights);
    std::ranges::sort(flights, {}, &Flight::id);
    tile.gather_spins(std::exchange(tile.spins, {}));
  }
  const auto spin_at = [&](std::size_t place) { return tile.spins.empty() ? nullptr : &tile.spins[place]; };
  Forecast forecast(window, flights);
  for (std::int64_t events = 0;; ++events) {
    const Forecast::Next next = forecast.earliest();
    if (auto jam = jam_before(window.model, flights, next.key, totals.probes)) return {jam->time, jam};
    if (!(next.key.time < window.end)) return {window.end};
    if (events >= most_events && totals.probes.empty()) return {next.key.time};
    const auto [first, second] = next.places;
    const SingleEvent event(window.model, next.key, next.touch, flights[first], flights[second], spin_at(first),
                            spin_at(second));
    if (event.halts()) return {next.key.time, event.halt(next.key.time)};
    if (records != nullptr) {
      records->push_back(
          {{flights[first], flights[second]}, event.flights, event.outcome, window.model.kind_of(event.other)});
    }
    totals.tally.count(window.model, event.other, event.outcome);
    ++totals.statistics.applied_events;
    if (event.rattles(window.model, flights[first], flights[second]) && is_probe(next.key, flights.size())) {
      totals.probes.push_back({next.key, {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second)}});
    }
    for (int which = 0; which < event.body_count(); ++which) {
      const std::size_t place = next.places[which];
      flights[place] = event.flights[which];
      if (double* spin = spin_at(place)) *spin = event.spins[which];
    }
    forecast.renew(next);
  }
}

}  // namespace carom::exact
