// Bodies that are put, pushed or grown where others are.
#include "library/worlds.hpp"

namespace carom::test {
namespace {

using testing::HasSubstr;

/// The greatest speed in the next two units of time.
double unrest_of(World& world) {
  double most = 0;
  for (int frame = 0; frame < 100; ++frame) {
    most = std::max(most, top_speed(world));
    world.advance(0.02);
  }
  return most;
}

TEST(Room, ASettledBallGoesBackWhereItLayAndNothingStirs) {
  const World pile = settled_pile(100);
  ASSERT_GT(summarize(pile).max_overlap, 1e-4);
  for (const BodyId id : pile.bodies_in({{0, 0}, {3, 2}})) {
    const BodyInfo ball = pile.body(id);
    World added = pile;
    added.remove(id);
    const BodyId again = *added.add(Ball{.position = ball.position, .radius = ball.radius}, OnOverlap::push);
    EXPECT_EQ(added.body(again).position, ball.position);
    World moved = pile;
    moved.set_position(id, {6, 50});
    moved.set_position(id, ball.position);
    EXPECT_EQ(hash_of(moved), hash_of(pile));
    EXPECT_LT(unrest_of(added), top_speed(pile) + 0.5);  // A fall by a hundredth of a width.
    EXPECT_LT(unrest_of(moved), top_speed(pile) + 0.05);
  }
}

TEST(Room, APushedPileGainsLittleMoreThanItTakesToLiftIt) {
  for (int seed = 1; seed <= 3; ++seed) {
    World world = settled_pile(120, seed);
    const Summary before = summarize(world);
    Dice dice(seed);
    const double radius = dice.between(1, 2);
    const Vec2 place = Vec2{0.5, 0.5} + dice.in_box({11, 3});
    const BodyId id = *world.add(Ball{.position = place, .radius = radius, .mass = 1e-3}, OnOverlap::push);
    EXPECT_LT(length(world.body(id).position - place), 2 * radius);
    EXPECT_LT(summarize(world).max_overlap, 0.02);
    EXPECT_NEAR(summarize(world).kinetic_energy, before.kinetic_energy, 1e-12);
    // As many balls as would fit into it, from the floor to the top of the pile.
    const double lifting = 10 * (radius * radius / (0.45 * 0.45)) * 8;
    EXPECT_LT(summarize(world).potential_energy - before.potential_energy, 2 * lifting);
    world.set_mass(id, 4 * radius * radius);
    EXPECT_LT(unrest_of(world), std::sqrt(2 * 10 * 2 * radius));  // A fall by its width.
  }
}

TEST(Room, ABallThatGrowsOnTheFloorIsLiftedAndNotThrown) {
  World world({.size = {{40, 40}}, .gravity = {0, -10}, .restitution = 0.5});
  const BodyId ball = world.add(Ball{.position = {1, 1}, .radius = 1});
  world.advance(1);
  for (int frame = 1; frame <= 110; ++frame) {
    world.set_radius(ball, 1 + 0.1 * frame);
    world.advance(1.0 / 60);
    ASSERT_LT(top_speed(world), 0.5);
    ASSERT_LT(summarize(world).max_overlap, 0.02);
  }
  EXPECT_NEAR(world.body(ball).position.y, 12, 0.2);
  EXPECT_EQ(world.body(ball).mass, 1);
}

TEST(Room, InAGasTheIntruderStaysWhereItWasPutAndThePushIsLocal) {
  World world({.size = {{100, 100}}, .periodic = {true, true}});
  world.add(Fill{.area_fraction = 0.4, .layout = Layout::random, .temperature = 1});
  const std::vector<Vec2> before = world.unwrapped_positions();
  const BodyId id = *world.add(Ball{.position = {0.5, 99}, .radius = 3}, OnOverlap::push);
  EXPECT_LT(length(world.unwrapped_positions()[id] - Vec2{0.5, 99}), 0.5);
  const std::vector<Vec2> after = world.unwrapped_positions();
  int moved = 0;
  for (std::size_t row = 0; row < before.size(); ++row) {
    moved += after[row] != before[row] ? 1 : 0;
    ASSERT_LT(length(after[row] - before[row]), 5);
  }
  EXPECT_THAT(moved, testing::AllOf(testing::Gt(10), testing::Lt(120)));
  EXPECT_LT(summarize(world).max_overlap, 1e-10);
  EXPECT_EQ(summarize(world).solver, SolverKind::exact);
}

TEST(Room, ARowBucklesATightFitIsFoundAndAFullPenRefuses) {
  World row({.size = {{5, 4}}});
  for (int place = 0; place < 5; ++place) row.add(Ball{.position = {0.5 + place, 2}});
  row.add(Ball{.position = {2.5, 2}}, OnOverlap::push);
  EXPECT_LT(summarize(row).max_overlap, 1e-10);

  World lane({.size = {{9, 1}}});
  lane.add(std::vector<Ball>(8, {.position = {4, 0.4}}), OnOverlap::push);
  EXPECT_LT(summarize(lane).max_overlap, 1e-10);

  World pen;
  pen.add(Wall{.points = {{0, 0}, {3, 0}, {3, 3}, {0, 3}}, .closed = true});
  pen.add(Fill{.count = 9, .region = {{{0, 0}, {3, 3}}}, .radius = 0.49});
  const std::string before = pen.to_bytes();
  EXPECT_THAT(message_of<InputError>([&] { pen.set_radius(4, 1.4); }), HasSubstr("has no room"));
  EXPECT_THAT(message_of<InputError>([&] { pen.set_radius(0, 30); }), HasSubstr("has no room"));
  EXPECT_THAT(message_of<InputError>([&] {
                pen.add(Ball{.position = {1, 1}, .radius = 0.7}, OnOverlap::push);
              }),
              HasSubstr("ball 9 at (1, 1) has no room"));
  EXPECT_TRUE(pen.to_bytes() == before);
}

TEST(Room, SkippingKeepsExactlyThoseThatOneAtATimeWouldBeTaken) {
  World together({.size = {{30, 30}}, .periodic = {true, false}});
  together.add(Peg{.position = {15, 15}, .radius = 4});
  together.add(Fill{.count = 300, .radius = 0.2});
  World singly = together;
  Dice dice(5);
  std::vector<Ball> balls(1500);
  for (Ball& ball : balls) ball = {.position = dice.in_box({30, 30}), .radius = 0.02 / dice.between(0.01, 0.2)};
  for (const Ball& ball : balls) message_of<InputError>([&] { singly.add(ball); });
  EXPECT_THAT(together.add(balls, OnOverlap::skip).count, testing::AllOf(testing::Gt(300), testing::Lt(1200)));
  EXPECT_TRUE(together.to_bytes() == singly.to_bytes());
  EXPECT_EQ(together.add(balls[0], OnOverlap::skip), std::nullopt);
  EXPECT_FALSE(together.set_position(0, {15, 15}, OnOverlap::skip));
}

TEST(Gravity, ChangesFromNowOnInBothSolvers) {
  for (const SolverKind solver : {SolverKind::exact, SolverKind::contact}) {
    World world({.gravity = {0, -2}, .solver = solver});
    world.add(Ball{.velocity = {1, 0}});
    world.advance(3);
    world.set_gravity({7, 7});
    world.set_gravity({4, 0});
    world.advance(2);
    EXPECT_LT(length(world.body(0).position - Vec2{3 + 2 + 8, -9 - 12}), 1e-12);
    EXPECT_EQ(world.settings().gravity, (Vec2{4, 0}));
  }
}

TEST(Gravity, ThatRisesAMillionfoldDoesNotBlowAPileUp) {
  World world = settled_pile(60);
  world.set_gravity({0, -1e-5});
  world.set_velocity(0, {0, -3});
  world.advance(0.05);
  const double kinetic = summarize(world).kinetic_energy;
  world.set_gravity({0, -10});
  const double potential = summarize(world).potential_energy;
  EXPECT_LT(energy_of(world) - potential - kinetic, 0.01 * potential);
}

}  // namespace
}  // namespace carom::test
