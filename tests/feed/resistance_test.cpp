// Drag and rolling friction, against their closed forms and the laws that they must keep.
#include <cmath>

#include "contact/heaps.hpp"
#include "measure/summary.hpp"

namespace carom::test {
namespace {

using testing::HasSubstr;

TEST(Drag, TakesVelocityAndSpinAwayExponentiallyInAnyUnits) {
  for_each_seed(8, [](stress::Dice& dice, const Units& units) {
    const double rate = dice.octaves(-4, 4) / units.time;
    const Vec2 gravity = dice.one_in(2) ? units.gravity() : Vec2{};
    World world({.gravity = gravity, .threads = 1, .drag = rate});
    const Vec2 first = Vec2{dice.between(1, 9), dice.between(-9, 9)} * units.speed();
    world.add(Ball{.velocity = first, .spin = 3 / units.time, .radius = units.length / 2, .mass = units.mass});
    const double decays = dice.between(0.5, 3);
    world.advance(decays / rate);
    const Vec2 terminal = gravity / rate;
    const Vec2 excess = (first - terminal) * std::exp(-decays);
    const double allowed = 1e-4 * length(first - terminal);
    EXPECT_LT(length(world.body(0).velocity - terminal - excess), allowed);
    EXPECT_LT(length(world.body(0).position * rate - terminal * decays - (first - terminal - excess)), allowed);
    EXPECT_NEAR(world.body(0).spin * units.time, 3 * std::exp(-decays), 3e-4);
  });
}

TEST(Drag, CoolsAnElasticGasAtTwiceItsRateWhateverTheHits) {
  const Engine engine = finished(scene_from(R"(
    world = {size = [20, 20], drag = 0.25}
    run.until = 4
    fill = [{count = 150, temperature = 50}])"));
  EXPECT_GT(collisions_of(engine), 3000);
  EXPECT_NEAR(totals_of(engine).kinetic_energy / (150 * 50 * std::exp(-2)), 1, 2e-3);
}

TEST(Drag, BringsABallToRestAndLeavesADrivenBlockAlone) {
  World world({.threads = 1, .drag = 2});
  world.add(Ball{.velocity = {1, 0}});
  world.add(Block{.position = {0, 5}, .velocity = {1, 0}, .size = {1, 1}, .mass = kInfinity});
  world.advance(100);
  EXPECT_EQ(world.body(0).velocity, Vec2{});
  EXPECT_NEAR(world.body(0).position.x, 0.5, 1e-9);
  EXPECT_EQ(world.body(1).velocity, (Vec2{1, 0}));
}

TEST(RollingFriction, SlowsADiskAtTwoThirdsOfItsCoefficientAndKeepsItWhereItStops) {
  for_each_seed(6, [](stress::Dice& dice, const Units& units) {
    const double coefficient = dice.between(0.02, 0.3);
    World world({.gravity = units.gravity(), .restitution = 0, .friction = 1, .threads = 1});
    world.add(
        Wall{.points = {Vec2{-1, 0} * units.length, Vec2{99, 0} * units.length}, .rolling_friction = coefficient});
    world.add(Ball{.position = {0, units.length / 2},
                   .velocity = {units.speed(), 0},
                   .spin = -2 / units.time,
                   .radius = units.length / 2,
                   .mass = units.mass});
    const double stop = 1.5 / coefficient;
    world.advance((stop + 5) * units.time);
    const Vec2 place = world.body(0).position;
    EXPECT_NEAR(place.x / units.length / (stop / 2), 1, 0.01);
    world.advance(1000 * units.time);
    EXPECT_LT(length(world.body(0).position - place), 1e-6 * units.length);
  });
}

TEST(RollingFriction, HoldsADiskOnASlopeJustUpToItsCoefficient) {
  const auto speed_on = [](double slope) {
    World world({.size = Vec2{500, 5}, .gravity = {slope, -1}, .friction = 1, .threads = 1, .rolling_friction = 0.2});
    world.add(Ball{.position = {2, 0.5}});
    world.advance(100);
    return world.body(0).velocity.x;
  };
  EXPECT_NEAR(speed_on(0.19), 0, 1e-9);
  EXPECT_NEAR(speed_on(0.21), 2.0 / 3 * 0.01 * 100, 0.02);
}

// Three balls stand in a slot, and only the middle one spins. With no sliding friction, spin alone changes.
TEST(RollingFriction, PassesOnAngularMomentumBetweenBallsOfAnySizeAndLosesNone) {
  World world({.size = Vec2{4, 9}, .gravity = {0, -1}, .restitution = 0, .threads = 1, .rolling_friction = 0.1});
  world.add(Wall{.points = {{0, 1}, {4, 1}}, .rolling_friction = 0});
  world.add(Ball{.position = {2, 2}, .radius = 1, .mass = 3});
  world.add(Ball{.position = {2, 3.5}, .spin = 8, .radius = 0.5, .mass = 1});
  world.advance(5);
  // The torque is 0.1 x 0.5 x the upper ball's weight.
  EXPECT_NEAR(world.body(1).spin, 8 - 0.05 * 5 / 0.125, 0.02);
  world.advance(40);
  const double common = 8 * 0.125 / (0.125 + 1.5);
  EXPECT_NEAR(world.body(0).spin, common, 1e-6);
  EXPECT_NEAR(world.body(1).spin, common, 1e-6);
}

// With no sliding friction, only the torque can bring the ball up to the spin of the drum that it lies in.
TEST(RollingFriction, TurnsABallWithItsDrumAndBooksTheWork) {
  const Engine engine = finished(scene_from(R"(
    world = {gravity = [0, -1], restitution = 0, rolling_friction = 0.1}
    run.until = 40
    ring = [{position = [0, 0], radius = 5, spin = 2}]
    ball = [{position = [0, -4.5]}])"));
  EXPECT_NEAR(bodies_of(engine)[0].spin, 2, 1e-6);
  EXPECT_NEAR(engine.tally().work.value(), 0.125 * 2 * 2, 1e-6);
}

TEST(Resistance, NeverAddsEnergyAndLetsAPileFallAsleep) {
  for_each_seed(6, [](stress::Dice& dice, const Units& units) {
    const Vec2 size = Vec2{dice.between(4, 9), 30} * units.length;
    World world({.size = size,
                 .gravity = units.gravity(),
                 .restitution = dice.between(0, 0.7),
                 .friction = dice.between(0.1, 1),
                 .threads = 1,
                 .rolling_friction = dice.octaves(-5, 1),
                 .drag = dice.one_in(2) ? dice.octaves(-5, 0) / units.time : 0});
    world.add(
        Block{.position = {size.x / 2, 2 * units.length}, .size = Vec2{1.5, 1} * units.length, .mass = units.mass});
    world.add(Fill{.count = 40,
                   .layout = Layout::random,
                   .spin = 2 / units.time,
                   .radius = {0.25 * units.length, 0.5 * units.length},
                   .mass = units.mass});
    expect_passive(world, dice, 60 * units.time, 100, 40 * 15 * units.energy());
    world.advance(300 * units.time);
    EXPECT_EQ(contact_solver_of(world)->sleeping_count(), 41);
  });
}

TEST(Resistance, IsRefusedByNameInTheExactSolver) {
  const auto refusal = [](const std::string& text) {
    return message_of<InputError>([&] { scene_from("run.solver = \"exact\"\n" + text); });
  };
  EXPECT_THAT(refusal("world.drag = 1"), HasSubstr("test.toml:2: world: drag bends flights"));
  for (const std::string text : {"world.rolling_friction = 1", "ball = [{position = [0, 0], rolling_friction = 1}]",
                                 "peg = [{position = [0, 0], rolling_friction = 1}]",
                                 "fill = [{count = 1, region = [[0, 0], [2, 2]], rolling_friction = 1}]"}) {
    EXPECT_THAT(refusal(text), testing::ContainsRegex("test.toml:2: .*rolling_friction acts in lasting contacts"));
  }
  EXPECT_THAT(refusal("world.drag = -1"), HasSubstr("drag must not be negative"));
}

}  // namespace
}  // namespace carom::test
