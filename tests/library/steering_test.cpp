// Blocks that stall, and grabs.
#include "library/worlds.hpp"

namespace carom::test {
namespace {

using testing::HasSubstr;

/// The mean force on the left, right, bottom and top while the world advances.
std::array<Vec2, 4> side_forces(World& world, double duration) {
  const auto impulses = [&] { return Engine::of(world).solver_as<contact::Solver>()->wall_impulses().sides; };
  const std::array<Vec2, 4> before = impulses();
  world.advance(duration);
  std::array<Vec2, 4> forces = impulses();
  for (std::size_t side = 0; side < forces.size(); ++side) forces[side] = (forces[side] - before[side]) / duration;
  return forces;
}

TEST(Motor, RunsAsADrivenBlockUntilItStallsAgainstASide) {
  for (const double gravity : {0.0, -10.0}) {
    for (const double force : {1.0, 100.0, 1e6}) {
      SCOPED_TRACE(testing::Message() << "gravity " << gravity << ", force " << force);
      World world({.size = {{20, 10}}, .gravity = {0, gravity}});
      const BodyId paddle = world.add(
          Block{.position = {10, 3}, .velocity = {4, 0}, .size = {4, 1}, .mass = kInfinity, .max_force = force});
      world.advance(1);
      EXPECT_LT(length(world.body(paddle).position - Vec2{14, 3}), 1e-9);
      world.advance(3);
      EXPECT_LT(length(world.body(paddle).position - Vec2{18, 3}), 0.02);
      EXPECT_NEAR(side_forces(world, 1)[1].x, force, 0.01 * force);
      world.set_velocity(paddle, {-2, 1});
      world.advance(2);
      EXPECT_LT(length(world.body(paddle).position - Vec2{14, 5}), 0.02);
    }
  }
}

TEST(Motor, IsNotWorkedThroughAWallByAnyJiggling) {
  World world({.size = {{20, 10}}});
  world.add(Wall{.points = {{15, 0}, {15, 10}}});
  const BodyId paddle = world.add(Block{.position = {10, 3}, .size = {4, 1}, .mass = kInfinity, .max_force = 2000});
  world.add(Ball{.position = {14, 3}, .velocity = {0, 0.3}});
  Dice dice(3);
  for (int frame = 0; frame < 1500; ++frame) {
    const std::array speeds{0.0, -0.01, dice.between(0, 1), dice.between(0, 300)};
    world.set_velocity(paddle, {speeds[dice.below(4)], 0});
    world.advance(1.0 / 60);
    ASSERT_LT(world.body(paddle).position.x, 13.05) << frame;
    ASSERT_GT(world.body(paddle).position.x, 9.5) << frame;
    ASSERT_LT(world.body(1).position.x, 14.55) << frame;
    ASSERT_LT(summarize(world).kinetic_energy, summarize(world).work + 200) << frame;  // A tenth of force times width.
  }
  EXPECT_GT(world.body(paddle).position.x, 12.9);
}

TEST(Motor, PressesAPileWithItsForceAndNoMore) {
  World world({.size = {{10, 30}}, .gravity = {0, -10}, .restitution = 0.3});
  world.add(Fill{.count = 60, .region = {{{0, 0}, {10, 8}}}, .layout = Layout::random, .radius = {0.4, 0.5}});
  world.add(Block{.position = {5, 9}, .velocity = {0, -1}, .size = {10, 1}, .mass = kInfinity, .max_force = 2000});
  world.advance(3);
  for (int look = 0; look < 14; ++look) EXPECT_LT(-side_forces(world, 0.5)[2].y, 1.3 * (600 + 2000));
  EXPECT_NEAR(-side_forces(world, 1)[2].y, 600 + 2000, 26);
  EXPECT_LT(top_speed(world), 0.05);
  EXPECT_LT(summarize(world).max_overlap, 0.02);
}

TEST(Motor, SpeedsUpAHeavyLoadByItsForceAndReturnsALightBallAsAWallWould) {
  World heavy({.restitution = 0});
  heavy.add(Block{.velocity = {5, 0}, .size = {1, 1}, .mass = kInfinity, .max_force = 100});
  heavy.add(Ball{.position = {1.01, 0}, .mass = 1000});
  heavy.add(Fill{.count = 1000, .region = {{{-100, 10}, {0, 100}}}});
  heavy.advance(10);
  EXPECT_NEAR(heavy.body(1).velocity.x, 1, 0.02);
  EXPECT_NEAR(summarize(heavy).work, summarize(heavy).kinetic_energy, 100 * 0.15);

  World light;
  light.add(Block{.velocity = {5, 0}, .size = {1, 1}, .mass = kInfinity, .max_force = 1e6});
  light.add(Ball{.position = {5, 0}, .velocity = {-3, 0}});
  light.advance(1);
  EXPECT_NEAR(light.body(1).velocity.x, 13, 0.02);
  EXPECT_NEAR(light.body(0).position.x, 5, 1e-3);
}

TEST(Grab, BringsABallToItsPointWithNoMoreThanItsForceInAnyUnits) {
  for (const double unit : {1.0, 1e-3, 1e4}) {
    for (const double gravity : {0.0, -10.0}) {
      World world({.gravity = {0, gravity * unit}});
      world.add(Ball{.radius = 0.5 * unit, .mass = 2});
      const Vec2 point = Vec2{6, 8} * unit;
      world.grab(0, point, 100 * unit);
      for (int frame = 0; frame < 300; ++frame) {
        const Vec2 before = world.body(0).velocity;
        world.advance(0.01);
        const Vec2 force = ((world.body(0).velocity - before) / 0.01 - world.settings().gravity) * 2;
        ASSERT_LT(length(force), 100 * unit * (1 + 1e-9));
        ASSERT_LT(world.body(0).position.y, point.y + 0.1 * unit);
      }
      EXPECT_LT(length(world.body(0).position - point), 1e-6 * unit);
      EXPECT_NEAR(summarize(world).work, summarize(world).potential_energy, 1e-6 * unit * unit);
      world.advance(1000);
      world.release(0);
      world.advance(1);
      EXPECT_NEAR(world.body(0).velocity.y, gravity * unit, 1e-6 * unit);
    }
  }
}

TEST(Grab, PullsOutOfAPileButNotThroughAWallNorAboveItsStrength) {
  World world = settled_pile(60);
  const BodyId ball = world.bodies_in({{5, 0}, {7, 0.5}}).front();
  world.add(Wall{.points = {{0, 12}, {12, 12}}});
  world.grab(ball, {6, 30}, 9);
  world.advance(1);
  EXPECT_LT(world.body(ball).position.y, 1);
  world.grab(ball, {6, 30}, 3000);
  world.advance(4);
  EXPECT_NEAR(world.body(ball).position.y, 12 - world.body(ball).radius, 0.02);
}

TEST(Steering, IsRefusedByNameWhereItCannotWork) {
  World world({.solver = SolverKind::exact});
  world.add(Ball{});
  const auto refusal = [&](double mass) {
    return message_of<InputError>([&] {
      world.add(Block{.position = {5, 5}, .size = {1, 1}, .mass = mass, .max_force = 1});
    });
  };
  EXPECT_THAT(refusal(kInfinity), HasSubstr("max_force pushes with a lasting force, which needs solver"));
  EXPECT_THAT(refusal(1), HasSubstr("max_force is for a driven block"));
  EXPECT_THAT(message_of<InputError>([&] { world.grab(0, {}, 1); }), HasSubstr("grab pushes with a lasting force"));
  EXPECT_THAT(message_of<InputError>([&] { world.grab(0, {}, kInfinity); }), HasSubstr("max_force must be a finite"));
}

}  // namespace
}  // namespace carom::test
