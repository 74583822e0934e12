#include "verify/depth.hpp"

#include <array>
#include <cstdint>
#include <limits>

namespace carom::verify {
namespace {

constexpr Real kEndless = std::numeric_limits<Real>::infinity();

/// The sums of t_i a_i over a few arms a_i, with each t_i from -1 to 1: a point, a segment or a convex polygon. Two
/// outlines overlap when the offset of their centres is within both radii of the figure made of all their arms.
/// Sweeping that offset along a chord only adds one arm more.
class Zonogon {
 public:
  Zonogon(const Outline& first, const Outline& second) {
    const Wide box = widen(first.half_box) + widen(second.half_box);
    for (const Wide arm : {Wide{box.x, 0}, Wide{0, box.y}, first.half_segment, second.half_segment}) add(arm);
  }

  void add(Wide arm) {
    if (arm != Wide{}) arms_[count_++] = arm;
  }

  /// Negative inside.
  [[nodiscard]] Real distance(Wide point) const {
    if (count_ == 0) return point.norm();
    Real beyond_edges = -kEndless;
    Real nearest_squared = kEndless;
    for (int edge = 0; edge < count_; ++edge) {
      const Wide direction = arms_[edge] * (1 / arms_[edge].norm());
      const Real across = direction.cross(point);
      // Of the two edges that an arm makes, only that which faces the point can be the nearest.
      const auto [middle, half_length] = edge_along(edge, direction, across >= 0);
      const Real out = std::abs(across) - std::abs(direction.cross(middle));
      const Real past_end = std::max<Real>(0, std::abs(direction.dot(point - middle)) - half_length);
      beyond_edges = std::max(beyond_edges, out);
      nearest_squared = std::min(nearest_squared, out * out + past_end * past_end);
    }
    // The sign of `out` is rounding where the point is in line with a flat figure, so take the size from the edges.
    return beyond_edges < 0 && nearest_squared <= 4 * beyond_edges * beyond_edges ? beyond_edges
                                                                                  : std::sqrt(nearest_squared);
  }

 private:
  struct Edge {
    Wide middle;
    Real half_length = 0;
  };

  [[nodiscard]] Edge edge_along(int index, Wide direction, bool on_left) const {
    Edge edge;
    for (int other = 0; other < count_; ++other) {
      const Real turn = arms_[index].cross(arms_[other]);
      if (turn == 0) {
        edge.half_length += std::abs(direction.dot(arms_[other]));
      } else {
        edge.middle = (turn > 0) == on_left ? edge.middle + arms_[other] : edge.middle - arms_[other];
      }
    }
    return edge;
  }

  std::array<Wide, 6> arms_;
  int count_ = 0;
};

/// The distance from the origin to a segment: what a zonogon gives for two disks, at a fraction of the cost.
Real closest_approach(Wide start, Wide end) {
  const Wide chord = end - start;
  if (start.dot(chord) >= 0) return start.norm();
  if (end.dot(chord) <= 0) return end.norm();
  return std::abs(start.cross(chord)) / chord.norm();
}

enum class Side : std::uint8_t { apart, first_inside, second_inside };

/// How far `inner` sticks out of a box or a circle. No shape with a segment moves, so none is ever in a moving circle.
Real protrusion(const Outline& inner, const Outline& outer, Wide offset) {
  const Wide corner = offset.folded() + widen(inner.half_box) + inner.half_segment.folded();
  if (outer.radius > 0) return corner.norm() + inner.radius - outer.radius;
  return std::max(corner.x - outer.half_box.x, corner.y - outer.half_box.y) + inner.radius;
}

/// The depth of the overlap of two shapes that are meant to be on one side of each other.
class Gauge {
 public:
  Gauge(const Outline& first, const Outline& second, Side side) : first_(first), second_(second), side_(side) {}

  [[nodiscard]] bool applies() const {
    return side_ == Side::apart || (side_ == Side::first_inside ? second_ : first_).hollow;
  }

  [[nodiscard]] Real at(Wide offset) const {
    if (side_ == Side::apart) return over(offset, offset, {});
    return side_ == Side::first_inside ? protrusion(first_, second_, offset) : protrusion(second_, first_, offset);
  }

  [[nodiscard]] Real deepest(const Passage& passage) const {
    const Wide start = passage.course.position;
    const Wide end = passage.course.at(passage.duration);
    if (passage.course.acceleration == Wide{}) return over(start, end, {});
    Real deepest = std::max({Real{0}, at(start), at(end)});
    follow_curve(passage, 0, passage.duration, deepest);
    return deepest;
  }

 private:
  /// At least the depth anywhere in the parallelogram between a chord and that chord moved by `sag`.
  [[nodiscard]] Real over(Wide start, Wide end, Wide sag) const {
    if (side_ != Side::apart) {
      // A protrusion is a convex function of the offset, and so is greatest at a corner.
      const Real on_chord = std::max(at(start), at(end));
      return sag == Wide{} ? on_chord : std::max({on_chord, at(start + sag), at(end + sag)});
    }
    if (sag == Wide{} && first_.is_round() && second_.is_round()) {
      return Real{first_.radius} + second_.radius - closest_approach(start, end);
    }
    Zonogon swept(first_, second_);
    swept.add((end - start) * 0.5);
    swept.add(sag * 0.5);
    return Real{first_.radius} + second_.radius - swept.distance((start + end + sag) * 0.5);
  }

  /// Halves the stretch of a parabola for as long as it could hold an overlap deeper than the deepest known.
  void follow_curve(const Passage& passage, Real from, Real until, Real& deepest) const {
    constexpr Real kCloseEnough = 1.001;
    const Wide start = passage.course.at(from);
    const Wide end = passage.course.at(until);
    const Wide sag = passage.course.sag(until - from);
    const Real bound = over(start, end, sag);
    if (!(bound > deepest * kCloseEnough + passage.resolution)) return;
    if (sag.largest() <= passage.resolution) {
      deepest = bound;
      return;
    }
    const Real middle = (from + until) / 2;
    deepest = std::max(deepest, at(passage.course.at(middle)));
    follow_curve(passage, from, middle, deepest);
    follow_curve(passage, middle, until, deepest);
  }

  const Outline& first_;
  const Outline& second_;
  Side side_;
};

struct Reading {
  Real depth = kEndless;
  Side side = Side::apart;
};

/// The least that `measure` gives over the sides on which two shapes can be.
template <class Measure>
Reading best_side(const Outline& first, const Outline& second, const Measure& measure) {
  Reading best;
  for (const Side side : {Side::first_inside, Side::second_inside, Side::apart}) {
    const Gauge gauge(first, second, side);
    if (!gauge.applies()) continue;
    if (const Real depth = measure(gauge); depth < best.depth) best = {depth, side};
    if (best.depth <= 0) break;
  }
  return best;
}

Reading reading_at(const Outline& first, const Outline& second, Wide offset) {
  return best_side(first, second, [&](const Gauge& gauge) { return gauge.at(offset); });
}

}  // namespace

Real deepest_overlap(const Passage& passage) {
  return best_side(passage.first, passage.second, [&](const Gauge& gauge) { return gauge.deepest(passage); }).depth;
}

Real deepest_protrusion(const Passage& passage) {
  return Gauge(passage.first, passage.second, Side::first_inside).deepest(passage);
}

bool flies_through(const Passage& passage, Real depth) {
  const Reading start = reading_at(passage.first, passage.second, passage.course.position);
  const Reading end = reading_at(passage.first, passage.second, passage.course.at(passage.duration));
  return start.side != end.side || depth > std::max(start.depth, end.depth) + 2 * passage.resolution;
}

Real clearance(const Outline& first, const Outline& second, Wide offset) {
  return -reading_at(first, second, offset).depth;
}

}  // namespace carom::verify
