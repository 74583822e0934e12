// The judge's geometry, against the engine's overlaps sampled along the path. The two share no formula.
#include "verify/depth.hpp"

#include <gtest/gtest.h>

#include "collision/overlap.hpp"
#include "stress/draft.hpp"
#include "support/furniture.hpp"

namespace carom::verify {
namespace {

using stress::Dice;

Species random_solid(Dice& dice) {
  if (dice.one_in(2)) return {.radius = dice.between(0.2, 2)};
  const Vec2 half = dice.within({0.2, 0.2}, {2, 2});
  return {.radius = length(half), .shape = Shape::block, .half_size = half};
}

Outline outline_of(const Species& species) {
  return species.shape == Shape::ball ? Outline{.radius = species.radius} : Outline{.half_box = species.half_size};
}

/// Something at the origin, as the engine and as the judge describe it.
struct Target {
  Model model;
  std::optional<Species> body;
  Outline outline;

  explicit Target(Dice& dice) {
    test::Furniture shapes;
    const double radius = dice.between(0.2, 5);
    switch (dice.below(4)) {
      case 0:
        outline = outline_of(body.emplace(random_solid(dice)));
        break;
      case 1:
        shapes.pegs.push_back({.radius = radius});
        outline = {.radius = radius};
        break;
      case 2:
        shapes.rings.push_back({.radius = radius});
        outline = {.radius = radius, .hollow = true};
        break;
      default:
        const Vec2 arm = dice.direction() * radius;
        shapes.walls.push_back({.points = {-arm, arm}, .thickness = dice.one_in(2) ? 0 : 0.5});
        outline = {.half_segment = widen(arm), .radius = shapes.walls[0].thickness / 2};
    }
    model.fixtures = shapes.fixtures();
  }

  [[nodiscard]] double depth_of(Placed mover) const {
    return body ? overlap_depth(model, mover, {*body, {}}) : deepest_fixed_overlap(model, mover).depth;
  }
};

TEST(Depth, FindsAnOverlapExactlyWhereSamplingDoes) {
  constexpr int kSamples = 400;
  int overlapping = 0;
  int clear = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    Dice dice(1, trial);
    const Species mover = random_solid(dice);
    const Target target(dice);
    const auto draw = [&] { return widen(dice.within({-6, -6}, {6, 6})); };
    const Course course{draw(), draw(), dice.one_in(2) ? Wide{} : draw() * 3};
    double sampled = 0;
    for (int sample = 0; sample <= kSamples; ++sample) {
      sampled = std::max(sampled, target.depth_of({mover, narrow(course.at(static_cast<Real>(sample) / kSamples))}));
    }
    const Real depth = deepest_overlap({outline_of(mover), target.outline, course, 1, 1e-9});
    const Real between_samples = (course.velocity.norm() + course.acceleration.norm()) / kSamples;
    if (sampled > 1e-6) {
      EXPECT_GT(depth, 0.99 * std::min(sampled, 0.1)) << trial;
      ++overlapping;
    } else {
      EXPECT_LT(depth, between_samples) << trial;
      ++clear;
    }
  }
  EXPECT_GT(overlapping, 500);
  EXPECT_GT(clear, 500);
}

TEST(Depth, MeasuresAGrazeAtTheEndOfAFlightOfATrillionDiameters) {
  const Outline ball{.radius = 0.5};
  const Outline wall{.half_segment = {0, 3}};
  const auto course = [](Real height) { return Course{{-1e12, height}, {1e12, 0}}; };
  EXPECT_NEAR(deepest_overlap({ball, ball, course(0.999), 2, 0}), 0.001, 1e-9);
  EXPECT_NEAR(deepest_overlap({ball, wall, course(3.499), 2, 0}), 0.001, 1e-9);
  EXPECT_LT(deepest_overlap({ball, wall, course(3.501), 2, 0}), 0);
}

TEST(Depth, FindsTheTopOfAParabola) {
  const Outline ball{.radius = 0.5};
  const Outline ceiling{.half_segment = {50, 0}};
  // It rises by 8, so that its top reaches 1e-5 into the ceiling.
  const Course thrown{{-3, -8.5 + 1e-5}, {1, 4}, {0, -1}};
  EXPECT_NEAR(deepest_overlap({ball, ceiling, thrown, 7.3, 1e-12}), 1e-5, 2e-8);
}

}  // namespace
}  // namespace carom::verify
