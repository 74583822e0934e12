// How deeply two shapes get into each other while one moves past the other. The engine solves for the time at which
// they touch; this solves for nothing, and measures the distance from the whole path to the shape.
#pragma once

#include "verify/wide.hpp"

namespace carom::verify {

/// The points within `radius` of a box that is slid along a segment, about its centre. A ball or a peg has only a
/// radius, a block only a box, and a piece of wall a segment and half its thickness.
struct Outline {
  Vec2 half_box;
  Wide half_segment;
  double radius = 0;
  bool hollow = false;  ///< Only the boundary is solid: a ring, or a frame.

  [[nodiscard]] bool is_round() const { return half_box == Vec2{} && half_segment == Wide{}; }
};

/// The first shape of a pair, a body, as the second sees it for a while.
struct Passage {
  const Outline& first;
  const Outline& second;
  Course course;
  Real duration;
  Real resolution;  ///< A curved path is followed until its depth is known to this length.
};

/// The greatest depth of an overlap, or else a number that is not positive. Where a shape is hollow the other must
/// keep to one side of it all the way, and the depth is that for the side which it keeps to best.
Real deepest_overlap(const Passage& passage);

/// How far the first shape sticks out of the second, at most.
Real deepest_protrusion(const Passage& passage);

/// Whether an overlap of this depth is one that the shapes fly through, and not one that they stop or stay in.
bool flies_through(const Passage& passage, Real depth);

/// The distance between two shapes at rest, negative in an overlap. `offset` is the first centre less the second.
Real clearance(const Outline& first, const Outline& second, Wide offset);

}  // namespace carom::verify
