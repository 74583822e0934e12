#include <fmt/format.h>
#include <unistd.h>

#include <memory>

#include "base/stopwatch.hpp"
#include "command.hpp"
#include "import/spelling.hpp"
#include "model/limits.hpp"
#include "output/output_file.hpp"
#include "process.hpp"
#include "scene/writer.hpp"
#include "stress_report.hpp"
#include "wording.hpp"

namespace carom::cli {
namespace {

constexpr std::int64_t kDefaultTrials = 15'400;
constexpr std::int64_t kMaxTrials = 1'000'000'000'000;
constexpr std::size_t kMostFailedScenes = 10;

struct StressOptions {
  std::optional<std::int64_t> seed;
  std::optional<std::int64_t> trials;
  std::optional<std::int64_t> threads;
  std::optional<std::int64_t> scene;
  std::string solver = "exact";
  bool json = false;
};

SolverKind stress_solver_named(const std::string& word) {
  for (const SolverKind solver : {SolverKind::exact, SolverKind::contact}) {
    if (word == word_of(solver)) return solver;
  }
  throw InputError(fmt::format("--solver is exact or contact, not {}", in_quotes(word)));
}

stress::Results run_trials(const StressOptions& options, const stress::Settings& settings) {
  const std::int64_t trials = options.trials.value_or(kDefaultTrials);
  const auto threads = static_cast<int>(options.threads.value_or(0));
  const ThreadAllowance allowance(threads);
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const auto show = [&](const std::string& line) {
    if (terminal) std::fputs(fmt::format("\r{}\x1b[K", line).c_str(), stderr);
  };
  catch_stop_signals();
  stress::Results results = Arena(threads).execute([&] {
    return stress::run_stress(settings, trials, [&](std::int64_t done) {
      show(fmt::format("{} of {}", grouped(done), counted(trials, "trial")));
      return stop_signal() == 0;
    });
  });
  show("");
  return results;
}

/// A file that cannot be written must not cost the table: its trial can still be printed with --scene.
void write_failed_scenes(StressReport& report) {
  for (const stress::Failure& failure : report.results.failures) {
    if (report.files.size() == kMostFailedScenes) return;
    const std::string path =
        fmt::format("stress-{}-{}-{}.toml", word_of(report.settings.solver), report.settings.seed, failure.trial);
    try {
      OutputFile file(path, OutputFile::Mode::whole);
      file.write(stress::make_trial(report.settings, failure.trial).text);
      file.close();
    } catch (const OutputError& error) {
      return complain(fmt::format("{}; --scene {} prints that scene", error.what(), failure.trial));
    }
    report.files.push_back(path);
  }
}

int run_stress_command(const StressOptions& options) {
  StressReport report{.settings = {.seed = static_cast<std::uint64_t>(options.seed.value_or(1)),
                                   .solver = stress_solver_named(options.solver)}};
  if (options.scene) {
    if (options.trials || options.json) throw InputError("--scene runs nothing, so it takes no --trials or --json");
    print(stress::make_trial(report.settings, *options.scene).text);
    return kDone;
  }
  const Stopwatch watch;
  report.results = run_trials(options, report.settings);
  report.seconds = watch.seconds();
  write_failed_scenes(report);
  print(options.json ? as_json(report) : as_text(report));
  if (report.results.total.failures > 0) return kFailed;
  if (stop_signal() == 0) return kDone;
  complain("stopped by a signal; the table holds the trials that were done");
  return kSignalStatus + stop_signal();
}

}  // namespace

Action declare_stress(Command& command) {
  const auto options = std::make_shared<StressOptions>();
  command.option({"--seed", "N", "Another seed gives other scenes. Default: 1"}, options->seed, 0,
                 std::numeric_limits<std::int64_t>::max());
  command.option(
      {"--trials", "N", fmt::format("In all, shared among families and speeds. Default: {}", kDefaultTrials)},
      options->trials, 1, kMaxTrials);
  command.option({"--solver", "S", "exact or contact. Default: exact"}, options->solver);
  command.option({"--threads", "N", "Default: every core. Never changes the table"}, options->threads, 1, kMaxThreads);
  command.flag("--json", "Print the results as one JSON object", options->json);
  command.option({"--scene", "N", "Print the scene of trial N, and run nothing"}, options->scene, 0, kMaxTrials);
  command.footer(
      "Examples:\n"
      "  carom stress --trials 1e6\n"
      "  carom stress --scene 114 > bullet.toml && carom run bullet.toml --verify\n"
      "\n"
      "Exit status: 0 if no trial fails. Otherwise 1, and the first scenes that failed are written to this folder.");
  return [options] { return run_stress_command(*options); };
}

}  // namespace carom::cli
