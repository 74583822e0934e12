// The three thermostats, in both solvers.
#include "contact/heaps.hpp"

namespace carom::test {
namespace {

World gas(const Units& units, SolverKind solver, bool periodic, double restitution, double temperature) {
  World world({.size = Vec2{60, 60} * units.length,
               .periodic = {periodic, periodic},
               .restitution = restitution,
               .solver = solver,
               .threads = 1});
  for (const std::uint64_t mass : {1, 9}) {
    world.add(Fill{.count = 250,
                   .layout = Layout::random,
                   .velocity = {periodic ? 2 * units.speed() : 0, 0},
                   .radius = units.length / 2,
                   .mass = static_cast<double>(mass) * units.mass,
                   .temperature = temperature * units.energy(),
                   .seed = mass});
  }
  return world;
}

TEST(Thermostats, BookTheirWorkAndKeepTheMomentumOfAPeriodicBox) {
  for_each_seed(12, [](stress::Dice& dice, const Units& units) {
    const bool periodic = dice.one_in(2);
    World world = gas(units, dice.one_in(2) ? SolverKind::exact : SolverKind::contact, periodic, 1, dice.below(2));
    const auto kind = static_cast<ThermostatKind>(dice.below(3));
    const bool heats = kind == ThermostatKind::white_noise;
    world.set_thermostat(heats ? Thermostat{.kind = kind, .heating = 0.5 * units.energy() / units.time}
                               : Thermostat{.kind = kind, .temperature = 4 * units.energy()});
    const Summary before = summarize(world);
    world.advance(8 * units.time);
    const Summary after = summarize(world);
    EXPECT_NEAR(after.work / (after.kinetic_energy - before.kinetic_energy), 1, 1e-9);
    const double wanted = 4 * units.energy() + (heats ? before.temperature : 0);
    EXPECT_NEAR(after.temperature / wanted, 1, kind == ThermostatKind::rescale ? 1e-9 : 0.15);
    if (periodic) {
      EXPECT_LT(length(after.momentum - before.momentum), 1e-12 * length(before.momentum));
    }
  });
}

TEST(Thermostats, HoldALossyGasToAFewPerCentAtAnyTime) {
  for (const ThermostatKind kind : {ThermostatKind::rescale, ThermostatKind::andersen}) {
    World world = gas({}, SolverKind::exact, true, 0.6, 1);
    world.set_thermostat(Thermostat{.kind = kind, .temperature = 2});
    world.advance(2);
    double sum = 0;
    for (int look = 0; look < 200; ++look) {
      world.advance(0.173);
      sum += summarize(world).temperature;
    }
    EXPECT_NEAR(sum / 200, 2, 0.06);
  }
}

TEST(Thermostats, AndersenGivesEveryMassMaxwellsLawAtEachInterval) {
  World world({.size = Vec2{1e6, 1e6}, .threads = 2});
  for (const std::uint64_t mass : {1, 100}) {
    world.add(Fill{.count = 5000, .layout = Layout::random, .mass = static_cast<double>(mass), .seed = mass});
  }
  world.set_thermostat(Thermostat{.kind = ThermostatKind::andersen, .temperature = 3, .interval = 0.7});
  world.advance(0.69);
  EXPECT_EQ(summarize(world).temperature, 0);
  world.advance(0.02);
  for (const std::size_t first : {0, 5000}) {
    double speeds = 0;
    double squares = 0;
    for (const Vec2 velocity : world.velocities().subspan(first, 5000)) {
      speeds += length(velocity) / 5000;
      squares += dot(velocity, velocity) / 5000;
    }
    EXPECT_NEAR(world.masses()[first] * squares / 2, 3, 0.15);
    EXPECT_NEAR(speeds / std::sqrt(squares), std::sqrt(std::numbers::pi) / 2, 0.01);
  }
}

// A ball's heating equals its loss: (1 - e^2) / 2 of the temperature for each hit.
TEST(Thermostats, WhiteNoiseSettlesWhereHeatingMeetsLoss) {
  Engine engine = scene_from(R"(
    world = {periodic = [true, true], restitution = 0.9}
    thermostat = {kind = "white_noise", heating = 0.05}
    fill = [{count = 1000, area_fraction = 0.1}])")
                      .engine;
  engine.advance_to(100);
  const std::int64_t hits = collisions_of(engine);
  double temperature = 0;
  for (int look = 1; look <= 100; ++look) {
    engine.advance_to(100 + 3.01 * look);
    temperature += totals_of(engine).temperature / 100;
  }
  const double rate = 2 * static_cast<double>(collisions_of(engine) - hits) / 1000 / 301;
  EXPECT_NEAR((1 - 0.81) / 2 * rate * temperature / 0.05, 1, 0.03);
}

TEST(Thermostats, WaitForBallsToComeAndCanBeTurnedOff) {
  World world({.size = Vec2{50, 50}, .threads = 1});
  world.set_thermostat(Thermostat{.kind = ThermostatKind::rescale, .temperature = 5});
  world.add(Block{.position = {2, 2}, .size = {1, 1}, .mass = kInfinity});
  world.advance(100);
  world.add(Source{.rate = 100, .count = 300});
  world.advance(8);
  EXPECT_NEAR(summarize(world).temperature, 5, 1e-9);
  EXPECT_EQ(world.body(0).velocity, Vec2{});
  world.set_thermostat(std::nullopt);
  world.add(Fill{.count = 300, .layout = Layout::random});
  world.advance(8);
  EXPECT_NEAR(summarize(world).temperature, 2.5, 1e-9);
}

}  // namespace
}  // namespace carom::test
