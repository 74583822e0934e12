// The flow of momentum, from which the stress is made.
#pragma once

#include "base/plane.hpp"

namespace carom {

/// A symmetric tensor: a force or an impulse times the way that it is passed on, or a momentum times its velocity.
struct Virial {
  double trace = 0;  ///< xx + yy.
  Vec2 deviator;     ///< xx - yy, and xy + yx.

  /// The symmetric part of the outer product.
  static constexpr Virial of(Vec2 a, Vec2 b) { return {dot(a, b), {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}}; }

  [[nodiscard]] constexpr double xx() const { return (trace + deviator.x) / 2; }
  [[nodiscard]] constexpr double xy() const { return deviator.y / 2; }
  [[nodiscard]] constexpr double yy() const { return (trace - deviator.x) / 2; }

  friend constexpr Virial operator+(Virial a, Virial b) { return {a.trace + b.trace, a.deviator + b.deviator}; }
  friend constexpr Virial operator-(Virial a, Virial b) { return {a.trace - b.trace, a.deviator - b.deviator}; }
  friend constexpr Virial operator*(Virial a, double factor) { return {a.trace * factor, a.deviator * factor}; }
  constexpr Virial& operator+=(Virial other) { return *this = *this + other; }
};

}  // namespace carom
