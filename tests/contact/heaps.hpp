// Seeded random scenes under gravity, in random units, and their energy.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>

#include <carom/carom.hpp>

#include "contact/solver.hpp"
#include "measure/totals.hpp"
#include "stress/draft.hpp"
#include "support/scenes.hpp"

namespace carom::test {

/// A diameter, the time of a fall by half of one, and the lightest mass.
struct Units {
  double length = 1;
  double time = 1;
  double mass = 1;

  [[nodiscard]] double speed() const { return length / time; }
  [[nodiscard]] Vec2 gravity() const { return {0, -speed() / time}; }
  [[nodiscard]] double energy() const { return mass * speed() * speed(); }
};

/// Calls `test` with dice and units for each of `count` seeds, or of CAROM_TEST_SEEDS.
template <class Test>
void for_each_seed(int count, const Test& test) {
  if (const char* more = std::getenv("CAROM_TEST_SEEDS")) count = std::stoi(more);
  for (int seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    stress::Dice dice(13, seed);
    Units units;
    for (double* unit : {&units.length, &units.time, &units.mass}) *unit = dice.octaves(-12, 12);
    test(dice, units);
  }
}

/// What a heap is made of. Lengths are in diameters.
struct Heap {
  double width = 8;
  int count = 60;
  double restitution = 0.3;
  double friction = 0.3;
  double mass_ratio = 1;  ///< Of half the balls to the others.
  bool furnished = false;
  std::optional<double> overlap;
  std::optional<double> time_step;

  static Heap random(stress::Dice& dice) {
    return {.width = dice.between(3, 10),
            .count = 10 + dice.below(60),
            .restitution = dice.one_in(4) ? 0 : dice.between(0, 0.9),
            .friction = dice.one_in(3) ? 0 : dice.between(0, 1),
            .furnished = dice.one_in(2),
            .overlap = dice.one_in(4) ? std::optional(0.1) : std::nullopt};
  }

  [[nodiscard]] double height() const { return 8 + 2.2 * count / width; }

  [[nodiscard]] World build(stress::Dice& dice, const Units& units) const {
    const double unit = units.length;
    World world({.size = Vec2{width, height()} * unit,
                 .gravity = units.gravity(),
                 .restitution = restitution,
                 .friction = friction,
                 .time_step = time_step,
                 .threads = 1,
                 .overlap = overlap});
    if (furnished) {
      world.add(Wall{.points = {Vec2{0, 1.5} * unit, Vec2{width / 3, 0.4} * unit, Vec2{width / 2, 0.4} * unit}});
      world.add(Peg{.position = Vec2{width - 0.5, 2} * unit, .radius = 0.3 * unit});
      world.add(Block{.position = Vec2{width / 2, 4} * unit, .size = Vec2{1.5, 1} * unit, .mass = 2 * units.mass});
    }
    for (const double mass : {mass_ratio, 1.0}) {
      world.add(Fill{.count = count / 2,
                     .layout = Layout::random,
                     .radius = {0.4 * unit, 0.5 * unit},
                     .mass = mass * units.mass,
                     .seed = static_cast<std::uint64_t>(dice.below(1 << 30))});
    }
    return world;
  }
};

inline const contact::Solver* contact_solver_of(const World& world) {
  return Engine::of(world).solver_as<contact::Solver>();
}

/// Kinetic, potential, and stored in contacts.
inline double energy_of(const World& world) {
  const Engine& engine = Engine::of(world);
  const contact::Solver* solver = contact_solver_of(world);
  return totals_of(engine).energy() + (solver != nullptr ? solver->stored_energy(engine.model()) : 0);
}

/// Advances in uneven steps, and expects the energy never to rise above the least so far by a millionth of `in_play`.
/// Returns the worst overlap seen.
inline double expect_passive(World& world, stress::Dice& dice, double duration, int looks, double in_play) {
  double least = energy_of(world);
  double worst = 0;
  for (int look = 0; look < looks; ++look) {
    world.advance(duration / looks * dice.between(0, 2));
    const double energy = energy_of(world);
    EXPECT_LE(energy, least + 1e-6 * in_play) << "by " << (energy - least) / in_play << " at " << world.time();
    if (testing::Test::HasFailure()) break;
    least = std::min(least, energy);
    worst = std::max(worst, summarize(world).max_overlap);
  }
  return worst;
}

}  // namespace carom::test
