// The scene alone decides the contact solver's result: not threads, looks, copies or restarts.
#include <gmock/gmock.h>

#include "contact/solver.hpp"
#include "measure/summary.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

/// Enough balls for four tiles, and one of everything else.
constexpr std::string_view kBusyScene = R"(
  world = { size = [120, 70], periodic = [true, false], gravity = [1, -30], restitution = 0.5, friction = 0.3 }
  run = { until = 0.7, solver = "contact" }
  ball = [{ position = [60, 10], radius = 8, mass = 50 }, { position = [5, 65], velocity = [3000, -100] }]
  block = [{ position = [20, 8], size = [10, 6], hollow = true },
           { position = [100, 4], size = [6, 2], mass = inf, velocity = [2, 0] }]
  wall = [{ points = [[30, 20], [45, 14]] }]
  peg = [{ position = [119, 10], radius = 2 }]
  fill = [{ count = 3400, region = [[0, 0], [120, 40]], radius = [0.35, 0.5], temperature = 4 }])";

Engine busy_world(int threads) { return load_scene({"busy", std::string(kBusyScene)}, {.threads = threads}).engine; }

auto outcome_of(const Engine& engine) {
  return std::tuple(state_hash(engine), collisions_of(engine), engine.tally().side_impulse.value());
}

const Engine& unbroken_run() {
  static const Engine engine = finished({busy_world(1), {.until = 0.7}});
  return engine;
}

TEST(Repeatable, OnAnyNumberOfThreads) {
  Engine engine = busy_world(3);
  engine.advance_to(0.7);
  EXPECT_GT(collisions_of(engine), 5000);
  EXPECT_EQ(outcome_of(engine), outcome_of(unbroken_run()));
}

TEST(Repeatable, HoweverOftenItIsLookedAtOrCopied) {
  auto engine = std::make_unique<Engine>(busy_world(2));
  for (const double time : {1e-9, 0.0131, 0.0132, 0.1, 0.3333, 0.52, 0.699}) {
    engine->advance_to(time);
    EXPECT_EQ(engine->time(), time);
    engine = std::make_unique<Engine>(*engine);
  }
  engine->advance_to(0.7);
  EXPECT_EQ(outcome_of(*engine), outcome_of(unbroken_run()));
}

TEST(Repeatable, FromASnapshotTakenWithinASlice) {
  Engine engine = busy_world(2);
  engine.advance_to(0.4567);
  const auto motion_of = [&](contact::Solver solver) {
    std::vector<Vec2> motion;
    for (BodyId id = 0; id < engine.next_id(); ++id) {
      const BodyState body = solver.body(engine.model(), id);
      motion.insert(motion.end(), {body.position, body.velocity, {body.spin, 0}});
    }
    return std::tuple(motion, solver.wall_impulses().fixtures, solver.tally().pair_collisions);
  };
  const contact::Solver& original = *engine.solver_as<contact::Solver>();
  contact::Solver resumed(engine.model(), contact::Settings::of(engine.settings()), original.snapshot());
  EXPECT_TRUE(motion_of(resumed) == motion_of(original));
  while (resumed.time() < 0.7) resumed.advance_window(engine.model(), 0.7, {});
  EXPECT_TRUE(motion_of(resumed) == motion_of(*unbroken_run().solver_as<contact::Solver>()));
}

TEST(Repeatable, EventsAreTheContactsThatWereCountedInOrderOfTime) {
  Engine engine = busy_world(2);
  std::vector<double> times;
  const EventSink sink = [&](std::span<const EventRecord> events) {
    for (const EventRecord& event : events) {
      if (event.kind != EventKind::crossing) times.push_back(event.after[0].time);
    }
  };
  engine.advance_to(0.211, sink);
  EXPECT_EQ(std::ssize(times), collisions_of(engine));
  EXPECT_TRUE(std::ranges::is_sorted(times));
  EXPECT_LE(times.back(), 0.211);
}

}  // namespace
}  // namespace carom::test
