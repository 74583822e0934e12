// Nothing gains energy, every lossy heap comes to rest, and overlaps stay small: over random scenes.
#include "contact/heaps.hpp"
#include "verify/verifier.hpp"
#include "world/world_state.hpp"

namespace carom::test {
namespace {

using contact_law::Memory;

TEST(ContactLaw, NeverGivesBackMoreThanItTook) {
  for_each_seed(200, [](stress::Dice& dice, const Units& units) {
    auto spring = contact_law::spring_for(length(units.gravity()), 0.02, units.length, dice.between(0, 2));
    spring.imbalance = contact_law::imbalance_of(1, dice.octaves(0, 14));
    const double deepest = dice.between(0.1, 1.7) / spring.per_knee;
    const double frequency = spring.frequency * dice.octaves(-8, 2);
    const double sway = deepest * dice.octaves(-4, 3);
    constexpr int kSteps = 20'000;
    const double step = 4 * std::numbers::pi / frequency / kSteps;
    Memory<double> memory;
    double work = 0;
    double turnover = 0;
    for (int count = 0; count < kSteps; ++count) {
      const double phase = frequency * step * (count + 0.5);
      const double approach = deepest * frequency * std::sin(phase) / 2;
      const double slip = sway * frequency * std::cos(3 * phase);
      const auto force =
          contact_law::force_at(spring, deepest * (1 - std::cos(phase)) / 2, approach, slip, step, memory);
      ASSERT_GE(force.normal, 0);
      ASSERT_LE(std::abs(force.tangent), spring.friction * force.normal * (1 + 1e-12));
      work += (force.normal * approach + force.tangent * slip) * step;
      turnover += (std::abs(force.normal * approach) + std::abs(force.tangent * slip)) * step;
      const double stored =
          contact_law::stored_energy(spring, deepest * (1 - std::cos(phase + frequency * step / 2)) / 2, memory);
      ASSERT_LE(stored, work + 1e-4 * turnover) << count;
    }
  });
}

TEST(Passive, EveryLossyHeapComesToRest) {
  for_each_seed(16, [](stress::Dice& dice, const Units& units) {
    const Heap heap = Heap::random(dice);
    World world = heap.build(dice, units);
    const double allowed = heap.overlap.value_or(0.02);
    const double in_play = energy_of(world);
    EXPECT_LT(expect_passive(world, dice, 40 * units.time, 400, in_play), 5 * allowed);
    expect_passive(world, dice, 300 * units.time, 100, in_play);
    EXPECT_LT(summarize(world).kinetic_energy, 1e-6 * in_play);
    EXPECT_LT(summarize(world).max_overlap, allowed);
  });
}

TEST(Passive, AtAnyDepth) {
  for (const int depth : {2, 30, 1000}) {
    stress::Dice dice(1, depth);
    World world({.size = {{2, depth + 1.0}}, .gravity = {0, -1}, .restitution = 0.2, .threads = 1});
    for (int ball = 0; ball < depth; ++ball) world.add(Ball{.position = {1, ball + 0.5}});
    // Only the sinking is in play, and not the whole height.
    expect_passive(world, dice, 120, 60, depth * depth * 0.02 + 1);
    EXPECT_LT(summarize(world).temperature, 1e-5) << depth;
    EXPECT_LT(summarize(world).max_overlap, 0.02) << depth;
  }
}

/// Returns false if there was no room.
bool edit_at_random(World& world, stress::Dice& dice, const Units& units, const Heap& heap) {
  const BodyId id = world.ids()[dice.below(static_cast<int>(world.body_count()))];
  const Vec2 place = Vec2{dice.between(0.6, heap.width - 0.6), heap.height() - 0.6} * units.length;
  const Vec2 velocity = dice.direction() * (units.speed() * dice.octaves(-10, 5));
  try {
    switch (dice.below(5)) {
      case 0:
        if (world.body_count() > 4) world.remove(id);
        break;
      case 1:
        world.set_velocity(id, velocity);
        break;
      case 2:
        world.remove(world.add(Peg{.position = place, .radius = 0.1 * units.length}));
        break;
      default:
        world.add(Ball{.position = place,
                       .velocity = velocity,
                       .radius = dice.between(0.1, 0.5) * units.length,
                       .mass = dice.octaves(-3, 3) * units.mass});
    }
    return true;
  } catch (const InputError&) {
    return false;
  }
}

TEST(Passive, AfterAnyEditAtAnyTime) {
  for_each_seed(30, [](stress::Dice& dice, const Units& units) {
    const Heap heap = Heap::random(dice);
    World world = heap.build(dice, units);
    const double in_play = energy_of(world);
    world.advance(dice.between(0, 15) * units.time);
    for (int edit = 0; edit < 150 && !testing::Test::HasFailure(); ++edit) {
      if (!edit_at_random(world, dice, units, heap)) continue;
      const double duration = units.time * (dice.one_in(3) ? dice.octaves(-50, -8) : dice.octaves(-8, 0));
      world.advance(0);
      // Each look is held against the edit, since within a sub-step the energy dips and recovers with Verlet's rule.
      const double before = energy_of(world);
      const double most = std::max(in_play, before);
      for (int look = 0; look < 3; ++look) {
        world.advance(duration / 3 * dice.between(0, 2));
        EXPECT_LE(energy_of(world), before + 1e-6 * most);
        EXPECT_LT(summarize(world).max_overlap, 5 * heap.overlap.value_or(0.02));
      }
      World later = World(world);
      later.advance(units.time / 16);
      EXPECT_LE(energy_of(later), before + 1e-6 * most);
    }
    EXPECT_EQ(summarize(world).escaped, 0);
  });
}

TEST(Passive, APourDoesNotExplode) {
  World world({.size = {{20, 180}}, .gravity = {0, -100}, .restitution = 0.5});
  for (int frame = 0; frame < 240; ++frame) {
    world.add(Ball{.position = {10 + 0.01 * (frame % 7), 175}, .velocity = {0, -70}});
    const double before = energy_of(world);
    world.advance(1.0 / 60);
    ASSERT_LE(energy_of(world), before * (1 + 1e-6)) << frame;
  }
}

TEST(Overlap, StaysSmallForLightBallsAmongHeavyOnes) {
  for_each_seed(6, [](stress::Dice& dice, const Units& units) {
    Heap heap = Heap::random(dice);
    heap = {.width = 4,
            .count = 12,
            .restitution = heap.restitution / 2,
            .friction = heap.friction,
            .mass_ratio = dice.one_in(2) ? 1e4 : dice.octaves(3, 13)};
    World world = heap.build(dice, units);
    Engine& engine = WorldState::of(world).engine;
    engine.prepare();
    verify::Verifier verifier(engine);
    run_until(engine, 12 * units.time, std::array<Observer*, 1>{&verifier});
    EXPECT_THAT(verify::word_findings(engine, verifier.verdict()), testing::IsEmpty());
    EXPECT_LT(verifier.verdict().worst_overlap, 0.1);
    world.advance(30 * units.time);
    EXPECT_LT(summarize(world).max_overlap, 0.02) << heap.mass_ratio;
  });
}

}  // namespace
}  // namespace carom::test
