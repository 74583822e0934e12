#pragma once

#include <carom/world.hpp>

namespace carom {

/// Force per length.
struct Pressure {
  double mean = 0;
  double error = 0;  ///< The standard error of the mean.
};

/// Advances a world that has a box, and averages its pressure meanwhile. Throws InputError and MotionError.
Pressure measure_pressure(World& world, double duration);

}  // namespace carom
