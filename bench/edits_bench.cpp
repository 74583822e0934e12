// Single calls on a world of a million balls, each after a first one of its kind.
#include <benchmark/benchmark.h>

#include <carom/carom.hpp>

#include "base/random.hpp"

namespace carom::bench {
namespace {

constexpr int kBalls = 1'000'000;
constexpr double kSide = 1618;  // An area fraction of 0.3.

World large_gas(SolverKind solver) {
  World world({.size = {{kSide, kSide}}, .periodic = {true, true}, .solver = solver});
  world.add(Peg{.position = {kSide / 2, kSide / 2}});
  world.add(Fill{.count = kBalls, .jitter = 0.3, .temperature = 1});
  world.advance(solver == SolverKind::exact ? 1 : 0.05);
  return world;
}

/// The argument is 0 for the exact solver, and 1 for the contact solver.
void edit(benchmark::State& state, void (*call)(World&, BodyId, Vec2)) {
  static std::array worlds{large_gas(SolverKind::exact), large_gas(SolverKind::contact)};
  static Draws draws(1, Draws::Purpose::place, 0);
  World& world = worlds[state.range(0)];
  const auto call_once = [&] {
    auto id = static_cast<BodyId>(draws.in_square().x * kBalls);
    while (!world.contains(id)) id = (id + 1) % kBalls;
    call(world, id, draws.in_square() * kSide);
  };
  call_once();
  for ([[maybe_unused]] auto iteration : state) call_once();
}

const bool kEditsAreRegistered = [] {
  const auto add = [](const std::string& name, void (*call)(World&, BodyId, Vec2)) {
    benchmark::RegisterBenchmark(("edit/" + name).c_str(), edit, call)
        ->DenseRange(0, 1)
        ->Iterations(5000)
        ->Unit(benchmark::kMicrosecond);
  };
  add("set_velocity", [](World& world, BodyId id, Vec2 point) { world.set_velocity(id, point / kSide); });
  add("set_spin", [](World& world, BodyId id, Vec2 point) { world.set_spin(id, point.x); });
  add("set_mass", [](World& world, BodyId id, Vec2 point) { world.set_mass(id, 1 + point.x); });
  add("set_color", [](World& world, BodyId id, Vec2 point) { world.set_color(id, static_cast<Color>(point.x)); });
  add("set_position", [](World& world, BodyId id, Vec2 point) { world.set_position(id, point, OnOverlap::skip); });
  add("set_radius", [](World& world, BodyId id, Vec2 point) { world.set_radius(id, 0.4 + 0.3 * point.x / kSide); });
  add("set_gravity", [](World& world, BodyId /*id*/, Vec2 point) { world.set_gravity(point / length(point)); });
  add("cast_ray", [](World& world, BodyId id, Vec2 point) {
    benchmark::DoNotOptimize(world.cast(point, {id - kBalls / 2.0, 3e5}));
  });
  add("cast_disk", [](World& world, BodyId id, Vec2 point) {
    benchmark::DoNotOptimize(world.cast(point, {id - kBalls / 2.0, 3e5}, 0.5));
  });
  add("set_motion", [](World& world, BodyId /*id*/, Vec2 point) { world.set_motion({}, {.velocity = point / kSide}); });
  add("remove", [](World& world, BodyId id, Vec2 /*point*/) { world.remove(id); });
  add("add_skip", [](World& world, BodyId /*id*/, Vec2 point) { world.add(Ball{.position = point}, OnOverlap::skip); });
  add("add_push", [](World& world, BodyId /*id*/, Vec2 point) { world.add(Ball{.position = point}, OnOverlap::push); });
  return true;
}();

}  // namespace
}  // namespace carom::bench
