// Fast bodies in the contact solver: nothing tunnels, and hits fall at their true time.
#include <gmock/gmock.h>

#include <carom/carom.hpp>

#include "support/scenes.hpp"

namespace carom::test {
namespace {

WorldSettings stepped(WorldSettings settings) {
  settings.solver = SolverKind::contact;
  settings.time_step = 1.0 / 60;
  return settings;
}

class AtSpeed : public testing::TestWithParam<double> {};
INSTANTIATE_TEST_SUITE_P(Fast, AtSpeed, testing::Values(1, 10, 30, 1e2, 1e3, 1e6, 1e12));

TEST_P(AtSpeed, AShotGoesAsInTheExactSolver) {
  const double speed = GetParam();
  const auto shoot = [&](const WorldSettings& settings) {
    World world(settings);
    world.add(Wall{.points = {{8, -9}, {9, 9}}});
    world.add(Peg{.position = {1, 5}});
    world.add(Ball{.position = {-6, 0}, .velocity = {speed, 0}, .spin = speed});
    world.add(Ball{.position = {0, -0.4}, .mass = 2});
    world.add(Block{.position = {4, -2.5}, .size = {2, 1}});
    world.advance(30 / speed);
    return world;
  };
  const WorldSettings settings{.restitution = 0.9, .friction = 0.2};
  const World exact = shoot(settings);
  const World contact = shoot(stepped(settings));
  EXPECT_GE(summarize(exact).collisions(), 3);
  EXPECT_EQ(summarize(contact).collisions(), summarize(exact).collisions());
  for (int id = 0; id < 3; ++id) {
    EXPECT_LT(length(contact.positions()[id] - exact.positions()[id]), 1e-3) << id;
    EXPECT_NEAR(contact.spins()[id] / speed, exact.spins()[id] / speed, 1e-4) << id;
  }
}

TEST_P(AtSpeed, AHotGasStaysBehindAThinWallWithItsEnergy) {
  const double speed = GetParam();
  World world(stepped({.size = {{40, 20}}, .periodic = {false, true}}));
  world.add(Wall{.points = {{20, 0}, {20, 20}}});
  world.add(Fill{.count = 120, .region = {{{0, 0}, {20, 20}}}, .temperature = speed * speed});
  const double energy = summarize(world).kinetic_energy;
  world.advance(20 / speed);
  const Summary end = summarize(world);
  for (const Vec2 position : world.positions()) EXPECT_LT(position.x, 20);
  EXPECT_EQ(end.escaped, 0);
  EXPECT_GT(end.collisions(), 1000);
  EXPECT_THAT(end.kinetic_energy / energy, testing::DoubleNear(1, 1e-9));
}

TEST_P(AtSpeed, ABulletStopsInAPileOnAThinFloor) {
  const double speed = GetParam();
  World world(stepped({.gravity = {0, -10}, .restitution = 0.3, .friction = 0.3}));
  world.add(Wall{.points = {{0, 0}, {20, 0}, {20, 40}, {0, 40}}, .closed = true});
  world.add(Fill{.count = 200, .region = {{{0, 0}, {20, 12}}}, .radius = {0.4, 0.5}});
  world.advance(2);
  world.add(Ball{.position = {10, 30}, .velocity = {0, -speed}, .mass = 5});
  const Summary start = summarize(world);
  world.advance(std::min(5.0, 300 / speed));
  const Summary end = summarize(world);
  for (const Vec2 position : world.positions()) EXPECT_TRUE((Bounds{{0, 0}, {20, 40}}.contains({position, position})));
  EXPECT_LT(end.kinetic_energy, 0.1 * (start.kinetic_energy + 1000));
  EXPECT_LT(end.max_overlap, 0.1) << "the bound for a violent crowd";
  if (speed > 1e3) return;  // Cooling takes many sub-steps for each factor of ten.
  world.advance(15);
  EXPECT_LT(summarize(world).max_overlap, 0.02) << "the bound at rest";
}

TEST_P(AtSpeed, ABallSweepsRoundARing) {
  const double speed = GetParam();
  World world(stepped({.restitution = 0}));
  world.add(Ring{.radius = 10.5});
  world.add(Ball{.position = {10, 0}, .velocity = {0, speed}});
  world.advance(std::numbers::pi * 10 / speed);
  EXPECT_NEAR(length(world.positions()[0]), 10, 0.02);
  EXPECT_NEAR(world.positions()[0].x, -10, 0.05);
  EXPECT_THAT(length(world.velocities()[0]) / speed, testing::AllOf(testing::Le(1 + 1e-9), testing::Gt(0.98)));
}

TEST_P(AtSpeed, BallsMeetHeadOnAtTheDefaultStep) {
  for (int slope = 0; slope < 200; ++slope) {
    const Vec2 way = Vec2{100.0, static_cast<double>(slope)} / std::hypot(100, slope);
    World world({.solver = SolverKind::contact});
    world.add(Ball{.position = way * -3.3, .velocity = way * GetParam()});
    world.add(Ball{.position = way * 3.3, .velocity = way * -GetParam()});
    world.advance(5.6 / GetParam());
    ASSERT_NEAR(dot(world.positions()[0], way), -3.3, 1e-4) << slope;
  }
}

TEST_P(AtSpeed, NothingGainsEnergyInAWedgeOrUnderAHeavyBall) {
  const double speed = GetParam();
  World wedge({.solver = SolverKind::contact});
  wedge.add(Wall{.points = {{-20, 0.6}, {90, 0}, {-20, -0.6}}});
  wedge.add(Ball{.position = {-5, -0.012}, .velocity = {speed, 0}});
  World anvil({.restitution = 0.5, .friction = 0.7, .solver = SolverKind::contact});
  anvil.add(Wall{.points = {{-8, 0}, {8, 0}}});
  anvil.add(Ball{.position = {0, 0.5}});
  anvil.add(Ball{.position = {0, 8}, .velocity = {0, -speed}, .mass = 2000});
  for (World* world : {&wedge, &anvil}) {
    const double energy = summarize(*world).kinetic_energy;
    for (int look = 0; look < 100; ++look) {
      world->advance(0.3 / speed);
      ASSERT_LE(summarize(*world).kinetic_energy, energy * (1 + 1e-9));
      ASSERT_LT(summarize(*world).max_overlap, 0.1);
    }
  }
}

TEST(Fast, NoPartOfAStepIsLost) {
  World world(stepped({.size = {{1, 1}}}));
  world.add(Ball{.position = {0.5, 0.5}, .velocity = {9.8e6 + 8, 0}, .radius = 0.01});
  world.advance(0.02);
  EXPECT_NEAR(world.positions()[0].x, 0.66, 1e-5);
  EXPECT_EQ(summarize(world).collisions(), 200'000);
}

TEST(Fast, ABulletElsewhereLeavesASlidingBlockAlone) {
  World world(stepped({.size = {{40, 4}}, .gravity = {0, -10}}));
  world.add(Wall{.points = {{2, 0}, {2, 4}}});
  world.add(Ball{.position = {1, 3}, .velocity = {3e6, 0}});
  world.add(Block{.position = {5, 0.5}, .velocity = {3, 0}, .size = {1, 1}, .friction = 0.5});
  world.advance(0.1);
  EXPECT_NEAR(world.velocities()[1].x, 2.5, 0.01);
  EXPECT_NEAR(world.positions()[0].y, 2.95, 1e-9);
}

TEST(Fast, AClockThatCannotFollowIsReported) {
  World world(stepped({.size = {{2, 2}}}));
  world.advance(0.01);
  world.add(Ball{.position = {1, 1}, .velocity = {1e25, 0}});
  EXPECT_THAT(message_of<MotionError>([&] { world.advance(1); }), testing::HasSubstr("precision"));
}

}  // namespace
}  // namespace carom::test
