// `carom stress` and --verify, as a user meets them.
#include "cli/program.hpp"

namespace carom::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Program, StressPrintsOneTableForAnyThreadCountAndLeavesNoFile) {
  const Result one = carom("stress --trials 133 --threads 1");
  const Result three = carom("stress --trials 133 --threads 3");
  EXPECT_EQ(one.status, 0) << one.out;
  EXPECT_THAT(one.out, HasSubstr("late-in-time"));
  EXPECT_THAT(one.out, HasSubstr("Carom failed none"));
  EXPECT_EQ(one.out.substr(0, one.out.find("Seed")), three.out.substr(0, three.out.find("Seed")));
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(Program, StressReportsAsJson) {
  const Result result = carom("stress --trials 1e2 --seed 5 --json");
  EXPECT_EQ(result.number("seed"), 5);
  EXPECT_EQ(result.number("trials"), 100);
  EXPECT_EQ(result.number("failures"), 0);
  EXPECT_GT(result.number("control_tunnels"), 20);
}

TEST_F(Program, StressRefusesBadOptions) {
  for (const std::string options : {"--trials 0", "--trials 1.5", "--seed -1", "--scene 3 --json", "--solver fast"}) {
    const Result result = carom("stress " + options);
    EXPECT_EQ(result.status, 2) << options;
    EXPECT_THAT(result.err, HasSubstr(options.substr(0, options.find(' '))));
  }
}

TEST_F(Program, AStressSceneRunsAndVerifyChangesNothingOfIt) {
  ASSERT_EQ(shell("carom stress --scene 120 > bullet.toml").status, 0);
  const Result verified = carom("run bullet.toml --verify --json");
  EXPECT_EQ(verified.status, 0) << verified.err;
  EXPECT_EQ(verified.json("passed"), "true");
  EXPECT_GT(verified.number("collisions"), 5);
  EXPECT_EQ(verified.json("state_hash"), carom("run bullet.toml --json").json("state_hash"));
}

}  // namespace
}  // namespace carom::test
