// Measurements and checkpoints, as a user meets them.
#include <fmt/format.h>

#include "cli/program.hpp"
#include "frames/gsd_reader.hpp"

namespace carom::test {
namespace {

using testing::HasSubstr;

class Resume : public Program {
 protected:
  void SetUp() override {
    Program::SetUp();
    write("scene.toml", R"(
      world = { size = [20, 16], periodic = [true, false], restitution = 0.99, friction = 0.1 }
      run = { until = 3, measure_from = 0.5, side_forces = true }
      wall = [{ points = [[5, 5], [12, 8]], name = "roof" }]
      fill = [{ count = 120, radius = [0.4, 0.5], layout = "random", temperature = 2, name = "gas" }])");
  }

  /// Options for every output, to files whose names begin with `stem`.
  static std::string outputs(const std::string& stem) {
    return fmt::format(
        " --json --series {0}-series.csv --events {0}-events.csv --rdf {0}-rdf.csv --speeds {0}-speeds.csv --msd "
        "{0}-msd.csv --psi6 {0}-psi6.csv --frames {0}-frames.csv --frames {0}.xyz --frames {0}.gsd --final "
        "{0}-final.csv",
        stem);
  }

  [[nodiscard]] Result succeed(const std::string& arguments) const {
    Result result = carom(arguments);
    EXPECT_EQ(result.status, 0) << arguments << "\n" << result.err;
    return result;
  }

  /// The frames of a GSD file, each as its number, its time and where its bodies are.
  [[nodiscard]] std::vector<std::tuple<std::uint64_t, double, std::vector<Vec2>>> film(const std::string& name) const {
    const std::string folder = shell("printf %s \"$PWD\"").out;
    frames::GsdReader reader(folder + "/" + name);
    std::vector<std::tuple<std::uint64_t, double, std::vector<Vec2>>> all;
    for (std::size_t index = 0; index < reader.size(); ++index) {
      const frames::Frame frame = reader.frame(index);
      all.emplace_back(frame.number, frame.time, frame.positions);
    }
    return all;
  }

  void expect_same_run(const Result& whole, const Result& parts) const {
    const auto results = [](const Result& result) {
      const std::size_t first = result.out.find("\"collisions\"");
      return result.out.substr(first, result.out.find("\"setup_seconds\"") - first);
    };
    EXPECT_EQ(results(parts), results(whole));
    for (const std::string end : {"-series.csv", "-events.csv", "-rdf.csv", "-speeds.csv", "-msd.csv", "-psi6.csv",
                                  "-frames.csv", ".xyz", "-final.csv"}) {
      EXPECT_GT(table("whole" + end).size(), 3U) << end;
      EXPECT_TRUE(read("parts" + end) == read("whole" + end)) << end;
    }
    EXPECT_TRUE(film("parts.gsd") == film("whole.gsd"));
  }
};

TEST_F(Resume, EveryOutputAndAverageIsThatOfAnUnbrokenRun) {
  for (const std::string options : {"--set run.solver=exact --sample-every 0.125 --samples-per-decade 8",
                                    "--set run.solver=exact --sample-every 0.125 --set 'world.periodic=[true, true]'",
                                    "--set run.solver=contact --sample-every 0.125 --set 'world.gravity=[0, -5]'"}) {
    SCOPED_TRACE(options);
    const std::string start = "run scene.toml --frame-every 0.25 " + options;
    const Result whole = succeed(start + " --threads 2" + outputs("whole"));
    (void)succeed(start + " --threads 1 --until 0.31 --checkpoint c" + outputs("parts"));
    (void)succeed("resume c --threads 3 --until 1.5 --checkpoint c" + outputs("parts"));
    (void)succeed("resume c --until 2.77" + outputs("parts"));  // What this one writes lies past the checkpoint.
    expect_same_run(whole, succeed("resume c --threads 1" + outputs("parts")));
  }
}

TEST_F(Resume, NewFilesBeginWhereTheOldOnesEnd) {
  for (const std::string solver : {"exact", "contact"}) {
    const std::string start = "run scene.toml --sample-every 0.1 --frame-every 0.1 --set run.solver=" + solver;
    (void)succeed(start + outputs("whole"));
    (void)succeed(start + " --until 0.7 --checkpoint c" + outputs("first"));  // 7 x 0.1 is a rounding past 0.7.
    (void)succeed("resume c" + outputs("second"));
    for (const std::string end : {"-series.csv", "-events.csv", "-msd.csv", "-psi6.csv", "-frames.csv"}) {
      EXPECT_EQ(table("first" + end).size() + table("second" + end).size() - 1, table("whole" + end).size())
          << solver << end;
    }
  }
}

TEST_F(Resume, SignalsAndKillsAtAnyMomentLoseNothing) {
  const std::string start = "run scene.toml --threads 1 --until 150 --sample-every 1 --frame-every 5";
  const Result whole = succeed(start + outputs("whole"));
  const Result parts = shell(fmt::format(R"(
    carom {0} --checkpoint c --checkpoint-minutes 1e-9 {1} >/dev/null &
    until [ -e c ]; do sleep 0.01; done
    kill -KILL $!; wait
    RANDOM=1
    for signal in KILL TERM KILL KILL INT KILL KILL KILL; do
      timeout --preserve-status -s $signal 0.0$((30 + RANDOM % 60)) \
        carom resume c --threads 1 --checkpoint c --checkpoint-minutes 1e-9 {1} >/dev/null
      status=$?
      [ $status = 0 ] || [ $status -gt 128 ] || exit $status
    done
    carom resume c --threads 2 {1})",
                                         start, outputs("parts")));
  ASSERT_EQ(parts.status, 0) << parts.err;
  expect_same_run(whole, parts);
}

TEST_F(Resume, ASignalLeavesACheckpointOfThatMoment) {
  const Result stopped = shell(R"(
    carom run scene.toml --set world.restitution=1 --set world.friction=0 --until 1e9 --checkpoint c --json &
    until [ -e c ]; do sleep 0.01; done
    kill -TERM $!; wait $!)");
  EXPECT_EQ(stopped.status, 143);
  EXPECT_THAT(stopped.err, HasSubstr("carom resume"));
  EXPECT_EQ(succeed("resume c --json --until " + stopped.json("time")).json("state_hash"), stopped.json("state_hash"));
}

TEST_F(Resume, RefusalsExit2AndChangeNoFile) {
  (void)succeed("run scene.toml --until 1 --checkpoint c --series s.csv --rdf g.csv --events e.csv");
  write("short", read("c").substr(0, 500));
  write("e.csv", "edited\n");
  const std::string series = read("s.csv");
  for (const auto& [arguments, cause] : {std::pair("short", "short: cannot be resumed: it is cut short"),
                                         {"scene.toml", "not a checkpoint"},
                                         {"missing", "No such file"},
                                         {"c --until 0.5", "must be at least 1"},
                                         {"c --events e.csv", "e.csv: cannot be carried on"},
                                         {"c --final c", "is the input"},
                                         {"c --rdf g.csv --bins 7", "cannot change"},
                                         {"c --rdf g.csv --rdf-range 99", "past the limit"},
                                         {"c --checkpoint-minutes 1", "no effect"},
                                         {"c --set run.measure_from=0.7", "must be at least 1"}}) {
    const Result result = carom(std::string("resume --series s.csv ") + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
  EXPECT_EQ(read("s.csv"), series);
  EXPECT_EQ(read("e.csv"), "edited\n");
}

}  // namespace
}  // namespace carom::test
