// Blocks, frames, fixed geometry and gravity, with answers worked out by hand.
#include <gmock/gmock.h>

#include <carom/carom.hpp>
#include <numbers>

#include "support/scenes.hpp"

namespace carom::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

MATCHER_P2(IsNear, x, y, "") { return length(arg - Vec2{static_cast<double>(x), static_cast<double>(y)}) < 1e-9; }

TEST(Experiments, AWallOfNoThicknessStopsABullet) {
  World world;
  world.add(Ball{.position = {-2, 0}, .velocity = {1e10, 0}, .radius = 1e-3});
  world.add(Wall{.points = {{0, -1}, {0, 1}}});
  world.advance(0.01);
  EXPECT_EQ(world.velocities()[0], (Vec2{-1e10, 0}));
  EXPECT_EQ(summarize(world).wall_collisions, 1);
}

TEST(Experiments, ATipGivesOneImpulseHoweverManyWallsEndThere) {
  for (const int walls : {1, 2, 3}) {
    World world({.restitution = 0.5});
    world.add(Ball{.position = {-3, 0.4}, .velocity = {1, 0}});
    for (int wall = 0; wall < walls; ++wall) world.add(Wall{.points = {{0, 0}, {2.0 * wall, -4}}});
    world.advance(4);
    EXPECT_THAT(world.velocities()[0], IsNear(1 - 1.5 * 0.36, 1.5 * 0.48));
    EXPECT_EQ(summarize(world).collisions(), 1);
  }
}

TEST(Experiments, AWallsOwnRestitutionWinsAndTwoBodiesTakeTheSmaller) {
  World world({.size = {{20, 20}}, .restitution = 0.5, .wall_restitution = 0.9});
  world.add(Peg{.position = {5, 5}});
  world.add(Peg{.position = {5, 10}, .restitution = 1});
  for (const double y : {2.0, 5.0, 10.0, 15.0}) world.add(Ball{.position = {y < 3 ? 1.5 : 7, y}, .velocity = {-1, 0}});
  world.add(Ball{.position = {5, 15}, .restitution = 0.2});
  world.advance(2);
  EXPECT_THAT(world.velocities(),
              testing::ElementsAre(IsNear(0.9, 0), IsNear(0.5, 0), IsNear(1, 0), IsNear(-0.4, 0), IsNear(-0.6, 0)));
}

TEST(Experiments, ABallRunsRoundASquareInARing) {
  World world;
  world.add(Ring{.radius = 2 * std::numbers::sqrt2 + 0.5});
  world.add(Ball{.position = {2, 0}, .velocity = {0, 1}});
  world.advance(16);
  EXPECT_THAT(world.positions()[0], IsNear(2, 0));
  EXPECT_EQ(summarize(world).collisions(), 4);
}

TEST(Experiments, AFallingBallGlancesOffAPeg) {
  World world({.gravity = {0, -10}});
  world.add(Peg{});
  world.add(Ball{.position = {0.8, 5.6}});  // It arrives at time 1 and speed 10, along the normal (0.8, 0.6).
  world.advance(1.5);
  EXPECT_THAT(world.velocities()[0], IsNear(9.6, -10 + 7.2 - 5));
}

TEST(Experiments, AnElasticBallKeepsItsHeight) {
  World world({.size = {{2, 10}}, .gravity = {0, -9.81}});
  world.add(Ball{.position = {1, 3.5}});
  world.advance(1000 * 2 * std::sqrt(2 * 3 / 9.81));
  EXPECT_THAT(world.positions()[0], IsNear(1, 3.5));
  EXPECT_EQ(summarize(world).wall_collisions, 1000);
}

TEST(Experiments, ALongFallInOpenSpaceIsAParabola) {
  World world({.gravity = {0, -10}});
  world.add(Ball{});
  world.add(Ball{.position = {3, 0}, .velocity = {500, 0}});
  world.advance(2e5);
  EXPECT_THAT(world.positions(), testing::ElementsAre(IsNear(0, -2e11), IsNear(1e8 + 3, -2e11)));
}

TEST(Experiments, ABallThatComesToLieOnTheFloorStopsAnExactRun) {
  World world({.size = {{2, 10}}, .gravity = {0, -10}, .solver = SolverKind::exact});
  world.add(Ball{.position = {1, 0.5}, .name = "sleeper"});
  EXPECT_THAT(message_of<MotionError>([&] { world.advance(1); }),
              AllOf(HasSubstr("ball 0 \"sleeper\""), HasSubstr("the bottom side"), HasSubstr("solver = \"contact\"")));
}

TEST(Experiments, ThePerAxisLawSwapsWholeVelocities) {
  World world({.law = Law::per_axis});
  world.add(Ball{.position = {-4, 0}, .velocity = {2, 0}});
  world.add(Ball{.position = {0, 0.8}});
  world.advance(3);
  EXPECT_THAT(world.velocities(), testing::ElementsAre(IsNear(0, 0), IsNear(2, 0)));
}

TEST(Experiments, BlocksMeetFaceToFace) {
  World world;
  world.add(Block{.velocity = {2, 0}, .size = {1, 1}});
  world.add(Block{.position = {3, 0.2}, .size = {2, 1}, .mass = 3});
  world.add(Block{.position = {7, -0.2}, .size = {1, 3}, .mass = 3});
  world.advance(10);
  EXPECT_THAT(world.velocities(), testing::ElementsAre(IsNear(-1, 0), IsNear(0, 0), IsNear(1, 0)));
}

TEST(Experiments, ARailHoldsABlockAgainstGravityAndBlows) {
  World world({.gravity = {0, -10}});
  world.add(Block{.size = {4, 1}, .axis = Axis::x});
  world.add(Ball{.position = {0, 6}});
  world.advance(2);
  EXPECT_THAT(world.positions(), testing::ElementsAre(IsNear(0, 0), IsNear(0, 6)));
}

TEST(Experiments, AFrameStepsAlongWithABallInside) {
  World world;
  world.add(Ball{.velocity = {2, 0}});
  world.add(Block{.size = {7, 3}, .hollow = true, .mass = 3});
  world.advance(6);  // One round trip.
  EXPECT_THAT(world.positions(), testing::ElementsAre(IsNear(3, 0), IsNear(3, 0)));
  EXPECT_THAT(world.velocities(), testing::ElementsAre(IsNear(2, 0), IsNear(0, 0)));
}

TEST(Experiments, ADrivenPistonSpeedsABallUpAndThenCrushesIt) {
  World world({.size = {{16, 4}}});
  world.add(Ball{.position = {6, 2}});
  world.add(Block{.position = {13, 2}, .velocity = {-0.5, 0}, .size = {2, 3}, .mass = kInfinity, .name = "ram"});
  world.advance(20);  // The piston hits it at 11, 18.33 and 19.8.
  EXPECT_THAT(world.velocities(), testing::ElementsAre(IsNear(-3, 0), IsNear(-0.5, 0)));
  EXPECT_NEAR(summarize(world).kinetic_energy, 4.5, 1e-12);
  EXPECT_THAT(message_of<MotionError>([&] { world.advance(10); }),
              AllOf(HasSubstr("jam"), HasSubstr("ball 0"), HasSubstr("block 1 \"ram\"")));
  EXPECT_NEAR(world.time(), 22, 1e-3);
}

}  // namespace
}  // namespace carom::test
