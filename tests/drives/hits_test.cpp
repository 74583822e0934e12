// Single hits and contacts on what moves, against closed forms, in both solvers.
#include <fmt/format.h>

#include "contact/solver.hpp"
#include "drives/helpers.hpp"
#include "measure/displacement.hpp"

namespace carom::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class EitherSolver : public testing::TestWithParam<const char*> {
 protected:
  static Engine run(const std::string& text) { return judged(text, {GetParam()}); }
};

TEST_P(EitherSolver, ABallLeavesASlidingWallAtTwiceItsSpeed) {
  const Engine engine =
      run("run.until = 10\nball = [{position = [5, 0]}]\nwall = [{points = [[0, -5], [0, 5]], velocity = [1, 0]}]");
  EXPECT_NEAR(bodies_of(engine)[0].position.x, 16, 1e-11);
  EXPECT_NEAR(work_of(engine), 2, 1e-12);
}

TEST_P(EitherSolver, ABatStrikesAtAnySpeed) {
  for (const double spin : {1.0, 1e9}) {
    const Engine engine = run(fmt::format(
        "run.until = {}\nball = [{{position = [0, 5]}}]\nwall = [{{points = [[0, 0], [10, 0]], spin = {:e}}}]",
        1.7 / spin, spin));
    // It is struck when 5 cos(angle) = 0.5, at a place that moves at 5 sin(angle).
    EXPECT_NEAR(bodies_of(engine)[0].velocity.x / spin, -9.9, 1e-9);
    EXPECT_NEAR(bodies_of(engine)[0].velocity.y / spin, std::sqrt(0.99), 1e-9);
    EXPECT_EQ(collisions_of(engine), 1);
  }
}

TEST_P(EitherSolver, ABatStrikesTheCornerOfABlock) {
  const Engine engine = run(
      "run.until = 1.6\nblock = [{position = [0, 5], size = [2, 2]}]\nwall = [{points = [[0, 0], [10, 0]], spin = 1}]");
  // The corner at (1, 4) leaves at twice the speed of the bat there.
  EXPECT_NEAR(length(bodies_of(engine)[0].velocity - Vec2{-8, 2}), 0, 1e-5);
}

TEST_P(EitherSolver, ABallLeavesByAGapUnlessThatHasTurnedAway) {
  const std::string text =
      "run.until = 6\nball = [{position = [0, 0], velocity = [1, 0]}]\n[[ring]]\nposition = [0, 0]\nradius = 5\narc = "
      "[0.3, 5.98]\n";
  EXPECT_NEAR(bodies_of(run(text))[0].position.x, 6, 1e-12);
  EXPECT_NEAR(bodies_of(run(text + "spin = 0.5"))[0].position.x, 3, 1e-11);
}

TEST_P(EitherSolver, ARoughHitOnABeltOrASpinningPegTakesUpTheSpeedOfItsSkin) {
  for (const char* fixture : {"wall = [{points = [[-9, 0], [9, 0]], belt_speed = 3}]",
                              "wall = [{points = [[-9, 0], [9, 0]], velocity = [3, 0]}]",
                              "peg = [{position = [0, -2], radius = 2, spin = -1.5}]",
                              "ring = [{position = [0, 6], radius = 6, spin = 0.5, arc = [3.2, 6]}]"}) {
    const Engine engine =
        run(std::string("world.friction = 9\nrun.until = 0.3\nball = [{position = [0, 1], velocity = [0, -2]}]\n") +
            fixture);
    const BodyState ball = bodies_of(engine)[0];
    EXPECT_NEAR(ball.velocity.x, 1, 1e-9) << fixture;
    EXPECT_NEAR(ball.spin, 4, 1e-9) << fixture;
    EXPECT_NEAR(work_of(engine), 3, 1e-9) << fixture;
  }
}

TEST_P(EitherSolver, EachSideHasItsOwnRestitution) {
  const Engine engine = run(R"(
    world = {size = [3, 3], wall_restitution = 0.8}
    side.right.restitution = 0.5
    run.until = 6
    ball = [{position = [1.5, 1.5], velocity = [1, 0]}])");
  EXPECT_NEAR(bodies_of(engine)[0].velocity.x, 0.4, 1e-12);
}

TEST_P(EitherSolver, AFixtureKeepsGoingRoundAPeriodicBox) {
  const Engine engine = run(R"(
    world = {size = [10, 10], periodic = [true, true]}
    run.until = 47
    ball = [{position = [5, 5]}]
    wall = [{points = [[0, 0], [0, 10]], velocity = [1, 0]}])");
  // It is at rest and at twice the wall's speed by turns, each for 9 units of time.
  EXPECT_EQ(collisions_of(engine), 5);
  EXPECT_NEAR(bodies_of(engine)[0].position.x, std::fmod(5 + 2 * (9 + 9 + 6.5), 10), 1e-9);
}

TEST_P(EitherSolver, AGasTakesTheTemperatureOfWarmWalls) {
  Scene scene = scene_from(R"(
    world.size = [30, 30]
    side = {left.temperature = 2, right.temperature = 2}
    run.until = 300
    fill = [{count = 60, temperature = 0.2, mass = 3}])",
                           {GetParam()});
  ASSERT_EQ(run_judged(scene), "");
  double mean = 0;
  for (int sample = 1; sample <= 200; ++sample) {
    scene.engine.advance_to(300 + 20 * sample);
    mean += summarize(scene.engine).temperature / 200;
  }
  EXPECT_NEAR(mean, 2, 0.12);
  EXPECT_NEAR(work_of(scene.engine), summarize(scene.engine).kinetic_energy - 60 * 0.2, 1e-6);
}

TEST_P(EitherSolver, ACrushedBallIsAJamWithNames) {
  const std::string box = "world.size = [10, 10]\nrun.until = 20\nball = [{position = [9.48, 5], name = 'pea'}]\n";
  for (const char* loss : {"world.restitution=1", "world.restitution=0"}) {
    for (const auto& [drive, name] :
         {std::pair{"wall = [{points = [[1, 0], [1, 10]], velocity = [1, 0], name = 'press'}]", "\"press\""},
          {"side.left.oscillation = {amplitude = [12, 0], frequency = 0.02}", "the left side"}}) {
      Scene scene = scene_from(box + drive, {GetParam(), loss});
      EXPECT_THAT(run_judged(scene),
                  AllOf(HasSubstr("jam"), HasSubstr("\"pea\""), HasSubstr(name), HasSubstr("the right side")))
          << loss;
    }
  }
}

TEST_P(EitherSolver, ANewMotionGoesOnFromWhereAFixtureStands) {
  Engine engine =
      scene_from("ball = [{position = [0, 5]}]\nwall = [{points = [[0, 0], [10, 0]]}]", {GetParam()}).engine;
  engine.advance_to(3);
  engine.set_motion(FixtureId{0}, {.spin = 2});
  engine.advance_to(3.5);
  engine.set_motion(FixtureId{0}, {});
  engine.advance_to(9);
  EXPECT_EQ(collisions_of(engine), 0);
  engine.set_motion(FixtureId{0}, {.spin = 1});
  engine.advance_to(9.7);
  EXPECT_NEAR(bodies_of(engine)[0].velocity.x, -9.9, 1e-9);
  EXPECT_NEAR(bodies_of(engine)[0].position.x, -9.9 * (1.7 - std::acos(0.1)), 1e-9);
  EXPECT_THROW(engine.set_motion(FixtureId{1}, {}), InputError);
  EXPECT_THROW(engine.set_motion(FixtureId{0}, {.spin = kInfinity}), InputError);
}

TEST_P(EitherSolver, AFixtureThatIsAddedLaterStartsWhereItIsGiven) {
  Engine engine = scene_from("ball = [{position = [5, 0]}]", {GetParam()}).engine;
  engine.advance_to(100);
  engine.add(std::array{Wall{.points = {{0, -5}, {0, 5}}, .velocity = {1, 0}}});
  engine.advance_to(110);
  EXPECT_NEAR(bodies_of(engine)[0].position.x, 16, 1e-9);
}

INSTANTIATE_TEST_SUITE_P(Drives, EitherSolver, testing::ValuesIn(kBothSolvers),
                         [](const auto& test) { return test.index == 0 ? "exact" : "contact"; });

TEST(LastingDrives, ABeltGivesARoughDiskAThirdOfItsSpeed) {
  const Engine engine = judged(R"(
    world = {size = [20, 10], periodic = [true, false], gravity = [0, -9.81], friction = 0.5, restitution = 0}
    side.bottom.belt_speed = 3
    run.until = 5
    ball = [{position = [5, 0.5]}])");
  EXPECT_NEAR(bodies_of(engine)[0].velocity.x, 1, 0.005);
  EXPECT_NEAR(work_of(engine), 3, 0.015);
}

TEST(LastingDrives, ADeadBallLiftsOffAFloorThatFallsFasterThanItCan) {
  const double omega = std::sqrt(2 * 9.81 / 0.01);
  const std::string swing = fmt::format("oscillation = {{amplitude = [0, 0.01], frequency = {}}}", omega / kFullTurn);
  const std::string ball = fmt::format(
      "run.until = 0.05\nball = [{{position = [0.05, 0.005], velocity = [0, {}], radius = 0.005}}]\n", 0.01 * omega);
  for (const std::string& floor : {"world.size = [0.1, 0.1]\nside.bottom." + swing,
                                   "wall = [{points = [[0, 0], [0.05, 0], [0.1, 0]], " + swing + "}]"}) {
    const Engine engine = judged(fmt::format("world.gravity = [0, -9.81]\nworld.restitution = 0\n{}{}", ball, floor));
    // At 2 g, that is at a phase of 30 degrees.
    const double flight = 0.05 - kFullTurn / 12 / omega;
    const double speed = 0.01 * omega * std::sqrt(0.75);
    EXPECT_NEAR(bodies_of(engine)[0].position.y, 0.01 + (speed - 9.81 * flight / 2) * flight, 3e-4) << floor;
    EXPECT_NEAR(bodies_of(engine)[0].velocity.y, speed - 9.81 * flight, 0.01) << floor;
  }
}

TEST(LastingDrives, ASmoothBeadIsFlungAlongATurningWall) {
  const Engine engine = judged(R"(
    world.restitution = 0
    run.until = 2
    ball = [{position = [2, 0.5], velocity = [-0.5, 2]}]
    wall = [{points = [[0, 0], [4, 0], [30, 0]], spin = 1}])");
  EXPECT_EQ(engine.solver_kind(), SolverKind::contact);
  EXPECT_NEAR(dot(bodies_of(engine)[0].position, direction_at(2)) / (2 * std::cosh(2)), 1, 2e-3);
}

TEST(LastingDrives, ABallRestsInAGapThatIsTooNarrowForIt) {
  const Engine engine = judged(R"(
    world = {gravity = [0, -9.81], restitution = 0.3, friction = 0.3}
    run.until = 30
    ball = [{position = [0.05, -4]}]
    ring = [{position = [0, 0], radius = 5, arc = [-1.5, 4.641592653589793]}])");
  const Vec2 tip = direction_at(-1.5) * 5;
  EXPECT_NEAR(bodies_of(engine)[0].position.y, tip.y + std::sqrt(0.25 - tip.x * tip.x), 0.005);
}

TEST(LastingDrives, APloughPushesWhatHadLongLainStill) {
  const Engine engine = judged(R"(
    world = {size = [300, 10], gravity = [0, -9.81], restitution = 0}
    run.until = 102
    ball = [{position = [101, 0.5]}, {position = [0.5, 0.5]}]
    wall = [{points = [[1.5, 0], [1.5, 5]], velocity = [1, 0]}])");
  EXPECT_NEAR(bodies_of(engine)[0].position.x, 104, 0.02);
  EXPECT_EQ(engine.solver_as<contact::Solver>()->sleeping_count(), 1);
}

TEST(LastingDrives, AWarmFloorLiftsABallThatLiesOnIt) {
  const Engine engine = judged(R"(
    world = {size = [5, 500], gravity = [0, -1], restitution = 0.5}
    side.bottom.temperature = 4
    run = {until = 100, solver = "contact"}
    ball = [{position = [2, 0.5]}])");
  EXPECT_GT(collisions_of(engine), 10);
  EXPECT_GT(bodies_of(engine)[0].position.y, 0.51);
}

TEST(Growth, TwoBallsPartAsFastAsTheirSurfacesClosed) {
  const Engine engine =
      judged("world.growth_rate = 0.1\nrun.until = 12\nball = [{position = [0, 0]}, {position = [2, 0]}]");
  EXPECT_NEAR(bodies_of(engine)[1].position.x, 2.2, 1e-12);
  EXPECT_NEAR(engine.model().species[0].radius, 1.1, 1e-15);
  EXPECT_NEAR(work_of(engine), 0.01, 1e-15);
}

TEST(Growth, ABallThatIsAddedLaterHasTheRadiusThatItIsGiven) {
  World world({.growth_rate = 0.1});
  world.advance_to(10);
  world.add(Ball{.radius = 1});
  EXPECT_DOUBLE_EQ(world.radii()[0], 1);
  world.advance_to(30);
  EXPECT_DOUBLE_EQ(world.radii()[0], 2);
}

TEST(Growth, EndsInAJamWhereNothingElseStopsIt) {
  for (const char* rest : {"world.size = [4, 9]\nball = [{position = [2, 3], velocity = [1, 0]}]",
                           "ring = [{position = [0, 0], radius = 2}]\nball = [{position = [0.5, 0]}]",
                           "world.size = [8, 8]\nworld.periodic = [true, true]\nworld.restitution = 0.9\nfill = "
                           "[{count = 20, radius = [0.4, 0.6], temperature = 1}]"}) {
    Scene scene = scene_from(std::string("world.growth_rate = 0.5\nrun.until = 100\n") + rest);
    EXPECT_THAT(message_of<MotionError>([&] { scene.engine.advance_to(100); }),
                AllOf(HasSubstr("jam"), HasSubstr("ball")))
        << rest;
    EXPECT_LT(summarize(scene.engine).max_overlap, 1e-6);
  }
  Scene lone =
      scene_from("world = {size = [8, 8], periodic = [true, true], growth_rate = 1}\nball = [{position = [1, 1]}]");
  EXPECT_THAT(message_of<MotionError>([&] { lone.engine.advance_to(9); }),
              HasSubstr("at time 3, a ball has grown to half"));
}

TEST(Shear, ABallComesInFromTheImageThatSlidesBelow) {
  const Engine engine = judged(
      "world = {size = [10, 10], periodic = [true, true], shear_rate = 0.1}\nrun.until = 2\nball = [{position = [5, "
      "9], velocity = [0, 1]}]");
  EXPECT_EQ(bodies_of(engine)[0].position, (Vec2{3, 1}));
  EXPECT_EQ(bodies_of(engine)[0].velocity, (Vec2{-1, 1}));
  EXPECT_EQ(work_of(engine), 0.5);
}

TEST(Shear, DisplacementsFollowABallThroughTheSlidingImages) {
  Engine engine = scene_from(
                      "world = {size = [10, 10], periodic = [true, true], shear_rate = 0.37}\nball = [{position = [5, "
                      "9], velocity = [0.3, 1]}]")
                      .engine;
  Displacements displacements({});
  displacements.mean_squares(engine);
  engine.advance_to(100, [&](std::span<const EventRecord> events) { displacements.record(engine.model(), events); });
  EXPECT_NEAR(length(displacements.mean_squares(engine) - Vec2{900, 10'000}), 0, 1e-8);
}

TEST(Shear, BallsAtRestMeetAcrossTheSlidingSide) {
  const Engine engine = judged(
      "world = {size = [10, 10], periodic = [true, true], shear_rate = 0.1}\nrun.until = 8\nball = [{position = [1, "
      "9.7]}, {position = [3, 0.3]}]");
  // The image of the second comes round at time 7.2, along the normal (0.8, -0.6).
  EXPECT_NEAR(length(bodies_of(engine)[0].velocity - Vec2{0.64, -0.48}), 0, 1e-12);
}

}  // namespace
}  // namespace carom::test
