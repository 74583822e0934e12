// What moves or grows, as the judge knows it. It solves for no time of impact here either: it halves a passage for as
// long as a bound says that it could hold an overlap deeper than the deepest seen.
#pragma once

#include <array>
#include <optional>

#include <carom/definitions.hpp>

#include "verify/depth.hpp"
#include "verify/verdict.hpp"

namespace carom::verify {

/// The motion of a fixture or a side, straight from its keys.
struct Drive {
  double since = 0;
  Vec2 velocity;
  double spin = 0;
  Vec2 pivot;
  Oscillation oscillation;

  [[nodiscard]] Wide shift_at(Real time) const;
  /// Turns a vector as the fixture has by a time, or with a `sense` of -1 back again.
  [[nodiscard]] Wide turned(Wide vector, Real time, Real sense = 1) const;
  [[nodiscard]] Wide place_of(Wide point, Real time) const {
    return widen(pivot) + shift_at(time) + turned(point - widen(pivot), time);
  }
  [[nodiscard]] Real swing_speed() const;
  [[nodiscard]] Real swing_acceleration() const;
};

/// A body on its course from `from` to `until`.
struct Traveller {
  Outline outline;  ///< At time 0.
  double growth_rate;
  Course course;  ///< From `from`.
  Real from;
  Real until;

  [[nodiscard]] Outline outline_at(Real time) const;
  [[nodiscard]] Wide at(Real time) const { return course.at(time - from); }
};

/// An overlap, to within the resolution that was asked for. Negative where there is none.
struct Depths {
  Real deepest;
  Real at_the_ends;  ///< The greater of the two.
};

/// A peg, a ring, an arc or a straight piece of wall that moves, or that meets balls which grow.
struct Mover {
  Outline outline;
  Wide centre;
  std::optional<std::array<double, 2>> arc;
  Drive drive;
  Who who;

  /// Holds all of it between two times.
  [[nodiscard]] std::array<Vec2, 2> corners(Real from, Real until) const;
  /// Of a body that stands at a place.
  [[nodiscard]] Real depth(const Outline& body, Wide position, Real time) const;
  [[nodiscard]] Depths depths(const Traveller& body, Real resolution) const;
};

/// Of a body past a side of the box, which runs through `point` before its drive moves it.
Depths depths_past_side(const Traveller& body, Wide point, Wide outward, const Drive& drive, Real resolution);

/// Of two growing balls: `pair` has the sum of their radii, and the course of one as the other sees it.
Depths depths_of_growing(const Traveller& pair, Real resolution);

}  // namespace carom::verify
