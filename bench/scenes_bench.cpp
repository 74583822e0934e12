// Whole runs: the gas end to end, and the uneven scenes beside it.
#include <benchmark/benchmark.h>

#include <carom/world.hpp>

#include "base/stopwatch.hpp"
#include "measure/summary.hpp"
#include "scenes.hpp"

namespace carom::bench {
namespace {

void run_scene(benchmark::State& state, std::string_view name, const std::vector<std::string>& overrides, int threads) {
  Scene scene = load(name, overrides, threads);
  while (state.KeepRunning()) scene.engine.advance_to(scene.run.until.value());
  state.counters["collisions"] = {collisions(scene.engine), benchmark::Counter::kIsRate};
  state.SetLabel(fmt::format("{:016x}", state_hash(scene.engine)));
}

void gas(benchmark::State& state) {
  const std::int64_t count = state.range(0);
  const double until = 5e6 / static_cast<double>(count);
  run_scene(state, "gas", {with_count(count), fmt::format("run.until={}", until)}, static_cast<int>(state.range(1)));
}

void uneven(benchmark::State& state, std::string_view name, const std::vector<std::string>& overrides = {}) {
  run_scene(state, name, overrides, 0);
}

/// The loop of a program that draws, in turn with a world that takes each stretch of time in one call.
void frames(benchmark::State& state) {
  constexpr int kFrames = 300;
  const Fill fill{.count = state.range(0), .temperature = 1};
  const double side = 1.62 * std::sqrt(static_cast<double>(*fill.count));
  World watched({.size = Vec2{side, side}});
  World plain({.size = Vec2{side, side}});
  for (World* world : {&watched, &plain}) world->add(fill);
  double watched_seconds = 0;
  double plain_seconds = 0;
  while (state.KeepRunning()) {
    const Stopwatch watching;
    for (int frame = 0; frame < kFrames; ++frame) {
      watched.advance(kFrame);
      benchmark::DoNotOptimize(watched.positions().data());
    }
    const double seconds = watching.seconds();
    state.SetIterationTime(seconds);
    watched_seconds += seconds;
    const Stopwatch running;
    plain.advance(kFrames * kFrame);
    plain_seconds += running.seconds();
  }
  state.counters["times_unwatched"] = watched_seconds / plain_seconds;
}

void once(benchmark::internal::Benchmark* run) { run->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond); }

BENCHMARK(gas)->ArgNames({"balls", "threads"})->ArgsProduct({{10'000, 100'000, 1'000'000}, {1, 2}})->Apply(once);
BENCHMARK(frames)->ArgName("balls")->Arg(10'000)->Arg(100'000)->Iterations(10)->UseManualTime();
BENCHMARK_CAPTURE(uneven, plain, "gas", {"run.until=20"})->Apply(once);
BENCHMARK_CAPTURE(uneven, giant, "giant")->Apply(once);
BENCHMARK_CAPTURE(uneven, bullet_lane, "bullet-lane")->Apply(once);
BENCHMARK_CAPTURE(uneven, cooling, "cooling")->Apply(once);
BENCHMARK_CAPTURE(uneven, wide_radii, "wide-radii")->Apply(once);

}  // namespace
}  // namespace carom::bench
