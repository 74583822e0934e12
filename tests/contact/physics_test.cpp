// Granular physics that the solver knows nothing of.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <numeric>

#include <carom/carom.hpp>

#include "contact/solver.hpp"
#include "measure/summary.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

/// The mean forces on the sides of the box over the next second.
std::array<Vec2, kSideCount> side_forces(Engine& engine) {
  const auto before = engine.solver_as<contact::Solver>()->wall_impulses().sides;
  engine.advance_to(engine.time() + 1);
  auto forces = engine.solver_as<contact::Solver>()->wall_impulses().sides;
  for (int side = 0; side < kSideCount; ++side) forces[side] -= before[side];
  return forces;
}

TEST(Granular, TheFloorCarriesThePile) {
  Engine engine =
      finished(example("pile", {"world.periodic=[true, false]", "fill.0.count=600", "world.size=[25, 50]"}));
  EXPECT_NEAR(side_forces(engine)[2].y / (-600 * 9.81), 1, 1e-3);
  const Summary end = summarize(engine);
  EXPECT_LT(std::sqrt(2 * end.temperature), 0.01);
  EXPECT_LT(end.max_overlap, 0.02);
}

TEST(Granular, RoughSidesAndTheFloorShareATallPile) {
  double on_floor = 0;
  for (int seed = 1; seed <= 6; ++seed) {
    Engine engine =
        finished(example("pile", {"fill.0.count=300", "world.size=[6, 40]", fmt::format("fill.0.seed={}", seed)}));
    const auto [left, right, floor, ceiling] = side_forces(engine);
    EXPECT_NEAR((left + right + floor).y / (-300 * 9.81), 1, 1e-3);
    on_floor += floor.y / (-300 * 9.81) / 6;
  }
  // The sides can also hold the rebound down: LAMMPS's granular model leaves 1.10, 0.75 and 1.01 of the weight.
  EXPECT_NEAR(on_floor / 0.95, 1, 0.25);
  EXPECT_LT(on_floor, 0.99);
}

/// The force that a rough silo, ten diameters wide, leaves on the floor, for each of a few seeds.
std::vector<double> floor_forces(int count, int seeds, const std::vector<std::string>& overrides = {}) {
  std::vector<double> forces;
  for (int seed = 1; seed <= seeds; ++seed) {
    Engine engine = finished(scene_from(fmt::format(R"(
      world = {{ size = [10, {1}], gravity = [0, -1], restitution = 0.2, friction = 0.5 }}
      run.until = 30
      fill = [{{ count = {0}, radius = [0.4, 0.5], layout = "random", seed = {2} }}])",
                                                    count, count * 101.0 / 1200, seed),
                                        overrides));
    const auto [left, right, floor, ceiling] = side_forces(engine);
    EXPECT_NEAR((left + right + floor).y / -count, 1, 0.02);
    forces.push_back(-floor.y);
  }
  return forces;
}

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

TEST(Granular, TheForceOnASilosFloorLevelsOffAsInLammps) {
  const double shallow = mean_of(floor_forces(300, 3));
  const double deep = mean_of(floor_forces(1200, 6));
  // LAMMPS's granular model leaves 815, 815 and 682 under 1200 such balls.
  EXPECT_NEAR(deep / 771, 1, 0.25);
  EXPECT_LT(deep / 1200, 0.85 * shallow / 300);
}

TEST(Granular, HalvingTheTimeStepMovesNoMean) {
  // Both are shorter than the solver's own steps.
  const std::vector<double> coarse = floor_forces(200, 12, {"run.time_step=0.002"});
  const std::vector<double> fine = floor_forces(200, 12, {"run.time_step=0.001"});
  double squares = 0;
  for (const double force : coarse) squares += (force - mean_of(coarse)) * (force - mean_of(coarse));
  EXPECT_NE(coarse, fine);
  EXPECT_NEAR(mean_of(fine), mean_of(coarse), std::sqrt(squares / 11));
}

TEST(Granular, ADiskRollsDownASlopeAtTwoThirdsOfGSinAOrElseSlides) {
  const Vec2 down{0.8, -0.6};
  for (const double friction : {0.5, 0.1}) {
    World world({.gravity = {0, -10}, .restitution = 0, .friction = friction});
    world.add(Wall{.points = {down * -1, down * 100}});
    world.add(Ball{.position = perpendicular(down) * 0.5});
    world.advance(3);
    // Rolling needs a friction of tan a / 3.
    const double acceleration = friction > 0.25 ? 10 * 0.6 * 2 / 3 : 10 * (0.6 - friction * 0.8);
    EXPECT_NEAR(dot(world.velocities()[0], down) / 3, acceleration, 1e-3);
    EXPECT_NEAR(dot(world.positions()[0], down) / 4.5, acceleration, 0.01);
  }
}

TEST(Granular, TheVirialGivesThePressureOfAGas) {
  const std::string gas = "world.periodic = [true, true]\n[[fill]]\ncount = 900\narea_fraction = 0.3\ntemperature = 1";
  const auto virial = [&](const std::string& solver) {
    return finished(scene_from(gas, {"run.until=30", "run.solver=" + solver})).tally().virial.value();
  };
  EXPECT_NEAR(virial("contact") / virial("exact"), 1, 0.04);
}

/// Balls a second through an opening in the floor of a silo, which is four times as wide, once the flow is steady.
double flow_rate(double opening, double depth) {
  const double half_width = 2 * opening;
  const double top = 1.4 * depth;
  World world({.gravity = {0, -10}, .restitution = 0.2, .friction = 0.4});
  for (const double side : {-1, 1}) {
    world.add(Wall{.points = {{side * half_width, top}, {side * half_width, 0}, {side * opening / 2, 0}}});
  }
  world.add(Fill{.count = static_cast<int>(2 * half_width * depth),
                 .region = {{{-half_width, 0}, {half_width, top}}},
                 .jitter = 0.005,
                 .radius = {0.45, 0.55}});
  const auto out_after = [&](double duration) {
    world.advance(duration);
    return static_cast<double>(std::ranges::count_if(world.positions(), [](Vec2 position) { return position.y < 0; }));
  };
  const double before = out_after(6);
  return (out_after(10) - before) / 10;
}

TEST(Granular, FlowThroughAnOpeningFollowsBeverloo) {
  // In the plane the law is Q = C sqrt(g) (D - k d)^1.5, where the edges take about k = 2 diameters from the opening.
  const double narrow = flow_rate(8, 50);
  const double wide = flow_rate(16, 80);
  EXPECT_NEAR(std::log(wide / narrow) / std::log((16.0 - 2) / (8 - 2)), 1.5, 0.15) << narrow << " " << wide;
}

TEST(Granular, TheHourglassRunsSteadilyAndLosesNoGrain) {
  // One run's ratio scatters by about a twentieth, so several are pooled.
  constexpr int kSeeds = 6;
  std::array<double, 3> counts{};
  for (int seed = 1; seed <= kSeeds; ++seed) {
    Scene scene = example(
        "hourglass", {"fill.0.count=600", "fill.0.radius=[0.0005, 0.0006]", "fill.0.seed=" + std::to_string(seed)});
    for (std::size_t look = 0; look < counts.size(); ++look) {
      scene.engine.advance_to(0.2 + 0.1 * static_cast<double>(look));
      const std::vector<BodyState> grains = bodies_of(scene.engine);
      EXPECT_TRUE(std::ranges::all_of(grains, [](const BodyState& grain) { return grain.position.y > 0; }));
      counts.at(look) += static_cast<double>(
          std::ranges::count_if(grains, [](const BodyState& grain) { return grain.position.y < 0.07; }));
    }
  }
  EXPECT_GT(counts[1] - counts[0], 50 * kSeeds);
  EXPECT_NEAR((counts[2] - counts[1]) / (counts[1] - counts[0]), 1, 0.15);
}

TEST(Granular, TheGaltonBoardMakesABell) {
  std::array<int, 5> fifths{};
  for (const BodyState& ball : bodies_of(finished(example("galton-board", {"fill.0.count=300", "run.until=30"})))) {
    EXPECT_LT(ball.position.y, 39);
    ++fifths.at(static_cast<std::size_t>(ball.position.x / 12));
  }
  EXPECT_TRUE(fifths[0] < fifths[1] && fifths[1] < fifths[2] && fifths[2] > fifths[3] && fifths[3] > fifths[4])
      << testing::PrintToString(fifths);
}

}  // namespace
}  // namespace carom::test
