#include <gmock/gmock.h>

#include <numbers>

#include "measure/displacement.hpp"
#include "measure/rates.hpp"
#include "measure/structure.hpp"
#include "measure/summary.hpp"
#include "measure/totals.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

Histogram empty_histogram(double range, std::size_t bins) {
  return {.range = range, .counts = std::vector<std::int64_t>(bins + 1)};
}

std::vector<double> times_of(SampleClock clock) {
  std::vector<double> times;
  for (; clock.next() < kInfinity; clock.tick()) times.push_back(clock.next());
  return times;
}

TEST(Samples, CanBeSpacedLogarithmicallyFromAnOrigin) {
  EXPECT_THAT(times_of({{0.1, 1, 5}, 0, 105}), Pointwise(DoubleNear(1e-13), {5., 5.1, 6., 15., 105.}));
  EXPECT_THAT(times_of({{1, 2}, 4, 99}), Pointwise(DoubleNear(1e-13), {10., std::sqrt(1000)}));
  EXPECT_THAT(times_of({{2, 0, 1}, 4, 9}), ElementsAre(5, 7, 9));
}

TEST(RadialDistribution, CountsEachPairOnceAcrossTheSeams) {
  const Scene scene = scene_from(R"(
    world = { size = [12, 12], periodic = [true, true] }
    fill = [{ count = 36, layout = "square" }])");
  Histogram histogram = empty_histogram(5.95, 59);
  count_distances(scene.engine, histogram);
  std::erase(histogram.counts, 0);
  EXPECT_THAT(histogram.counts, ElementsAre(72, 72, 72, 144, 72));  // At 2, sqrt 8, 4, sqrt 20 and sqrt 32.
}

TEST(RadialDistribution, IsOneForAnIdealGasWhateverTheSides) {
  for (const std::string sides : {"[true, true]", "[true, false]", "[false, false]"}) {
    Scene scene = scene_from(R"(
      world.size = [30, 20]
      fill = [{ count = 300, radius = 1e-4, layout = "random", temperature = 1 }])",
                             {"world.periodic=" + sides});
    Histogram histogram = empty_histogram(9.9, 3);
    for (int sample = 0; sample < 40; ++sample) {
      scene.engine.advance_to(20.0 * sample);
      count_distances(scene.engine, histogram);
    }
    EXPECT_THAT(radial_distribution(scene.engine, histogram), testing::Each(DoubleNear(1, 0.015))) << sides;
  }
}

TEST(RadialDistribution, AtContactGivesThePressure) {
  Scene scene = example("equation-of-state", {"fill.0.count=1000"});
  Histogram histogram = empty_histogram(1.04, 52);
  for (int sample = 0; sample < 200; ++sample) {
    scene.engine.advance_to(5 + 0.2 * sample);
    count_distances(scene.engine, histogram);
  }
  const std::vector<double> g = radial_distribution(scene.engine, histogram);
  EXPECT_EQ(g[49], 0);
  EXPECT_NEAR(1 + 2 * 0.471239 * (1.5 * g[50] - 0.5 * g[51]), 3.663691, 0.12);
}

TEST(Speeds, TheRangeGrowsAndLosesNoCount) {
  Scene scene = scene_from("world.gravity = [0, -1]\nball = [{ position = [0, 0] }]");
  Histogram histogram = empty_histogram(0, 10);
  for (const double time : {0., 1., 4.2}) {
    scene.engine.advance_to(time);
    count_speeds(scene.engine, histogram);
  }
  EXPECT_EQ(histogram.range, 20);
  EXPECT_THAT(histogram.counts, ElementsAre(2, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0));
}

TEST(BondOrder, TellsACrystalFromAFluid) {
  const Scene crystal = scene_from(R"(
    world = { size = [24, 20.784609690826528], periodic = [true, true] }
    fill = [{ count = 144, layout = "hexagonal" }])");
  EXPECT_NEAR(length(bond_order(crystal.engine).mean), 1, 1e-12);
  const BondOrder fluid = bond_order(example("equation-of-state", {"fill.0.count=2000"}).engine);
  EXPECT_LT(length(fluid.mean), 0.05);
  EXPECT_NEAR(fluid.local, 0.38, 0.06);
  const BondOrder pair = bond_order(scene_from("ball = [{ position = [0, 0] }, { position = [900, 900] }]").engine);
  EXPECT_LT(length(pair.mean - Vec2{0, -1}), 1e-12);
}

TEST(Displacement, CountsEveryLapInEitherSolver) {
  for (const std::string solver : {"exact", "contact"}) {
    Scene scene = scene_from(R"(
      world = { size = [5, 4], periodic = [true, true] }
      ball = [{ position = [0, 1], velocity = [-7, 3] }])",
                             {"run.solver=" + solver});
    Engine& engine = scene.engine;
    Displacements displacements(DisplacementState{});
    EXPECT_EQ(displacements.mean_squares(engine), Vec2{});
    while (engine.time() < 10) {
      engine.advance_window(10, {[&](auto events) { displacements.record(engine.model(), events); }});
    }
    EXPECT_LT(length(displacements.mean_squares(engine) - Vec2{4900, 900}), 1e-6) << solver;
  }
}

TEST(Forces, WallsOfOneNameShareAGauge) {
  Scene scene = scene_from(R"(
    world.size = [5, 9]
    wall = [{ points = [[3, 0], [3, 4]], name = "gate" }, { points = [[3, 5], [3, 9]], name = "gate" }]
    ball = [{ position = [1.5, 2], velocity = [2, 0], mass = 3 }, { position = [1.5, 7], velocity = [2, 0] }])");
  RateMeter meter(scene.engine, 2, true);
  run_until(scene.engine, 42, std::array<Observer*, 1>{&meter});
  EXPECT_THAT(meter.gauge_names(), ElementsAre("left", "right", "bottom", "top", "gate"));
  EXPECT_THAT(meter.estimate(scene.engine).value().forces,
              ElementsAre(Vec2{-8, 0}, Vec2{}, Vec2{}, Vec2{}, Vec2{8, 0}));
}

TEST(Forces, AShelfCarriesTheWeightOnIt) {
  Scene scene = scene_from(R"(
    world = { gravity = [0, -10], restitution = 0 }
    wall = [{ points = [[-2, 0], [2, 0]], name = "shelf" }]
    ball = [{ position = [0, 0.5], mass = 3 }])");
  RateMeter meter(scene.engine, 2, false);
  run_until(scene.engine, 4, std::array<Observer*, 1>{&meter});
  EXPECT_NEAR(meter.estimate(scene.engine).value().forces.at(0).y, -30, 1e-3);
}

TEST(Forces, CostNothingWithoutANamedWall) {
  const Engine gas = example("gas", {"fill.0.count=100"}).engine;
  EXPECT_FALSE(RateMeter(gas, 0, false).wants_events(gas));
}

TEST(Laws, TheTcRuleMakesAQuickSecondHitElastic) {
  const std::string row = R"(
    world.restitution = 0.5
    run.until = 0.133
    ball = [{ position = [-1.5, 0], velocity = [4, 0] }, { position = [0, 0] }, { position = [1.02, 0] }])";
  const Engine quick = finished(scene_from(row, {"world.contact_duration=0.007"}));
  EXPECT_EQ(bodies_of(quick)[2].velocity.x, 3);
  const Engine slow = finished(scene_from(row, {"world.contact_duration=0.006"}));
  EXPECT_EQ(bodies_of(slow)[2].velocity.x, 2.25);
  const Engine stepped = finished(scene_from(row, {"world.contact_duration=0.007", "run.solver=contact"}));
  EXPECT_NEAR(bodies_of(stepped)[2].velocity.x, 3, 1e-12);
}

TEST(Laws, PerfectlyRoughDisksShareTheirEnergyWithTheirSpin) {
  const Totals end =
      totals_of(finished(example("equation-of-state", {"fill.0.count=2000", "run.until=10", "world.friction=1e9",
                                                       "world.tangential_restitution=1"})));
  EXPECT_NEAR(end.kinetic_energy, 1999, 1e-6);
  EXPECT_NEAR(end.temperature, 2. / 3, 0.03);
}

TEST(DenseFills, TwoSizesArePackedTogetherWithoutOrderOrOverlap) {
  const Scene scene = example("dense-mixture");
  double area = 0;
  for (const BodyState& ball : bodies_of(scene.engine)) {
    area += std::numbers::pi * std::pow(scene.engine.model().species[ball.species].radius, 2);
  }
  EXPECT_NEAR(area / 3600, 0.78, 1e-3);
  EXPECT_EQ(max_overlap(scene.engine), 0);
  EXPECT_LT(length(bond_order(scene.engine).mean), 0.1);
}

constexpr const char* kFurnished = R"(
  world.size = [40, 40]
  peg = [{ position = [10, 10], radius = 2 }]
  wall = [{ points = [[20, 5], [30, 15]] }]
  ball = [{ position = [25, 30], radius = 2 }]
  block = [{ position = [8, 30], size = [4, 2] }]
  fill = [{ area_fraction = 0.78, radius = [0.3, 0.6], layout = "random" }])";

TEST(DenseFills, KeepClearOfAllElseAndAreTheSameOnAnyThreads) {
  const Scene scene = load_scene({"test.toml", kFurnished}, {.threads = 1});
  EXPECT_EQ(max_overlap(scene.engine), 0);
  EXPECT_EQ(state_hash(load_scene({"test.toml", kFurnished}, {.threads = 2}).engine), state_hash(scene.engine));
  EXPECT_EQ(state_hash(scene.engine), 16418502174596117740U) << "a seed must keep its meaning";
}

TEST(DenseFills, ATargetOutOfReachIsRefused) {
  EXPECT_THAT(message_of<InputError>([] { scene_from(kFurnished, {"fill.0.area_fraction=0.87"}); }),
              testing::AllOf(HasSubstr("fill.0"), HasSubstr("jam"), HasSubstr("0.83")));
}

TEST(Examples, TheCoolingGasStartsOutByHaffsLaw) {
  const Engine end = finished(example("cooling", {"run.until=2.95"}));
  EXPECT_NEAR(totals_of(end).temperature, 0.64, 0.01);  // A quarter of t0, before velocities have become correlated.
}

}  // namespace
}  // namespace carom::test
