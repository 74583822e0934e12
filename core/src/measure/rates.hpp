// The collision rate, and the force on named walls.
#pragma once

#include "measure/run_state.hpp"
#include "world/run.hpp"

namespace carom {

struct Rates {
  double collision_rate = 0;  ///< Hits with other bodies, per body and unit of time.
  std::vector<Vec2> forces;   ///< By gauge.
};

Rates rates_between(const Engine& engine, const RateReading& from, const RateReading& to);

/// Has a gauge for each name that walls, pegs and rings have, and if asked for each walled side of the box.
class RateMeter : public Observer {
 public:
  RateMeter(const Engine& engine, double from, bool sides, RateState state = {});

  [[nodiscard]] double next_sample_time() const override { return state_.first ? kInfinity : from_; }
  void sample(const Engine& engine) override { state_.first = read(engine); }
  /// The contact solver keeps its own sums.
  [[nodiscard]] bool wants_events(const Engine& engine) const override {
    return !names_.empty() && engine.solver().kind() == SolverKind::exact;
  }
  [[nodiscard]] bool wants_pairs() const override { return false; }
  void record(const Engine& engine, std::span<const EventRecord> events) override;
  void save(RunState& state) override { state.rates = state_; }

  [[nodiscard]] const std::vector<std::string>& gauge_names() const { return names_; }
  [[nodiscard]] RateReading read(const Engine& engine) const;
  /// The means up to the engine's time. None before any time has been measured.
  [[nodiscard]] std::optional<Rates> estimate(const Engine& engine) const;

 private:
  static constexpr int kNoGauge = -1;

  double from_;
  std::vector<std::string> names_;
  std::array<int, kSideCount> side_gauges_{kNoGauge, kNoGauge, kNoGauge, kNoGauge};
  std::vector<int> fixture_gauges_;  ///< By FixtureId. Fixtures that are added later have none.
  RateState state_;
};

}  // namespace carom
