// A slice of the stress test, and the stress test's own workings.
#include "stress/stress.hpp"

#include <gmock/gmock.h>

#include <map>

#include "measure/summary.hpp"
#include "stress/families.hpp"

namespace carom::stress {
namespace {

using testing::HasSubstr;

std::int64_t rounds(int count) { return count * std::ssize(families()) * std::ssize(kSpeeds); }

Results run_on(int threads, const Settings& settings, std::int64_t trials) {
  return Arena(threads).execute([&] { return run_stress(settings, trials, [](std::int64_t) { return true; }); });
}

TEST(Stress, NothingTunnelsButTheControl) {
  const Results results = run_on(0, {.seed = 7}, rounds(30));
  for (const Failure& failure : results.failures) ADD_FAILURE() << failure.trial << ": " << failure.complaint;
  EXPECT_EQ(results.total.trials, rounds(30));
  EXPECT_GT(results.total.precision_stops, 0);
  std::map<std::string_view, Score> by_family;
  for (const Row& row : results.rows) {
    by_family[row.family] += row.score;
    EXPECT_GT(row.score.collisions, 0) << row.family << " at " << row.speed;
    if (row.family != "thin-wall") continue;
    if (row.speed == 1) {
      EXPECT_EQ(row.score.control_tunnels, 0);
    } else if (row.speed >= 1e6) {
      EXPECT_GT(row.score.control_tunnels, 25);
    }
  }
  for (const auto& [family, score] : by_family) EXPECT_GT(score.control_tunnels, 0) << family;
}

TEST(Stress, NothingTunnelsInTheContactSolver) {
  const Results results = run_on(0, {.seed = 7, .solver = SolverKind::contact}, rounds(20));
  for (const Failure& failure : results.failures) ADD_FAILURE() << failure.trial << ": " << failure.complaint;
  EXPECT_GT(results.total.collisions, rounds(4));
}

struct Rare {
  std::string_view what;
  Settings settings;
  std::int64_t number;
};

Settings contact(std::uint64_t seed) { return {.seed = seed, .solver = SolverKind::contact}; }

/// The trials' numbers are from rounds of the first `family_count` families.
void expect_passes(int family_count, std::initializer_list<Rare> trials) {
  for (const Rare& rare : trials) {
    Trial trial = make_trial(rare.settings, rare.number, families()[rare.number % family_count],
                             kSpeeds.at(rare.number / family_count % kSpeeds.size()));
    const Outcome outcome = run_trial(trial);
    EXPECT_EQ(outcome.score.failures, 0) << rare.what << ": " << outcome.complaint;
  }
}

TEST(Stress, RareTrialsPass) {
  expect_passes(18, {{"corner on corner, after a long flight", {.seed = 107}, 17117},
                     {"a crowd near the end of precision", {.seed = 108}, 21527},
                     {"corner on corner, far out", {}, 552400},
                     {"a lossy crowd grazes a peg, far out", {}, 503134},
                     {"and a ring", {}, 409948},
                     {"a heavy ball drives a light one against a wall, far out", {}, 237436},
                     {"and again", {.seed = 2}, 801610},
                     {"a heavy ball ploughs into a dead crowd", contact(8), 127320},
                     {"and another", contact(8), 789018},
                     {"gravity slows a very long flight", {}, 317375},
                     {"skimming a ring, as a step begins in mid-chord", contact(8), 92677},
                     {"a hit on a contact that bears a load", contact(7), 1915},
                     {"the same in a wedge", contact(7), 4454},
                     {"a tip flush with the side of a block", contact(7), 7161},
                     {"and of a frame", contact(8), 25484}});
  expect_passes(22, {{"balls part as slowly as rounding in a very fast frame", contact(31), 54041},
                     {"a bullet drives a soft contact far past its knee", contact(31), 16935},
                     {"a fast graze has parted by the middle of its step", contact(101), 4538},
                     {"a turning wall comes to lie flat on a block", contact(31), 7125},
                     {"and a thick one", contact(31), 50575},
                     {"and a rough one", contact(31), 69385},
                     {"the tip of a turning wall meets a block's side", contact(101), 72971},
                     {"and slides along it", contact(101), 22987},
                     {"a bat presses ever harder on a dead ball", contact(103), 113605},
                     {"a dead ball runs along a ring", contact(103), 108825},
                     {"a giant, whose roundings are coarse, hits a ball near the origin", {.seed = 78}, 60819},
                     {"a ball crosses a turning arc from its gap", {.seed = 77}, 883541},
                     {"and from outside", {.seed = 77}, 970177},
                     {"a peg on an arm comes round from behind a block", {.seed = 77}, 171773}});
}

TEST(Stress, TheTableIsTheSameOnAnyThreadCount) {
  const Results one = run_on(1, {.seed = 2}, rounds(2));
  const Results two = run_on(2, {.seed = 2}, rounds(2));
  EXPECT_TRUE(std::ranges::equal(one.rows, two.rows, {}, &Row::score, &Row::score));
  EXPECT_NE(one.total, run_on(2, {.seed = 3}, rounds(2)).total);
}

TEST(Stress, TheTextOfATrialReproducesIt) {
  for (std::int64_t number = 0; number < std::ssize(families()); ++number) {
    Trial trial = make_trial({}, number);
    run_trial(trial);
    Scene again = load_scene({"again", trial.text});
    again.engine.advance_to(*again.run.until);
    EXPECT_EQ(summarize(again.engine).state_hash, summarize(trial.scene.engine).state_hash) << number;
  }
}

Outcome outcome_of(const std::string& text) {
  Trial trial{text, load_scene({"test", text}), 0};
  return run_trial(trial);
}

TEST(Stress, AStopIsAFailureUnlessDoublesHaveRunOut) {
  const Outcome jam = outcome_of(R"(
    world.size = [1, 5]
    run.until = 1
    ball = [{position = [0.5, 2], velocity = [1, 0]}])");
  EXPECT_EQ(jam.score.failures, 1);
  EXPECT_THAT(jam.complaint, HasSubstr("jam"));
  const Outcome coarse = outcome_of("run.until = 1\nball = [{position = [0, 0], velocity = [1e15, 0]}]");
  EXPECT_EQ(coarse.score.failures, 0);
  EXPECT_EQ(coarse.score.precision_stops, 1);
}

TEST(Stress, TheContactSolverStopsAtItsOwnDistance) {
  const auto stops_at = [](const std::string& x) {
    const std::string ball = "ball = [{position = [" + x + ", 0], velocity = [1, 0]}]";
    return outcome_of("run = {until = 1, solver = 'contact'}\n" + ball).score.precision_stops;
  };
  EXPECT_EQ(stops_at("4e12"), 0);
  EXPECT_EQ(stops_at("5e12"), 1);
}

}  // namespace
}  // namespace carom::stress
