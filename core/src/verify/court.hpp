// A world as the judge knows it: plain shapes, and the paths that bodies are said to have taken among them.
#pragma once

#include <optional>
#include <vector>

#include "verify/box_tree.hpp"
#include "verify/depth.hpp"
#include "verify/moving.hpp"
#include "verify/verdict.hpp"

namespace carom::verify {

/// The spacing of doubles, as a share of their size, at most.
inline constexpr double kSpacing = 0x1p-52;

/// What rounding may do, given the parties' blur.
inline double rounding_allowance(double width, double blur) {
  constexpr double kRoundings = 4;
  return std::min(kRoundings * blur, width / 4);
}

/// What stays the same about bodies that are alike.
struct Build {
  Outline outline;
  Vec2 acceleration;

  [[nodiscard]] Vec2 reach() const { return outline.half_box + Vec2{outline.radius, outline.radius}; }
  /// A ball's diameter, or the shorter side of a block.
  [[nodiscard]] double width() const { return 2 * std::min(reach().x, reach().y); }
};

/// A peg, a ring, or a straight piece of a wall.
struct Obstacle {
  Outline outline;
  Wide centre;
  Who who;

  static Obstacle between(Vec2 start, Vec2 end, double thickness, Who who) {
    return {{.half_segment = (widen(end) - widen(start)) * 0.5, .radius = thickness / 2},
            (widen(start) + widen(end)) * 0.5,
            who};
  }
  [[nodiscard]] Vec2 reach() const {
    return narrow(outline.half_segment.folded()) + Vec2{outline.radius, outline.radius};
  }
  [[nodiscard]] double blur() const { return kSpacing * taxicab_length(narrow(centre.folded()) + reach()); }
};

/// A body's motion from one change of course to the next.
struct Leg {
  Vec2 position;
  Vec2 velocity;
  double from = 0;
  double until = 0;
  /// How far one rounding of its coordinates or of the time has been able to move this body, at most. An overlap that
  /// a fast hit leaves is still there when the body has slowed, so this never falls.
  double blur = 0;
  std::int32_t id = -1;  ///< Negative where there is no body.
  std::uint32_t build = 0;
};

struct Court {
  std::optional<Vec2> size;  ///< A box from (0, 0), or open space.
  Vec2 period;               ///< 0 on an axis that has none.
  Vec2 gravity;
  std::vector<Build> builds;
  std::vector<Obstacle> obstacles;
  double allowed_overlap = 0;  ///< In widths of the smaller body, before rounding.
  std::vector<Mover> movers;
  std::array<Drive, 4> sides;  ///< Left, right, bottom and top.
  double growth_rate = 0;      ///< The builds are those of time 0.
  double shear_speed = 0;      ///< Of the image above.

  /// Whether where a body meets the box changes with time.
  [[nodiscard]] bool has_changing_box() const {
    return growth_rate != 0 || std::ranges::any_of(sides, [](const Drive& side) { return side.swing_speed() > 0; });
  }
  [[nodiscard]] Build build_at(const Leg& leg, double time) const {
    Build build = builds[leg.build];
    build.outline.radius *= 1 + growth_rate * time;
    return build;
  }
  [[nodiscard]] Traveller traveller(const Leg& leg, double from, double until) const {
    return {builds[leg.build].outline, growth_rate, course_of(leg, from), from, until};
  }
  /// Of the walled sides, the one that a body is furthest past.
  [[nodiscard]] Real depth_past_box(const Traveller& body, Real resolution) const {
    Real deepest = -kInfinity;
    for (int side = 0; side < 4; ++side) {
      if (along(period, side / 2) > 0) continue;
      const Wide outward = widen(on_axis(side / 2, side % 2 == 0 ? -1 : 1));
      deepest = std::max(
          deepest,
          depths_past_side(body, side % 2 == 0 ? Wide{} : widen(*size), outward, sides[side], resolution).deepest);
    }
    return deepest;
  }
  /// How far the image above has slid, to within a period.
  [[nodiscard]] Real slide_at(double time) const { return std::remainder(Real{shear_speed} * time, Real{period.x}); }

  /// However coarse the numbers are, it never excuses so much that a ball's centre could reach a wall.
  [[nodiscard]] double allowance(double width, double blur) const {
    return std::min(allowed_overlap * width + rounding_allowance(width, blur), 0.4 * width);
  }

  [[nodiscard]] Course course_of(const Leg& leg, double time) const {
    const Course course{widen(leg.position), widen(leg.velocity), widen(builds[leg.build].acceleration)};
    return course.from(Real{time} - leg.from);
  }

  /// The periodic image of an offset that is nearest to zero.
  [[nodiscard]] Wide nearest_image(Wide offset, double time) const {
    if (shear_speed != 0) offset.x -= std::rint(offset.y / period.y) * slide_at(time);
    return {period.x == 0 ? offset.x : std::remainder(offset.x, Real{period.x}),
            period.y == 0 ? offset.y : std::remainder(offset.y, Real{period.y})};
  }

  /// The walled sides of the box as one hollow shape, endless along a periodic axis.
  [[nodiscard]] Outline box() const {
    return {.half_box = {period.x == 0 ? size->x / 2 : kInfinity, period.y == 0 ? size->y / 2 : kInfinity},
            .hollow = true};
  }
  [[nodiscard]] double box_blur() const { return size ? kSpacing * std::max(size->x, size->y) : 0; }
};

}  // namespace carom::verify
