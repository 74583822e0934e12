// Faults that are planted in real runs, and that the judge must catch.
#include <gmock/gmock.h>

#include "scene/writer.hpp"
#include "verify/verifier.hpp"

namespace carom::verify {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Tamper = std::function<void(std::vector<EventRecord>&)>;

Engine engine_of(const ScenePlan& plan) { return load_scene({"test", scene_text(plan)}).engine; }

/// The verdict on a run of `run`, by a judge who takes the world to be `judged` and hears tampered events.
Verdict judge(const ScenePlan& judged, const ScenePlan& run, double until, const Tamper& tamper = {}) {
  Engine engine = engine_of(run);
  Verifier verifier(engine_of(judged));
  std::vector<EventRecord> events;
  engine.advance_to(until, [&](auto batch) { events.insert(events.end(), batch.begin(), batch.end()); });
  if (tamper) tamper(events);
  verifier.record(engine, events);
  verifier.finish(engine);
  return verifier.verdict();
}

/// The engine is not told of some fixed shapes. It must then fail, and pass once it is told.
void expect_caught(const ScenePlan& plan, double until, Offence offence, Who::Kind other) {
  ScenePlan blind = plan;
  blind.walls.clear();
  blind.pegs.clear();
  blind.rings.clear();
  const Verdict verdict = judge(plan, blind, until);
  ASSERT_TRUE(verdict.has(offence));
  EXPECT_EQ(verdict.earliest[static_cast<std::size_t>(offence)]->second.kind, other);
  EXPECT_TRUE(judge(plan, plan, until).passed());
}

TEST(Judge, CatchesEveryBodyThatIgnoresAFixedShape) {
  for (const double speed : {1.0, 1e6, 1e12}) {
    const Vec2 start{-5 * speed, 0.1};
    const std::vector<ScenePlan> movers{
        {.balls = {{.position = start, .velocity = {speed, 0}}}},
        {.blocks = {{.position = start, .velocity = {speed, 0}, .size = {1, 2}}}},
    };
    for (ScenePlan plan : movers) {
      plan.walls = {{.points = {{-1, -9}, {1, 9}}}};
      expect_caught(plan, 10, Offence::pass_through, Who::Kind::wall);
      plan.walls = {{.points = {{0, 0.55}, {0, 9}}}};
      expect_caught(plan, 10, Offence::pass_through, Who::Kind::wall);
      plan.walls.clear();
      plan.pegs = {{.radius = 1e-3}};
      expect_caught(plan, 10, Offence::pass_through, Who::Kind::peg);
      plan.pegs.clear();
      plan.rings = {{.radius = 3}};
      expect_caught(plan, 10, Offence::pass_through, Who::Kind::ring);
    }
  }
}

TEST(Judge, KnowsTheInsideOfRingsAndFrames) {
  expect_caught({.balls = {{.velocity = {1, 0}}}, .rings = {{.radius = 3}}}, 9, Offence::pass_through, Who::Kind::ring);
  ScenePlan framed{.blocks = {{.velocity = {1, 0}, .size = {6, 6}, .hollow = true}}};
  framed.rings = {{.radius = 1}};
  expect_caught(framed, 9, Offence::pass_through, Who::Kind::ring);
  framed.rings.clear();
  framed.walls = {{.points = {{0, -1}, {0, 1}}}};  // Parallel to the side that it meets, and as thin.
  expect_caught(framed, 9, Offence::pass_through, Who::Kind::wall);
}

TEST(Judge, CatchesAWallThatOnlyTheCurveOfAFlightMeets) {
  expect_caught({.world = {.gravity = {0, -1}, .solver = SolverKind::exact},
                 .balls = {{.velocity = {1, 4}}},
                 .walls = {{.points = {{0, 8.4999}, {9, 8.4999}}}}},
                8, Offence::pass_through, Who::Kind::wall);
}

TEST(Judge, CatchesAPegBeyondAPeriodicSeam) {
  expect_caught({.world = {.size = {{10, 10}}, .periodic = {true, true}},
                 .balls = {{.position = {0.1, 2}, .velocity = {0, 1}}},
                 .pegs = {{.position = {9.5, 5}, .radius = 0.2}}},
                6, Offence::pass_through, Who::Kind::peg);
}

TEST(Judge, TellsAnOverlapFromAPassAndAnEscape) {
  expect_caught({.balls = {{.velocity = {1, 0}}}, .pegs = {{.position = {3, 0}}}}, 2.00001, Offence::overlap,
                Who::Kind::peg);
  const ScenePlan boxed{.world = {.size = {{10, 10}}}, .balls = {{.position = {5, 5}, .velocity = {1, 0}}}};
  const ScenePlan open{.balls = boxed.balls};
  EXPECT_TRUE(judge(boxed, open, 4.5).passed());
  EXPECT_TRUE(judge(boxed, open, 4.6).has(Offence::overlap));
  EXPECT_TRUE(judge(boxed, open, 5.1).has(Offence::escape));
}

/// Two balls of which the engine takes one to be smaller or larger than it is.
Verdict judge_with_radius(double radius) {
  const ScenePlan plan{.world = {.size = {{40, 40}}, .periodic = {true, true}},
                       .balls = {{.position = {39.6, 5}, .velocity = {0, 1}}, {.position = {0.4, 9}}}};
  ScenePlan run = plan;
  run.balls[1].radius = radius;
  return judge(plan, run, 8);
}

TEST(Judge, CatchesHitsAcrossASeamThatAreMissedOrLateOrEarly) {
  EXPECT_TRUE(judge_with_radius(0.5).passed());
  EXPECT_TRUE(judge_with_radius(0.2).has(Offence::pass_through));
  EXPECT_TRUE(judge_with_radius(0.49999).has(Offence::overlap));
  EXPECT_TRUE(judge_with_radius(0.50001).has(Offence::phantom_hit));
}

TEST(Judge, CatchesABounceOffNothing) {
  const ScenePlan plan{.world = {.size = {{10, 10}}}, .balls = {{.position = {5, 5}, .velocity = {1, 0}}}};
  ScenePlan run = plan;
  run.pegs = {{.position = {8, 5}}};
  EXPECT_TRUE(judge(plan, run, 3).has(Offence::phantom_hit));
}

ScenePlan gas(std::int64_t count, double side) {
  return {
      .world = {.size = {{side, side}}, .periodic = {true, false}, .gravity = {0, -0.1}, .solver = SolverKind::exact},
      .fills = {{.count = count, .temperature = 1}}};
}

TEST(Judge, CatchesOneBadEventAmongThousands) {
  const ScenePlan plan = gas(2000, 80);
  const auto with = [&](const std::function<void(EventRecord&)>& change) {
    return judge(plan, plan, 4, [&](std::vector<EventRecord>& events) {
      ASSERT_GT(events.size(), 4000);
      change(events[3000]);
    });
  };
  EXPECT_TRUE(with([](EventRecord&) {}).passed());
  EXPECT_TRUE(with([](EventRecord& event) { event.after[0].position.x += 1e-9; }).has(Offence::jump));
  EXPECT_TRUE(with([](EventRecord& event) { event.after[0].position.x = std::nan(""); }).has(Offence::jump));
  EXPECT_TRUE(with([](EventRecord& event) { event.after[0].velocity.y = kInfinity; }).has(Offence::jump));
  EXPECT_TRUE(with([](EventRecord& event) { event.after[0].time = 0; }).has(Offence::jump));
  EXPECT_TRUE(with([](EventRecord& event) { event.after[0].velocity.x *= 1 + 1e-9; }).has(Offence::energy));
  const auto drop_last = [](std::vector<EventRecord>& events) { events.pop_back(); };
  EXPECT_TRUE(judge(plan, plan, 4, drop_last).has(Offence::jump));
}

TEST(Judge, CatchesLossOnlyWhereNothingIsLossy) {
  const ScenePlan elastic = gas(50, 16);
  ScenePlan lossy = elastic;
  lossy.world.restitution = 0.999999;
  EXPECT_TRUE(judge(elastic, lossy, 2).has(Offence::energy));
  EXPECT_TRUE(judge(lossy, lossy, 2).passed());
}

/// Balls in a cloud fly side by side for a long way, and one slowly sinks through its neighbour.
TEST(Judge, FindsOnePairInAStreamingCloud) {
  for (const bool boxed : {false, true}) {
    Court court{.builds = {{.outline = {.radius = 0.5}}}, .allowed_overlap = kExactOverlap};
    if (boxed) court.size = {{1e4, 1e4}};
    Judge judge(court, 0);
    constexpr int kRows = 40;
    for (int id = 0; id < kRows * kRows; ++id) {
      const auto [row, column] = std::div(id, kRows);
      judge.admit(id, 0, {1 + 2.0 * column, 1 + 2.0 * row}, {id == 777 ? 100.5 : 100, 100});
    }
    judge.settle(1.9);
    EXPECT_TRUE(judge.verdict().passed());
    judge.settle(4.37);
    ASSERT_TRUE(judge.verdict().has(Offence::pass_through));
    const Finding& finding = *judge.verdict().earliest[static_cast<std::size_t>(Offence::pass_through)];
    EXPECT_EQ(std::pair(finding.first.index, finding.second.index), std::pair(777, 778));
  }
}

/// The verdict on a ball that a stepping solver takes through these places, beside a wall along the y axis.
Verdict judge_steps(const std::vector<std::pair<double, Vec2>>& places) {
  Judge judge({.builds = {{.outline = {.radius = 0.5}}},
               .obstacles = {Obstacle::between({0, -5}, {0, 5}, 0, {Who::Kind::wall})},
               .allowed_overlap = 0.25},
              0);
  judge.admit(0, 0, {-2, 0}, {});
  Tracer tracer(judge);
  for (const auto& [time, position] : places) tracer.pass(0, time, position);
  tracer.flush();
  judge.settle(places.back().first);
  return judge.verdict();
}

TEST(Judge, AllowsASoftOverlapInStepsAndNothingMore) {
  const auto there_and_back = [](double x) { return judge_steps({{1, {-1, 0}}, {2, {x, 0}}, {3, {-2, 0}}}); };
  EXPECT_TRUE(there_and_back(-0.26).passed());
  EXPECT_NEAR(there_and_back(-0.26).worst_overlap, 0.24, 1e-12);
  EXPECT_TRUE(there_and_back(-0.24).has(Offence::overlap));
  EXPECT_TRUE(there_and_back(3).has(Offence::pass_through));
  EXPECT_TRUE(judge_steps({{1, {-1, 0}}, {1, {1, 0}}, {2, {2, 0}}}).has(Offence::jump));
}

TEST(Judge, JoinsNoStepsAcrossASlowBend) {
  std::vector<std::pair<double, Vec2>> places;
  for (int step = 1; step <= 2000; ++step) {
    const double time = step / 1000.0;
    places.push_back({time, {-2 + 1.8 * time * (2 - time), 0}});
  }
  EXPECT_NEAR(judge_steps(places).worst_overlap, 0.3, 1e-3);
}

TEST(Judge, FollowsTheContactSolver) {
  const ScenePlan pile{.world = {.size = {{8, 12}}, .gravity = {0, -10}, .restitution = 0.3, .friction = 0.3},
                       .fills = {{.count = 20, .region = Region{{0, 5}, {8, 12}}, .jitter = 0.1}}};
  ScenePlan shelved = pile;
  shelved.walls = {{.points = {{0, 4}, {8, 4}}}};
  Engine engine = engine_of(pile);
  Verifier honest(engine);
  Verifier sees_shelf(engine_of(shelved));
  run_until(engine, 2.01, std::array<Observer*, 2>{&honest, &sees_shelf});
  EXPECT_TRUE(honest.verdict().passed());
  EXPECT_GT(honest.verdict().worst_overlap, 1e-3);
  EXPECT_FALSE(sees_shelf.verdict().passed());
}

TEST(Judge, NamesThePartiesAndTheTime) {
  const ScenePlan blind{.balls = {{.velocity = {1, 0}, .name = "cue"}}};
  ScenePlan plan = blind;
  plan.walls = {{.points = {{3, -1}, {3, 1}}}};
  EXPECT_THAT(word_findings(engine_of(plan), judge(plan, blind, 9)),
              ElementsAre(HasSubstr("between times 0 and 9, ball 0 \"cue\" passes through wall 0")));
}

}  // namespace
}  // namespace carom::verify
