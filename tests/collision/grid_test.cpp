// The search through the grid against a test of every side and feature.
#include <gtest/gtest.h>

#include "collision/arena.hpp"

namespace carom::test {
namespace {

constexpr double kGridSide = 100;

FixedImpact least_of_all(const Model& model, const Flight& flight) {
  FixedImpact least;
  for (const BoxSide side : kBoxSides) least = std::min(least, fixed_impact(model, flight, side.party()));
  for (int index = 0; index < model.fixtures.feature_count(); ++index) {
    least = std::min(least, fixed_impact(model, flight, model.fixtures.feature(index).party));
  }
  return least;
}

/// Scattered things of all sizes, a crowd of tiny pegs, and a star of walls that no grid can part.
Furniture clutter(Dice& dice) {
  Furniture shapes;
  for (int count = 0; count < 60; ++count) {
    const Vec2 place = dice.within(0, kGridSide);
    shapes.pegs.push_back({dice.within(0, kGridSide), dice.between(0.01, 1)});
    shapes.walls.push_back({{place, place + dice.within(-4, 4), place + on_axis(count % 2, 3)}, 0.1 * dice.below(2)});
  }
  for (int count = 0; count < 200; ++count) shapes.pegs.push_back({dice.within(50, 50.1), 1e-4});
  for (int count = 0; count < 20; ++count) shapes.walls.push_back({{{20, 20}, dice.within(15, 25)}});
  shapes.rings.push_back({dice.within(0, kGridSide), 30});
  shapes.walls.push_back({{{-1e3, 3}, {1e3, 9}}});
  return shapes;
}

Arena cluttered_arena(int seed, Dice& dice) {
  Arena arena;
  if (seed % 3 != 0) arena.model.box.size = {kGridSide, kGridSide};
  if (seed % 3 == 2) arena.model.box.periodic = {true, seed % 4 < 2};
  if (seed % 2 == 1) arena.model.gravity = dice.within(-1, 1);
  arena.time = seed % 5 == 0 ? 1e8 : 0;
  arena.shapes = clutter(dice);
  arena.furnish();
  for (int body = 0; body < 250; ++body) {
    const std::array kinds{ball(1e-5), ball(0.5), ball(8), block({3, 0.1}), frame({9, 9}), on_rail(block({1, 1}), 0)};
    const std::array places{dice.within(0, kGridSide), dice.within(49.9, 50.2), dice.within(-1e6, 1e6)};
    const Vec2 place = places[dice.below(arena.model.box.size ? 2 : 3)];
    const Vec2 heading = dice.within(0, kGridSide) - place;
    arena.add(kinds[dice.below(kinds.size())], place, heading * std::ldexp(1, 8 * dice.below(6) - 8));
  }
  return arena;
}

TEST(Grid, FindsTheLeastImpactOfAll) {
  int on_features = 0;
  for (int seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    const Arena arena = cluttered_arena(seed, dice);
    for (const Flight& flight : arena.flights) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", body " + std::to_string(flight.id));
      const FixedImpact least = least_of_all(arena.model, flight);
      ASSERT_EQ(first_fixed_impact(arena.model, flight, flight.time, kInfinity), least);
      if (least.time == kInfinity) continue;
      const double from = flight.time + (least.time - flight.time) * dice.between(0, 0.99);
      const double just_after = std::nextafter(least.time, kInfinity);
      ASSERT_EQ(first_fixed_impact(arena.model, flight, from, just_after), least);
      ASSERT_EQ(first_fixed_impact(arena.model, flight, least.time, just_after), least);
      ASSERT_EQ(first_fixed_impact(arena.model, flight, from, least.time), FixedImpact{});
      on_features += is_side(least.party) ? 0 : 1;
    }
  }
  EXPECT_GT(on_features, 1500);
}

TEST(Grid, LooksAtFewFeaturesOfACrowdBesideALongWall) {
  Furniture shapes{.walls = {{{{-1e7, -1e7}, {1e7, 1e7}}}}};
  for (int row = 0; row < 100; ++row) {
    for (int column = 0; column < 100; ++column) shapes.pegs.push_back({{200.0 + column, 1.0 * row}, 0.1});
  }
  int visits = 0;
  shapes.fixtures().grid().visit({{249.8, 49.8}, {250.2, 50.2}}, [&](int) { ++visits; });
  EXPECT_GE(visits, 1);
  EXPECT_LE(visits, 30);
}

TEST(Fixtures, FeaturesKnowWhatTheyArePartOf) {
  Arena arena;
  arena.add_peg({9, 9}, 1);
  arena.add_peg({3, 0}, 1);
  arena.shapes.walls.push_back({.points = {{-3, 2}, {-5, 0}, {-5, 0}, {-3, -2}}, .closed = true});
  arena.furnish();
  arena.add(ball(), {0, 0}, {1, 0});
  for (const auto& [kind, number] : {std::pair{"peg", 1}, {"wall", 0}}) {
    ASSERT_TRUE(arena.step());
    const Fixture& met = arena.model.fixtures.fixture_of(arena.flights[0].partner);
    EXPECT_EQ(met.kind(), kind);
    EXPECT_EQ(met.number, number);
  }
  EXPECT_EQ(arena.position(0), (Vec2{-2.5, 0}));
}

TEST(Fixtures, RefusesAWallThatWindsRoundAPeriodTooOften) {
  EXPECT_THROW(Fixtures({Wall{{{0, 0}, {1e9, 1}}}}, {1, 0}), std::length_error);
}

}  // namespace
}  // namespace carom::test
