// The laws of a hit.
#include <gtest/gtest.h>

#include "collision/arena.hpp"
#include "collision/collapse_guard.hpp"

namespace carom::test {
namespace {

Vec2 momentum_of(const Arena& arena) {
  return arena.velocity(0) * arena.model.species[0].mass + arena.velocity(1) * arena.model.species[1].mass;
}

double angular_momentum_about(const Arena& arena, int body, Vec2 point) {
  const Species& species = arena.model.species[body];
  return species.mass * (cross(arena.position(body) - point, arena.velocity(body)) +
                         arena.spins[body] * species.radius * species.radius / 2);
}

/// Two bodies of any kind, at the instant before they meet.
Arena about_to_meet(Dice& dice, double restitution, double friction) {
  while (true) {
    Arena arena;
    for (const Vec2 place : {Vec2{}, Vec2{4, 4}}) {
      const Vec2 size = dice.within(0.5, 3);
      const double mass = std::ldexp(1, dice.below(21) - 10);
      const std::array kinds{ball(size.x / 2, mass), ball(size.y / 2, mass), block(size, mass), frame(size, mass),
                             on_rail(block(size, mass), dice.below(2))};
      arena.add(lossy(kinds[dice.below(kinds.size())], restitution, friction), place,
                dice.within(-2, 2) + Vec2{2, 2} - place);
      if (arena.model.species.back().shape == Shape::ball) arena.spins.back() = dice.between(-5, 5);
    }
    arena.time = arena.next_event(kInfinity).key.time;
    if (arena.time < kInfinity) return arena;
  }
}

void expect_laws_hold(const Arena& before, const Arena& after, double restitution, double friction) {
  const Outcome& outcome = after.last;
  const double scale = 1e-12 * (before.model.species[0].mass + before.model.species[1].mass);
  const Vec2 free_axes = scaled(before.model.species[0].mobility, before.model.species[1].mobility);
  EXPECT_LT(length(scaled(momentum_of(after) - momentum_of(before), free_axes)), scale);
  const Vec2 gained = (after.velocity(0) - before.velocity(0)) * before.model.species[0].mass;
  EXPECT_LT(length(scaled(gained - outcome.impulse, free_axes)), scale);
  EXPECT_NEAR(dot(after.velocity(1) - after.velocity(0), outcome.normal),
              restitution * dot(before.velocity(0) - before.velocity(1), outcome.normal), 1e-9);
  EXPECT_LE(std::abs(cross(outcome.normal, outcome.impulse)), -friction * dot(outcome.normal, outcome.impulse) + scale);
  EXPECT_LE(after.energy(), before.energy() + 10 * scale);
  if (restitution == 1 && friction == 0) {
    EXPECT_NEAR(after.energy(), before.energy(), 10 * scale);
  }
  for (int body = 0; body < 2; ++body) {
    if (before.model.species[body].shape != Shape::ball) continue;
    EXPECT_NEAR(angular_momentum_about(after, body, outcome.point), angular_momentum_about(before, body, outcome.point),
                100 * scale);
  }
}

TEST(Impulse, EveryHitKeepsTheLaws) {
  Dice dice(3);
  for (int trial = 0; trial < 6000 && !HasFailure(); ++trial) {
    const double restitution = 0.5 * dice.below(3);
    const double friction = std::array{0.0, 0.1, 5.0}[dice.below(3)];
    Arena before = about_to_meet(dice, restitution, friction);
    before.model.tangential_restitution = 0.5 * dice.below(3);
    Arena after = before;
    ASSERT_TRUE(after.step());
    expect_laws_hold(before, after, restitution, friction);
    EXPECT_FALSE(after.step()) << "they stick";
  }
}

Arena slanting_onto_the_floor(double friction, double tangential_restitution) {
  Arena arena{.model = {.box = {.size = Vec2{10, 10}}, .tangential_restitution = tangential_restitution}};
  arena.add(lossy(ball(), 1, friction), {2, 1.5}, {1, -1});
  arena.step();
  return arena;
}

TEST(Friction, StopsTheSlip) {
  const Arena arena = slanting_onto_the_floor(0.5, 0);
  EXPECT_DOUBLE_EQ(arena.velocity(0).x, 2.0 / 3);
  EXPECT_DOUBLE_EQ(arena.spins[0], -4.0 / 3);
}

TEST(Friction, KeepsToTheCoulombLimit) { EXPECT_DOUBLE_EQ(slanting_onto_the_floor(0.1, 0).velocity(0).x, 0.8); }

TEST(Friction, PerfectlyRoughDisksReverseTheSlipAndLoseNothing) {
  const Arena arena = slanting_onto_the_floor(kInfinity, 1);
  EXPECT_DOUBLE_EQ(arena.velocity(0).x + arena.spins[0] * 0.5, -1);
  EXPECT_DOUBLE_EQ(arena.energy(), 1);
}

TEST(Impulse, AWallsOwnValuesWin) {
  Arena arena;
  arena.shapes.walls.push_back({.points = {{-9, 0}, {9, 0}}, .restitution = 0.75, .friction = 0});
  arena.furnish();
  arena.add(lossy(ball(), 0.25, 1), {0, 1}, {1, -1});
  arena.run();
  EXPECT_EQ(arena.velocity(0), (Vec2{1, 0.75}));
}

TEST(Impulse, PerAxisLawAppliesTheFormulaForALineToEachAxis) {
  Arena arena{.model = {.per_axis_law = true}};
  arena.add(lossy(ball(0.5, 1), 0.5), {-3, -3}, {1, 1});
  arena.add(ball(0.5, 3), {0, 0.6});
  arena.run();
  EXPECT_EQ(arena.hits, 1);
  EXPECT_LT(length(arena.velocity(0) - Vec2{-0.125, -0.125}), 1e-15);
  EXPECT_LT(length(arena.velocity(1) - Vec2{0.375, 0.375}), 1e-15);
}

TEST(Impulse, BlocksCountTheDigitsOfPi) {
  Arena arena{.model = {.box = {.size = Vec2{1000, 4}}}};
  arena.add(block({1, 1}), {2, 2});
  arena.add(block({1, 1}, 1e8), {5, 2}, {-1, 0});
  arena.run(50);
  EXPECT_EQ(arena.hits, 31415);
}

TEST(CollapseGuard, EndsACollapseAgainstAWall) {
  for (const Species& shape : {ball(), block({1, 1})}) {
    Arena arena;
    arena.add_wall({{0, -5}, {0, 5}});
    arena.add(lossy(shape, 0.3), {1, 0});
    arena.add(lossy(block({1, 1}, 100), 0.3), {3, 0}, {-1, 0});
    arena.run(10);
    EXPECT_EQ(arena.time, 10);
    EXPECT_GT(arena.position(0).x, 0.5 - 1e-12);
    EXPECT_GT(arena.position(1).x, 1.5 - 1e-12);
  }
}

TEST(CollapseGuard, LeavesABusyPistonAlone) {
  Arena arena;
  arena.add(driven(block({1, 9})), {0, 0});
  arena.add(lossy(ball(), 0.5), {-2, 0}, {1, 0});
  arena.flights[0].time = 1 - 1e-9;
  arena.flights[0].tight_hits = 2 * kTightHitsAllowed;
  arena.run();
  EXPECT_EQ(arena.velocity(1).x, -0.5);
}

TEST(CollapseGuard, TcRuleMakesAQuickSecondHitElastic) {
  for (const double duration : {0.1, 0.3}) {
    Arena arena{.model = {.contact_duration = duration}};
    arena.add(lossy(ball(), 0), {-1.01, 0}, {1, 0});
    arena.add(lossy(ball(), 0), {0, 0});
    arena.add(lossy(ball(), 0), {1.1, 0});
    arena.step();
    EXPECT_FALSE(arena.last.guarded);
    arena.step();
    EXPECT_EQ(arena.last.guarded, duration > 0.2);
    EXPECT_DOUBLE_EQ(arena.velocity(2).x, duration > 0.2 ? 0.5 : 0.25);
  }
}

}  // namespace
}  // namespace carom::test
