// Distances between shapes by a method that shares nothing with the engine's: every shape is a polygon with a radius.
#pragma once

#include <vector>

#include "model/fixtures.hpp"
#include "model/flight.hpp"
#include "support/furniture.hpp"

namespace carom::test {

struct Figure {
  std::vector<Vec2> corners;  ///< One for a ball, a peg or a ring, two for a wall, and four for a box.
  double radius = 0;
  bool hollow = false;

  static Figure of(const Species& species, Vec2 centre) {
    if (species.shape == Shape::ball) return {{centre}, species.radius};
    const Vec2 half = species.half_size;
    return {{centre - half, centre + Vec2{half.x, -half.y}, centre + half, centre + Vec2{-half.x, half.y}},
            0,
            species.shape == Shape::frame};
  }

  static std::vector<Figure> all_of(const Furniture& shapes) {
    std::vector<Figure> figures;
    for (const Wall& wall : shapes.walls) {
      for (std::size_t end = 1; end < wall.points.size(); ++end) {
        figures.push_back({{wall.points[end - 1], wall.points[end]}, wall.thickness / 2});
      }
    }
    for (const Peg& peg : shapes.pegs) figures.push_back({{peg.position}, peg.radius});
    for (const Ring& ring : shapes.rings) figures.push_back({{ring.position}, ring.radius, true});
    return figures;
  }
};

/// The least distance from a corner of `a` to an edge of `b`.
inline double corner_distance(const Figure& a, const Figure& b) {
  double least = kInfinity;
  for (std::size_t edge = 0; edge < b.corners.size(); ++edge) {
    const Vec2 from = b.corners[edge];
    const Vec2 span = b.corners[(edge + 1) % b.corners.size()] - from;
    for (const Vec2 corner : a.corners) {
      const double share = span == Vec2{} ? 0 : std::clamp(dot(corner - from, span) / dot(span, span), 0.0, 1.0);
      least = std::min(least, length(corner - from - span * share));
    }
  }
  return least;
}

/// How far all of `a` lies beyond the best edge of `b`.
inline double edge_separation(const Figure& a, const Figure& b) {
  double most = -kInfinity;
  for (std::size_t edge = 0; edge < b.corners.size(); ++edge) {
    const Vec2 span = b.corners[(edge + 1) % b.corners.size()] - b.corners[edge];
    if (span == Vec2{}) continue;
    double least = kInfinity;
    for (const Vec2 corner : a.corners) least = std::min(least, cross(corner - b.corners[edge], span) / length(span));
    most = std::max(most, least);
  }
  return most;
}

inline double gap_outside(const Figure& a, const Figure& b) {
  const double separation = std::max(edge_separation(a, b), edge_separation(b, a));
  const bool cut = separation < 0 && std::max(a.corners.size(), b.corners.size()) == 4;
  return (cut ? separation : std::min(corner_distance(a, b), corner_distance(b, a))) - a.radius - b.radius;
}

inline double gap_inside(const Figure& inner, const Figure& outer) {
  if (!outer.hollow) return -kInfinity;
  double least = kInfinity;
  for (const Vec2 corner : inner.corners) {
    least = std::min(least, outer.corners.size() == 1 ? outer.radius - length(corner - outer.corners[0])
                                                      : -edge_separation({{corner}}, outer));
  }
  return least - inner.radius;
}

/// The gaps if the two are apart, if the first is within the second, and if the second is within the first.
inline std::array<double, 3> gaps_of(const Figure& a, const Figure& b) {
  return {gap_outside(a, b), gap_inside(a, b), gap_inside(b, a)};
}

/// Which of those three holds.
inline std::size_t arrangement_of(const Figure& a, const Figure& b) {
  const std::array<double, 3> gaps = gaps_of(a, b);
  return std::ranges::max_element(gaps) - gaps.begin();
}

}  // namespace carom::test
