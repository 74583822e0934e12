// The examples of drives show the physics that their comments promise.
#include <gmock/gmock.h>

#include "measure/pressure.hpp"
#include "measure/stress.hpp"
#include "measure/summary.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

/// The mean of `value(bodies)` at evenly spaced times from now to `until`.
template <class Value>
auto mean_until(Engine& engine, double until, int samples, const Value& value) {
  const double from = engine.time();
  decltype(value(bodies_of(engine))) sum{};
  for (int sample = 1; sample <= samples; ++sample) {
    engine.advance_to(from + (until - from) * sample / samples);
    sum += value(bodies_of(engine));
  }
  return sum / samples;
}

Vec2 middle_of(const std::vector<BodyState>& bodies) {
  Vec2 sum;
  for (const BodyState& body : bodies) sum += body.position;
  return sum / static_cast<double>(bodies.size());
}

double work_in(const Engine& engine) { return engine.tally().work.value(); }

TEST(DriveExamples, TheShakenBedIsSteadyAndTheFloorBearsItsWeight) {
  Engine engine = example("shaken-bed").engine;
  engine.advance_to(100);
  const double work = work_in(engine);
  const double impulse = engine.tally().side_impulse.value();
  const double early = mean_until(engine, 400, 100, middle_of).y;
  const double late = mean_until(engine, 700, 100, middle_of).y;
  EXPECT_GT(early, 5);  // At rest it would be 2.2.
  EXPECT_NEAR(late / early, 1, 0.06);
  EXPECT_NEAR((engine.tally().side_impulse.value() - impulse) / 600, 300, 3);
  EXPECT_GT(work_in(engine) - work, 20 * summarize(engine).kinetic_energy);
}

TEST(DriveExamples, TheBrazilNutRisesToTheTop) {
  Engine engine = example("brazil-nut").engine;
  const auto count_above = [&] {
    const std::vector<BodyState> bodies = bodies_of(engine);
    return std::ranges::count_if(bodies,
                                 [&](const BodyState& body) { return body.position.y > bodies[0].position.y + 2.5; });
  };
  engine.advance_to(5);
  EXPECT_GT(count_above(), 150);
  // When it arrives is a matter of chance, and it does not stay: the bed turns over.
  for (int shake = 6; shake <= 60 && count_above() >= 10; ++shake) engine.advance_to(shake);
  EXPECT_LT(count_above(), 10);
}

TEST(DriveExamples, HeatFlowsDownAnEvenSlopeOfTheTemperatureToThePowerThreeHalves) {
  Engine engine = example("heat-flow").engine;
  engine.advance_to(2000);
  std::array<Vec2, 3> thirds{};  // Their counts and energies.
  mean_until(engine, 12'000, 500, [&](const std::vector<BodyState>& bodies) {
    for (const BodyState& body : bodies)
      thirds.at(static_cast<std::size_t>(body.position.y / 40)) += {1, dot(body.velocity, body.velocity) / 2};
    return 0.0;
  });
  const auto temperature = [&](int third) { return thirds.at(third).y / thirds.at(third).x; };
  EXPECT_THAT(temperature(0), testing::AllOf(testing::Gt(2.4), testing::Lt(3)));
  EXPECT_THAT(temperature(2), testing::AllOf(testing::Gt(1), testing::Lt(1.6)));
  // The conductivity of a thin gas goes as the root of its temperature.
  EXPECT_NEAR((std::pow(temperature(0), 1.5) + std::pow(temperature(2), 1.5)) / 2 / std::pow(temperature(1), 1.5), 1,
              0.05);
  EXPECT_GT(thirds[2].x, 1.4 * thirds[0].x);
}

TEST(DriveExamples, UnderShearTheStressDoesTheWork) {
  Engine engine = example("shear").engine;
  engine.advance_to(100);
  const double before = work_in(engine);
  StressMeter meter(100);
  run_until(engine, 1100, std::array<Observer*, 1>{&meter});
  const Vec2 size = *engine.model().box.size;
  const double shear_stress = meter.estimate(engine, 0)->deviator.y / 2;
  EXPECT_NEAR(-shear_stress * 0.1 * size.x * size.y * 1000 / (work_in(engine) - before), 1, 0.02);
  // The flow is the even one: the mean of (vx - flow) y is nothing beside that of flow x y.
  const double slope = mean_until(engine, 1200, 20, [&](const std::vector<BodyState>& bodies) {
    double sum = 0;
    for (const BodyState& body : bodies) sum += body.velocity.x * (body.position.y - size.y / 2);
    return sum / 1000 / (size.y * size.y / 12);
  });
  EXPECT_NEAR(slope, 0.1, 0.005);
}

TEST(DriveExamples, TheDrumWorksAgainstTheTorqueOfItsLoad) {
  Engine engine = example("drum").engine;
  engine.advance_to(10);
  const double before = work_in(engine);
  const Vec2 middle = mean_until(engine, 30, 200, middle_of);
  EXPECT_THAT(std::atan2(middle.x, -middle.y), testing::AllOf(testing::Gt(0.2), testing::Lt(0.7)));
  EXPECT_NEAR((work_in(engine) - before) / (20 * 0.3 * 300 * 9.81 * middle.x), 1, 0.03);
}

TEST(DriveExamples, TheMixtureJamsAtRandomClosePacking) {
  const Engine engine = finished(example("jamming"));
  EXPECT_TRUE(engine.is_at_until_pressure());
  EXPECT_NEAR(*summarize(engine).area_fraction, 0.8465, 0.0065);
  EXPECT_LT(summarize(engine).max_overlap, 1e-9);
}

TEST(DriveExamples, BallsLeaveTheSpinningRingByItsGapAlone) {
  Scene scene = example("spinning-ring");
  const auto energy_now = [&] {
    return summarize(scene.engine).kinetic_energy + summarize(scene.engine).potential_energy;
  };
  const double energy = energy_now();
  std::vector<bool> inside(20, true);
  for (int step = 1; step <= 6000; ++step) {
    scene.engine.advance_to(step * 0.005);
    for (const BodyState& body : bodies_of(scene.engine)) {
      if (inside[body.id] == (length(body.position) < 10)) continue;
      inside[body.id] = !inside[body.id];
      EXPECT_GT(dot(body.position / length(body.position), direction_at(1.2 * scene.engine.time())), std::cos(0.26));
    }
  }
  EXPECT_LT(std::ranges::count(inside, true), 12);
  EXPECT_NEAR(energy_now() - energy, work_in(scene.engine), 1e-6);
}

TEST(DriveExamples, TheStadiumIsChaoticAndHasTheMeanFreePathOfItsShape) {
  Engine engine = example("stadium").engine;
  Engine twin = example("stadium", {"ball.0.position=[1e-12, 0]"}).engine;
  const auto distance_at = [&](double time) {
    engine.advance_to(time);
    twin.advance_to(time);
    return length(bodies_of(engine)[0].position - bodies_of(twin)[0].position);
  };
  EXPECT_LT(distance_at(10), 1e-8);
  EXPECT_GT(distance_at(300), 0.01);
  engine.advance_to(1e5);
  const double radius = 4.75;
  const double path = kFullTurn / 2 * (20 * radius + kFullTurn / 2 * radius * radius) / (20 + kFullTurn * radius);
  EXPECT_NEAR(5e5 / static_cast<double>(collisions_of(engine)) / path, 1, 0.01);
  EXPECT_NEAR(length(bodies_of(engine)[0].velocity), 5, 1e-10);
}

}  // namespace
}  // namespace carom::test
