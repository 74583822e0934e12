// The run loop, with actions and observers, and edits that must not renumber or lose anything.
#include "world/run.hpp"

#include <gmock/gmock.h>

#include "measure/rates.hpp"
#include "measure/summary.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Timed : public Action {
 public:
  Timed(const Spacing& spacing, std::function<void(Engine&)> change)
      : clock_(spacing, 0, 1e9), change_(std::move(change)) {}
  [[nodiscard]] double next_time() const override { return clock_.next(); }
  void act(Engine& engine) override {
    change_(engine);
    clock_.tick();
  }

 private:
  SampleClock clock_;
  std::function<void(Engine&)> change_;
};

class Counter : public Observer {
 public:
  explicit Counter(double interval) : clock_({interval}, 0, 1e9) {}
  [[nodiscard]] double next_sample_time() const override { return clock_.next(); }
  void sample(const Engine& engine) override {
    counts.push_back(engine.body_count());
    clock_.tick();
  }

  std::vector<std::int64_t> counts;

 private:
  SampleClock clock_;
};

constexpr const char* kRoughGas = R"(
  world = { size = [90, 90], periodic = [true, false], friction = 0.3 }
  fill = [{ count = 3000, temperature = 1, spin = 1 }])";

void kick_and_remove(Engine& engine) {
  const auto turn = static_cast<BodyId>(4 * engine.time());
  engine.set_velocity(turn, {5, 1});
  engine.remove(std::array<BodyId, 1>{1000 + turn});
}

TEST(Actions, GiveTheBitsOfEditsByHandHoweverTheRunIsSplitOrWatched) {
  Engine by_hand = scene_from(kRoughGas).engine;
  Engine scheduled = by_hand;
  for (int turn = 0; turn <= 8; ++turn) {
    by_hand.advance_to(0.25 * turn);
    kick_and_remove(by_hand);
  }
  Timed action({0.25}, kick_and_remove);
  Counter counter(0.11);
  const std::array<Action*, 1> actions{&action};
  for (const double until : {0.3, 0.5, 2.0})
    run_until(scheduled, until, std::array<Observer*, 1>{&counter}, {}, actions);
  EXPECT_EQ(scheduled.body_count(), 2991);
  EXPECT_EQ(state_hash(scheduled), state_hash(by_hand));
}

TEST(Actions, ComeBeforeTheSamplesOfTheirTime) {
  Engine engine;
  Timed source({2}, [](Engine& world) { world.add(std::vector{Ball{.velocity = {1, 0}}}); });
  Counter counter(1);
  run_until(engine, 4, std::array<Observer*, 1>{&counter}, {}, std::array<Action*, 1>{&source});
  EXPECT_THAT(counter.counts, ElementsAre(1, 1, 2, 2, 3));
}

TEST(Observers, AreAskedAgainWhenTheSolverChanges) {
  Engine engine = scene_from(R"(
    world = { size = [20, 20], gravity = [0, -10] }
    ball = [{ position = [5, 5.5] }])")
                      .engine;
  ASSERT_EQ(engine.solver_kind(), SolverKind::exact);
  Timed lay({1e6, 0, 10}, [](Engine& world) {
    world.remove(std::array<BodyId, 1>{0});
    world.add(std::vector{Ball{.position = {15, 0.5}, .restitution = 0}});
  });
  RateMeter meter(engine, 0, true);
  run_until(engine, 20, std::array<Observer*, 1>{&meter}, {}, std::array<Action*, 1>{&lay});
  EXPECT_EQ(engine.solver_kind(), SolverKind::contact);
  EXPECT_NEAR(meter.estimate(engine).value().forces.at(2).y, -10, 0.05);  // One ball's weight throughout.
}

TEST(Spins, StayWithTheirBodiesThroughTilesCopiesAndRemovals) {
  Engine engine({.size = {{80, 80}}, .periodic = {true, true}}, {.tile_bodies = 40});
  std::vector<Ball> balls;
  for (int id = 0; id < 1600; ++id) {
    const int row = id / 40;
    balls.push_back(
        {.position = {2.0 * (id % 40), 2.0 * row}, .velocity = {id % 7 - 3.0, id % 5 - 2.0}, .spin = 1.0 * id});
  }
  engine.add(balls);
  for (BodyId last = 1599; last >= 10;) {
    engine.advance_to(engine.time() + 0.5);
    for (const BodyState& body : bodies_of(Engine(engine))) ASSERT_EQ(body.spin, body.id);
    for (const BodyId kept = last / 2; last > kept; --last) engine.remove(std::array{last});
  }
  EXPECT_GT(collisions_of(engine), 1000);
}

std::vector<Party> parties_of(const Fixtures& fixtures, FixtureId id) {
  std::vector<Party> parties;
  for (int index = 0; index < fixtures.feature_count(); ++index) {
    if (fixtures.feature(index).fixture == id) parties.push_back(fixtures.feature(index).party);
  }
  return parties;
}

TEST(Fixtures, KeepTheirPartiesAndNumbersWhenOthersComeAndGo) {
  Engine engine({.size = {{20, 20}}, .periodic = {true, false}});
  const Fixtures& fixtures = engine.model().fixtures;
  const FixtureId first = engine.add(std::vector{Wall{{{1, 1}, {5, 5}}}, Wall{{{5, 5}, {9, 1}}}});
  const FixtureId second{1};
  engine.add(std::vector{Peg{{3, 15}}, Peg{{9, 15}}});
  const std::vector<Party> gone = parties_of(fixtures, first);
  const std::vector<Party> wall = parties_of(fixtures, second);
  const std::vector<Party> peg = parties_of(fixtures, FixtureId{3});

  engine.remove(first);
  engine.remove(FixtureId{2});
  engine.add(std::vector{Wall{{{1, 9}, {5, 9}}}});
  EXPECT_EQ(parties_of(fixtures, FixtureId{3}), peg);
  EXPECT_EQ(engine.describe(peg[0]), "peg 1");
  EXPECT_THAT(parties_of(fixtures, second), testing::IsSupersetOf(wall));
  EXPECT_EQ(parties_of(fixtures, second).size(), wall.size() + 2);  // The two images of the tip that they shared.
  for (const Party party : gone) EXPECT_FALSE(fixtures.contains(party));
  for (int index = 0; index < fixtures.feature_count(); ++index) {
    EXPECT_EQ(&fixtures.feature_of(fixtures.feature(index).party), &fixtures.feature(index));
  }
}

TEST(Fixtures, AreRefusedWhenTheSerialsRunOut) {
  Fixtures fixtures({}, {.ids = 7, .serials = Fixtures::kMostSerials - 1}, {});
  const Fixtures peg({Peg{}}, {});
  fixtures.append(peg);
  EXPECT_THAT(message_of<std::length_error>([&] { fixtures.append(peg); }), HasSubstr("in the life of a world"));
  EXPECT_EQ(fixtures.all().size(), 1);
}

}  // namespace
}  // namespace carom::test
