// Casts and searches, against looking at everything.
#include <set>

#include "collision/overlap.hpp"
#include "library/worlds.hpp"

namespace carom::test {
namespace {

/// With arcs, and with all else that moves whatever it meets.
World driven_world(int seed, Dice& dice) {
  WorldSettings settings{.size = {{60, 40}}, .periodic = {seed % 4 != 0, seed % 4 > 1}};
  if (seed % 4 == 0) settings.side.left.oscillation = settings.side.top.oscillation = {{-2, 1}, 0.3};
  if (seed % 4 == 3) settings.shear_rate = 0.4;
  World world(settings);
  if (seed % 4 != 3) {
    world.add(Ring{.position = {45, 25}, .radius = 9, .spin = 1, .arc = {{0.5, 4}}});
    world.add(Ring{.position = {15, 28}, .radius = 7, .arc = {{1, 2.5}}});
    world.add(Wall{.points = {{5, 8}, {15, 12}, {22, 7}}, .thickness = 0.8, .velocity = {-5, 0}, .spin = 0.2});
    world.add(Peg{.position = {30, 10}, .radius = 2, .oscillation = {{3, 0}, 0.2}});
  }
  world.add(Fill{.count = seed % 4 == 3 ? 100 : 20, .layout = Layout::random, .temperature = 1});
  world.advance(dice.between(1, 2));
  return world;
}

World furnished_world(int seed, Dice& dice) {
  if (seed >= 8) return driven_world(seed, dice);
  World world({.size = seed % 4 == 3 ? std::nullopt : std::optional(Vec2{60, 40}),
               .periodic = {seed % 4 == 1 || seed % 4 == 2, seed % 4 == 2},
               .solver = seed % 3 == 0 ? SolverKind::contact : SolverKind::exact});
  world.add(Ring{.position = {45, 25}, .radius = 6});
  world.add(Wall{.points = {{5, 5}, {15, 9}, {22, 4}}, .thickness = seed % 2 * 0.8});
  world.add(Peg{.position = {30, 30}, .radius = 2});
  world.add(Block{.position = {12, 28}, .size = {9, 7}, .hollow = true, .mass = 100});
  world.add(Block{.position = {32, 12}, .size = {5, 2}, .mass = 100});
  world.add(Fill{.count = seed < 4 ? 20 : 400,
                 .region = {{{0, 0}, {60, 40}}},
                 .layout = Layout::random,
                 .radius = {0.05, 0.6},
                 .temperature = 1});
  world.advance(dice.between(0, 1));
  return world;
}

/// The least gap between a disk and anything.
double gap_at(const World& world, const std::vector<BodyState>& bodies, Vec2 centre, double radius) {
  const Model& model = Engine::of(world).model();
  const Species disk{.radius = radius};
  const Placed probe{disk, model.box.wrapped(centre)};
  double least = 5;
  visit_fixed_contacts(model, probe, least, [&](Party, const Contact& one) { least = std::min(least, one.gap); });
  for (const BodyState& body : bodies) {
    visit_contacts(model, probe, placed(model, body), least,
                   [&](const Contact& one) { least = std::min(least, one.gap); });
  }
  return least;
}

int kind_met(const std::optional<CastHit>& hit) { return !hit ? 0 : hit->body ? 1 : hit->fixture ? 2 : 3; }

TEST(Cast, EndsWhereSteppingByTheGapDoes) {
  std::array<int, 4> kinds{};
  for (int seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    World world = furnished_world(seed, dice);
    for (int trial = 0; trial < 50; ++trial) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", trial " << trial);
      if (trial % 5 == 0) world.set_position(2 + trial / 5, dice.in_box({60, 40}), OnOverlap::skip);
      if (trial == 25) world.remove(15);
      const std::vector<BodyState> bodies = bodies_of(Engine::of(world));
      const Vec2 origin = dice.in_box({60, 40});
      const Vec2 direction = dice.in_disk(3);
      const Vec2 way = direction / length(direction);
      const double radius = trial % 2 == 0 ? 0 : dice.between(0, 0.7);
      if (gap_at(world, bodies, origin, radius) < 1e-3) continue;
      double gone = 0;
      for (double gap = 1; gap > 1e-9 && gone < 200; gone += gap)
        gap = gap_at(world, bodies, origin + way * gone, radius);

      const std::optional<CastHit> hit = world.cast(origin, direction, radius, 200);
      ++kinds[kind_met(hit)];
      ASSERT_EQ(hit.has_value(), gone < 200);
      if (!hit) continue;
      EXPECT_NEAR(hit->distance, gone, 1e-5);
      EXPECT_NEAR(gap_at(world, bodies, hit->point + hit->normal * 1e-5, 0), 1e-5, 1e-8);
      EXPECT_EQ(world.cast(origin, direction, radius, gone * 0.999), std::nullopt);
      if (hit->body) {
        EXPECT_THAT(world.bodies_in({hit->point - Vec2{1e-9, 1e-9}, hit->point + Vec2{1e-9, 1e-9}}),
                    testing::Contains(*hit->body));
      }
      // It can go on from where it has bounced.
      const Vec2 back = way - hit->normal * (2 * dot(way, hit->normal));
      EXPECT_GT(world.cast(origin + way * hit->distance, back, radius).value_or(CastHit{.distance = 1}).distance, 0);
    }
  }
  EXPECT_THAT(kinds, testing::Each(testing::Gt(10)));
}

TEST(Cast, FromABallFindsItsNextHit) {
  World world({.size = {{40, 40}}, .periodic = {true, false}});
  world.add(Fill{.count = 300, .layout = Layout::random});
  for (BodyId id = 0; id < 30; ++id) {
    World shot = world;
    const Vec2 velocity = Dice(id).in_disk(1);
    const CastHit hit = world.cast(world.body(id).position, velocity, 0.5).value();
    shot.set_velocity(id, velocity);
    shot.record_collisions();
    shot.advance(hit.distance / length(velocity) * (1 + 1e-9));
    ASSERT_EQ(shot.collisions().size(), 1);
    EXPECT_LT(length(shot.collisions()[0].point - hit.point), 1e-9);
  }
}

TEST(Cast, EndsInAnEmptyLaneAndReachesFarInOpenSpace) {
  World lane({.size = {{10, 10}}, .periodic = {true, true}});
  lane.add(Ball{.position = {5, 5}});
  EXPECT_EQ(lane.cast({5, 5}, {1, 0}), std::nullopt);
  EXPECT_EQ(lane.cast({6, 5}, {1e-300, 0}).value().distance, 8.5);
  World open;
  open.add(Fill{.count = 400, .region = {{{0, 0}, {40, 40}}}});
  const BodyId far = open.add(Ball{.position = {1e9, -5}});
  EXPECT_EQ(open.cast({0, -5}, {1, 0}).value().body, far);
  EXPECT_EQ(open.cast({0, -5}, {-1, -1}), std::nullopt);
  EXPECT_THROW(std::ignore = open.cast({}, {}), InputError);
}

TEST(IdSet, CountsAsAListDoes) {
  Dice dice(1);
  IdSet set;
  std::set<BodyId> list;
  for (int round = 0; round < 200; ++round) {
    std::vector<BodyId> ids(1 + dice.below(3));
    for (BodyId& id : ids) list.insert(id = dice.below(200 * (round + 1)));
    set.insert(ids);
    const BodyId id = dice.below(45'000);
    ASSERT_EQ(set.count_below(id), std::distance(list.begin(), list.lower_bound(id)));
  }
}

}  // namespace
}  // namespace carom::test
