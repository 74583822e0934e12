// The pieces that fixed geometry is made of.
#pragma once

#include <cstdint>
#include <optional>

#include <carom/world.hpp>

#include "model/flight.hpp"

namespace carom {

/// What a fixed thing brings to a hit. Where it has no value of its own, the body's is used.
struct Surface {
  std::optional<double> restitution;
  std::optional<double> friction;
  std::optional<double> rolling_friction;
  std::optional<double> temperature;
  double belt_speed = 0;
  double spin = 0;  ///< Of a whole circle that turns on the spot, and so is not carried.
};

/// The part of a ring that is there.
struct Arc {
  Vec2 middle;  ///< Unit, from the centre.
  Vec2 half;    ///< The cosine and sine of half its angle.

  [[nodiscard]] bool contains(Vec2 direction) const { return dot(direction, middle) >= length(direction) * half.x; }
  /// Unit, towards its tip on the side `sense`: 1 is counter-clockwise, and -1 clockwise.
  [[nodiscard]] Vec2 end(double sense) const { return turned(middle, {half.x, sense * half.y}); }
};

struct Feature {
  enum class Kind : std::uint8_t {
    disk,  ///< A peg, or the round tip at a point of a wall.
    ring,
    face,  ///< The two flat sides of one stretch of a wall, without its tips.
  };

  Vec2 centre;
  Vec2 direction;          ///< Unit: along a face, along the belt at a tip, or Arc::middle. Else zero.
  double half_length = 0;  ///< Of a face.
  double radius = 0;       ///< Of a wall's face or tip: half its thickness.
  Party party = kNobody;
  FixtureId fixture{};
  std::uint32_t owner = 0;           ///< The place of its fixture in Fixtures::all().
  std::uint32_t first_shoulder = 0;  ///< See Fixtures::shoulders().
  std::uint32_t shoulder_count = 0;
  Kind kind = Kind::disk;
  bool of_wall = false;  ///< A face, or the tip of a wall or an arc.
  bool carried = false;  ///< It belongs to a Carrier, and stands here as it was defined.

  [[nodiscard]] bool is_arc() const { return kind == Kind::ring && direction != Vec2{}; }

  /// Half the sides of the box around it.
  [[nodiscard]] Vec2 half_extent() const {
    return {std::abs(direction.x) * half_length + radius, std::abs(direction.y) * half_length + radius};
  }
  [[nodiscard]] Bounds bounds() const { return Bounds{centre, centre}.grown(half_extent()); }

  /// False only if no part of it lies in the box.
  [[nodiscard]] bool may_touch(const Bounds& box) const {
    const Vec2 half = box.size() * 0.5;
    const Vec2 apart = box.centre() - centre;
    const Vec2 reach = half + half_extent();
    if (std::abs(apart.x) > reach.x || std::abs(apart.y) > reach.y) return false;
    if (kind == Kind::face) {
      return std::abs(cross(direction, apart)) <= radius + dot(absolute(perpendicular(direction)), half);
    }
    const Vec2 nearest{std::max(std::abs(apart.x) - half.x, 0.0), std::max(std::abs(apart.y) - half.y, 0.0)};
    const Vec2 farthest = absolute(apart) + half;
    return dot(nearest, nearest) <= radius * radius &&
           (kind == Kind::disk || dot(farthest, farthest) >= radius * radius);
  }
};

}  // namespace carom
