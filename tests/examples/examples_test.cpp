// Each built-in example shows the physics that its comment promises.
#include <gmock/gmock.h>

#include "measure/pressure.hpp"
#include "measure/summary.hpp"
#include "measure/totals.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

std::vector<double> x_velocities(const Engine& engine) {
  std::vector<double> values;
  for (const BodyState& body : bodies_of(engine)) values.push_back(body.velocity.x);
  return values;
}

/// Calls `look` with the bodies at evenly spaced times after `from`, up to the end of the scene.
template <class Look>
void watch(Scene& scene, double from, int samples, const Look& look) {
  for (int sample = 1; sample <= samples; ++sample) {
    scene.engine.advance_to(from + (*scene.run.until - from) * sample / samples);
    look(bodies_of(scene.engine));
  }
}

TEST(Examples, EachHasATitleAndAnEnd) {
  for (const Example& each : examples()) {
    EXPECT_TRUE(each.text.starts_with("# ") && each.title().ends_with('.')) << each.name;
    EXPECT_THAT(each.text, testing::HasSubstr("\nuntil = ")) << each.name;
  }
}

TEST(Examples, TheGasKeepsItsEnergyOverTenMillionCollisionsAtEnskogsRate) {
  constexpr double kBalls = 40'000;
  Scene scene = example("gas", {"fill.0.count=4e4", "run.until=212"});
  const double energy = totals_of(scene.engine).energy();
  scene.engine.advance_to(10);  // The lattice melts first.
  const auto early = scene.engine.tally().pair_collisions;
  const Summary end = summarize(finished(std::move(scene)));
  EXPECT_GT(end.collisions(), 10'000'000);
  EXPECT_NEAR(end.kinetic_energy / energy, 1, 1e-12);
  EXPECT_NEAR(static_cast<double>(end.pair_collisions - early) / kBalls / 202, 1.20, 0.01);
  EXPECT_LT(end.max_overlap, 1e-9);
}

TEST(Examples, SevenBallsKeepTheirEnergyAndStayInside) {
  const Summary end = summarize(finished(example("seven-balls", {"run.until=1e5"})));
  EXPECT_NEAR(end.kinetic_energy, 277.5, 1e-9);
  EXPECT_GT(end.pair_collisions, 5000);
  EXPECT_LT(end.max_overlap, 1e-9);
  EXPECT_EQ(end.escaped, 0);
}

TEST(Examples, TwoBalls) {
  EXPECT_THAT(x_velocities(finished(example("two-balls"))), Pointwise(DoubleNear(1e-14), {-2.5, 0.5}));
  EXPECT_THAT(x_velocities(finished(example("two-balls", {"world.restitution=0"}))),
              Pointwise(DoubleNear(1e-14), {-0.25, -0.25}));
}

TEST(Examples, ThreeBalls) {
  EXPECT_THAT(x_velocities(finished(example("three-balls"))), Pointwise(DoubleNear(1e-14), {1 / 3., 4 / 9., 16 / 9.}));
}

TEST(Examples, FrameAndBlock) {
  Scene scene = example("frame-and-block");
  watch(scene, 0, 10, [&](const std::vector<BodyState>& bodies) {
    EXPECT_NEAR((bodies[0].position.x + 3 * bodies[1].position.x) / 4, scene.engine.time() / 2, 1e-12);
  });
  EXPECT_EQ(collisions_of(scene.engine), 6);
  EXPECT_THAT(x_velocities(finished(example("frame-and-block", {"world.restitution=0.5", "run.until=1e6"}))),
              testing::Each(DoubleNear(0.5, 1e-4)));
}

TEST(Examples, ThreeBallsInThePlane) {
  const auto first = bodies_of(finished(example("three-balls-plane", {"run.until=2"})));
  EXPECT_NEAR(dot(first[0].velocity, first[1].velocity), 0, 1e-14);
  EXPECT_NEAR(length(first[1].velocity), 1.6, 1e-14);
  const Summary end = summarize(finished(example("three-balls-plane")));
  EXPECT_EQ(end.collisions(), 2);
  EXPECT_LT(length(end.momentum - Vec2{2, 0}), 1e-14);
  EXPECT_THAT(x_velocities(finished(example("three-balls-plane", {"world.law=per_axis"}))),
              Pointwise(DoubleNear(1e-14), {0, 2, 0}));
}

TEST(Examples, CradleTwoInTwoOut) {
  EXPECT_THAT(x_velocities(finished(example("cradle"))), Pointwise(DoubleNear(1e-14), {0, 0, 0, 0, 0, 1, 1}));
}

TEST(Examples, BlocksCountTheDigitsOfPi) {
  EXPECT_EQ(collisions_of(finished(example("pi-blocks"))), 314);
  EXPECT_EQ(collisions_of(finished(example("pi-blocks", {"block.1.mass=1e12"}))), 3'141'592);
}

TEST(Examples, TheBreakScattersTheRack) {
  Scene scene = example("pool-break");
  scene.engine.advance_to(0.16);  // Just after the strike, before any cushion.
  const Summary struck = summarize(scene.engine);
  EXPECT_EQ(struck.wall_collisions, 0);
  EXPECT_LT(length(struck.momentum - Vec2{0.17 * 8, 0}), 1e-13);
  EXPECT_THAT(struck.kinetic_energy / (0.17 * 32), testing::AllOf(testing::Gt(0.6), testing::Lt(0.95)));
  const Engine end = finished(std::move(scene));
  for (const BodyState& ball : bodies_of(end)) EXPECT_GT(length(ball.velocity), 1e-3) << ball.id;
  EXPECT_LT(max_overlap(end), 1e-6);
}

TEST(Examples, HalvingTheAreaDoublesTheTemperature) {
  // d ln T = -Z d ln A with Z = 1 + 2 phi adds 2 % for the balls' own area, and the piston's speed a little more.
  EXPECT_NEAR(totals_of(finished(example("piston"))).temperature, 2.04, 0.04);
  EXPECT_NEAR(totals_of(finished(example("piston", {"fill.0.radius=0.1"}))).temperature, 2, 0.04);
}

TEST(Examples, TwoGasesMix) {
  Scene scene = example("mixing");
  const auto red_on_the_right = [&] {
    return std::ssize(
        scene.engine.bodies_where([](const BodyState& ball) { return ball.id < 400 && ball.position.x > 60; }));
  };
  EXPECT_EQ(red_on_the_right(), 0);
  scene.engine.advance_to(*scene.run.until);
  EXPECT_NEAR(red_on_the_right(), 200, 40);
}

TEST(Examples, TheGrainTakesOnTheTemperature) {
  Scene scene = example("brownian", {"run.until=1500"});
  double energy = 0;
  watch(scene, 20, 500, [&](const auto& bodies) { energy += 10 * dot(bodies[0].velocity, bodies[0].velocity) / 500; });
  EXPECT_NEAR(energy, 1, 0.15);
}

TEST(Examples, TheAtmosphereThinsExponentially) {
  Scene scene = example("atmosphere", {"run.until=4000"});
  constexpr int kSamples = 200;
  constexpr double kLayer = 50;
  std::array<double, 4> layers{};
  double temperature = 0;
  watch(scene, 500, kSamples, [&](const std::vector<BodyState>& balls) {
    temperature += totals_of(scene.engine).temperature / kSamples;
    for (const BodyState& ball : balls) {
      // The lowest stretch is left out: it is dense enough to push back a little harder than an ideal gas.
      const double layer = (ball.position.y - 25) / kLayer;
      if (layer >= 0 && layer < layers.size()) ++layers[static_cast<std::size_t>(layer)];
    }
  });
  EXPECT_NEAR(temperature, 1, 0.04);
  for (std::size_t layer = 1; layer < layers.size(); ++layer) {
    EXPECT_NEAR(std::log(layers[layer - 1] / layers[layer]), 0.02 * kLayer / temperature, 0.1) << layer;
  }
}

TEST(Pressure, APeriodicGasHasThePublishedValueAndAnHonestError) {
  // Kolafa and Rottner, Mol. Phys. 104, 3435 (2006): Z = 2.151439 at a number density of 0.4.
  constexpr int kRuns = 16;
  double mean = 0;
  double chi_squared = 0;
  for (int seed = 1; seed <= kRuns; ++seed) {
    Scene scene = example("gas", {"fill.0.count=900", "fill.0.area_fraction=0.3141592653589793",
                                  "world.periodic=[true, true]", "fill.0.seed=" + std::to_string(seed)});
    PressureMeter meter(10);
    run_until(scene.engine, 60, std::array<Observer*, 1>{&meter});
    const PressureEstimate pressure = meter.estimate(scene.engine).value();
    mean += pressure.mean / kRuns;
    chi_squared += std::pow((pressure.mean - 0.4 * 2.151439) / pressure.error, 2) / kRuns;
  }
  EXPECT_NEAR(mean, 0.4 * 2.151439, 0.002);
  EXPECT_THAT(chi_squared, testing::AllOf(testing::Gt(0.3), testing::Lt(2.5)));
}

TEST(Pressure, OnWallsIsForceOverTheWalledLength) {
  Scene scene = scene_from(R"(
    world = { size = [5, 3], periodic = [false, true] }
    ball = [{ position = [2.5, 1], velocity = [2, 1], mass = 3 }])");
  PressureMeter meter(0);
  run_until(scene.engine, 400, std::array<Observer*, 1>{&meter});
  EXPECT_NEAR(meter.estimate(scene.engine).value().mean, 12.0 / 2 / 6, 1e-12);  // An impulse of 12 in each 2 of time.
}

}  // namespace
}  // namespace carom::test
