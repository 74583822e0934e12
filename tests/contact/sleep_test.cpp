// Sleep that no one can see, and costs that follow what moves.
#include "contact/heaps.hpp"

namespace carom::test {
namespace {

std::int64_t sleepers_of(const World& world) { return contact_solver_of(world)->sleeping_count(); }

/// Three balls as a pyramid, on a wall, with a driven block beside them.
World sleeping_pyramid() {
  World world({.gravity = {0, -1}, .restitution = 0.3, .friction = 0.8});
  world.add(Wall{.points = {{-9, 0}, {9, 0}}});
  for (const Vec2 position : {Vec2{-0.5, 0.5}, Vec2{0.5, 0.5}, Vec2{0, 0.5 + std::sqrt(0.75)}})
    world.add(Ball{.position = position});
  world.add(Block{.position = {-3, 0.75}, .size = {1, 1}, .mass = kInfinity});
  world.advance(60);
  EXPECT_EQ(sleepers_of(world), 4);
  return world;
}

TEST(Sleep, KeepsTheForcesAndCostsNothing) {
  World world = sleeping_pyramid();
  const contact::Solver& solver = *contact_solver_of(world);
  const Vec2 before = solver.wall_impulses().fixtures.at(0);
  const std::int64_t slices = solver.statistics().slices;
  world.advance(1e6);
  EXPECT_NEAR((solver.wall_impulses().fixtures[0] - before).y / 1e6, -3, 1e-4);
  EXPECT_EQ(solver.statistics().slices, slices);
}

TEST(Sleep, EndsWhenAnythingCouldMoveABody) {
  const auto top_moves_after = [](const auto& edit) {
    World world = sleeping_pyramid();
    const Vec2 before = world.body(2).position;
    edit(world);
    world.advance(4);
    return length(world.body(2).position - before) > 0.1;
  };
  EXPECT_FALSE(top_moves_after([](World& world) { world.add(Ball{.position = {5, 0.5}}); }));
  EXPECT_TRUE(top_moves_after([](World& world) { world.add(Ball{.position = {3, 2}, .velocity = {-9, -1}}); }));
  EXPECT_TRUE(top_moves_after([](World& world) { world.remove(BodyId{0}); }));
  EXPECT_TRUE(top_moves_after([](World& world) { world.remove(FixtureId{0}); }));
  EXPECT_TRUE(top_moves_after([](World& world) { world.apply_impulse(1, {2, 0}); }));
  EXPECT_TRUE(top_moves_after([](World& world) { world.set_velocity(3, {1, 0}); }));
}

TEST(Sleep, NeverStopsWhatCreepsRollsOrTopples) {
  for (const double speed : {1e-3, 1e-6, 1e-9}) {
    World world({.size = {{9, 9}}, .gravity = {0, -1}, .restitution = 0, .friction = 0.5});
    world.add(Ball{.position = {2, 0.6}, .velocity = {speed, 0}, .spin = -2 * speed});
    world.add(Block{.position = {6, 0.5}, .velocity = {speed, 0}, .size = {2, 1}, .friction = 0});
    // The ringing of a stack hides a slide of less than about 1e-7.
    if (speed > 1e-7) world.add(Block{.position = {6, 1.5}, .velocity = {speed, 0}, .size = {1, 1}});
    world.advance(200);
    for (const Vec2 velocity : world.velocities()) EXPECT_NEAR(velocity.x / speed, 1, 1e-3) << speed;

    World slope({.size = {{9, 9}}, .gravity = {speed / 100, -1}});
    slope.add(Ball{.position = {2, 0.5}});
    slope.advance(200);
    EXPECT_NEAR(slope.velocities()[0].x / speed, 2, 1e-3) << speed;

    World tower({.size = {{9, 9}}, .gravity = {0, -1}, .restitution = 0});
    tower.add(std::vector<Ball>{{.position = {4, 0.5}}, {.position = {4 + speed / 1000, 1.5}}});
    tower.advance(200);
    EXPECT_NEAR(tower.positions()[1].y, 0.5, 0.001) << speed;
  }
}

TEST(Sleep, OfAPileOutlastsALightTouchButNotAHit) {
  for (const double speed : {1e-3, 0.1}) {
    // Blocks that stand shoulder to shoulder are all one island once a beam lies across them.
    constexpr int kBlocks = 260;
    World world({.size = {{kBlocks + 9, 9}}, .gravity = {0, -1}, .restitution = 0, .friction = 0.5});
    for (int block = 0; block < kBlocks; ++block) world.add(Block{.position = {block + 0.5, 0.5}, .size = {0.9, 1}});
    world.add(Block{.position = {kBlocks / 2.0, 1.5}, .size = {kBlocks, 1}, .mass = kBlocks});
    world.advance(20);
    ASSERT_EQ(sleepers_of(world), kBlocks + 1);
    const double touching = kBlocks - 0.05 + 0.4;
    const BodyId id =
        world.add(Ball{.position = {touching + speed, 0.4}, .velocity = {-speed, 0}, .radius = 0.4, .friction = 0});
    world.advance(2);
    EXPECT_EQ(sleepers_of(world) > 0, speed < 0.01);
    EXPECT_GT(world.body(id).position.x, touching - 0.01);
    EXPECT_GT(world.body(id).velocity.x, -0.01 * speed);
  }
}

TEST(Sleep, ChangesNoBitForAnyLooksOrRestarts) {
  std::int64_t sleepers = 0;
  for_each_seed(3, [&](stress::Dice& dice, const Units& units) {
    const Heap heap{.width = 5, .count = 16, .friction = 0.6, .furnished = true};
    World unbroken = heap.build(dice, units);
    const BodyId speck = unbroken.add(
        Ball{.position = Vec2{0.03, 0.03} * units.length, .radius = 0.02 * units.length, .mass = units.mass / 100});
    unbroken.advance(20 * units.time);
    unbroken.remove(speck);
    const Model& model = Engine::of(unbroken).model();
    auto broken = std::make_unique<contact::Solver>(*contact_solver_of(unbroken));
    const double end = 400 * units.time;
    while (broken->time() < end) {
      broken->advance_window(model, std::min(end, broken->time() + dice.octaves(-8, 5) * units.time), {});
      broken = std::make_unique<contact::Solver>(model, contact::Settings{}, broken->snapshot());
    }
    unbroken.advance_to(end);
    sleepers += sleepers_of(unbroken);
    for (const BodyId id : unbroken.ids()) EXPECT_EQ(broken->body(model, id).position, unbroken.body(id).position);
    EXPECT_EQ(broken->wall_impulses().sides, contact_solver_of(unbroken)->wall_impulses().sides);
  });
  EXPECT_GT(sleepers, 20);
}

TEST(LocalCost, AnOddBodyDoesNotSetTheSubstep) {
  const auto substeps_with = [](const std::vector<Ball>& odd) {
    World world({.size = {{60, 30}}, .gravity = {0, -10}, .restitution = 0.2, .friction = 0.3});
    world.add(Wall{.points = {{0, 20}, {60, 20}}});
    world.add(odd);
    world.add(Fill{.count = 800, .region = {{{0, 0}, {60, 20}}}, .spacing = 1.1, .jitter = 0.04, .radius = {0.4, 0.5}});
    world.advance(2);
    return static_cast<double>(contact_solver_of(world)->statistics().substeps);
  };
  const double plain = substeps_with({});
  EXPECT_LT(substeps_with({{.position = {30, 19}, .radius = 0.025, .density = 1.5}}), 1.2 * plain);
  EXPECT_LT(substeps_with({{.position = {1, 25}, .velocity = {500, 0}, .restitution = 1, .friction = 0}}), 1.2 * plain);
}

}  // namespace
}  // namespace carom::test
