// carom-mpi under a real mpirun, on shared memory and the loopback interface only.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/program.hpp"

namespace carom::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kScene = R"(
[world]
size = [90, 60]
periodic = [true, false]
friction = 0.2
[run]
until = 2
side_forces = true
[side.top]
temperature = 3
[[wall]]
points = [[20, 30], [40, 30]]
spin = 0.3
name = "paddle"
[[block]]
position = [70, 30]
size = [4, 2]
mass = 9
[[fill]]
count = 1300
temperature = 1
name = "large"
[[fill]]
count = 1200
radius = 0.2
temperature = 1
color = "#ff8800"
)";

constexpr std::array kFiles{"f.gsd",      "f.xyz",   "f.csv",    "final.csv",  "events.csv",   "series.csv", "rdf.csv",
                            "speeds.csv", "msd.csv", "psi6.csv", "fields.csv", "contacts.csv", "c.ckpt"};
constexpr std::string_view kOutputs =
    "--frames f.gsd --frames f.xyz --frames f.csv --frame-every 0.5 --final final.csv --events events.csv --series "
    "series.csv --rdf rdf.csv --speeds speeds.csv --msd msd.csv --psi6 psi6.csv --fields fields.csv --contacts "
    "contacts.csv --sample-every 0.5 --checkpoint c.ckpt --json";

class Mpi : public Program {
 protected:
  /// The start of a command. With 0 ranks, it is carom's.
  static std::string on(int ranks, std::string_view links = "vader") {
    if (ranks == 0) return "carom";
    return fmt::format(
        "timeout 60 '{}' --quiet --allow-run-as-root --oversubscribe --mca btl self,{} --mca btl_tcp_if_include lo "
        "--mca oob_tcp_if_include lo -n {} '{}'",
        CAROM_MPIRUN, links, ranks, CAROM_MPI_PROGRAM);
  }

  /// What --json says of the world, and not of the run.
  static nlohmann::json world_in(const Result& result) {
    nlohmann::json json = nlohmann::json::parse(result.out);
    for (const char* key : {"ranks", "threads", "setup_seconds", "run_seconds"}) json.erase(key);
    return json;
  }

  void expect_one_message(const Result& result, int status, const std::string& words) {
    EXPECT_EQ(result.status, status) << result.err;
    EXPECT_THAT(result.err, HasSubstr(words));
    EXPECT_EQ(result.err.find("carom: "), result.err.rfind("carom: ")) << result.err;
  }

  /// Starts a long run, and once it has a checkpoint and some rows, sends a signal to its last rank.
  [[nodiscard]] Result signal_one_rank(const std::string& signal) const {
    write("rank", "#!/bin/bash\necho $$ >pid.$OMPI_COMM_WORLD_RANK\nexec '" CAROM_MPI_PROGRAM "' \"$@\"\n");
    const std::string mpirun = on(3).substr(0, on(3).rfind(" '"));
    return shell(
        fmt::format("{} bash rank run s.toml --until 1e5 --series s.csv --sample-every 0.1 --checkpoint c.ckpt "
                    "--checkpoint-minutes 1e-4 &\n"
                    "until [[ -s c.ckpt && $(wc -l <s.csv) -gt 4 ]] || ! kill -0 $!; do sleep 0.05; done 2>/dev/null\n"
                    "kill -{} $(<pid.2); wait $!",
                    mpirun, signal));
  }
};

TEST_F(Mpi, WritesTheFilesOfOneProcessAndResumesOnAnyRanks) {
  write("s.toml", std::string(kScene));
  const auto in_two_parts = [&](const std::string& folder, const std::string& first, const std::string& second) {
    return shell(
        fmt::format("mkdir {0} && cd {0} && {1} run ../s.toml --until 1 {3} >/dev/null && {2} resume c.ckpt {3}",
                    folder, first, second, kOutputs));
  };
  const Result alone = in_two_parts("alone", on(0), on(0));
  const Result spread = in_two_parts("spread", on(3), on(2, "tcp"));
  const Result back = in_two_parts("back", on(5), on(0));
  ASSERT_EQ(alone.status + spread.status + back.status, 0) << alone.err << spread.err << back.err;
  EXPECT_EQ(alone.number("ranks"), 1);
  EXPECT_EQ(spread.number("ranks"), 2);
  EXPECT_GT(alone.number("collisions"), 2000);
  EXPECT_EQ(world_in(spread), world_in(alone));
  EXPECT_EQ(world_in(back), world_in(alone));
  for (const std::string file : kFiles) {
    EXPECT_FALSE(read("alone/" + file).empty()) << file;
    EXPECT_TRUE(read("spread/" + file) == read("alone/" + file)) << file;
    EXPECT_TRUE(read("back/" + file) == read("alone/" + file)) << file;
  }
}

TEST_F(Mpi, ReadsAScenePipedToItsLeader) {
  const std::string arguments = " run /dev/stdin --json --set fill.0.count=500 --until 1";
  EXPECT_EQ(world_in(shell("carom examples gas | " + on(2) + arguments)),
            world_in(shell("carom examples gas | carom" + arguments)));
}

TEST_F(Mpi, BenchGivesTheHashOfOneProcessAndItsTraffic) {
  const std::string arguments = " bench gas --counts 2e4 --threads 1,2 --until 2 --json";
  const Result spread = shell(on(2) + arguments);
  ASSERT_EQ(spread.status, 0) << spread.err;
  EXPECT_EQ(spread.json("state_hash"), shell(on(0) + arguments).json("state_hash"));
  EXPECT_GE(spread.number("messages"), 2);
  EXPECT_GT(spread.number("bytes"), 64 * spread.number("copies"));
  EXPECT_THAT(spread.number("copies"), testing::AllOf(testing::Gt(100), testing::Lt(2500)));
}

TEST_F(Mpi, EndsAllRanksWithOneMessage) {
  write("jam.toml", R"(
    world = {size = [40, 1.001], restitution = 0}
    run.until = 40
    block = [{position = [38, 0.5005], size = [1, 1], mass = inf, velocity = [-1, 0]}]
    fill = [{count = 18, region = [[0, 0], [37, 1.001]]}]
  )");
  expect_one_message(shell(on(2) + " run pile"), 2,
                     "pile: has gravity and loss, and so is bound for the contact solver");
  expect_one_message(shell(on(2) + " run two-balls --verify"), 2, "--verify cannot be spread");
  expect_one_message(shell(on(2) + " run two-balls --final none/f.csv"), 1, "none/f.csv: cannot be written");
  expect_one_message(shell(on(2) + " run jam.toml --final f.csv"), 3, "jam at time");
  EXPECT_EQ(table("f.csv").size(), 20U);
}

TEST_F(Mpi, AnOutputThatFailsLeavesTheOthersWhole) {
  write("s.toml", std::string(kScene));
  // The events fail in the middle of a window, and the frame between two ranks' rows.
  for (const std::string failing : {"--events pipe.csv", "--frames pipe.csv"}) {
    const std::string reader = "rm -f f.csv pipe.csv; mkfifo pipe.csv; head -c 500000 pipe.csv >/dev/null & ";
    expect_one_message(shell(fmt::format("{}{} run s.toml --final f.csv {}", reader, on(3), failing)), 1,
                       "Broken pipe");
    EXPECT_EQ(table("f.csv").size(), 2502U) << failing;
  }
}

TEST_F(Mpi, ASignalToOneRankStopsAllInGoodOrder) {
  write("s.toml", std::string(kScene));
  expect_one_message(signal_one_rank("TERM"), 143, "stopped by a signal");
  const double reached = std::stod(table("s.csv").back()[0]);
  EXPECT_EQ(carom(fmt::format("resume c.ckpt --series s.csv --until {}", reached + 1)).status, 0);
}

TEST_F(Mpi, AKilledRankLeavesTheLastCheckpointLoadable) {
  write("s.toml", std::string(kScene));
  EXPECT_EQ(signal_one_rank("KILL").status, 137);
  const std::string until = fmt::format(" --json --until {}", std::stod(table("s.csv").back()[0]) + 1);
  EXPECT_EQ(carom("resume c.ckpt" + until).json("state_hash"), carom("run s.toml" + until).json("state_hash"));
}

}  // namespace
}  // namespace carom::test
