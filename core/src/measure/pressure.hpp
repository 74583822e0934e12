// Pressure: from the virial in a fully periodic box, and from the force on the walled sides of any other.
#pragma once

#include <optional>
#include <vector>

#include "measure/run_state.hpp"
#include "measure/totals.hpp"
#include "world/run.hpp"

namespace carom {

PressureReading read_pressure(const Engine& engine);
/// For a caller that has the totals already.
PressureReading read_pressure(const Engine& engine, const Totals& totals);

/// The integral of the pressure between two readings. The kinetic part is taken to change evenly.
double pressure_integral(const PressureReading& from, const PressureReading& to);

/// Of the blocks of an average that begins now.
double first_block_length(const Engine& engine);

struct PressureEstimate {
  double mean = 0;
  double error = 0;  ///< The standard error of the mean.
};

/// Averages the pressure from a given time on, in blocks whose scatter gives its error. Blocks start out a few mean
/// free times long and merge in pairs as they grow many, so their ends depend on the scene and not on when it stops.
class PressureMeter : public Observer {
 public:
  explicit PressureMeter(double from, PressureBlocks blocks = {}) : from_(from), blocks_(std::move(blocks)) {}

  [[nodiscard]] double next_sample_time() const override;
  void sample(const Engine& engine) override;
  void save(RunState& state) override { state.pressure = blocks_; }

  /// Up to the engine's time. None in open space, or before any time has been measured.
  [[nodiscard]] std::optional<PressureEstimate> estimate(const Engine& engine) const;

 private:
  double from_;
  PressureBlocks blocks_;
};

}  // namespace carom
