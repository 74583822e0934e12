// No file is lost or spoilt, whatever else is named, running or failing.
#include <fmt/format.h>

#include "cli/program.hpp"

namespace carom::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using testing::UnorderedElementsAre;

using Keeping = Program;

/// Starts a run with no end, and waits until it writes.
std::string in_background(std::string_view options, std::string_view prefix = "") {
  return fmt::format(R"(
    {} carom run gas --set fill.0.count=500 --until 1e8 --series s.csv --sample-every 1 {} >/dev/null &
    first=$!
    until [ -s s.csv ] || ! kill -0 $first; do sleep 0.01; done
    )",
                     prefix, options);
}

TEST_F(Keeping, OnlyTheFinalStateMayReplaceAnImportedTable) {
  write("in.csv", "x,y,vx\n1,2,1\n");
  write("s.toml", "run.until = 1\nimport = [{file = 'in.csv'}]");
  for (const char* option : {"--series", "--events", "--frames", "--msd", "--speeds", "--checkpoint", "--trace"}) {
    const Result run = shell(fmt::format("ln -sf in.csv link.csv; carom run s.toml {} link.csv", option));
    EXPECT_EQ(run.status, 2) << option;
    EXPECT_THAT(run.err, HasSubstr("imports")) << option;
  }
  EXPECT_EQ(read("in.csv"), "x,y,vx\n1,2,1\n");
  EXPECT_EQ(carom("run s.toml --final in.csv").status, 0);
  EXPECT_EQ(table("in.csv").at(1).at(2), "2");
}

TEST_F(Keeping, TwoNamesOfOneFileAreRefused) {
  for (const char* links : {"ln -s a.csv b.csv", "ln -s c.csv a.csv; ln -s c.csv b.csv", ":>a.csv; ln a.csv b.csv"}) {
    const Result run = shell(fmt::format("rm -f *.csv; {}; carom run cradle --series a.csv --events b.csv", links));
    EXPECT_EQ(run.status, 2) << links;
    EXPECT_THAT(run.err, HasSubstr("two outputs")) << links;
  }
}

TEST_F(Keeping, ASecondRunGetsNoFileOfTheFirst) {
  write("old.csv", "old");
  const Result run = shell(in_background("--final f.csv --checkpoint c.ckpt --frames r.gsd") + R"(
    ln s.csv hard.csv
    for output in "--series s.csv" "--final s.csv" "--series hard.csv" "--final f.csv" "--checkpoint c.ckpt" \
        "--frames r.gsd"; do
      cp old.csv old$((++n)).csv
      carom run cradle --events old$n.csv $output 2>&1 | grep -c 'another run is writing it' &
    done | tr -d '\n'
    kill -9 $first; wait
    carom run cradle --series s.csv --final f.csv --checkpoint c.ckpt >/dev/null)");
  EXPECT_EQ(run.out, "111111");
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(shell("cat old?.csv").out, "oldoldoldoldoldold");
}

TEST_F(Keeping, AFailedWriteLeavesTheFileBehindALink) {
  write("real.csv", "old");
  const std::string run = "carom run gas --set fill.0.count=1000 --until 0 --final f.csv";
  EXPECT_EQ(shell("ln -s real.csv f.csv; ulimit -f 8; " + run).status, 1);
  EXPECT_EQ(read("real.csv"), "old");
  EXPECT_EQ(shell(run + " && test -L f.csv").status, 0);
  EXPECT_EQ(table("real.csv").size(), 1001);
  EXPECT_THAT(files(), UnorderedElementsAre("f.csv", "real.csv"));
}

TEST_F(Keeping, AFailedWriteLeavesTheCheckpointInAFolderThatTakesNoFiles) {
  const std::string setting = R"(
    mkdir -p locked spare; export TMPDIR=$PWD/spare; touch locked/c.ckpt; chmod a-w locked; trap 'chmod u+w locked' EXIT
    ((EUID == 0)) && as_user="setpriv --bounding-set -dac_override --inh-caps -dac_override"
    $as_user touch locked/probe 2>/dev/null && exit 77
    )";
  const std::string run = "$as_user carom run gas --set fill.0.count=1000 --checkpoint locked/c.ckpt --until ";
  const int status = shell(setting + run + "1").status;
  if (status == 77) GTEST_SKIP() << "No folder is closed to this user";
  ASSERT_EQ(status, 0);
  EXPECT_EQ(shell(setting + "ulimit -f 8; " + run + "2").status, 1);
  EXPECT_EQ(shell("rmdir spare && carom resume locked/c.ckpt --until 1 --json").json("time"), "1.0");
}

TEST_F(Keeping, AnOpenDescriptorIsWrittenWhereItStands) {
  for (const char* output : {"--final /dev/stdout >>log", "--series /dev/stderr 2>>log", "--events /dev/fd/5 5>>log",
                             "--series log >>log"}) {
    write("log", "earlier\n");
    ASSERT_EQ(carom(std::string("run two-balls ") + output).status, 0) << output;
    EXPECT_THAT(read("log"), testing::ContainsRegex("^earlier\n(id,kind|time),")) << output;
  }
  ASSERT_EQ(carom("run two-balls --final /dev/stdout --json >log").status, 0);
  EXPECT_THAT(read("log"), AllOf(StartsWith("id,kind"), HasSubstr("\n1,ball"), testing::EndsWith("}\n")));
}

TEST_F(Keeping, ALostTerminalStopsARunInGoodOrderUnlessUnderNohup) {
  const std::string outputs = "--final f.csv --checkpoint c.ckpt";
  EXPECT_EQ(shell(in_background(outputs, "env --default-signal=HUP") + "kill -HUP $first; wait $first").status, 129);
  EXPECT_EQ(table("f.csv").size(), 501);
  EXPECT_EQ(shell("rm s.csv" + in_background("", "nohup") + "kill -HUP $first; kill $first; wait $first").status, 143);
}

TEST_F(Keeping, AnOutputThatFailsTakesNoOtherWithIt) {
  const std::string run = "carom run gas --set fill.0.count=500 --until 1e8 --final f.csv --checkpoint c.ckpt ";
  for (const char* ending : {"--events /dev/stdout | head -n 1000; exit ${PIPESTATUS[0]}", "--events e.csv"}) {
    const Result result = shell("rm -f f.csv; ulimit -f 500; " + run + ending);
    EXPECT_EQ(result.status, 1) << ending;
    EXPECT_THAT(result.err, HasSubstr("cannot be written")) << ending;
    EXPECT_EQ(table("f.csv").size(), 501) << ending;
  }
  // The checkpoint is still the one that the events are whole up to.
  ASSERT_EQ(carom("resume c.ckpt --until 1 --events e.csv").status, 0);
  ASSERT_EQ(carom("run gas --set fill.0.count=500 --until 1 --events whole.csv").status, 0);
  EXPECT_EQ(read("e.csv"), read("whole.csv"));
}

TEST_F(Keeping, ARunThatFailsAtItsStartLeavesTheOldFinalState) {
  write("f.csv", "old");
  EXPECT_EQ(carom("run cradle --final f.csv --checkpoint /dev/full").status, 1);
  EXPECT_EQ(read("f.csv"), "old");
}

TEST_F(Keeping, ThreadsThatCannotStartAreDoneWithout) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "A sanitizer reserves more address space than the limit";
#endif
  const std::string run = "carom run gas --set fill.0.count=2e4 --until 1 --json --threads ";
  const Result limited = shell("ulimit -v 50000; " + run + "8");
  EXPECT_EQ(limited.status, 0);
  EXPECT_THAT(limited.err, HasSubstr("and not 8"));
  const Result crowded = shell(run + "1024");
  EXPECT_LE(crowded.number("threads"), std::max(8, 4 * std::stoi(shell("nproc").out)));
  EXPECT_EQ(limited.json("state_hash"), crowded.json("state_hash"));
}

}  // namespace
}  // namespace carom::test
