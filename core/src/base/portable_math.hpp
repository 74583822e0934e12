// Functions that give the same bits on every machine, to a few roundings of the true value. Those of the system's
// library differ in their last bit. These use no arithmetic but that which IEEE 754 rounds exactly.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include <carom/vec2.hpp>

namespace carom {

inline constexpr double kFullTurn = 2 * std::numbers::pi;

/// 1 / n!, from n = 0.
inline constexpr auto kInverseFactorials = [] {
  std::array<double, 18> inverses{1};
  double factorial = 1;
  for (std::size_t n = 1; n < inverses.size(); ++n) inverses[n] = 1 / (factorial *= static_cast<double>(n));
  return inverses;
}();

/// The natural logarithm of a positive number.
inline double portable_log(double x) {
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  // ln m = 2 (z + z^3/3 + z^5/5 + ...) with |z| < 0.172, so the term in z^23 is below one rounding.
  const double z = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int power = 21; power >= 1; power -= 2) series = series * (z * z) + 1.0 / power;
  return 2 * z * series + exponent * std::numbers::ln2;
}

inline double portable_exp(double x) {
  // ln 2 in two parts. The first has so few bits that its multiples are exact.
  constexpr double kLn2High = 0x1.62e42feep-1;
  constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
  constexpr double kBeyondDoubles = 800;
  x = std::clamp(x, -kBeyondDoubles, kBeyondDoubles);
  const double doublings = std::rint(x * std::numbers::log2e);
  const double rest = (x - doublings * kLn2High) - doublings * kLn2Low;
  // |rest| < 0.347, so the term in rest^14 is below one rounding.
  double series = 0;
  for (int power = 13; power >= 0; --power) series = series * rest + kInverseFactorials[power];
  return std::ldexp(series, static_cast<int>(doublings));
}

/// The cosine and the sine of a finite angle in full turns. Whole turns drop out with no rounding.
inline Vec2 direction_at_turns(double turns) {
  const double part = turns - std::rint(turns);
  const double quarters = std::rint(4 * part);
  const double angle = (part - quarters / 4) * kFullTurn;
  // |angle| <= pi / 4, so the term in angle^18 is below one rounding.
  Vec2 series;
  for (int power = 16; power >= 0; power -= 2) {
    series = series * -(angle * angle) + Vec2{kInverseFactorials[power], kInverseFactorials[power + 1]};
  }
  const double cosine = series.x;
  const double sine = series.y * angle;
  const std::array<Vec2, 4> by_quarter{{{cosine, sine}, {-sine, cosine}, {-cosine, -sine}, {sine, -cosine}}};
  return by_quarter[static_cast<std::size_t>(quarters + 4) % 4];
}

/// The same in radians. The angle is rounded once more.
inline Vec2 direction_at(double angle) { return direction_at_turns(angle / kFullTurn); }

}  // namespace carom
