// The public World: ids, views, copies and refusals.
#include <gmock/gmock.h>

#include <carom/carom.hpp>

#include "base/random.hpp"
#include "measure/summary.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

using testing::HasSubstr;

World small_gas() {
  World world({.size = {{60, 60}}, .restitution = 0.9});
  world.add(Ball{.position = {20, 20}, .velocity = {8, 6}, .radius = 5});
  world.add(Fill{.count = 1000, .temperature = 1});
  return world;
}

TEST(World, NumbersBodiesInTheOrderOfAdding) {
  World world({.size = {{20, 20}}});
  EXPECT_EQ(world.add(Block{.position = {5, 5}, .size = {2, 2}}), 0);
  EXPECT_EQ(world.add(Peg{.position = {10, 10}}), FixtureId{0});
  const BodyRange range = world.add(Fill{.count = 30, .region = {{{0, 10}, {20, 20}}}});
  EXPECT_EQ(std::pair(range.first, range.count), std::pair(1, 30));
  EXPECT_EQ(world.positions().size(), 31);
  EXPECT_EQ(world.add(Ball{.position = {15, 5}, .velocity = {1, 2}}), 31);
  EXPECT_EQ(world.add(Ring{.position = {15, 5}, .radius = 3}), FixtureId{1});
  EXPECT_EQ(world.body_count(), 32);
  world.advance(0.5);
  EXPECT_EQ(world.positions().front(), (Vec2{5, 5}));
  EXPECT_EQ(world.positions().back(), (Vec2{15.5, 6}));
}

TEST(World, StepsLooksAndCopiesChangeNothing) {
  World whole = small_gas();
  World stepped = whole;
  whole.advance(4);
  EXPECT_EQ(stepped.time(), 0);
  for (int step = 0; step < 64; ++step) {
    stepped.advance(1.0 / 16);
    ASSERT_EQ(stepped.positions().size(), 1001);
    if (step == 20) stepped = World(stepped);
  }
  EXPECT_EQ(summarize(stepped).state_hash, summarize(whole).state_hash);
  EXPECT_NE(summarize(small_gas()).state_hash, summarize(whole).state_hash);
}

TEST(World, AFailedCallChangesNothing) {
  World world = small_gas();
  world.advance(1);
  World untouched = world;
  const Vec2 taken = world.positions()[500];
  const auto refusal = [&](const auto& definition) { return message_of<InputError>([&] { world.add(definition); }); };
  EXPECT_THAT(refusal(Ball{.position = taken, .radius = 0.1, .name = "ghost"}), HasSubstr("overlaps ball 500"));
  EXPECT_THAT(refusal(Block{.position = {59, 30}, .size = {4, 4}}), HasSubstr("outside the box"));
  EXPECT_THAT(refusal(Peg{.position = taken, .radius = 0.1}), HasSubstr("overlap ball 500"));
  EXPECT_THAT(refusal(Wall{.points = {taken, taken + Vec2{0.01, 0}}}), HasSubstr("overlap ball 500"));
  EXPECT_THAT(refusal(Ring{.position = taken, .radius = 0.1}), HasSubstr("overlap ball 500"));
  EXPECT_THAT(refusal(Fill{.count = 3000}), HasSubstr("does not fit"));
  EXPECT_THROW(world.advance(-1), InputError);
  EXPECT_THROW(world.advance(kInfinity), InputError);
  EXPECT_THROW(world.advance_to(0.5), InputError);
  EXPECT_EQ(Engine::of(world).model().species.size(), 2);
  for (World* each : {&world, &untouched}) {
    EXPECT_EQ(each->add(Fill{.count = 20, .radius = 0.1}).first, 1001);
    each->advance(1);
  }
  EXPECT_EQ(Engine::of(world).labels().of(1001).name, "");
  EXPECT_EQ(summarize(world).state_hash, summarize(untouched).state_hash);
}

TEST(World, TakesBodiesAndFixturesOneAtATimeAndWhileRunning) {
  World world;
  constexpr int kLanes = 5000;
  for (int lane = 0; lane < kLanes; ++lane) world.add(Peg{.position = {0, 2.0 * lane}});
  world.advance(1);
  for (int lane = 0; lane < kLanes; ++lane) world.add(Ball{.position = {2, 2.0 * lane}, .velocity = {-1, 0}});
  EXPECT_THAT(message_of<InputError>([&] { world.add(Ball{.position = {2, 2468.5}}); }), HasSubstr("ball 1234"));
  EXPECT_THAT(message_of<InputError>([&] { world.add(Ball{.position = {0, 2468}}); }), HasSubstr("peg 1234"));
  world.advance(2);
  world.add(Wall{.points = {{4, -1}, {4, 2.0 * kLanes}}});
  world.advance(2);
  EXPECT_THAT(world.velocities(), testing::Each(Vec2{-1, 0}));
  EXPECT_EQ(summarize(world).wall_collisions, 2 * kLanes);
  EXPECT_EQ(Engine::of(world).model().species.size(), 1);
}

TEST(World, RefusesExactlyTheBallsThatOverlapAtAnySizeAndAcrossSeams) {
  constexpr double kSide = 200;
  World world({.size = {{kSide, kSide}}, .periodic = {true, true}});
  std::vector<Ball> accepted;
  for (int index = 0; index < 3000; ++index) {
    Draws draws(7, Draws::Purpose::shift, index);
    const Ball ball{.position = draws.in_square() * kSide, .radius = 0.1 / (std::pow(draws.in_square().x, 2) + 0.004)};
    const bool overlaps = std::ranges::any_of(accepted, [&](const Ball& other) {
      const Vec2 apart = ball.position - other.position;
      return length({std::remainder(apart.x, kSide), std::remainder(apart.y, kSide)}) < ball.radius + other.radius;
    });
    ASSERT_EQ(message_of<InputError>([&] { world.add(ball); }) != "no error", overlaps) << index;
    if (!overlaps) accepted.push_back(ball);
    if (index % 700 == 0) world.advance(1);
  }
  EXPECT_THAT(accepted.size(), testing::AllOf(testing::Gt(500), testing::Lt(2500)));
}

TEST(Summary, FindsTheOneOverlapInALargeWorldWhereverItIs) {
  World crowd({.size = {{1200, 1200}}, .periodic = {true, true}});
  crowd.add(Fill{.count = 360'000});  // On the odd whole numbers.
  EXPECT_EQ(summarize(crowd).max_overlap, 0);
  for (const Vec2 centre : {Vec2{0, 600}, Vec2{600, 0}, Vec2{600, 600}}) {
    World world = crowd;
    world.add(Ball{.position = centre - Vec2{0.3, 0.4}, .radius = 0.25 + 2e-7});
    world.add(Ball{.position = centre + Vec2{0.003, 0.004}, .radius = 0.255});
    EXPECT_NEAR(summarize(world).max_overlap, 4e-7, 1e-11);
  }
}

TEST(Summary, LeavesOutDrivenBlocksAndTheDriftOfAPeriodicBox) {
  World world({.size = {{20, 20}}, .periodic = {true, true}, .gravity = {0, -2}});
  world.add(Ball{.position = {2, 3}, .velocity = {4, 0}});
  world.add(Ball{.position = {5, 1}, .mass = 3});
  world.add(Block{.position = {10, 5}, .velocity = {0, 1}, .size = {1, 1}, .mass = 2});
  world.add(Block{.position = {15, 15}, .velocity = {9, 9}, .size = {1, 1}, .mass = kInfinity});
  const Summary summary = summarize(world);
  EXPECT_EQ(summary.balls, 2);
  EXPECT_EQ(summary.kinetic_energy, 9);
  EXPECT_EQ(summary.potential_energy, 2 * (3 + 3 + 10));
  EXPECT_EQ(summary.momentum, (Vec2{4, 2}));
  EXPECT_EQ(summary.temperature, 6);
}

}  // namespace
}  // namespace carom::test
