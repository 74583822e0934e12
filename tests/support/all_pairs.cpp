#include "support/all_pairs.hpp"

namespace carom::test {

AllPairs::AllPairs(const Model& model, std::vector<Flight> first_flights, std::vector<double> first_spins,
                   double horizon)
    : flights(std::move(first_flights)), spins(std::move(first_spins)), model_(model), horizon_(horizon) {
  for (std::size_t body = 0; body < flights.size(); ++body) table_.emplace_back(body + 1);
  for (std::size_t body = 0; body < flights.size(); ++body) predict(body);
}

void AllPairs::predict(std::size_t body) {
  for (std::size_t other = 0; other < flights.size(); ++other) {
    if (other == body) continue;
    const auto [low, high] = std::minmax(body, other);
    const Impact impact = pair_impact(model_, flights[low], flights[high]);
    table_[high][low] = {pair_key(flights[low], flights[high], impact.time), impact.touch};
  }
  FixedImpact first;
  for (int side = 0; side < kSideCount; ++side) {
    first = std::min(first, fixed_impact(model_, flights[body], side_party(side), horizon_));
  }
  for (int feature = 0; feature < model_.fixtures.feature_count(); ++feature) {
    first = std::min(first, fixed_impact(model_, flights[body], model_.fixtures.feature(feature).party));
  }
  const double until = std::min(horizon_, first.time);
  for (const Carrier& carrier : model_.fixtures.carriers()) {
    for (const Feature& feature : carrier.features()) {
      first = std::min(first, fixed_impact(model_, flights[body], feature.party, until));
    }
  }
  first = std::min(first, fixed_impact(model_, flights[body], kDrain));
  table_[body][body] = {fixed_key(flights[body], first.party, first.time), first.touch};
}

Outcome AllPairs::take(const Next& next) {
  const auto [time, depth, low, high] = next.key;
  const bool rough = !spins.empty();
  if (low < 0) return collide(model_, flights[high], {time, low, next.touch}, rough ? &spins[high] : nullptr);
  if (!rough) return collide(model_, flights[low], flights[high], {time, next.touch});
  std::array both{spins[low], spins[high]};
  const Outcome outcome = collide(model_, flights[low], flights[high], {time, next.touch}, &both);
  spins[low] = both[0];
  spins[high] = both[1];
  return outcome;
}

double AllPairs::advance_to(double until, std::size_t most_events) {
  while (true) {
    Next first;
    for (const std::vector<Next>& row : table_) {
      for (const Next& next : row) {
        if (next.key.time <= first.key.time && next.key < first.key) first = next;
      }
    }
    if (!(first.key.time < until)) return until;
    if (events.size() >= most_events) return first.key.time;
    const Outcome outcome = take(first);
    fault = outcome.fault;
    if (fault != Fault::none) return first.key.time;
    events.push_back(first.key);
    outcomes.push_back(outcome);
    predict(first.key.high);
    if (first.key.low >= 0) predict(first.key.low);
  }
}

}  // namespace carom::test
