// `carom run` and `carom examples`, from the outside.
#include <fmt/format.h>

#include <cmath>
#include <span>

#include "cli/program.hpp"

namespace carom::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

using Running = Program;
using Refusing = Program;

TEST_F(Running, JsonIsAllThatIsPrintedAndHasEveryKey) {
  const Result run = carom("run gas --set fill.0.count=1e3 --json");
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.err, "");
  EXPECT_THAT(run.out, AllOf(testing::StartsWith("{"), testing::EndsWith("}\n")));
  for (const char* key : {"threads", "simd", "momentum", "max_overlap", "state_hash", "setup_seconds", "run_seconds"}) {
    EXPECT_NE(run.json(key), "null") << key;
  }
  for (const char* key : {"guarded_collisions", "potential_energy", "escaped"}) EXPECT_EQ(run.number(key), 0) << key;
  EXPECT_EQ(run.json("solver"), "\"exact\"");
  EXPECT_EQ(run.json("balls"), "1000");
  EXPECT_EQ(run.number("time"), 5);
  EXPECT_EQ(run.number("collisions"), run.number("pair_collisions") + run.number("wall_collisions"));
  EXPECT_NEAR(run.number("initial_energy"), 1000, 1e-10);
  EXPECT_NEAR(run.number("kinetic_energy"), 1000, 1e-10);
  EXPECT_NEAR(run.number("temperature"), 1, 1e-13);
  EXPECT_NEAR(run.number("pressure"), 0.8, 0.15);
  EXPECT_GT(run.number("pressure_error"), 0);
  EXPECT_EQ(carom("run two-balls --json").json("pressure"), "null");
}

TEST_F(Running, ThreadsAndOutputsNeverChangeTheResult) {
  const std::string gas = "run gas --set fill.0.count=1e5 --until 2 --json ";
  const Result one = carom(gas + "--threads 1");
  for (const char* options : {"--threads 2 --series s.csv --sample-every 0.37", "--threads 5 --events /dev/null"}) {
    const Result other = carom(gas + options);
    for (const char* key : {"state_hash", "collisions", "kinetic_energy", "pressure", "pressure_error"}) {
      EXPECT_EQ(other.json(key), one.json(key)) << key << " with " << options;
    }
  }
  EXPECT_NE(carom(gas + "--set fill.0.seed=2").json("state_hash"), one.json("state_hash"));
}

TEST_F(Running, ItStartsMoreThreadsThanCoresIfAsked) {
  const Result run = shell(R"(
    carom run gas --set fill.0.count=5e4 --until 1e6 --threads $(($(nproc) + 3)) >/dev/null &
    for try in $(seq 400); do
      (($(ls /proc/$!/task | wc -l) >= $(nproc) + 3)) && echo enough && break
      sleep 0.05
    done
    kill $!; wait)");
  EXPECT_EQ(run.out, "enough\n");
}

TEST_F(Running, FewBodiesGetATableOfBeforeAndAfter) {
  const std::string text = carom("run two-balls").out;
  EXPECT_THAT(text, testing::ContainsRegex("Before.*\"light\" +1 +2 +0 +2 +0 +2\n.*total +4 +-1 +0 +3.5\n"
                                           ".*After.*\"heavy\" +3 +0.5 +0 +1.5 +0 +0.375\n.*total +4 +-1 +0 +3.5\n"));
  EXPECT_THAT(carom("run gas --set fill.0.count=2000").out, AllOf(HasSubstr("2,000 balls"), Not(HasSubstr("Before"))));
}

TEST_F(Running, TablesHoldTheTextbookNumbers) {
  write("s.toml", R"(
    world = { size = [10, 4] }
    block = [{ position = [6.5, 2], size = [3, 2], mass = 3 }]
    ball = [{ position = [2.5, 2], velocity = [2, 0], name = "shot" }])");
  ASSERT_EQ(carom("run s.toml --until 5.5 --final f.csv --events e.csv --series s.csv --sample-every 2").status, 0);
  EXPECT_EQ(read("f.csv"),
            "id,kind,x,y,vx,vy,radius,mass,spin\n"
            "0,ball,1,2,1,0,0.5,1,0\n"
            "1,block,6,2,-1,0,1.8027756377319946,3,0\n");
  const Table events = table("e.csv");
  ASSERT_EQ(events.size(), 4);
  EXPECT_THAT(events[1], ElementsAre("1", "0", "1", "5", "2", "1", "0", "-3", "0", "2", "0", "0", "0", "-1", "0", "1",
                                     "0", "shot", ""));
  EXPECT_THAT(std::span(events[2]).first(3), ElementsAre("3", "1", "right"));
  EXPECT_THAT(std::span(events[3]).first(3), ElementsAre("5", "0", "left"));
  EXPECT_EQ(read("s.csv"),
            "time,kinetic_energy,potential_energy,px,py,collisions,temperature,pressure,collision_rate\n"
            "0,2,0,2,0,0,2,nan,nan\n"
            "2,2,0,2,0,1,0.5,0,0.5\n"
            "4,2,0,-4,0,2,0.5,0.10714285714285714,0\n");
}

TEST_F(Running, EventsAreAllThereAndInOrder) {
  const Result run = carom("run gas --set fill.0.count=5000 --set world.periodic=[true,false] --events e.csv --json");
  const Table events = table("e.csv");
  ASSERT_EQ(events.size(), run.number("collisions") + 1);
  EXPECT_TRUE(std::is_sorted(events.begin() + 1, events.end(),
                             [](const auto& a, const auto& b) { return std::stod(a[0]) < std::stod(b[0]); }));
}

TEST_F(Running, TheLastSampleSurvivesRounding) {
  ASSERT_EQ(carom("run two-balls --until 0.3 --series s.csv --sample-every 0.1").status, 0);
  ASSERT_EQ(table("s.csv").size(), 5);
  EXPECT_EQ(table("s.csv").back()[0], "0.3");
  ASSERT_EQ(carom("run two-balls --until 0 --series s.csv").status, 0);
  EXPECT_EQ(table("s.csv").size(), 2);
}

TEST_F(Running, NamesStayText) {
  const Result run =
      carom(R"(run two-balls --set 'ball.0.name="=1+1"' --set 'ball.1.name="a,\"b\u001b"' --events e.csv)");
  EXPECT_THAT(read("e.csv"), testing::EndsWith(",\"'=1+1\",\"a,\"\"b\x1b\"\n"));
  EXPECT_THAT(run.out, AllOf(HasSubstr("=1+1"), Not(HasSubstr("\x1b"))));
}

TEST_F(Running, NamesPassForNeitherFormulasNorIds) {
  write("-s.toml", R"(
    peg = [{ position = [3, 0], name = "7" }]
    ball = [{ position = [0, 0], velocity = [1, 0], name = " =1+1" }])");
  ASSERT_EQ(carom("run --until 5 --events e.csv -- -s.toml").status, 0);
  EXPECT_EQ(table("e.csv").at(1).at(2), "peg.0");
  EXPECT_THAT(read("e.csv"), testing::EndsWith(",\"' =1+1\",7\n"));
}

TEST_F(Running, APrintedExampleRunsLikeTheBuiltInOne) {
  EXPECT_THAT(carom("examples").out, testing::ContainsRegex("\ncradle +Newton's cradle"));
  EXPECT_EQ(shell("carom examples cradle > mine.toml && carom run mine.toml --json").json("state_hash"),
            carom("run cradle --json").json("state_hash"));
}

TEST_F(Running, AJamExitsWithThreeAndKeepsWhatWasWritten) {
  const Result run = carom(
      "run piston --set fill.0.count=1 --set fill.0.temperature=0 --set fill.0.radius=99 "
      "--until 1e4 --final f.csv --series s.csv --json");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.json("error"), HasSubstr("jam"));
  EXPECT_GT(run.number("time"), 4000);
  EXPECT_THAT(run.err, AllOf(HasSubstr("jam"), HasSubstr("ball 0"), HasSubstr("\"piston\""), HasSubstr("left side")));
  EXPECT_EQ(table("f.csv").size(), 3);
  EXPECT_EQ(table("s.csv").back()[0], "4000");
}

TEST_F(Running, AJamSaysWhetherItIsForWantOfRoom) {
  write("s.toml", R"(
    world = { size = [40, 10], gravity = [0, -10], friction = 2, restitution = 0 }
    ball = [{ position = [3.6, 0.5] }]
    block = [{ position = [2, 1.1], size = [2, 2], velocity = [2, 0], mass = inf }])");
  EXPECT_THAT(carom("run s.toml --until 17").err, AllOf(HasSubstr("friction locks"), HasSubstr("ball 0")));
  EXPECT_THAT(carom("run s.toml --until 19 --set world.friction=0.2").err, HasSubstr("no room"));
}

TEST_F(Running, ASignalLeavesWholeOutputs) {
  for (const auto& [name, status] : {std::pair{"INT", 130}, {"TERM", 143}}) {
    const Result run = shell(fmt::format(R"(
      rm -f *.csv
      carom run gas --set fill.0.count=2000 --until 1e8 --json --final f.csv --series s.csv --sample-every 1 &
      until [ -s s.csv ] || ! kill -0 $!; do sleep 0.01; done
      kill -{} $!; wait $!)",
                                         name));
    EXPECT_EQ(run.status, status);
    EXPECT_EQ(table("f.csv").size(), 2001);
    EXPECT_EQ(std::stod(table("s.csv").back()[0]), std::floor(run.number("time")));
  }
}

TEST_F(Running, ProgressShowsOnATerminal) {
  const Result run = shell("script -qec 'timeout 1 carom run seven-balls --until 1e12' /dev/null");
  EXPECT_THAT(run.out, testing::ContainsRegex("%  t = .* collisions/s .* left"));
}

TEST_F(Refusing, BadUsageExitsWithTwoAndNamesTheCause) {
  write("endless.toml", "[[ball]]\nposition = [0, 0]\n");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "subcommand"},
      {"rnu gas", "\"run\""},
      {"run", "SCENE"},
      {"run cradel", "\"cradle\""},
      {"run absent.toml", "absent.toml: cannot be read: No such file"},
      {"run ./", "Is a directory"},
      {"run cradle gas", "too many"},
      {"run cradle --untill 3", "\"--until\""},
      {"run cradle --until -1", "--until must be at least 0"},
      {"run cradle --until nan", "finite"},
      {"run cradle --until 1,5", "\"1,5\""},
      {"run cradle --threads 0", "--threads needs a whole number from 1"},
      {"run cradle --threads 2.5", "whole"},
      {"run cradle --sample-every 1", "--series"},
      {"run cradle --series s.csv --sample-every 0", "positive"},
      {"run cradle --series s.csv --sample-every 1e-300", "limit"},
      {"run cradle --final a.csv --events ./a.csv", "two outputs"},
      {"run endless.toml", "--until"},
      {"run endless.toml --until 1 --final ./endless.toml", "is the input"},
      {"examples gaz", "\"gas\""}};
  for (const auto& [arguments, cause] : cases) {
    const Result run = carom(arguments);
    EXPECT_EQ(run.status, 2) << arguments;
    EXPECT_THAT(run.err, HasSubstr(cause)) << arguments;
    EXPECT_EQ(run.out, "") << arguments;
  }
  EXPECT_THAT(files(), ElementsAre("endless.toml"));
}

TEST_F(Refusing, NoFileIsLostToBadInputOrToAnotherBadOutput) {
  write("f.csv", "final");
  write("s.csv", "series");
  const std::string run = "run gas --until 1e9 --final f.csv --series s.csv ";
  EXPECT_EQ(carom(run + "--set world.restitution=2").status, 2);
  const Result unwritable = carom(run + "--events absent/e.csv");
  EXPECT_EQ(unwritable.status, 1);
  EXPECT_THAT(unwritable.err, HasSubstr("absent/e.csv: cannot be written: No such file"));
  EXPECT_EQ(carom(run + "--events .").status, 1);
  EXPECT_EQ(read("f.csv") + read("s.csv"), "finalseries");
}

TEST_F(Refusing, AFailedWriteExitsWithOneAndKeepsTheOldState) {
  write("f.csv", "old");
  const Result run = shell("ulimit -f 8; carom run gas --set fill.0.count=1000 --final f.csv");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("f.csv: cannot be written"));
  EXPECT_EQ(read("f.csv"), "old");
  EXPECT_THAT(files(), UnorderedElementsAre("f.csv"));
  for (const char* output : {"--events /dev/full", "--series /dev/full", "--final /dev/full", ">/dev/full"}) {
    EXPECT_EQ(carom(std::string("run cradle ") + output).status, 1) << output;
  }
}

TEST_F(Refusing, InputPastALimitNeedsLittleMemoryToBeRefused) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "A sanitizer reserves more address space than the limit";
#endif
  const std::vector<std::pair<std::string, std::string>> cases{
      {"carom run gas --set fill.0.count=1e12", "count 1000000000000 is past the limit"},
      {"carom run gas --set fill.0.count=1e7", "count 10000000 needs 2 GB of memory"},
      {"truncate -s 8G big.toml; carom run big.toml", "limit of 64 MiB"},
      {"yes '# more' | carom run /dev/stdin", "limit of 64 MiB"},
      {"yes a. | head -n 1000000 | tr -d '\\n' | carom run /dev/stdin", "nesting"},
      {"(echo 'wall = [{points = ['; yes '[0,1],' | head -n 1000001; echo ']}]') | carom run /dev/stdin", "limit"}};
  for (const auto& [command, cause] : cases) {
    const Result run = shell("ulimit -v 800000; " + command + " --threads 2");
    EXPECT_EQ(run.status, 2) << command;
    EXPECT_THAT(run.err, HasSubstr(cause)) << command;
  }
}

}  // namespace
}  // namespace carom::test
