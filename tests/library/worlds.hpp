// What the tests of the library share.
#pragma once

#include <gmock/gmock.h>

#include <carom/carom.hpp>

#include "base/random.hpp"
#include "contact/solver.hpp"
#include "support/scenes.hpp"

namespace carom::test {

class Dice {
 public:
  explicit Dice(int seed) : draws_(seed, Draws::Purpose::place, 0) {}

  double between(double low, double high) { return low + (high - low) * draws_.in_square().x; }
  int below(std::size_t count) { return static_cast<int>(between(0, static_cast<double>(count))); }
  Vec2 in_box(Vec2 size) { return scaled(draws_.in_square(), size); }
  Vec2 in_disk(double radius) { return draws_.in_disk() * radius; }

 private:
  Draws draws_;
};

inline std::uint64_t hash_of(const World& world) { return summarize(world).state_hash; }

/// With what its contacts store.
inline double energy_of(const World& world) {
  const Summary summary = summarize(world);
  const Engine& engine = Engine::of(world);
  const auto* solver = engine.solver_as<contact::Solver>();
  const double stored = solver != nullptr ? engine.execute([&] { return solver->stored_energy(engine.model()); }) : 0;
  return summary.kinetic_energy + summary.potential_energy + stored;
}

inline double top_speed(const World& world) {
  return length(std::ranges::max(world.velocities(), {}, [](Vec2 velocity) { return length(velocity); }));
}

/// In a box that is 12 wide, under a gravity of 10.
inline World settled_pile(int count, std::uint64_t seed = 1) {
  World world({.size = {{12, 60}}, .gravity = {0, -10}, .restitution = 0.2, .friction = 0.3, .threads = 1});
  world.add(Fill{.count = count,
                 .region = {{{0, 0}, {12, count / 8.0}}},
                 .layout = Layout::random,
                 .radius = {0.4, 0.5},
                 .seed = seed});
  world.advance(8);
  return world;
}

}  // namespace carom::test
