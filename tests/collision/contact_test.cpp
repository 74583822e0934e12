// Joints, seams, and hits that have no continuation.
#include <gtest/gtest.h>

#include "collision/arena.hpp"
#include "collision/overlap.hpp"

namespace carom::test {
namespace {

constexpr Vec2 kGravity{0, -9.81};

/// A straight floor through the origin, of pieces that meet or overlap.
Arena floor_of_pieces(Vec2 direction, double thickness) {
  Arena arena;
  for (int piece = -9; piece < 9; ++piece) {
    const double overlap = piece % 3 == 0 ? 0.4 : 0;
    arena.shapes.walls.push_back({{direction * piece, direction * (piece + 1 + overlap)}, thickness});
  }
  arena.furnish();
  return arena;
}

/// How far a body's centre is from a floor that it touches.
double height_on(Vec2 up, const Species& body, double thickness) {
  return thickness / 2 + (body.shape == Shape::ball ? body.radius : dot(absolute(up), body.half_size));
}

class Joints : public ::testing::TestWithParam<std::tuple<Vec2, double, Species>> {};

TEST_P(Joints, AreNoBumpToABodyThatSkimsThem) {
  const auto& [direction, thickness, body] = GetParam();
  for (const double sunk : {0.0, 1e-15, 1e-7}) {
    Arena arena = floor_of_pieces(direction, thickness);
    const Vec2 up = perpendicular(direction);
    arena.add(body, direction * -7 + up * (height_on(up, body, thickness) - sunk), direction);
    EXPECT_EQ(arena.run(14), Fault::none);
    EXPECT_EQ(arena.hits, 0) << sunk;
  }
}

TEST_P(Joints, GiveOneImpulse) {
  const auto& [direction, thickness, body] = GetParam();
  const Vec2 up = perpendicular(direction);
  for (const double restitution : {0.0, 0.5, 1.0}) {
    for (const double place : {0.0, 1e-9, 0.1, 0.5, 1.0, 1.2}) {
      for (const double slant : {0.0, 1.0}) {
        Arena arena = floor_of_pieces(direction, thickness);
        const Vec2 velocity = direction * slant - up;
        arena.add(lossy(body, restitution), direction * place + up * height_on(up, body, thickness) - velocity,
                  velocity);
        arena.run(6);
        EXPECT_EQ(arena.hits, 1) << place;
        EXPECT_LT(length(arena.velocity(0) - direction * slant - up * restitution), 1e-14) << place;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Floors, Joints,
                         ::testing::Combine(::testing::Values(Vec2{1, 0}, Vec2{0, -1}, Vec2{0.6, 0.8}),
                                            ::testing::Values(0.0, 0.3),
                                            ::testing::Values(ball(), block({1, 1}), frame({2, 1}))),
                         [](const auto& test) { return std::to_string(test.index); });

TEST(Flush, WallsThatShareATipGiveOneImpulse) {
  Arena arena;
  arena.add_wall({{0, 0}, {0, -5}});
  arena.add_wall({{0, 0}, {5, -5}});
  arena.add(lossy(ball(), 0.5), {-2, 0.3}, {1, 0});
  arena.run();
  EXPECT_EQ(arena.hits, 1);
  EXPECT_LT(length(arena.velocity(0) - Vec2{0.04, 0.72}), 1e-15);
}

TEST(Flush, BodiesSlideOverWhateverIsLevelWithTheFloor) {
  for (const Species& body : {ball(0.35), block({1, 0.7}), driven(block({1, 0.7}))}) {
    Arena arena;
    arena.add_wall({{2, -1}, {2, 0.1}});
    arena.add_wall({{3, -0.9}, {4, 0.1}, {5, -0.9}});
    arena.add_peg({7, -0.2}, 0.3);
    arena.add(body, {0, 0.45}, {1, 0});
    arena.add(driven(block({1, 0.6})), {9, -0.2});
    EXPECT_EQ(arena.run(), Fault::none);
    EXPECT_EQ(arena.hits, 0);
  }
}

TEST(Flush, BlocksThatMeetCornerToCornerBounceOnce) {
  Arena arena;
  arena.add(block({1, 1}), {0, 0}, {1, 1});
  arena.add(block({1, 1}), {3, 3});
  arena.run();
  EXPECT_EQ(arena.hits, 1);
  EXPECT_EQ(arena.time, 2);
}

TEST(Flush, AFrameKeepsAThinWallThatItMeetsSideOn) {
  for (const double start : {0.0, 1e9}) {
    Arena arena{.time = start};
    arena.add_wall({{0.1, -0.3}, {0.1, 0.3}});
    arena.add(frame({0.7, 1}), {0, 0}, {0.3, 0});
    arena.run(kInfinity, 1000);
    EXPECT_EQ(arena.hits, 1000);
    EXPECT_NEAR(arena.position(0).x, 0.1, 0.35);
  }
}

TEST(Flush, AFrameThatStartsInTouchWithAThinWallKeepsItsSide) {
  for (const Vec2 other_end : {Vec2{0.2, 0.1}, Vec2{0.1, 0.3}, Vec2{0.1, -0.3}}) {
    Arena arena;
    arena.add_wall({{0.1, 0.1}, other_end});
    const double towards_wall = other_end.y > 0.1 ? 1 : -1;
    arena.add(frame({1, 0.7}), {0, 0.45 - 1e-16}, {0, towards_wall});
    arena.step();
    EXPECT_EQ(arena.time, 0);
    EXPECT_EQ(arena.velocity(0).y, -towards_wall);
  }
}

TEST(Flush, AFrameThatHasSunkALittleIntoAThinFloorDoesNotFallThrough) {
  Arena arena;
  arena.add_wall({{-9, 0}, {9, 0}});
  arena.add(frame({2, 1}), {0, 0.5 - 1e-7}, {0, -1});
  EXPECT_NEAR(deepest_fixed_overlap(arena.model, {frame({2, 1}), arena.position(0)}).depth, 1e-7, 1e-15);
  arena.run();
  EXPECT_EQ(arena.velocity(0), (Vec2{0, 1}));
}

TEST(Flush, AWallThatEntersAFrameAtABendOverlapsIt) {
  for (const double end : {0.0, 2.0}) {
    Arena arena;
    arena.add_wall({{-1, 0}, {0, 1}, {1, end}});
    EXPECT_EQ(deepest_fixed_overlap(arena.model, {frame({4, 2}), {0, 0}}).depth > 0, end > 1);
  }
}

TEST(Seam, APistonMaySpanThePeriod) {
  for (const double place : {0.0, 1.0, 2.0, 4.0}) {
    Arena arena{.model = {.box = {.size = Vec2{4, 10}, .periodic = {true, false}}}};
    arena.add(lossy(ball(), 0), {place, 2}, {1, 1});
    arena.add(driven(block({4, 1})), {2, 5});
    arena.run(20);
    EXPECT_EQ(arena.hits, 1);
    EXPECT_EQ(arena.velocity(0), (Vec2{1, 0}));
  }
}

TEST(Seam, FeaturesReachAcrossIt) {
  Arena arena{.model = {.box = {.size = Vec2{10, 10}, .periodic = {true, true}}}};
  arena.add_peg({0.25, 10}, 0.5);
  arena.add(ball(), {5, 0}, {1, 0});
  arena.step();
  EXPECT_EQ(arena.position(0), (Vec2{9.25, 0}));
  EXPECT_EQ(arena.hits, 1);
}

TEST(Seam, IsCrossedAtTheTopOfAnArcWithoutDithering) {
  for (const double start : {0.0, 1e9}) {
    for (const double rise : {0.0, 1e-15, 1e-12, 1e-8, 1e-3}) {
      for (const double depth : {0.0, 1.0}) {
        Arena arena{.model = {.box = {.size = Vec2{10, 10}, .periodic = {true, true}}, .gravity = {0, -2}},
                    .time = start};
        arena.add(ball(), {5, 10 - depth}, {0, 2 * depth + rise});
        arena.run(start + depth + 4);
        EXPECT_LE(arena.crossings, 3);
        EXPECT_NEAR(arena.position(0).y, 4 + rise * (4 + depth), 1e-5);
      }
    }
  }
}

TEST(Immovables, MeetWithAFault) {
  for (int obstacle = 0; obstacle < 4; ++obstacle) {
    Arena arena{.model = {.box = {.size = Vec2{10, 4}}}};
    arena.add(driven(block({1, 4})), {1, 2}, {1, 0});
    if (obstacle == 1) arena.add_peg({5, 2}, 0.5);
    if (obstacle == 2) arena.add(driven(block({1, 1})), {5, 2});
    if (obstacle == 3) arena.add(on_rail(block({1, 1}), 1), {5, 2});
    EXPECT_EQ(arena.run(), Fault::immovables_meet);
    EXPECT_EQ(arena.time, obstacle == 0 ? 8.5 : 3);
  }
}

TEST(LastingContact, EndsALossyBounceWhenItHasDiedDown) {
  for (const double start : {0.0, 1e6}) {
    for (const double restitution : {0.0, 0.5, 0.99, 0.999}) {
      for (const bool on_block : {false, true}) {
        Arena arena{.model = {.box = {.size = Vec2{4, 4}}, .gravity = kGravity}, .time = start};
        arena.add(lossy(ball(), restitution), {2, on_block ? 2.5 : 1.5});
        if (on_block) arena.add(on_rail(block({2, 1}), 0), {2, 0.5});
        EXPECT_EQ(arena.run(), Fault::lasting_contact);
        const double all_bounces = std::sqrt(2 / 9.81) * (1 + restitution) / (1 - restitution);
        EXPECT_NEAR(arena.time - start, all_bounces, 1e-3 * all_bounces);
      }
    }
  }
}

TEST(LastingContact, IsFoundAtOnceWhereABodyLies) {
  for (const Species& body : {ball(), block({1, 1})}) {
    for (int support = 0; support < 3; ++support) {
      Arena arena{.model = {.gravity = kGravity}};
      if (support == 0) arena.add_wall({{-5, 0}, {5, 0}});
      if (support == 1) arena.add_peg({0, -1}, 1);
      if (support == 2) arena.add_ring({0, body.shape == Shape::ball ? 1.3 : 1.2}, 1.3);
      arena.add(body, {0, 0.5}, {0.1, 0});
      arena.flights[0].velocity.x = body.shape == Shape::ball ? 0.1 : 0;
      EXPECT_EQ(arena.run(1, 3), Fault::lasting_contact) << support;
    }
  }
}

TEST(LastingContact, EndsTheSettlingOfAStack) {
  Arena arena{.model = {.box = {.size = Vec2{4, 9}}, .gravity = kGravity}};
  for (int level = 0; level < 4; ++level) arena.add(lossy(ball(0.5, 1 + 9 * level), 0.7), {2, 1 + 1.5 * level});
  EXPECT_EQ(arena.run(), Fault::lasting_contact);
}

TEST(LastingContact, EndsALossyBallsWayRoundARing) {
  for (const double restitution : {0.0, 0.9, 0.999}) {
    Arena arena;
    arena.add_ring({0, 0}, 5);
    arena.add(lossy(ball(), restitution), {0, -3}, {1, 0});
    EXPECT_EQ(arena.run(), Fault::lasting_contact);
  }
}

TEST(LastingContact, IsNotReportedWhereTheBodyGetsAway) {
  Arena off_a_peg{.model = {.gravity = kGravity}};
  off_a_peg.add_peg({0, 0}, 0.5);
  off_a_peg.add(lossy(ball(), 0), {-1, 0.9}, {30, 0});
  Arena down_a_wall{.model = {.gravity = {-6, -8}}};
  down_a_wall.add_wall({{-60, -80}, {60, 80}});
  down_a_wall.add(lossy(ball(), 0), {-0.8, 0.6}, {0.8, -0.6});
  Arena stopped_by_a_ring;
  stopped_by_a_ring.add_ring({0, 0}, 5);
  stopped_by_a_ring.add(lossy(ball(), 0), {0, 0}, {0.3, 0.7});
  for (Arena* arena : {&off_a_peg, &down_a_wall, &stopped_by_a_ring}) {
    EXPECT_EQ(arena->run(100), Fault::none);
    EXPECT_EQ(arena->hits, 1);
  }
}

TEST(Corner, APlasticBlockComesToRestInIt) {
  Arena arena;
  arena.add_wall({{-5, 0}, {0, 0}, {-5, 1}});
  arena.add(lossy(block({0.1, 0.1}), 0, 0.3), {-4, 0.2}, {1, 0});
  arena.run(100, 20'000);
  EXPECT_EQ(arena.time, 100);
}

TEST(Gravity, AnElasticBallKeepsItsHeight) {
  Arena arena{.model = {.box = {.size = Vec2{4, 4}}, .gravity = kGravity}};
  arena.add(ball(), {2, 1.5});
  arena.run(2000 * std::sqrt(2 / 9.81));
  EXPECT_EQ(arena.hits, 1000);
  EXPECT_NEAR(arena.position(0).y, 1.5, 1e-10);
}

TEST(Gravity, ABulletFromFarAwayHitsAPeg) {
  for (const Vec2 gravity : {Vec2{}, kGravity}) {
    Arena arena{.model = {.gravity = gravity}};
    arena.add_peg({0, 0}, 0.5);
    arena.add(ball(), {0.6, 1e10}, {0, -1e12});
    arena.run(1);
    EXPECT_EQ(arena.hits, 1);
    EXPECT_LT(length(arena.last.normal - Vec2{-0.6, -0.8}), 1e-5);
  }
}

}  // namespace
}  // namespace carom::test
