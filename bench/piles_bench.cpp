// What odd bodies, rest, edits and looking cost the contact solver. Each is run in turn with its plain twin.
#include <benchmark/benchmark.h>

#include <deque>

#include <carom/carom.hpp>

#include "base/stopwatch.hpp"
#include "measure/summary.hpp"
#include "scenes.hpp"
#include "world/world_state.hpp"

namespace carom::bench {
namespace {

World world_of(std::string_view scene, const std::vector<std::string>& overrides = {}) {
  return WorldState::world_of(std::move(load(scene, overrides).engine));
}

/// `odd` and `plain` each take one of `turns` equal parts of their work, so that a noisy machine slows both alike.
template <class Odd, class Plain>
void compare(benchmark::State& state, int turns, const Odd& odd, const Plain& plain) {
  const auto seconds_of = [](const auto& task) {
    const Stopwatch stopwatch;
    task();
    return stopwatch.seconds();
  };
  while (state.KeepRunning()) {
    double odd_seconds = 0;
    double plain_seconds = 0;
    for (int turn = 0; turn < turns; ++turn) {
      odd_seconds += seconds_of(odd);
      plain_seconds += seconds_of(plain);
    }
    state.SetIterationTime(odd_seconds);
    state.counters["ratio"] = odd_seconds / plain_seconds;
  }
}

void compare_runs(benchmark::State& state, World odd, World plain, int duration) {
  compare(
      state, duration, [&] { odd.advance(1); }, [&] { plain.advance(1); });
}

void beside_the_pile(benchmark::State& state, std::string_view scene) {
  compare_runs(state, world_of(scene), world_of("pile"), 10);
}

void spill(benchmark::State& state) {
  compare_runs(state, world_of("spill"), world_of("spill", {"world.size=[60, 60]"}), 60);
}

World small_pile() {
  World world({.size = {{40, 40}}, .gravity = {0, -10}, .restitution = 0.2, .friction = 0.3});
  world.add(Fill{.count = 300, .region = {{{0, 0}, {20, 40}}}, .spacing = 1.1, .jitter = 0.04, .radius = {0.4, 0.5}});
  world.add(Wall{.points = {{20, 0}, {20, 40}}});
  return world;
}

void pinched_grain(benchmark::State& state) {
  World odd = small_pile();
  odd.add(Ball{.position = {30, 20}});
  odd.add(Block{.position = {28.5, 20}, .size = {2, 2}, .mass = kInfinity});
  const BodyId jaw = odd.add(Block{.position = {31.5, 20}, .velocity = {-1, 0}, .size = {2, 2}, .mass = kInfinity});
  World plain = small_pile();
  // Each of the grain's contacts is then pressed in by 1.5 %.
  odd.advance(0.03);
  odd.set_velocity(jaw, {});
  compare_runs(state, std::move(odd), std::move(plain), 5);
}

void at_rest(benchmark::State& state) {
  World rested = world_of("pile");
  rested.advance(60);
  compare_runs(state, std::move(rested), world_of("pile"), 10);
}

void after_removing(benchmark::State& state, const Ball& ball) {
  World odd = world_of("pile");
  World plain = world_of("pile");
  for (World* world : {&odd, &plain}) world->advance(2);
  const BodyId id = odd.add(ball);
  for (World* world : {&odd, &plain}) world->advance(kFrame);
  odd.remove(id);
  compare_runs(state, std::move(odd), std::move(plain), 4);
}

/// A hundred balls, of which the oldest goes and a new one comes in each frame.
class Fountain {
 public:
  explicit Fountain(int used_ids) {
    constexpr int kAtOnce = 10'000;
    for (int used = 0; used < used_ids; used += kAtOnce) {
      world_.add(Fill{.count = kAtOnce});
      const std::vector<BodyId> ids(world_.ids().begin(), world_.ids().end());
      world_.remove(ids);
    }
    play(600);
  }

  void play(int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      live_.push_back(world_.add(Ball{.position = {2.0 + 1.5 * (++count_ % 70), 8}, .velocity = {0, -10}}));
      if (live_.size() > 100) {
        world_.remove(live_.front());
        live_.pop_front();
      }
      world_.advance(kFrame);
      benchmark::DoNotOptimize(world_.positions());
    }
  }

 private:
  World world_{{.size = {{120, 120}}, .gravity = {0, -10}, .restitution = 0.3}};
  std::deque<BodyId> live_;
  int count_ = 0;
};

void many_ids(benchmark::State& state) {
  Fountain old(3'000'000);
  Fountain fresh(0);
  compare(
      state, 20, [&] { old.play(70); }, [&] { fresh.play(70); });
}

void play_a_second(World& world) {
  for (int frame = 0; frame < 60; ++frame) world.advance(kFrame);
}

void recording(benchmark::State& state) {
  World recorded = world_of("pile");
  recorded.record_collisions();
  World plain = world_of("pile");
  compare(
      state, 6, [&] { play_a_second(recorded); }, [&] { play_a_second(plain); });
}

/// Ten times the balls at the same depth, so a ratio of 10 is an equal cost for each.
void million(benchmark::State& state) {
  compare_runs(state, world_of("pile", {with_count(1'000'000), "world.size=[18000, 90]"}),
               world_of("pile", {with_count(100'000), "world.size=[1800, 90]"}), 3);
}

/// 20,000 balls from a nozzle, and a paddle that goes to and fro through them.
void pour(benchmark::State& state, double overlap) {
  constexpr int kPoured = 20'000;
  constexpr int kInARow = 25;
  constexpr int kFrames = kPoured / kInARow + 200;
  World world({.size = {{400, 120}}, .gravity = {0, -100}, .restitution = 0.2, .friction = 0.3, .overlap = overlap});
  const BodyId paddle = world.add(Block{.position = {100, 25}, .size = {2, 12}, .mass = kInfinity});
  double worst = 0;
  const Stopwatch all;
  for (int frame = 0; frame < kFrames; ++frame) {
    const Stopwatch stopwatch;
    std::vector<Ball> row;
    for (int ball = 0; ball < kInARow && world.body_count() < kPoured; ++ball) {
      row.push_back({.position = {185 + 1.2 * ball + 0.01 * (frame % 7), 115},
                     .velocity = {0, -70},
                     .radius = 0.4 + 0.01 * ((7 * ball + 3 * frame) % 11)});
    }
    world.add(row);
    world.set_velocity(paddle, {frame / 400 % 2 == 0 ? 30.0 : -30.0, 0});
    world.advance(kFrame);
    benchmark::DoNotOptimize(world.positions());
    worst = std::max(worst, stopwatch.seconds());
  }
  while (state.KeepRunning()) state.SetIterationTime(all.seconds() / kFrames);
  state.counters["worst_frame_ms"] = 1000 * worst;
  state.counters["overlap"] = summarize(world).max_overlap;
}

void timed_once(benchmark::internal::Benchmark* run) {
  run->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(beside_the_pile, speck, "pile-speck")->Name("local/speck")->Apply(timed_once);
BENCHMARK_CAPTURE(beside_the_pile, flyer, "pile-flyer")->Name("local/flyer")->Apply(timed_once);
BENCHMARK(spill)->Name("local/spill")->Apply(timed_once);
BENCHMARK(pinched_grain)->Name("local/pinched_grain")->Apply(timed_once);
BENCHMARK(at_rest)->Name("local/at_rest")->Apply(timed_once);
BENCHMARK_CAPTURE(after_removing, speck, {.position = {90, 85}, .radius = 0.025})
    ->Name("local/removed_speck")
    ->Apply(timed_once);
BENCHMARK_CAPTURE(after_removing, bullet, {.position = {90, 88}, .velocity = {1e4, 0}, .restitution = 1})
    ->Name("local/removed_bullet")
    ->Apply(timed_once);
BENCHMARK(many_ids)->Name("local/many_ids")->Apply(timed_once);
BENCHMARK(recording)->Name("local/recording")->Apply(timed_once);
BENCHMARK(million)->Name("million_pile")->Apply(timed_once);
BENCHMARK_CAPTURE(pour, firm, 0.02)->Apply(timed_once);
BENCHMARK_CAPTURE(pour, soft, 0.1)->Apply(timed_once);

}  // namespace
}  // namespace carom::bench
