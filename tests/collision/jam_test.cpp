#include <gmock/gmock.h>

#include "collision/arena.hpp"

namespace carom::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;

constexpr Party kLeft = side_party(0);
constexpr Party kRight = side_party(1);

/// Looks for a jam every so many events, as the solver does.
std::vector<Party> run_to_jam(Arena& arena, double until, int most_looks = 20'000) {
  for (int look = 0; look < most_looks && arena.time < until; ++look) {
    EXPECT_EQ(arena.run(until, 100), Fault::none);
    if (std::vector<Party> jam = arena.jam(); !jam.empty()) return jam;
  }
  EXPECT_EQ(arena.time, until) << "stuck, and no jam found";
  return {};
}

Arena row(const Species& body, double play, Vec2 strike, bool periodic = false) {
  Arena arena{.model = {.box = {.size = Vec2{3 + play, 5}, .periodic = {periodic, false}}}};
  for (int place = 0; place < 3; ++place) arena.add(body, {0.5 + place, 2}, place == 0 ? strike : Vec2{});
  return arena;
}

TEST(Jam, AStruckRowBetweenWalls) {
  for (const Species& body : {ball(), block({1, 1}), on_rail(block({1, 1}), 0)}) {
    for (const double play : {0.0, 1e-6}) {
      Arena arena = row(body, play, {1, 0});
      arena.add(ball(), {1.5, 3});
      EXPECT_THAT(run_to_jam(arena, 1), ElementsAre(0, 1, 2, kLeft, kRight));
    }
  }
}

TEST(Jam, NotARowWithPlayOrAtRestOrSlidingSideways) {
  EXPECT_THAT(row(ball(), 2e-5, {1, 0}).jam(), IsEmpty());
  EXPECT_THAT(row(ball(), 0, {}).jam(), IsEmpty());
  EXPECT_THAT(row(ball(), 0, {0, 1}).jam(), IsEmpty());
  EXPECT_THAT(row(block({1, 1}), 1e-6, {1e-3, 1}).jam(), IsEmpty());
}

TEST(Jam, NotARowThatCanBuckle) {
  Arena arena = row(ball(), 0, {1, 0});
  arena.flights[1].position.y += 1e-4;
  arena.flights[1].position.x -= 5e-9;
  EXPECT_THAT(run_to_jam(arena, 1e-3), IsEmpty());
}

TEST(Jam, ALossyRowComesToRestOrJams) {
  Arena single{.model = {.box = {.size = Vec2{1, 5}}}};
  single.add(lossy(ball(), 0.5), {0.5, 2}, {1, 1});
  EXPECT_THAT(run_to_jam(single, 1), IsEmpty());
  Arena three = row(lossy(ball(), 0.999), 0, {1, 0});
  EXPECT_THAT(run_to_jam(three, 1), ElementsAre(0, 1, 2, kLeft, kRight));
}

TEST(Jam, ARowRoundAPeriodicAxisOnlyWithNoPlayAtAll) {
  EXPECT_THAT(row(ball(), 0, {1, 0}, true).jam(), ElementsAre(0, 1, 2));
  EXPECT_THAT(row(ball(), 1e-6, {1, 0}, true).jam(), IsEmpty());
}

TEST(Jam, ACrushedBody) {
  for (const Species& body : {ball(), lossy(ball(), 0), lossy(ball(), 0.5), block({1, 1}), frame({1, 1})}) {
    Arena arena{.model = {.box = {.size = Vec2{20, 4}}}};
    arena.add(body, {0.55, 2});
    arena.add(driven(block({1, 3})), {1.6, 2}, {-1, 0});
    EXPECT_THAT(run_to_jam(arena, 1), ElementsAre(0, 1, kLeft));
    EXPECT_NEAR(arena.time, 0.1, 3e-5);
  }
}

TEST(Jam, NotABodyBetweenPistonsThatPartOrKeepPace) {
  for (const double second_speed : {1.0, 2.0}) {
    Arena arena;
    arena.add(ball(), {0, 0}, {second_speed == 1 ? 1.0 : 50.0, 0});
    arena.add(driven(block({1, 3})), {-1, 0}, {1, 0});
    arena.add(driven(block({1, 3})), {1, 0}, {second_speed, 0});
    EXPECT_THAT(arena.jam(), IsEmpty());
  }
}

TEST(Jam, ABallPressedIntoAWedge) {
  Arena arena;
  arena.add_wall({{3, 4}, {0, 0}, {3, -4}});
  arena.add(ball(), {0.65, 0.01});
  arena.add(driven(block({1, 0.5})), {1.7, 0}, {-1, 0});
  const std::vector<Party> jam = run_to_jam(arena, 1);
  EXPECT_THAT(jam, ElementsAre(0, 1, ::testing::Lt(0), ::testing::Lt(0)));
}

TEST(Jam, NotABallThatANarrowWedgeThrowsBack) {
  Arena arena;
  arena.add_wall({{0, 0.5 + 1e-5}, {1, 0.5 - 9e-5}});
  arena.add_wall({{0, -0.5}, {1, -0.5}});
  arena.add(ball(), {0, 0}, {1, 0});
  EXPECT_THAT(run_to_jam(arena, 1), IsEmpty());
  EXPECT_GT(arena.hits, 10'000);
  EXPECT_LT(arena.velocity(0).x, 0);
}

TEST(Jam, NotTheBlocksThatCountPi) {
  Arena arena{.model = {.box = {.size = Vec2{1000, 4}}}};
  arena.add(block({1, 1}), {0.5001, 2});
  arena.add(block({1, 1}, 1e8), {2, 2}, {-1, 0});
  EXPECT_THAT(run_to_jam(arena, 5), IsEmpty());
}

TEST(Jam, ABallThatFillsAFrameOrARing) {
  Arena in_frame;
  in_frame.add(ball(), {0, 0}, {1, 0});
  in_frame.add(frame({1, 3}), {0, 0});
  EXPECT_THAT(run_to_jam(in_frame, 1), ElementsAre(0, 1));
  Arena in_ring;
  in_ring.add_ring({0, 0}, 0.5 + 1e-7);
  in_ring.add(ball(), {0, 0}, {0.6, 0.8});
  EXPECT_THAT(run_to_jam(in_ring, 1), ElementsAre(0, in_ring.model.fixtures.feature(0).party));
}

TEST(Jam, ABallStruckAcrossARail) {
  Arena arena{.model = {.box = {.size = Vec2{9, 9}}}};
  arena.add(ball(), {0.5, 2}, {1, 0});
  arena.add(on_rail(block({1, 3}), 1), {1.5, 2});
  EXPECT_THAT(run_to_jam(arena, 1), ElementsAre(0, 1, kLeft));
}

TEST(Jam, ABlockStruckAcrossASlotAsItEnters) {
  Arena arena{.model = {.box = {.size = Vec2{9, 2}}}};
  arena.add_wall({{3, 0}, {3, 1}});
  arena.add(block({1, 1}), {2.5, 1.5}, {0, 1});
  EXPECT_THAT(arena.jam(), ElementsAre(0, side_party(3), ::testing::Lt(side_party(3))));
}

TEST(Jam, ACrushedCrowd) {
  Arena arena{.model = {.box = {.size = Vec2{9, 2.3}}}};
  Dice dice(5);
  arena.add(driven(block({1, 2.3})), {4, 1.15}, {-1, 0});
  for (const double x : {0.6, 1.7, 2.8}) {
    for (const double y : {0.6, 1.7}) arena.add(lossy(ball(dice.between(0.4, 0.5)), 0.5), {x, y}, dice.within(-1, 1));
  }
  EXPECT_THAT(run_to_jam(arena, 9), IsSupersetOf({0, kLeft}));
}

TEST(Jam, ALargeLatticeUnderAPiston) {
  constexpr int kColumns = 30;
  const double pitch = std::sqrt(0.75);
  Arena arena{.model = {.box = {.size = Vec2{kColumns, 40}}}};
  arena.add(driven(block({kColumns, 1})), {kColumns / 2.0, 1.5 + 29 * pitch}, {0, -1});
  for (int level = 0; level < 30; ++level) {
    for (int column = 0; column < kColumns - level % 2; ++column) {
      arena.add(ball(0.5 - 1e-7), {column + (level % 2 == 0 ? 0.5 : 1), 0.5 + level * pitch});
    }
  }
  EXPECT_THAT(arena.jam(), IsSupersetOf({0, side_party(2)}));
  arena.flights[0].position.y += 0.01;
  EXPECT_THAT(arena.jam(), IsEmpty());
}

}  // namespace
}  // namespace carom::test
