#pragma once

#include <array>

#include <carom/world.hpp>

namespace carom {

/// Force per length.
struct Pressure {
  double mean = 0;
  double error = 0;  ///< The standard error of the mean.
  /// The mean stress over the same time, {{xx, xy}, {xy, yy}}. It is positive under compression.
  std::array<std::array<double, 2>, 2> stress{};
};

/// Advances a world that has a box, and averages its pressure meanwhile. Throws InputError and MotionError.
Pressure measure_pressure(World& world, double duration);

}  // namespace carom
