// Looking at a world, however often, changes nothing: not where the solver has run ahead, and not at a jam.
#include <gtest/gtest.h>

#include <random>

#include "exact/solver.hpp"
#include "measure/summary.hpp"
#include "measure/totals.hpp"
#include "scene/scene.hpp"

namespace carom {
namespace {

constexpr double kFrame = 1.0 / 60;

Engine engine_of(const std::string& text, int threads, const exact::Tuning& tuning) {
  return std::move(load_scene({"scene", text}, {.threads = threads, .tuning = tuning}).engine);
}

std::int64_t windows_ahead(const Engine& engine) {
  return engine.solver_as<exact::Solver>()->statistics().windows_ahead;
}

/// Advances by a frame, and returns the events that it was asked to report: none, those on fixed things, or all.
std::vector<std::pair<EventKey, double>> take_frame(Engine& engine, int detail) {
  std::vector<std::pair<EventKey, double>> events;
  const EventSink sink = [&](std::span<const EventRecord> records) {
    for (const EventRecord& event : records) {
      if (detail == 2 || event.kind != EventKind::pair)
        events.emplace_back(birth_key(event.after[0]), event.outcome.impulse.x);
    }
  };
  const double until = engine.time() + kFrame;
  while (engine.time() < until) engine.advance_window(until, {detail > 0 ? sink : EventSink{}, {}, detail == 2});
  return events;
}

void edit(Engine& engine, std::uint32_t choice, BodyId id) {
  if (choice % 3 == 0) engine.set_velocity(id, {1, -2});
  if (choice % 3 == 1) engine.remove(std::span(&id, 1));
  if (choice % 3 != 2) return;
  const Ball ball{.position = engine.body(id).position, .velocity = {2, 1}, .radius = 0.3};
  engine.remove(std::span(&id, 1));
  if (choice % 2 == 0) engine.add(std::span(&ball, 1));
  if (choice % 2 == 1) engine.add(std::array{Peg{ball.position, 0.2}});
}

void expect_same_world(Engine& ahead, Engine& plain, BodyId id) {
  ASSERT_EQ(state_hash(ahead), state_hash(plain));
  EXPECT_EQ(ahead.tally().pair_collisions, plain.tally().pair_collisions);
  EXPECT_EQ(ahead.tally().wall_collisions, plain.tally().wall_collisions);
  EXPECT_EQ(ahead.tally().virial.value(), plain.tally().virial.value());
  EXPECT_EQ(ahead.tally().side_impulse.value(), plain.tally().side_impulse.value());
  const Vec2 position = plain.body(id).position;
  EXPECT_EQ(ahead.body(id).position, position);
  const Bounds around = Bounds{position, position}.grown(3);
  EXPECT_EQ(ahead.bodies_in(around), plain.bodies_in(around));
  std::vector<Vec2> positions(ahead.body_count());
  ahead.write_positions(positions);
  EXPECT_EQ(positions[ahead.bodies().row_of(id)], position);
}

TEST(RunningAhead, ChangesNothingThatLooksEditsCopiesOrSinksCanSee) {
  for (const std::string laws : {"", "periodic = [true, true]\nrestitution = 0.8", "friction = 0.3",
                                 "periodic = [true, false]\ngravity = [1, -0.1]"}) {
    SCOPED_TRACE(laws);
    const std::string text = "[world]\nsize = [70, 70]\n" + laws + "\n[[fill]]\ncount = 2500\ntemperature = 1\n";
    auto ahead = std::make_unique<Engine>(engine_of(text, 2, {.tile_bodies = 400}));
    Engine plain = engine_of(text, 1, {.window = kFrame});
    std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp): repeatable on purpose.
    for (int frame = 0, detail = 0; frame < 300; ++frame) {
      if (random() % 20 == 0) detail = static_cast<int>(random() % 3);
      ASSERT_EQ(take_frame(*ahead, detail), take_frame(plain, detail)) << "frame " << frame;
      ASSERT_NO_FATAL_FAILURE(expect_same_world(*ahead, plain, 7 * frame)) << "frame " << frame;
      const auto choice = static_cast<std::uint32_t>(random() % 150);
      if (choice < 6) {
        for (Engine* engine : {ahead.get(), &plain}) edit(*engine, choice, 7 * frame);
      }
      if (choice > 146) ahead = std::make_unique<Engine>(*ahead);
    }
    EXPECT_GT(windows_ahead(*ahead), 10);
    EXPECT_EQ(windows_ahead(plain), 0);
  }
}

TEST(RunningAhead, RunningTotalsHaveTheBitsOfAFreshSum) {
  for (const std::string laws :
       {"restitution = 0.9", "periodic = [true, true]", "friction = 0.3", "gravity = [0, -1]"}) {
    SCOPED_TRACE(laws);
    Engine engine = engine_of("[world]\nsize = [50, 50]\n" + laws + R"(
        [[block]]
        position = [10, 10]
        size = [6, 3]
        [[block]]
        position = [30, 30]
        size = [6, 3]
        velocity = [1, 0]
        mass = inf
        [[fill]]
        count = 1200
        radius = [0.3, 0.5]
        density = 2
        temperature = 1)",
                              2, {.tile_bodies = 400});
    RunningTotals running;
    const auto values = [](const Totals& one) {
      return std::tuple{one.balls, one.kinetic_energy, one.potential_energy, one.momentum, one.temperature};
    };
    for (int frame = 1; frame <= 150; ++frame) {
      take_frame(engine, 0);
      if (frame % 40 == 0) edit(engine, frame == 80 ? 2 : frame / 40, frame);
      if (frame % 7 != 0) {
        ASSERT_EQ(values(running.read(engine)), values(totals_of(engine))) << "frame " << frame;
      }
    }
    EXPECT_GT(windows_ahead(engine), 5);
  }
}

TEST(RunningAhead, IsNotTriedForTheEndOfALongStep) {
  Engine engine = engine_of("[[fill]]\ncount = 500\narea_fraction = 0.3\ntemperature = 1\n", 1, {});
  for (int step = 1; step <= 10; ++step) {
    engine.advance_to(step);
    take_frame(engine, 0);
  }
  EXPECT_EQ(windows_ahead(engine), 0);
}

TEST(RunningAhead, IsNotTriedInAWorldThatIsEditedEveryFrame) {
  Engine engine = engine_of("[[fill]]\ncount = 500\narea_fraction = 0.3\ntemperature = 1\n", 1, {});
  for (BodyId id = 0; id < 60; ++id) {
    engine.set_velocity(id, {1, 1});
    take_frame(engine, 0);
  }
  EXPECT_EQ(windows_ahead(engine), 0);
}

/// The message of the fault that ends a scene, and the state that it leaves.
std::pair<std::string, std::uint64_t> end_of(Engine engine, double interval) {
  try {
    for (double time = interval; time < 100; time += interval) engine.advance_to(time);
  } catch (const MotionError& error) {
    EXPECT_GT(engine.time(), 0);
    return {error.what(), state_hash(engine)};
  }
  return {};
}

TEST(Jams, AreFoundAtOneTimeAndStateWhateverTheSamplingTilesAndThreads) {
  const std::string crush =
      "[[ball]]\nposition = [0.52, 2]\n[[block]]\nposition = [2.05, 2]\nsize = [2, 3]\nvelocity = [-0.5, 0]\nmass = "
      "inf\n";
  const std::string gas =
      "[[wall]]\npoints = [[0, 5], [16, 5]]\n[[fill]]\ncount = 40\nregion = [[0, 5], [16, 16]]\ntemperature = 1\n";
  for (const std::string& bodies : {crush, crush + gas}) {
    const std::string text = "[world]\nsize = [16, 16]\n" + bodies;
    const auto wanted = end_of(engine_of(text, 1, {}), 50);
    EXPECT_TRUE(wanted.first.starts_with("jam at time 0.0999")) << wanted.first;
    EXPECT_EQ(end_of(engine_of(text, 2, {}), 0.0997), wanted);
    EXPECT_EQ(end_of(engine_of(text, 2, {.tile_bodies = 8}), 0.003), wanted);
    EXPECT_EQ(end_of(engine_of(text, 1, {.tile_bodies = 100, .budget = 100'000}), 0.09999), wanted);
  }
}

}  // namespace
}  // namespace carom
