#include "measure/rates.hpp"

#include <map>

namespace carom {

Rates rates_between(const Engine& engine, const RateReading& from, const RateReading& to) {
  const double duration = to.time - from.time;
  const auto bodies = static_cast<double>(std::max<std::int64_t>(engine.body_count(), 1));
  Rates rates{2 * static_cast<double>(to.pair_collisions - from.pair_collisions) / bodies / duration};
  for (std::size_t gauge = 0; gauge < to.impulses.size(); ++gauge) {
    rates.forces.push_back((to.impulses[gauge] - from.impulses.at(gauge)) / duration);
  }
  return rates;
}

RateMeter::RateMeter(const Engine& engine, double from, bool sides, RateState state)
    : from_(from), state_(std::move(state)) {
  std::map<std::string, int> gauges;
  const auto gauge_for = [&](const std::string& name) {
    if (name.empty()) return kNoGauge;
    const auto [gauge, is_new] = gauges.try_emplace(name, names_.size());
    if (is_new) names_.push_back(name);
    return gauge->second;
  };
  for (int side = 0; side < kSideCount && sides && engine.model().size; ++side) {
    if (!engine.model().is_crossing(side_party(side))) side_gauges_[side] = gauge_for(engine.name_of(side_party(side)));
  }
  for (std::size_t kind = 0; kind < fixture_gauges_.size(); ++kind) {
    for (const std::string& name : engine.fixture_names()[kind]) fixture_gauges_[kind].push_back(gauge_for(name));
  }
  state_.impulses.resize(names_.size());
  sums_events_ = !names_.empty() && !engine.contact_solver();
}

void RateMeter::record(const Engine& engine, std::span<const EventRecord> events) {
  const auto gauge_of = [&](Party party) {
    if (party >= 0) return kNoGauge;
    if (is_side(party)) return side_gauges_[side_of(party)];
    const Origin origin = engine.model().fixtures.feature(feature_of(party)).origin;
    return fixture_gauges_[static_cast<std::size_t>(origin.kind)][origin.index];
  };
  // Events come in one order on any number of threads, so plain sums are repeatable.
  for (const EventRecord& event : events) {
    const int gauge = gauge_of(event.after[0].partner);
    if (gauge != kNoGauge) state_.impulses[gauge] -= event.outcome.impulse;
  }
}

RateReading RateMeter::read(const Engine& engine) const {
  RateReading reading{engine.time(), engine.tally().pair_collisions, state_.impulses};
  const auto& solver = engine.contact_solver();
  if (!solver) return reading;
  const auto add = [&](std::span<const int> gauges, std::span<const Vec2> impulses) {
    for (std::size_t index = 0; index < std::min(gauges.size(), impulses.size()); ++index) {
      if (gauges[index] != kNoGauge) reading.impulses[gauges[index]] += impulses[index];
    }
  };
  add(side_gauges_, solver->wall_impulses().sides);
  for (std::size_t kind = 0; kind < fixture_gauges_.size(); ++kind) {
    add(fixture_gauges_[kind], solver->wall_impulses().fixtures[kind]);
  }
  return reading;
}

std::optional<Rates> RateMeter::estimate(const Engine& engine) const {
  if (!state_.first || engine.time() == state_.first->time) return std::nullopt;
  return rates_between(engine, *state_.first, read(engine));
}

}  // namespace carom
