// Pressure: from the virial in a fully periodic box, and from the force on the walled sides of any other.
#pragma once

#include <optional>
#include <vector>

#include "world/run.hpp"

namespace carom {

/// What the mean pressure between two times is worked out from.
struct PressureReading {
  static PressureReading of(const Engine& engine);

  double time = 0;
  double collisional = 0;  ///< The part that collisions carry, integrated from time 0.
  double kinetic = 0;      ///< N kT / A now, in a fully periodic box: the part that flight carries.
  std::int64_t hits = 0;   ///< The collisions behind `collisional`.
};

/// The integral of the pressure between two readings. The kinetic part is taken to change evenly.
double pressure_integral(const PressureReading& from, const PressureReading& to);

struct PressureEstimate {
  double mean = 0;
  double error = 0;  ///< The standard error of the mean.
};

/// Averages the pressure from a given time on, in blocks whose scatter gives its error. Blocks start out a few mean
/// free times long and merge in pairs as they grow many, so their ends depend on the scene and not on when it stops.
class PressureMeter : public Observer {
 public:
  explicit PressureMeter(double from) : from_(from) {}

  [[nodiscard]] double next_sample_time() const override;
  void sample(const Engine& engine) override;

  /// Up to the engine's time. None in open space, or before any time has been measured.
  [[nodiscard]] std::optional<PressureEstimate> estimate(const Engine& engine) const;

 private:
  double from_;
  double block_length_ = 0;
  std::optional<PressureReading> first_;
  PressureReading last_;
  std::vector<double> integrals_;  ///< Of the pressure over each whole block.
};

}  // namespace carom
