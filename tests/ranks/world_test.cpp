// Whole worlds on several ranks against one process: their fills, drives, measurements, stops and checkpoints.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "checkpoint/checkpoint.hpp"
#include "exchange/in_process.hpp"
#include "measure/pressure.hpp"
#include "measure/rates.hpp"
#include "measure/stress.hpp"
#include "measure/summary.hpp"
#include "output/measure_tables.hpp"
#include "output/tables.hpp"
#include "ranks/solver.hpp"
#include "stress/stress.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

using testing::HasSubstr;

/// By name: the summary, any error, the tables, and a checkpoint with the meters' sums.
using Outputs = std::map<std::string, std::string>;

Outputs run_measured(SceneRun run, double until) {
  Outputs outputs;
  Engine& engine = run.scene.engine;
  const auto into = [&](const char* name) { return OutputTarget::in_memory(outputs[name]); };
  const SampleClock clock({until / 3}, engine.time(), until);
  PressureMeter pressure(0, run.state.pressure);
  StressMeter stress(0, run.state.stress);
  RateMeter rates(engine, 0, true, run.state.rates);
  SeriesWriter series(into("series"), engine, clock, rates);
  EventWriter events(into("events"), engine);
  ContactWriter contacts(into("contacts"));
  HistogramWriter speeds(into("speeds"), HistogramWriter::Of::speeds, clock, {.counts = std::vector<std::int64_t>(9)});
  BondOrderWriter order(into("psi6"), clock);
  DisplacementWriter ways(into("msd"), clock, Displacements(run.state.displacements.value_or(DisplacementState{})));
  const std::vector<Observer*> observers{&pressure, &stress, &rates, &series, &events,
                                         &contacts, &speeds, &order, &ways};
  outputs["error"] = message_of<MotionError>([&] { run_until(engine, until, observers); });
  const Summary summary = summarize(engine);
  outputs["summary"] = fmt::format("{} {} {} {} {} {}", summary.time, summary.state_hash, summary.max_overlap,
                                   summary.escaped, summary.work, summary.area_fraction.value_or(0));
  for (Observer* observer : observers) observer->save(run.state);
  save_checkpoint(into("checkpoint"), engine, run.scene.run, run.state);
  return outputs;
}

using Load = std::function<SceneRun(const Ranks&)>;

Load loader_of(const std::string& text, const std::vector<std::string>& overrides = {}) {
  return [=](const Ranks& ranks) {
    return SceneRun{load_scene({"test.toml", text}, {.overrides = overrides, .threads = 1, .ranks = ranks})};
  };
}

/// Returns the outputs of one process.
Outputs expect_same_outputs(const Load& load, double until, std::initializer_list<int> sizes) {
  Outputs wanted = run_measured(load({}), until);
  for (const int size : sizes) {
    InProcessExchange::run(size, [&](const Ranks& ranks) {
      const Outputs got = run_measured(load(ranks), until);
      EXPECT_EQ(got.at("summary"), wanted.at("summary")) << size << " ranks";
      EXPECT_EQ(got.at("error"), wanted.at("error")) << size << " ranks";
      for (const auto& [name, bytes] : ranks.leads() ? got : Outputs()) {
        EXPECT_TRUE(bytes == wanted.at(name)) << name << " on " << size << " ranks";
      }
    });
  }
  return wanted;
}

constexpr std::string_view kMixture = R"(
  [world]
  size = [110, 70]
  periodic = [true, true]
  restitution = 0.9
  [[peg]]
  position = [30, 30]
  radius = 6
  name = "post"
  [[fill]]
  count = 1500
  temperature = 1
  radius = [0.3, 0.5]
  [[fill]]
  count = 1100
  radius = 0.25
  temperature = 4
  velocity = [3, 0]
  layout = "hexagonal"
  [[fill]]
  count = 40
  radius = 0.2
  layout = "random"
  [[fill]]
  count = 30
  radius = 0.1
  spacing = 2
)";

TEST(SpreadWorld, FillsAndMeasuresAsOneProcess) {
  const Outputs outputs = expect_same_outputs(loader_of(std::string(kMixture)), 3, {1, 2, 3, 5, 16});
  EXPECT_GT(std::ranges::count(outputs.at("events"), '\n'), 2000);
}

TEST(SpreadWorld, IsDrivenAsOneProcess) {
  const std::string feed = R"(
    [[source]]
    region = [[60, 10], [80, 20]]
    rate = 400
    radius = [0.1, 0.2]
    temperature = 1
    [[sensor]]
    region = [[0, 0], [40, 70]]
    remove = true
    [[sensor]]
    region = [[70, 0], [70, 70]]
  )";
  for (const std::string drive : {"[thermostat]\nkind = 'white_noise'\nheating = 0.5",
                                  "[thermostat]\nkind = 'rescale'\ntemperature = 2", feed.c_str()}) {
    SCOPED_TRACE(drive);
    expect_same_outputs(loader_of(std::string(kMixture) + drive), 1, {3});
  }
}

TEST(SpreadWorld, ResumesOnAnyRanks) {
  const std::string bytes = run_measured(loader_of(std::string(kMixture))({}), 1).at("checkpoint");
  const auto resume = [&](const Ranks& ranks) { return load_checkpoint_bytes(bytes, {.threads = 1, .ranks = ranks}); };
  expect_same_outputs(resume, 2, {2, 5});
}

TEST(SpreadWorld, StopsAtTheJamAndThePressureOfOneProcess) {
  const std::string press = R"(
    [world]
    size = [40, 1.001]
    restitution = 0
    [[block]]
    position = [38, 0.5005]
    size = [1, 1]
    mass = inf
    velocity = [-1, 0]
    [[fill]]
    count = 18
    region = [[0, 0], [37, 1.001]]
  )";
  EXPECT_THAT(expect_same_outputs(loader_of(press), 40, {2, 5}).at("error"), HasSubstr("jam"));
  const std::vector<std::string> few{"fill.0.count=12", "fill.1.count=12", "run.until_pressure=1e3",
                                     "world.growth_rate=0.02"};
  const Outputs pressed = expect_same_outputs(loader_of(std::string(find_example("jamming").text), few), 1e3, {3});
  EXPECT_LT(std::stod(pressed.at("summary")), 1e3);
}

// They have the fastest balls, the thinnest walls and the coarsest doubles.
TEST(SpreadWorld, TakesTheStressTrialsAsOneProcess) {
  const char* const asked = std::getenv("CAROM_TEST_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  const std::int64_t trials = std::ssize(stress::families()) * (asked != nullptr ? std::stoi(asked) : 2);
  for (std::int64_t number = 0; number < trials; ++number) {
    const stress::Trial trial = stress::make_trial({}, number, stress::families()[number % stress::families().size()],
                                                   stress::kSpeeds.at(number % 7));
    SCOPED_TRACE(trial.text);
    expect_same_outputs(loader_of(trial.text), trial.scene.run.until.value(), {3});
    if (HasFailure()) return;
  }
}

TEST(SpreadWorld, RunsAShakenBedUntilSomethingComesToRest) {
  const std::string bed(find_example("shaken-bed").text);
  EXPECT_EQ(expect_same_outputs(loader_of(bed), 3, {3}).at("error"), "no error");
  InProcessExchange::run(2, [&](const Ranks& ranks) {
    Engine engine =
        loader_of(bed, {"side.bottom.oscillation.frequency=0.01", "world.restitution=0.1"})(ranks).scene.engine;
    EXPECT_THAT(message_of<MotionError>([&] { engine.advance_to(100); }), HasSubstr("contact solver cannot be spread"));
  });
}

TEST(SpreadWorld, KeepsTheRanksEvenAsTheGasGathers) {
  const std::string falling = R"(
    [world]
    size = [100, 400]
    gravity = [0, -1]
    [[fill]]
    count = 6000
    temperature = 1
  )";
  InProcessExchange::run(4, [&](const Ranks& ranks) {
    Engine engine = loader_of(falling)(ranks).scene.engine;
    for (int time = 0; time <= 15; ++time) {
      engine.advance_to(time);
      engine.prepare();
      EXPECT_LT(engine.bodies_where([](const BodyState&) { return true; }).size(), 1.15 * 6000 / 4) << time;
    }
    EXPECT_GT(engine.solver_as<ranks::Solver>()->rank_statistics().rebalancings, 3);
  });
}

TEST(SpreadWorld, RefusesTheContactSolverByName) {
  const std::string box = "[world]\nsize = [10, 10]\n";
  for (const char* rest :
       {"[run]\nsolver = 'contact'", "drag = 1", "gravity = [0, -1]\nrestitution = 0.5\n[[ball]]\nposition = [5, 5]",
        "gravity = [0, -1]\n[[source]]\nrate = 1\nfriction = 0.1",
        "[[block]]\nposition = [5, 5]\nsize = [1, 1]\nmass = inf\nvelocity = [1, 0]\nmax_force = 1"}) {
    const std::string scene = box + rest;
    EXPECT_THAT(message_of<InputError>([&] { InProcessExchange::run(2, loader_of(scene)); }),
                testing::ContainsRegex("contact solver, which cannot be spread"))
        << scene;
  }
}

}  // namespace
}  // namespace carom::test
