// The judge's arithmetic: long double, so that its own rounding is small beside that which it judges.
#pragma once

#include <algorithm>
#include <cmath>

#include <carom/vec2.hpp>

namespace carom::verify {

using Real = long double;

struct Wide {
  Real x = 0;
  Real y = 0;

  friend constexpr bool operator==(Wide, Wide) = default;
  friend constexpr Wide operator+(Wide a, Wide b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Wide operator-(Wide a, Wide b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Wide operator*(Wide a, Real scale) { return {a.x * scale, a.y * scale}; }

  [[nodiscard]] constexpr Real dot(Wide other) const { return x * other.x + y * other.y; }
  [[nodiscard]] constexpr Real cross(Wide other) const { return x * other.y - y * other.x; }
  [[nodiscard]] Real norm() const { return std::sqrt(dot(*this)); }
  [[nodiscard]] Wide folded() const { return {std::abs(x), std::abs(y)}; }
  [[nodiscard]] Real largest() const { return std::max(std::abs(x), std::abs(y)); }
};

constexpr Wide widen(Vec2 a) { return {a.x, a.y}; }
constexpr Vec2 narrow(Wide a) { return {static_cast<double>(a.x), static_cast<double>(a.y)}; }

/// Motion at constant acceleration, from age 0.
struct Course {
  Wide position;
  Wide velocity;
  Wide acceleration;

  [[nodiscard]] constexpr Wide at(Real age) const { return position + (velocity + acceleration * (age / 2)) * age; }
  [[nodiscard]] constexpr Wide velocity_at(Real age) const { return velocity + acceleration * age; }
  [[nodiscard]] constexpr Course from(Real age) const { return {at(age), velocity_at(age), acceleration}; }
  /// From the middle of the chord over a stretch of this duration to the middle of the curve.
  [[nodiscard]] constexpr Wide sag(Real duration) const { return acceleration * (-duration * duration / 8); }

  friend constexpr Course operator-(const Course& a, const Course& b) {
    return {a.position - b.position, a.velocity - b.velocity, a.acceleration - b.acceleration};
  }
};

}  // namespace carom::verify
