// What only shows in worlds too large, too uneven or too long-lived for the all-pairs simulator.
#include <gtest/gtest.h>

#include <set>

#include "exact/solver.hpp"
#include "measure/summary.hpp"
#include "scene/scene.hpp"
#include "system/heap.hpp"

namespace carom {
namespace {

Scene scene_of(const std::string& text, const SceneOptions& options = {}) {
  return load_scene({"scene", text}, options);
}

const std::string kGas = "[[fill]]\ncount = 12000\nregion = [[0, 0], [180, 180]]\ntemperature = 1\n";

class UnevenScene : public testing::TestWithParam<std::string> {
  ThreadAllowance threads_{5};
};

TEST_P(UnevenScene, TilesAndThreadsChangeNoBit) {
  std::optional<Summary> first;
  for (const auto& [threads, tile_bodies] : {std::pair{1, 100'000}, {2, 0}, {5, 150}}) {
    Scene scene = scene_of(GetParam(), {.threads = threads, .tuning = {.tile_bodies = tile_bodies}});
    scene.engine.advance_to(3);
    const Summary summary = summarize(scene.engine);
    if (!first) first = summary;
    EXPECT_EQ(summary.state_hash, first->state_hash);
    EXPECT_GT(summary.collisions(), 20'000);
    EXPECT_LT(summary.max_overlap, 1e-6);
  }
}

constexpr std::array kKinds{"cooling", "giant", "bullet", "falling_cloud", "piston"};

INSTANTIATE_TEST_SUITE_P(
    Kinds, UnevenScene,
    testing::Values("[world]\nsize = [180, 180]\nperiodic = [true, true]\nrestitution = 0.5\n" + kGas,
                    "[world]\nsize = [180, 180]\n[[ball]]\nposition = [90, 90]\nradius = 25\nmass = 50\n" + kGas,
                    "[world]\nsize = [200, 180]\n[[ball]]\nposition = [190, 90]\nvelocity = [-1e5, 1]\nmass = 1e-6\n" +
                        kGas,
                    "[world]\ngravity = [0, -500]\n[[ball]]\nposition = [1e9, -1e7]\n" + kGas,
                    "[world]\nsize = [200, 180]\n[[block]]\nposition = [181, 90]\nsize = [2, 180]\nvelocity = [-3, 0]\n"
                    "mass = 500\naxis = 'x'\n" +
                        kGas),
    [](const auto& test) { return kKinds.at(test.index); });

TEST(LargeWorld, ManyRoughBallsAddedToATiledWorldChangeNoBit) {
  const ThreadAllowance allowance(5);
  std::set<std::uint64_t> hashes;
  for (const auto& [threads, tile_bodies] : {std::pair{1, 100'000}, {2, 0}, {5, 0}}) {
    Scene scene = scene_of("[world]\nsize = [360, 180]\nfriction = 0.3\n" + kGas,
                           {.threads = threads, .tuning = {.tile_bodies = tile_bodies}});
    scene.engine.advance_to(1);
    scene.engine.add(Fill{.count = 13'000, .temperature = 1});
    scene.engine.advance_to(2);
    EXPECT_EQ(scene.engine.body_count(), 25'000);
    hashes.insert(state_hash(scene.engine));
  }
  EXPECT_EQ(hashes.size(), 1);
}

// A light ball between a wall and a heavy one hits them some 30,000 times within one window.
TEST(Windows, AHotSpotEndsOneEarlyAndTakesNoneBack) {
  const std::string text =
      "[world]\nsize = [200, 180]\n[[ball]]\nposition = [199, 90]\nmass = 1e-8\n[[ball]]\nposition = [197, "
      "90]\nvelocity = [3, 0]\n" +
      kGas;
  Scene cut = scene_of(text, {.threads = 2, .tuning = {.budget = 25'000}});
  Scene usual = scene_of(text, {.threads = 1});
  for (Scene* scene : {&cut, &usual}) scene->engine.advance_to(1);
  EXPECT_EQ(state_hash(cut.engine), state_hash(usual.engine));
  EXPECT_EQ(cut.engine.tally().virial.value(), usual.engine.tally().virial.value());
  EXPECT_GT(cut.engine.tally().wall_collisions, 15'000);
  const exact::Statistics& work = cut.engine.solver_as<exact::Solver>()->statistics();
  EXPECT_GT(work.cut_windows, 0);
  EXPECT_EQ(work.abandoned_windows, 0);
  EXPECT_LT(5 * work.undone_events, work.applied_events);
}

TEST(Memory, FollowsTheBodiesAndNotTheAreaOrTheCollisions) {
  const double before = allocated_bytes();
  if (before == 0) GTEST_SKIP() << "a sanitizer has replaced the allocator";
  const std::string far_cluster =
      "[[fill]]\ncount = 12000\nregion = [[1e9, 1e9], [1000000180, 1000000180]]\ntemperature = 1\n";
  Scene near = scene_of("[world]\nsize = [180, 180]\n" + kGas, {.threads = 1});
  near.engine.advance_to(5);
  const double early = allocated_bytes() - before;
  near.engine.advance_to(60);
  const double late = allocated_bytes() - before;
  EXPECT_LT(late, 1.2 * early);

  Scene apart = scene_of(kGas + far_cluster, {.threads = 1});
  apart.engine.advance_to(5);
  EXPECT_LT(allocated_bytes() - before - late, 2.5 * early);
}

TEST(LargeWorld, TheWorstOverlapIsFoundWhereverItIs) {
  constexpr double kOverlap = 4e-7;
  for (const double largest : {0.5, 40.0}) {
    for (const Vec2 place : {Vec2{0.1, 0.1}, Vec2{199.9, 120}, Vec2{120, 399.7}, Vec2{266.3, 133.1}}) {
      Engine engine({.size = Vec2{400, 400}, .periodic = {true, true}});
      engine.add(std::array{Ball{.position = place}, Ball{.position = place - Vec2{0.6, 0.8} * (1 - kOverlap)},
                            Ball{.position = {300, 300}, .radius = largest}});
      engine.add(Fill{.count = 50'000});
      EXPECT_NEAR(max_overlap(engine), kOverlap, 1e-12);
    }
  }
}

TEST(ManyFills, TakeTheSitesThatEachWouldFindAfresh) {
  for (const bool periodic : {false, true}) {
    const WorldSettings settings{.size = Vec2{60, 50}, .periodic = {periodic, periodic}};
    Engine remembering(settings);
    Engine forgetting(settings);
    for (int turn = 0; turn < 90; ++turn) {
      const Fill fill{.count = 5 + turn % 3, .layout = turn % 4 == 0 ? Layout::hexagonal : Layout::square};
      for (Engine* engine : {&remembering, &forgetting}) {
        if (turn == 1) engine->add(std::array{Peg{{0.2, 0.2}, 0.1}});
        if (turn == 40) engine->remove(FixtureId{0});
        engine->add(fill);
      }
      forgetting.hand_over();
    }
    EXPECT_EQ(state_hash(remembering), state_hash(forgetting));
  }
}

TEST(Windows, ACommonDriftAlongAPeriodicAxisDoesNotShortenThem) {
  const auto windows = [](const std::string& velocity) {
    Scene scene = scene_of("[world]\nsize = [180, 180]\nperiodic = [true, true]\n" + kGas + velocity);
    scene.engine.advance_to(3);
    return scene.engine.solver_as<exact::Solver>()->statistics().windows;
  };
  EXPECT_LT(windows("velocity = [100, 30]\n"), 2 * windows(""));
}

TEST(Windows, ACrowdIsSortedOnceForSeveralAndTestsFewPairs) {
  Scene scene =
      scene_of("[world]\nperiodic = [true, true]\n[[fill]]\ncount = 2500\narea_fraction = 0.7\ntemperature = 1\n");
  scene.engine.advance_to(8);
  const exact::Statistics& work = scene.engine.solver_as<exact::Solver>()->statistics();
  EXPECT_GT(2 * work.kept_sorts, work.windows);
  EXPECT_LT(2 * work.candidates, 5 * work.applied_events);
}

TEST(Windows, ARunGoesOnAfterAWindowOfOneRounding) {
  const std::string text = "[world]\nsize = [180, 180]\nperiodic = [true, true]\n" + kGas;
  Scene stopped = scene_of(text);
  Scene unbroken = scene_of(text);
  for (const double time : {1.11, std::nextafter(1.11, 2.0), 2.0}) stopped.engine.advance_to(time);
  unbroken.engine.advance_to(2);
  EXPECT_EQ(state_hash(stopped.engine), state_hash(unbroken.engine));
  EXPECT_EQ(stopped.engine.solver_as<exact::Solver>()->statistics().abandoned_windows, 0);
}

}  // namespace
}  // namespace carom
