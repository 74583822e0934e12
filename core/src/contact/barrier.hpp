// The geometry of one contact: what one party's centre must stay out of, as seen from the other party.
#pragma once

#include "collision/overlap.hpp"
#include "collision/path.hpp"

namespace carom::contact {

/// Every function takes the first party's displacement relative to the second's.
struct Barrier {
  enum class Kind : std::uint8_t {
    convex,  ///< The sum of a box, a segment and a disk, around `centre`.
    plane,   ///< `radius` away along `normal`.
    ring,    ///< All that is further than `radius` from `centre`.
  };

  Kind kind = Kind::convex;
  Vec2 centre;
  double radius = 0;
  Vec2 half_box;
  Vec2 half_segment;
  Vec2 normal;

  [[nodiscard]] bool is_disk() const { return kind == Kind::convex && half_box == Vec2{} && half_segment == Vec2{}; }
  [[nodiscard]] Contact at(Vec2 displacement) const {
    if (!is_disk()) return cornered_at(displacement);
    const Vec2 offset = centre - displacement;
    const double distance = length(offset);
    return {distance - radius, distance > 0 ? offset / distance : Vec2{1, 0}};
  }
  /// The gap to the nearest plane across a direction that has all of it behind; minus infinity if there is none.
  [[nodiscard]] double gap_along(Vec2 displacement, Vec2 direction) const;
  /// How sharply sliding along it closes the gap: positive within a ring, negative on a disk.
  [[nodiscard]] double bend() const { return kind == Kind::ring ? 1 / radius : is_disk() ? -1 / radius : 0; }
  /// How long until the gap is used up and shrinking, to within the path's slack. Infinite if not within `most`.
  [[nodiscard]] double closing_time(const Path& path, double most) const;

 private:
  [[nodiscard]] Contact cornered_at(Vec2 displacement) const;
};

/// The other party: a body's or a circle's outline, or a piece of wall with its round ends.
struct Obstacle {
  Outline outline;
  Vec2 half_segment;
};

/// The ways in which a body can touch one obstacle: one from outside, or up to four from within.
struct Barriers {
  /// Numbers go up to this, and stay the same for as long as the parties keep their nesting.
  static constexpr std::uint16_t kNumbers = 16;
  /// Against a frame, nothing is thinner than this share of its width, or an overlap would put it on the other side.
  static constexpr double kFrameSkin = 0x1p-9;

  /// The signs of the corner of a block that has the barrier of this number within a ring.
  static constexpr Vec2 corner_of(std::uint16_t number) {
    return {number % 2 == 0 ? -1.0 : 1.0, number % 4 < 2 ? -1.0 : 1.0};
  }

  std::array<Barrier, 4> parts;
  int count = 0;
  std::uint16_t first_number = 0;
  double width = 0;  ///< That overlaps are measured by.
};

/// `offset` leads from the body's centre to the obstacle's with no displacement, and `moved` is the displacement now.
/// `blur` is how far rounding may have moved them.
Barriers barriers_between(const Species& body, Obstacle obstacle, double width, Vec2 offset, Vec2 moved, double blur);

}  // namespace carom::contact
