// Random numbers that are the same on every machine and in any order of drawing: a counter-based generator, and no
// arithmetic but that which IEEE 754 rounds exactly.
#pragma once

#ifdef __wasm__
// Random123 refuses processors that it has not heard of, though Threefry is plain C. It uses this name for nothing
// else.
#define __riscv
#include <Random123/features/compilerfeatures.h>
#undef __riscv
#endif
#include <Random123/threefry.h>

#include <cstdint>

#include "base/plane.hpp"
#include "base/portable_math.hpp"

namespace carom {

/// The draws for one purpose and one item, such as the velocity of one ball.
class Draws {
 public:
  enum class Purpose : std::uint8_t {
    radius,
    shift,
    velocity,
    place,
    thermostat,
    source_place,
    source_ball,
    warm_wall = 64
  };

  Draws(std::uint64_t seed, Purpose purpose, std::int64_t item)
      : key_{{seed, static_cast<std::uint64_t>(purpose)}}, counter_{{static_cast<std::uint64_t>(item), 0}} {}

  /// Uniform in [0, 1) x [0, 1).
  Vec2 in_square() {
    const auto bits = r123::Threefry2x64()(counter_, key_);
    ++counter_[1];
    return Vec2{static_cast<double>(bits[0] >> 11U), static_cast<double>(bits[1] >> 11U)} * 0x1p-53;
  }

  /// Uniform in the unit disk, less its centre.
  Vec2 in_disk() {
    while (true) {
      const Vec2 point = in_square() * 2 - Vec2{1, 1};
      if (dot(point, point) < 1 && point != Vec2{}) return point;
    }
  }

  /// Two independent standard normal deviates, by Marsaglia's polar method.
  Vec2 gaussian() {
    const Vec2 point = in_disk();
    const double squared = dot(point, point);
    return point * std::sqrt(-2 * portable_log(squared) / squared);
  }

 private:
  r123::Threefry2x64::key_type key_;
  r123::Threefry2x64::ctr_type counter_;
};

}  // namespace carom
