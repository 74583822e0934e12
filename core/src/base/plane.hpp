// Vectors and boxes in the plane.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <carom/vec2.hpp>

namespace carom {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline double length(Vec2 a) { return std::sqrt(dot(a, a)); }
/// An upper bound on the length that needs no square root.
inline double taxicab_length(Vec2 a) { return std::abs(a.x) + std::abs(a.y); }
inline Vec2 absolute(Vec2 a) { return {std::abs(a.x), std::abs(a.y)}; }
/// A quarter turn counter-clockwise.
constexpr Vec2 perpendicular(Vec2 a) { return {-a.y, a.x}; }
/// By the angle whose cosine and sine are `turn`.
constexpr Vec2 turned(Vec2 a, Vec2 turn) { return a * turn.x + perpendicular(a) * turn.y; }
constexpr Vec2 turned_back(Vec2 a, Vec2 turn) { return turned(a, {turn.x, -turn.y}); }
/// The product on each axis.
constexpr Vec2 scaled(Vec2 a, Vec2 b) { return {a.x * b.x, a.y * b.y}; }
constexpr Vec2 on_axis(int axis, double value) { return axis == 0 ? Vec2{value, 0} : Vec2{0, value}; }

/// The coordinate on axis 0 (x) or 1 (y).
constexpr double& along(Vec2& a, int axis) { return axis == 0 ? a.x : a.y; }
constexpr double along(const Vec2& a, int axis) { return axis == 0 ? a.x : a.y; }

/// An axis-aligned box, empty by default.
struct Bounds {
  Vec2 low{kInfinity, kInfinity};
  Vec2 high{-kInfinity, -kInfinity};

  static constexpr Bounds spanning(Vec2 a, Vec2 b) {
    return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
  }
  constexpr void include(const Bounds& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
  }
  constexpr void include(Vec2 point) { include({point, point}); }

  [[nodiscard]] constexpr bool empty() const { return low.x > high.x || low.y > high.y; }
  [[nodiscard]] constexpr Vec2 size() const { return high - low; }
  [[nodiscard]] constexpr Vec2 centre() const { return (low + high) * 0.5; }
  [[nodiscard]] constexpr Bounds grown(Vec2 margin) const { return {low - margin, high + margin}; }
  [[nodiscard]] constexpr Bounds grown(double margin) const { return grown({margin, margin}); }
  [[nodiscard]] constexpr Bounds shifted(Vec2 offset) const { return {low + offset, high + offset}; }
  [[nodiscard]] constexpr bool overlaps(const Bounds& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
  }
  [[nodiscard]] constexpr bool contains(const Bounds& other) const {
    return low.x <= other.low.x && other.high.x <= high.x && low.y <= other.low.y && other.high.y <= high.y;
  }
};

inline constexpr Bounds kPlane{{-kInfinity, -kInfinity}, {kInfinity, kInfinity}};

}  // namespace carom
