// carom bench, --profile and --trace. Nothing here asserts a speed.
#include <nlohmann/json.hpp>

#include "cli/program.hpp"

namespace carom::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using SpeedTools = Program;

const std::string kGas = "run gas --set fill.0.count=2e4 --until 2 --threads 2 ";

TEST_F(SpeedTools, BenchHasARowForEachCountAndThreadsWithTheHashOfARun) {
  const Result result = carom("bench --counts 100,2e4 --threads 1,2 --until 2 --json");
  ASSERT_EQ(result.status, 0) << result.err;
  const json rows = json::parse(result.out)["rows"];
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[1]["balls"], 100);
  EXPECT_EQ(rows[1]["threads"], 2);
  EXPECT_EQ(rows[2]["speed_up"], 1);
  EXPECT_EQ(rows[3]["state_hash"], json::parse(carom(kGas + "--json").out)["state_hash"]);
  EXPECT_NEAR(rows[3]["collisions"].get<double>(), 1.2 * 2e4 * 1.5, 2000);
}

// These are ratios of one thread's processor time, which the load on the machine moves little.
TEST_F(SpeedTools, BenchFindsParallelismOnlyWhereThereAreTasks) {
  for (const std::string solver : {"exact", "contact"}) {
    const Result result = carom("bench --counts 10,4e4 --threads 1 --until 1 --json --set run.solver=" + solver);
    ASSERT_EQ(result.status, 0) << result.err;
    const json rows = json::parse(result.out)["rows"];
    EXPECT_GE(rows[0]["parallelism"], 1) << solver;
    EXPECT_LT(rows[0]["parallelism"], 1.2) << solver;
    EXPECT_GT(rows[1]["parallelism"], solver == "exact" ? 4 : 1.2) << solver;
  }
}

TEST_F(SpeedTools, BenchPlotsAScenesNameAsText) {
  write("a<b&.toml", "[run]\nuntil = 1\n[[fill]]\ncount = 300\narea_fraction = 0.2\ntemperature = 1\n");
  const Result result = carom("bench 'a<b&.toml' --threads 1 --plot plot.svg");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, testing::ContainsRegex("collisions/s.*\n +300 +1 "));
  EXPECT_THAT(read("plot.svg"), HasSubstr(">a&lt;b&amp;.toml ("));
}

TEST_F(SpeedTools, BenchRefusesBadListsAndOutputsBeforeItRuns) {
  for (const char* const arguments : {"--counts 10,,20", "--counts 0", "--threads 1,x", "--until 0"}) {
    const Result result = carom(std::string("bench ") + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_EQ(result.out, "");
  }
  const Result unwritable = carom("bench --plot nowhere/plot.svg");
  EXPECT_EQ(unwritable.status, 1);
  EXPECT_EQ(unwritable.out, "");
}

TEST_F(SpeedTools, AProfileAccountsForEveryEventAndChangesNoBit) {
  const json summary = json::parse(carom(kGas + "--json --profile").out);
  EXPECT_EQ(summary["state_hash"], json::parse(carom(kGas + "--json").out)["state_hash"]);
  const json& profile = summary["profile"];
  EXPECT_EQ(profile["counts"]["events"].get<double>() - profile["counts"]["undone_events"].get<double>(),
            summary["collisions"].get<double>());
  for (const char* const stage : {"broadphase", "filter", "impacts", "pair_set", "colouring", "update", "seams"}) {
    EXPECT_GT(profile["stage_seconds"][stage], 0) << stage;
  }
  EXPECT_EQ(profile["idle_seconds"].size(), 2);
  EXPECT_THAT(carom(kGas + "--profile").out, HasSubstr("idle, thread 1"));
}

TEST_F(SpeedTools, ATraceHasASpanForEachWindowAndOneJoinFewerThanTiles) {
  const json summary = json::parse(carom(kGas + "--json --profile --trace trace.json").out);
  const json trace = json::parse(read("trace.json"));
  std::map<std::string, int> spans;
  for (const json& event : trace["traceEvents"]) ++spans[event["name"]];
  EXPECT_EQ(spans["window"], summary["profile"]["counts"]["windows"]);
  EXPECT_GT(spans["join"], 0);
  EXPECT_EQ(spans["tile"] - spans["join"], spans["window"]);
  EXPECT_EQ(spans["run"], 1);
}

}  // namespace
}  // namespace carom::test
