// The stress: the flow of momentum through a box, per area. It is positive under compression, as the pressure is.
#pragma once

#include <optional>

#include "measure/run_state.hpp"
#include "world/run.hpp"

namespace carom {

/// Averages the stress from a given time on. The tally has all that hits and contacts pass on. What flight carries is
/// sampled, at times that do not depend on when the run stops.
class StressMeter : public Observer {
 public:
  explicit StressMeter(double from, const StressState& state = {}) : from_(from), state_(state) {}

  [[nodiscard]] double next_sample_time() const override;
  void sample(const Engine& engine) override;
  void save(RunState& state) override { state.stress = state_; }

  /// Up to the engine's time. In a fully periodic box, half its trace is `pressure`, the mean over the same time.
  /// None in open space, or before any time has been measured.
  [[nodiscard]] std::optional<Virial> estimate(const Engine& engine, double pressure) const;

 private:
  [[nodiscard]] double time_of(std::int64_t intervals) const {
    return intervals == 0 ? *state_.from : *state_.from + static_cast<double>(intervals) * state_.interval;
  }

  double from_;
  StressState state_;
};

}  // namespace carom
