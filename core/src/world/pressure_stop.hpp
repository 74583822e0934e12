// `until_pressure`: looks at the pressure at times that the scene alone decides, so that it stops at the same one for
// any threads, sampling and restart.
#pragma once

#include <optional>

#include "collision/record.hpp"

namespace carom {

class Engine;

/// The part of the pressure that impulses make, integrated over all time so far. The world must have a box.
double collisional_pressure(const Model& model, const Tally& tally);

struct PressureStop {
  /// Sets the next look, if there is none yet.
  void begin(const Engine& engine);
  /// Takes the mean pressure since `from`, and either stops or sets the next look.
  void look(const Engine& engine);

  std::optional<double> due;      ///< The next look. Infinite once the pressure has been reached,
  std::optional<double> reached;  ///< which was then.
  double interval = 0;
  double from = 0;  ///< When the next two were read.
  double collisional = 0;
  std::int64_t hits = 0;
};

}  // namespace carom
