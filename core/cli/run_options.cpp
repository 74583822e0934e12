// The options of a run, and the outputs that they ask for.
#include "frame_outputs.hpp"
#include "frames/sampler.hpp"
#include "io/tables.hpp"
#include "session.hpp"
#include "world/limits.hpp"
#include "world/validation.hpp"

namespace carom::cli {
namespace {

namespace fs = std::filesystem;

constexpr double kDefaultSamples = 200;
constexpr double kMaxSamples = 1e9;

std::vector<std::string> output_paths(const RunOptions& options) {
  std::vector<std::string> paths = options.frames;
  for (const auto& path : {options.final, options.series, options.events, options.trace}) {
    if (path) paths.push_back(*path);
  }
  return paths;
}

/// Devices and pipes can take several outputs, and so are never the same file.
bool are_same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  if (fs::exists(a, absent)) return fs::is_regular_file(a, absent) && fs::equivalent(a, b, absent);
  return fs::weakly_canonical(fs::absolute(a), absent) == fs::weakly_canonical(fs::absolute(b), absent);
}

/// Throws InputError unless `interval` is a usable time between samples.
SampleClock clock_for(std::string_view option, double interval, const Engine& engine, double until) {
  if (until > interval * kMaxSamples) {
    throw InputError(
        fmt::format("{} {} would take more than the limit of {:g} samples", option, interval, kMaxSamples));
  }
  return {interval, engine.time(), until};
}

void check_interval(std::string_view option, std::optional<double> interval) {
  if (interval && *interval <= 0) throw InputError(fmt::format("{} must be positive, not {}", option, *interval));
}

}  // namespace

void declare_run_options(Command& command, RunOptions& options) {
  command.option({"--until", "T", "The simulated time to stop at, in place of the scene's"}, options.until);
  command.option({"--set", "KEY=VALUE", "Change a value of the scene, as in world.restitution=0.9. Repeatable"},
                 options.overrides);
  command.option({"--threads", "N", "Default: every core. Never changes the result"}, options.threads, 1, kMaxThreads);
  command.flag("--verify", "Check by an independent method that nothing overlaps or passes through", options.verify);
  command.group("Outputs");
  command.flag("--json", "Print the summary as one JSON object", options.json);
  command.option({"--frames", "FILE", "The motion, as .html (a page to open), .gsd, .xyz or .csv. Repeatable"},
                 options.frames);
  command.option({"--frame-every", "DT", "The time between frames. The default suits the number of bodies"},
                 options.frame_every);
  command.option({"--final", "FILE.csv", "The last state, a row for each body"}, options.final);
  command.option({"--events", "FILE.csv", "Every collision, in order of time"}, options.events);
  command.option({"--series", "FILE.csv", "Energy, momentum, temperature and pressure over time"}, options.series);
  command.option({"--sample-every", "DT", "The time between rows of --series. Default: 1/200 of the run"},
                 options.sample_every);
  command.group("Profiling");
  command.flag("--profile", "Add time and counts for each stage to the summary", options.profile);
  command.option({"--trace", "FILE.json", "What each thread did and when, for Perfetto"}, options.trace);
}

void check_run_options(const RunOptions& options, const std::string& input) {
  if (options.until) validate_time("--until", *options.until, 0);
  check_interval("--sample-every", options.sample_every);
  if (options.sample_every && !options.series) throw InputError("--sample-every has no effect without --series");
  check_interval("--frame-every", options.frame_every);
  if (options.frame_every && options.frames.empty()) throw InputError("--frame-every has no effect without --frames");
  for (const std::string& path : options.frames) check_frame_format(path);
  const std::vector<std::string> paths = output_paths(options);
  for (auto path = paths.begin(); path != paths.end(); ++path) {
    if (path->empty()) throw InputError("the name of an output file is empty");
    if (std::error_code absent; fs::is_regular_file(input, absent) && are_same_file(input, *path)) {
      throw InputError(fmt::format("{}: is the input, and cannot be an output too", *path));
    }
    if (std::any_of(paths.begin(), path, [&](const std::string& other) { return are_same_file(*path, other); })) {
      throw InputError(fmt::format("{}: is given for two outputs", *path));
    }
    check_writable(*path);
  }
}

std::vector<std::unique_ptr<Observer>> open_outputs(const RunOptions& options, const std::string& input,
                                                    const Engine& engine, double until) {
  const SampleClock samples =
      clock_for("--sample-every", options.sample_every.value_or(until / kDefaultSamples), engine, until);
  std::vector<std::unique_ptr<Observer>> outputs;
  if (!options.frames.empty()) {
    const double interval = options.frame_every ? *options.frame_every : frames::default_frame_interval(engine, until);
    outputs.push_back(
        open_frame_outputs(options.frames, input, engine, clock_for("--frame-every", interval, engine, until)));
  }
  if (options.final) outputs.push_back(std::make_unique<FinalWriter>(*options.final));
  if (options.series) outputs.push_back(std::make_unique<SeriesWriter>(*options.series, samples));
  if (options.events) outputs.push_back(std::make_unique<EventWriter>(*options.events));
  return outputs;
}

}  // namespace carom::cli
