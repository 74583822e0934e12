// When and where two outlines touch. Seen from the second, the first one's centre is a point that meets the sum of the
// two: a box with round corners from outside, or a box or a circle from within.
#pragma once

#include "collision/ball_pair.hpp"
#include "collision/nesting.hpp"
#include "collision/path.hpp"

namespace carom {

/// Where two outlines touch: the bits of a Touch above its periodic image.
struct Part {
  /// On each axis, the sign of the normal from the first party to the second: one is 0 on a face. On a wall's face,
  /// `x` is the sign of the normal against the wall's own.
  int x = 0;
  int y = 0;
  Nesting nesting = Nesting::apart;

  [[nodiscard]] constexpr Touch touch() const {
    return static_cast<Touch>(Image{x, y}.touch() << 4 | static_cast<int>(nesting) << 8);
  }
  static constexpr Part of(Touch touch) {
    const Image signs = Image::of(static_cast<Touch>(touch >> 4));
    return {signs.x, signs.y, static_cast<Nesting>(touch >> 8)};
  }
  [[nodiscard]] constexpr Vec2 signs() const { return {static_cast<double>(x), static_cast<double>(y)}; }
  [[nodiscard]] constexpr bool is_face() const { return (x == 0) != (y == 0); }
};

/// Two outlines on a path. The time of an impact counts from the path's start.
struct Encounter {
  Path path;
  Outline first;
  Outline second;
  std::span<const Vec2> shoulders;  ///< Of the second, if that is the tip of a wall.
  Touch bounced = 0;                ///< The part at which the two have just collided, if any.
};

Impact outline_impact(const Encounter& encounter);

/// Two parties at the moment that they touch.
struct Touching {
  Vec2 normal;       ///< Unit, from the first to the second.
  Vec2 lever;        ///< From the first one's centre to the point of contact.
  double curvature;  ///< Of the outline that the first one's centre has met; negative within a ring.
};

/// `offset` leads from the first party's centre to the second's.
Touching touching_at(const Outline& first, const Outline& second, Vec2 offset, Part part);

/// The point of `first` that leads along `normal`. Along a flat side, the middle of what it shares with a box of
/// `half_size` at `offset`.
Vec2 lever_towards(const Outline& first, Vec2 normal, Vec2 offset, Vec2 half_size);

}  // namespace carom
