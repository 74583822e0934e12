#include "measure/rates.hpp"

#include <map>

#include "contact/solver.hpp"

namespace carom {

Rates rates_between(const Engine& engine, const RateReading& from, const RateReading& to) {
  const double duration = to.time - from.time;
  const double bodies =
      engine.has_turnover() ? (to.body_time - from.body_time) / duration : static_cast<double>(engine.body_count());
  Rates rates{2 * static_cast<double>(to.pair_collisions - from.pair_collisions) / (bodies > 0 ? bodies : 1) /
              duration};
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
  for (const BoxSide side : kBoxSides) {
    if (sides && engine.model().box.is_walled(side)) side_gauges_[side.index] = gauge_for(engine.name_of(side.party()));
  }
  const Fixtures& fixtures = engine.model().fixtures;
  fixture_gauges_.resize(fixtures.issued().ids, kNoGauge);
  for (const Fixture& fixture : fixtures.all())
    fixture_gauges_[static_cast<std::size_t>(fixture.id)] = gauge_for(fixture.name());
  state_.impulses.resize(names_.size());
}

void RateMeter::record(const Engine& engine, std::span<const EventRecord> events) {
  const auto gauge_of = [&](const EventRecord& event) {
    const Party other = event.after[0].partner;
    if (event.kind == EventKind::side) return side_gauges_[side_of(other)];
    if (event.kind != EventKind::fixture) return kNoGauge;
    const auto id = static_cast<std::size_t>(engine.model().fixtures.feature_of(other).fixture);
    return id < fixture_gauges_.size() ? fixture_gauges_[id] : kNoGauge;
  };
  // Events come in one order on any number of threads, so plain sums are repeatable.
  for (const EventRecord& event : events) {
    const int gauge = gauge_of(event);
    if (gauge != kNoGauge) state_.impulses[gauge] -= event.outcome.impulse;
  }
}

RateReading RateMeter::read(const Engine& engine) const {
  RateReading reading{engine.time(), engine.tally().pair_collisions, state_.impulses, engine.body_time()};
  const auto* solver = engine.solver_as<contact::Solver>();
  if (solver == nullptr) return reading;
  const auto add = [&](std::span<const int> gauges, std::span<const Vec2> impulses) {
    for (std::size_t index = 0; index < std::min(gauges.size(), impulses.size()); ++index) {
      if (gauges[index] != kNoGauge) reading.impulses[gauges[index]] += impulses[index];
    }
  };
  add(side_gauges_, solver->wall_impulses().sides);
  add(fixture_gauges_, solver->wall_impulses().fixtures);
  return reading;
}

std::optional<Rates> RateMeter::estimate(const Engine& engine) const {
  if (!state_.first || engine.time() == state_.first->time) return std::nullopt;
  return rates_between(engine, *state_.first, read(engine));
}

}  // namespace carom
