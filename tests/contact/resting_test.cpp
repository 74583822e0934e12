// Bodies that come to lie on something, of every kind and on everything.
#include <gmock/gmock.h>

#include <carom/carom.hpp>

#include "support/scenes.hpp"

namespace carom::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr Vec2 kGravity{0, -9.81};

TEST(Resting, ABallOnTheFloorStaysThereWithEveryDefault) {
  World world({.size = {{4, 4}}, .gravity = kGravity});
  world.add(Ball{.position = {2, 0.5}});
  world.advance(5);
  EXPECT_NEAR(world.positions()[0].y, 0.5, 2e-4);
  EXPECT_NEAR(world.velocities()[0].y, 0, 1e-5);
  EXPECT_EQ(summarize(world).collisions(), 0);
}

TEST(Resting, BouncesFollowTheParabolasAndThenEnd) {
  World world({.size = {{20, 120}}, .gravity = kGravity, .restitution = 0.5});
  world.add(Ball{.position = {2, 1.5}});
  world.add(Ball{.position = {15, 100}});
  const double fall = std::sqrt(2 / 9.81);
  world.advance_to(1.5 * fall);
  EXPECT_NEAR(world.positions()[0].y, 0.75, 1e-5);
  world.advance_to(2.25 * fall);
  EXPECT_NEAR(world.positions()[0].y, 0.5625, 1e-5);
  world.advance_to(3);
  EXPECT_NEAR(world.positions()[0].y, 0.5, 2e-4);
  EXPECT_NEAR(world.velocities()[0].y, 0, 1e-5);
  EXPECT_NEAR(world.positions()[1].y, 100 - 9.81 * 4.5, 1e-10);
}

TEST(Resting, ASlidingDiskEndsUpRollingAtTwoThirdsOfItsSpeed) {
  World world({.size = {{100, 4}}, .gravity = kGravity, .restitution = 0, .friction = 0.3});
  world.add(Ball{.position = {1, 0.5}, .velocity = {3, 0}});
  world.advance(0.2);
  EXPECT_NEAR(world.velocities()[0].x, 3 - 0.3 * 9.81 * 0.2, 0.005);
  world.advance(3);
  EXPECT_NEAR(world.velocities()[0].x, 2, 1e-4);
  EXPECT_NEAR(world.spins()[0], -4, 1e-3);
}

TEST(Resting, JointsInAFloorAreNoBumpsAtAnySpeed) {
  for (const double speed : {5.0, 5e3}) {
    World world({.gravity = kGravity, .restitution = 0});
    Wall floor;
    for (int x = 0; x <= 60; ++x) floor.points.push_back({static_cast<double>(x), 0});
    world.add(floor);
    world.add(Ball{.position = {0.5, 0.5}, .velocity = {speed, 0}});
    world.add(Block{.position = {5, 0.5}, .velocity = {speed, 0}, .size = {2, 1}});
    world.add(Block{.position = {10, 0.5}, .velocity = {speed, 0}, .size = {2, 1}, .hollow = true});
    world.advance(45 / speed);
    for (int id = 0; id < 3; ++id) {
      EXPECT_NEAR(world.velocities()[id].x / speed, 1, 1e-6) << id << " at " << speed;
      EXPECT_NEAR(world.positions()[id].y, 0.5, 0.001) << id << " at " << speed;
    }
  }
}

TEST(Resting, AColumnCarriesAnyWeight) {
  for (const double mass : {1e2, 1e4, 1e6}) {
    World world({.size = {{1.001, 20}}, .gravity = kGravity, .restitution = 0});
    for (int ball = 0; ball <= 10; ++ball)
      world.add(Ball{.position = {0.5005, ball + 0.5}, .mass = ball < 10 ? 1 : mass});
    world.advance(5);
    EXPECT_NEAR(world.positions()[10].y, 10.5, 11 * 0.02) << mass;
    EXPECT_NEAR(world.velocities()[10].y, 0, 0.01) << mass;
    EXPECT_LT(summarize(world).max_overlap, 0.02) << mass;
  }
}

TEST(Resting, NothingReboundsAtRestitutionZero) {
  for (const double mass : {1.0, 1e2, 1e4, 1e8, 1e40}) {
    World world({.size = {{10, 40}}, .gravity = kGravity, .restitution = 0});
    world.add(std::vector<Ball>{{.position = {5, 0.5}}, {.position = {5, 6.5}, .mass = mass}});
    world.advance(std::sqrt(10 / 9.81) + 0.3);
    EXPECT_NEAR(world.positions()[1].y, 1.5, mass < 1e5 ? 0.04 : 0.1) << mass;
    EXPECT_LT(summarize(world).kinetic_energy, 1e-2 * mass * 9.81 * 5) << mass;
  }
}

TEST(Resting, ALightBallThatIsRammedAgainstASideStaysOnTheFloor) {
  for (const double mass : {1e2, 1e6, 1e8, 1e12, 1e40}) {
    for (const double speed : {0.3, 2.0, 9.0}) {
      World world({.size = {{10, 10}}, .gravity = kGravity, .restitution = 0.5});
      world.add(std::vector<Ball>{{.position = {2, 0.5}}, {.position = {4, 0.5}, .mass = mass}});
      world.advance(2);
      world.set_velocity(1, {-speed, 0});
      for (int look = 0; look < 100; ++look) {
        world.advance(0.03 / speed + 0.01);
        ASSERT_NEAR(world.positions()[0].y, 0.5, 0.001) << mass << " " << speed;
      }
      EXPECT_LT(world.positions()[0].x, 1) << mass << " " << speed;
    }
  }
}

TEST(Resting, AHeavyBallSoonLiesStillOnALightOne) {
  for (const double mass : {3.0, 10.0, 30.0, 1e2, 3e2, 1e3, 1e4}) {
    World world({.size = {{10, 40}}, .gravity = kGravity, .restitution = 0});
    world.add(std::vector<Ball>{{.position = {5, 0.5}}, {.position = {5, 6.5}, .mass = mass}});
    world.advance(std::sqrt(10 / 9.81) + 0.5);
    for (int look = 0; look < 20; ++look) {
      EXPECT_NEAR(world.velocities()[1].y, 0, 0.05) << mass;
      world.advance(0.01);
    }
  }
}

TEST(Resting, ALossyBallInARingKeepsItsAngularMomentum) {
  World world({.restitution = 0.9});
  world.add(Ring{.radius = 5});
  world.add(Ball{.position = {2, 0}, .velocity = {0, 5}});
  world.advance(100);
  EXPECT_NEAR(length(world.positions()[0]), 4.5, 0.02);
  EXPECT_NEAR(cross(world.positions()[0], world.velocities()[0]), 10, 1e-3);
}

TEST(Resting, ARollingDiskKeepsItsSpeedAndHeightForManyLaps) {
  for (const bool on_wall : {false, true}) {
    World world(
        {.size = {{5, 5}}, .periodic = {true, on_wall}, .gravity = kGravity, .restitution = 0.5, .friction = 0.3});
    if (on_wall) world.add(Wall{.points = {{0, 0}, {5, 0}}});
    world.add(Ball{.position = {1, 0.5}, .velocity = {3, 0}});
    world.advance(300);
    EXPECT_NEAR(world.velocities()[0].x, 2, 1e-4);
    EXPECT_NEAR(world.positions()[0].y, 0.5, 2e-4);
  }
}

TEST(Resting, ABallThatTheTcRuleCannotKeepBouncingLiesDown) {
  World world({.size = {{3, 3}}, .gravity = {0, -1}, .restitution = 0.9, .contact_duration = 1e-3});
  world.add(Ball{.position = {1.5, 1.5}});
  world.advance(60);
  EXPECT_NEAR(world.positions()[0].y, 0.5, 1e-3);
}

TEST(Resting, LivelyBallsCalmDownAndNeverGainEnergy) {
  for (const double friction : {0.0, 0.3}) {
    World world({.size = {{15, 60}}, .gravity = kGravity, .restitution = 0.9, .friction = friction});
    world.add(Fill{.count = 250, .layout = Layout::random, .radius = {0.4, 0.5}});
    Summary now = summarize(world);
    const double start = now.potential_energy;
    while (now.time < 40) {
      world.advance(0.25);
      now = summarize(world);
      ASSERT_LT(now.kinetic_energy + now.potential_energy, start * (1 + 1e-12));
      ASSERT_LT(now.max_overlap, 0.1);
    }
    EXPECT_LT(now.temperature, 1e-5) << friction;
    EXPECT_LT(now.max_overlap, 0.02);
    EXPECT_EQ(now.escaped, 0);
  }
}

TEST(Resting, UnitsDoNotMatter) {
  const auto pile = [](double length, double time, double mass) {
    World world({.size = Vec2{8, 30} * length,
                 .gravity = kGravity * (length / time / time),
                 .restitution = 0.3,
                 .friction = 0.3});
    world.add(Fill{.count = 80, .layout = Layout::random, .radius = {0.4 * length, 0.5 * length}, .mass = mass});
    world.advance(4 * time);
    std::vector<Vec2> places;
    for (const Vec2 position : world.positions()) places.push_back(position / length);
    return places;
  };
  // Powers of two round nothing, so even the bits must agree.
  EXPECT_EQ(pile(0x1p-30, 0x1p-40, 0x1p-86), pile(1, 1, 1));
  EXPECT_EQ(pile(0x1p40, 0x1p20, 0x1p90), pile(1, 1, 1));
}

TEST(Resting, BodiesLieInARingAFrameAndOnPegs) {
  World world({.gravity = kGravity, .restitution = 0.2, .friction = 0.5});
  world.add(Ring{.position = {0, 5}, .radius = 5});
  world.add(Wall{.points = {{10, 0}, {20, 0}}});
  world.add(Peg{.position = {29.4, 0}});
  world.add(Peg{.position = {30.6, 0}});
  world.add(Ring{.position = {50, 5}, .radius = 5});
  world.add(Ball{.position = {0, 3}});
  world.add(Block{.position = {15, 3}, .size = {4, 4}, .hollow = true});
  world.add(Ball{.position = {15, 3}});
  world.add(Block{.position = {15, 7}, .size = {2, 1}});
  world.add(Ball{.position = {30, 2}});
  world.add(Block{.position = {50, 4}, .size = {6, 1}});
  world.advance(6);
  const std::array heights{0.5, 2.0, 0.5, 4.5, 0.8, 1.5};
  for (std::size_t id = 0; id < heights.size(); ++id) {
    EXPECT_NEAR(world.positions()[id].y, heights[id], 0.005) << id;
    EXPECT_LT(length(world.velocities()[id]), 1e-3) << id;
  }
}

TEST(Resting, ADrivenBlockCarriesAndARailHolds) {
  World world({.gravity = kGravity, .restitution = 0, .friction = 0.5});
  world.add(Block{.position = {0, -0.5}, .velocity = {1, 0.5}, .size = {40, 1}, .mass = kInfinity});
  world.add(Block{.position = {-5, 0.5}, .size = {1, 1}});
  world.add(Block{.position = {5, 2}, .size = {1, 1}, .axis = Axis::y});
  world.advance(4);
  EXPECT_NEAR(length(world.positions()[0] - Vec2{4, 1.5}), 0, 1e-12);
  EXPECT_NEAR(length(world.velocities()[1] - Vec2{1, 0.5}), 0, 1e-4);
  EXPECT_EQ(world.positions()[2].x, 5);
  EXPECT_NEAR(world.positions()[2].y, 2.5, 0.002);
}

TEST(Resting, APileSlidesThroughAPeriodicSideWithItsMomentum) {
  World world({.size = {{12, 30}}, .periodic = {true, false}, .gravity = kGravity, .restitution = 0.2});
  world.add(Fill{.count = 120, .layout = Layout::random, .velocity = {3, 0}, .radius = {0.4, 0.5}});
  world.advance(12);
  const Summary end = summarize(world);
  EXPECT_NEAR(end.momentum.x, 360, 1e-9);
  EXPECT_NEAR(end.kinetic_energy, 540, 0.05);
  EXPECT_LT(end.max_overlap, 0.02);
}

TEST(Resting, AGiantLiesOnSmallBalls) {
  World world({.size = {{110, 120}}, .gravity = kGravity, .restitution = 0, .friction = 0.5});
  world.add(Ball{.position = {55, 54}, .radius = 50, .mass = 1000});
  world.add(Fill{.count = 330, .region = {{{0, 0}, {110, 3.2}}}, .radius = {0.45, 0.5}});
  world.advance(4);
  EXPECT_GT(world.positions()[0].y, 50.8);
  EXPECT_LT(summarize(world).max_overlap, 0.02);
}

TEST(Resting, ADrivenBlockThatRunsOutOfRoomIsAJam) {
  for (const int balls : {0, 3}) {
    World world({.size = {{1.2, 10}}, .gravity = kGravity, .restitution = 0});
    world.add(Block{.position = {0.6, 5}, .velocity = {0, -1}, .size = {1.2, 1}, .mass = kInfinity, .name = "press"});
    for (int ball = 0; ball < balls; ++ball) world.add(Ball{.position = {0.6, ball + 0.5}});
    EXPECT_THAT(message_of<MotionError>([&] { world.advance(10); }),
                AllOf(HasSubstr("jam"), HasSubstr("\"press\""), HasSubstr("the bottom side")));
    EXPECT_GT(world.time(), 4.45 - balls);
    EXPECT_LT(summarize(world).max_overlap, 0.1);
  }
}

}  // namespace
}  // namespace carom::test
