// The stress tensor and the list of contacts, against the balance of forces.
#include <map>

#include "contact/heaps.hpp"

namespace carom::test {
namespace {

TEST(Stress, IsThePressureInEveryDirectionInAGas) {
  for (const std::array periodic : {std::array{true, true}, {true, false}, {false, false}}) {
    World world({.size = Vec2{30, 20}, .periodic = periodic, .threads = 2});
    world.add(Fill{.count = 300, .layout = Layout::random, .velocity = {periodic[0] ? 5.0 : 0, 0}, .temperature = 1});
    world.advance(10);
    const Pressure pressure = measure_pressure(world, 100);
    // Along a channel, the mean takes in the strips by the walls that no centre reaches.
    EXPECT_NEAR(pressure.stress[0][0] / pressure.mean, periodic[0] == periodic[1] ? 1 : 19.0 / 20, 0.04);
    EXPECT_NEAR(pressure.stress[1][1] / pressure.mean, 1, 0.04);
    EXPECT_NEAR(pressure.stress[0][1] / pressure.mean, 0, 0.02);
  }
}

// A row of balls that closes on itself round the box, along (2, 1), passes momentum on in that direction alone.
TEST(Stress, LiesAlongTheLineOfTheHitsInBothSolvers) {
  const auto stress_by = [](SolverKind solver) {
    World world({.size = Vec2{20, 10}, .periodic = {true, true}, .solver = solver, .threads = 1});
    world.add(Ball{.position = {4, 2}, .velocity = {2, 1}});
    world.add(Ball{.position = {8, 4}, .velocity = {-2, -1}});
    world.advance(2);
    return Engine::of(world).tally().whole_virial();
  };
  for (const SolverKind solver : {SolverKind::exact, SolverKind::contact}) {
    const Virial virial = stress_by(solver);
    EXPECT_NEAR(virial.xx(), 8 / std::sqrt(5), 1e-9);
    EXPECT_NEAR(virial.xy(), 4 / std::sqrt(5), 1e-9);
    EXPECT_NEAR(virial.yy(), 2 / std::sqrt(5), 1e-9);
  }
}

World slanted_pile() {
  World world({.size = Vec2{12, 30},
               .periodic = {true, false},
               .gravity = {0.1, -1},
               .restitution = 0.2,
               .friction = 0.8,
               .threads = 2,
               .rolling_friction = 0.3});
  world.add(Fill{.count = 120, .layout = Layout::random, .radius = {0.35, 0.5}});
  world.advance(40);
  return world;
}

// Each layer bears the weight of all above it, along the slope and across it.
TEST(Stress, CarriesTheWeightOfAPileAwakeAndAsleep) {
  World world = slanted_pile();
  for (const bool asleep : {false, true}) {
    if (asleep) world.advance(500);
    EXPECT_EQ(contact_solver_of(world)->sleeping_count() > 100, asleep);
    double heights = 0;
    for (const Vec2 position : world.positions()) heights += position.y;
    const Pressure pressure = measure_pressure(world, 2);
    EXPECT_NEAR(pressure.stress[1][1] * 12 * 30 / heights, 1, 0.01);
    EXPECT_NEAR(pressure.stress[0][1] * 12 * 30 / heights, -0.1, 0.01);
  }
}

TEST(Contacts, BalanceTheWeightOfEveryBodyAtRest) {
  World world = slanted_pile();
  world.advance(500);
  const std::uint64_t hash = summarize(world).state_hash;
  std::map<Party, Vec2> forces;
  for (const ContactForce& contact : Engine::of(world).contacts()) {
    forces[contact.a] += contact.force;
    forces[contact.other] -= contact.force;
    EXPECT_TRUE(!is_body(contact.other) || contact.a < contact.other);
    EXPECT_LE(std::abs(cross(contact.normal, contact.force)), -0.8001 * dot(contact.normal, contact.force));
    const Vec2 lever = Engine::of(world).model().box.shortest_offset(contact.point - world.body(contact.a).position);
    EXPECT_LT(length(lever - contact.normal * world.body(contact.a).radius), 0.02);
  }
  for (const BodyId id : world.ids()) EXPECT_LT(length(forces[id] + Vec2{0.1, -1}), 0.01) << id;
  EXPECT_LT(length(forces[side_party(2)] - Vec2{12, -120}), 0.05);
  EXPECT_EQ(summarize(world).state_hash, hash);
}

TEST(Contacts, AreTouchesWithNoForceInTheExactSolver) {
  World world({.size = Vec2{10, 10}, .periodic = {true, false}, .threads = 1});
  for (const Vec2 position : {Vec2{0.25, 0.5}, {9.25, 0.5}, {5, 5}, {6.001, 5}}) world.add(Ball{.position = position});
  const std::vector<ContactForce> contacts = Engine::of(world).contacts();
  ASSERT_EQ(contacts.size(), 3);
  EXPECT_EQ(contacts[0].other, side_party(2));
  EXPECT_EQ(std::tuple(contacts[1].a, contacts[1].other, contacts[1].normal, contacts[1].point, contacts[1].force),
            std::tuple(0, 1, Vec2{-1, 0}, Vec2{9.75, 0.5}, Vec2{}));
}

}  // namespace
}  // namespace carom::test
