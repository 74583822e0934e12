// Balls against balls and the box, with answers worked out by hand.
#include <gmock/gmock.h>

#include <carom/carom.hpp>

#include "measure/summary.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

std::vector<double> x_velocities(const World& world) {
  std::vector<double> values;
  for (const Vec2 velocity : world.velocities()) values.push_back(velocity.x);
  return values;
}

/// Equal balls on the x axis, each given by its place and speed.
World row(double restitution, const std::vector<std::pair<double, double>>& balls) {
  World world({.restitution = restitution});
  for (const auto& [x, speed] : balls) world.add(Ball{.position = {x, 0}, .velocity = {speed, 0}});
  return world;
}

TEST(Impacts, HeadOnFollowsTheTextbookAtAnyRestitutionAndSize) {
  for (const double e : {1.0, 0.8, 0.0}) {
    for (const double mass : {3.0, 100.0}) {
      World world({.restitution = e});
      world.add(Ball{.velocity = {2, 0}});
      world.add(Ball{.position = {9, 0}, .velocity = {-1, 0}, .radius = mass / 20, .mass = mass});
      world.advance(20);
      const double centre = (2 - mass) / (1 + mass);
      EXPECT_THAT(x_velocities(world),
                  Pointwise(DoubleNear(1e-14), {centre - 3 * e * mass / (1 + mass), centre + 3 * e / (1 + mass)}));
      EXPECT_EQ(summarize(world).collisions(), 1);
    }
  }
}

TEST(Impacts, AnObliqueHitIsTheSameInAnyUnitsAndPlace) {
  struct Frame {
    double length, speed, mass, origin, tolerance;
  };
  for (const Frame frame : {Frame{1, 1, 1, 0, 1e-14}, Frame{1e-9, 1e-9, 1e-26, 0, 1e-14}, Frame{1, 1e-6, 1, 0, 1e-14},
                            Frame{1e7, 3e4, 6e24, 0, 1e-14}, Frame{1, 1, 1, 1e9, 1e-6}}) {
    const Vec2 origin{frame.origin, frame.origin};
    World world;
    world.add(Ball{.position = origin + Vec2{-4, 0} * frame.length,
                   .velocity = {frame.speed, 0},
                   .radius = frame.length / 2,
                   .mass = frame.mass});
    world.add(Ball{.position = origin + Vec2{0, 0.8} * frame.length, .radius = frame.length / 2, .mass = frame.mass});
    world.advance(6 * frame.length / frame.speed);
    EXPECT_LT(length(world.velocities()[0] / frame.speed - Vec2{0.64, -0.48}), frame.tolerance);
    EXPECT_LT(length(world.velocities()[1] / frame.speed - Vec2{0.36, 0.48}), frame.tolerance);
  }
}

TEST(Impacts, MomentumIsHandedDownALineWithOrWithoutGaps) {
  for (const double pitch : {3.0, 1.0, 1 - 1e-12}) {
    World world = row(1, {{-2, 1}, {0, 0}, {pitch, 0}, {2 * pitch, 0}, {3 * pitch, 0}});
    world.advance(10);
    EXPECT_THAT(x_velocities(world), Pointwise(DoubleNear(1e-14), {0, 0, 0, 0, 1}));
    EXPECT_NEAR(world.positions()[4].x, 12, 1e-9);
    EXPECT_EQ(summarize(world).collisions(), 4);
  }
}

TEST(Impacts, HitsAtOneInstantStillLoseEnergy) {
  World world = row(0.8, {{-2, 1}, {0, 0}, {1, 0}});
  world.advance(2);
  EXPECT_NEAR(world.velocities()[2].x, 0.9 * 0.9, 1e-14);
  EXPECT_EQ(summarize(world).guarded_collisions, 0);
}

TEST(Impacts, ACollapsingTrainMovesOnAsOne) {
  World world = row(0.04, {{0, 3}, {2, 0}, {4, 0}});
  world.advance(10);
  EXPECT_THAT(x_velocities(world), testing::Each(DoubleNear(1, 1e-4)));
}

TEST(Impacts, APlasticCrowdRunsToItsEnd) {
  const Engine engine = finished(example("gas", {"fill.0.count=300", "world.restitution=0", "run.until=50"}));
  const Summary summary = summarize(engine);
  EXPECT_LT(summary.max_overlap, 1e-6);
  EXPECT_EQ(summary.escaped, 0);
  EXPECT_LT(summary.kinetic_energy, 30);
}

TEST(Impacts, ALightBallOnAHeavyOneLeavesAtTwiceTheSpeed) {
  World world({.size = {{4, 50}}});
  world.add(Ball{.position = {2, 2}, .velocity = {0, -2}, .mass = 3});
  world.add(Ball{.position = {2, 3.00001}, .velocity = {0, -2}});
  world.advance(2);
  EXPECT_NEAR(world.velocities()[0].y, 0, 1e-14);
  EXPECT_NEAR(world.velocities()[1].y, 4, 1e-14);
}

TEST(Impacts, BulletsWhosePathsCrossWithinAFrameMeet) {
  World world;
  world.add(Ball{.position = {-20, 0}, .velocity = {5e4, 0}, .radius = 0.01});
  world.add(Ball{.position = {0, -20}, .velocity = {0, 5e4}, .radius = 0.01});
  world.advance(1.0 / 60);
  EXPECT_LT(length(world.velocities()[0] - Vec2{0, 5e4}), 1e-5);
}

TEST(Impacts, ACornerSendsABallStraightBack) {
  World world({.size = {{8, 8}}});
  world.add(Ball{.position = {5.5, 5.5}, .velocity = {1, 1}});
  world.advance(4);
  EXPECT_EQ(world.positions()[0], (Vec2{5.5, 5.5}));
  EXPECT_EQ(summarize(world).wall_collisions, 2);
}

TEST(Impacts, AFastBallCountsEveryWall) {
  World world({.size = {{3, 3}}});
  world.add(Ball{.position = {1.5, 1.5}, .velocity = {4e5, 0}});
  world.advance(1);
  EXPECT_EQ(summarize(world).wall_collisions, 200'000);
  EXPECT_NEAR(world.positions()[0].x, 1.5, 1e-4);
}

TEST(Impacts, APairInATinyPeriodicBoxMeetsOnBothSides) {
  World world({.size = {{2.4, 2.4}}, .periodic = {true, true}});
  world.add(Ball{.position = {0.6, 1}, .velocity = {-1, 0}});
  world.add(Ball{.position = {1.8, 1}});
  world.advance(8);  // At 0.2, and then every 0.4.
  EXPECT_EQ(summarize(world).collisions(), 20);
}

TEST(Impacts, AHitComesAfterSeveralPeriods) {
  World world({.size = {{10, 10}}, .periodic = {true, true}});
  world.add(Ball{.position = {2, 1}, .velocity = {1, 0.125}});
  world.add(Ball{.position = {4, 5}});  // On its line at time 32.
  const double hit = 32 - 1 / length({1, 0.125});
  world.advance_to(hit - 1e-9);
  EXPECT_EQ(summarize(world).collisions(), 0);
  world.advance_to(hit + 1e-9);
  EXPECT_EQ(summarize(world).collisions(), 1);
}

TEST(Impacts, ACoordinateThatWrapsToThePeriodIsZero) {
  World world({.size = {{8, 8}}, .periodic = {true, true}});
  world.add(Ball{.position = {-1e-17, -12}});
  world.add(Ball{.position = {3, 4}, .velocity = {-1, 0}});
  EXPECT_EQ(world.positions()[0], (Vec2{0, 4}));
  world.advance(5);
  EXPECT_EQ(world.positions()[0], (Vec2{5, 4}));
}

TEST(Impacts, ARowStruckBetweenTwoSidesIsAJam) {
  World world({.size = {{3, 4}}});
  for (const double x : {0.5, 1.5, 2.5}) world.add(Ball{.position = {x, 2}, .velocity = {x < 1 ? 2.0 : 0, 0}});
  EXPECT_THAT(message_of<MotionError>([&] { world.advance(1); }),
              AllOf(HasSubstr("jam at time 0"), HasSubstr("the left side"), HasSubstr("ball 0, ball 1 and ball 2")));
  EXPECT_EQ(world.positions()[1], (Vec2{1.5, 2}));
}

}  // namespace
}  // namespace carom::test
