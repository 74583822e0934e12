// The options of a run.
#include <fmt/format.h>

#include "frame_outputs.hpp"
#include "job.hpp"
#include "model/limits.hpp"
#include "model/validation.hpp"
#include "output/table_defaults.hpp"
#include "session.hpp"

namespace carom::cli {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> output_paths(const RunOptions& options) {
  std::vector<std::string> paths = options.frames;
  for (const auto& path : {options.final, options.series, options.events, options.rdf, options.speeds, options.msd,
                           options.psi6, options.checkpoint, options.trace, options.contacts, options.fields}) {
    if (path) paths.push_back(*path);
  }
  return paths;
}

void check_interval(std::string_view option, std::optional<double> interval) {
  if (interval && *interval <= 0) throw InputError(fmt::format("{} must be positive, not {}", option, *interval));
}

void declare_measurements(Command& command, RunOptions& options) {
  command.group("Measurements");
  command.option({"--series", "FILE.csv", "Energy, momentum, temperature, pressure and forces over time"},
                 options.series);
  command.option({"--rdf", "FILE.csv", "The radial distribution g(r), averaged from measure_from"}, options.rdf);
  command.option({"--speeds", "FILE.csv", "The histogram of speeds, gathered from measure_from"}, options.speeds);
  command.option({"--msd", "FILE.csv", "The mean squared displacement since measure_from"}, options.msd);
  command.option({"--psi6", "FILE.csv", "The bond order over time"}, options.psi6);
  command.option({"--fields", "FILE.csv", "Density, velocity, temperature and stress in cells, from measure_from"},
                 options.fields);
  command.option({"--sample-every", "DT", "The time between samples of these. Default: 1/200 of the run"},
                 options.sample_every);
  command.option({"--samples-per-decade", "N", "Space the samples logarithmically, from --sample-every on"},
                 options.samples_per_decade, 0, kMaxSamplesPerDecade);
  command.option({"--rdf-range", "R", "The longest distance in g(r). Default: 5 mean diameters"}, options.rdf_range);
  command.option({"--bins", "N", "Of --rdf and --speeds. Default: 200"}, options.bins, 1, kMaxBins);
  command.option({"--grid", "NXxNY", "The cells of --fields, as in 1x50. Default: 20 along the longer side"},
                 options.grid);
}

void check_effect(std::string_view option, bool given, std::string_view needed, bool present) {
  if (given && !present) throw InputError(fmt::format("{} has no effect without {}", option, needed));
}

void check_values(const RunOptions& options) {
  constexpr std::string_view kSampled = "--series, --rdf, --speeds, --msd, --psi6 or --fields";
  if (options.until) validate_time("--until", *options.until, 0);
  check_interval("--sample-every", options.sample_every);
  check_interval("--frame-every", options.frame_every);
  check_interval("--rdf-range", options.rdf_range);
  check_interval("--checkpoint-minutes", options.checkpoint_minutes);
  check_effect("--sample-every", options.sample_every.has_value(), kSampled, options.has_samples());
  check_effect("--samples-per-decade", options.samples_per_decade.has_value(), kSampled, options.has_samples());
  check_effect("--frame-every", options.frame_every.has_value(), "--frames", !options.frames.empty());
  const auto holds_chains = [](const std::string& path) {
    return extension_of(path) == ".gsd" || extension_of(path) == ".html";
  };
  check_effect("--force-chains", options.force_chains, "--frames FILE.html or FILE.gsd",
               std::ranges::any_of(options.frames, holds_chains));
  check_effect("--rdf-range", options.rdf_range.has_value(), "--rdf", options.rdf.has_value());
  check_effect("--bins", options.bins.has_value(), "--rdf or --speeds", options.rdf || options.speeds);
  check_effect("--grid", options.grid.has_value(), "--fields", options.fields.has_value());
  if (options.grid) parse_grid(*options.grid);
  check_effect("--checkpoint-minutes", options.checkpoint_minutes.has_value(), "--checkpoint",
               options.checkpoint.has_value());
}

void check_spreading(const RunOptions& options) {
  if (options.verify) {
    throw InputError("--verify cannot be spread over ranks, since its judge holds every body: run it with carom");
  }
  for (const std::string& path : options.frames) {
    if (extension_of(path) != ".html") continue;
    throw InputError(fmt::format(
        "{}: a page cannot be spread over ranks, since it holds every body: write a .gsd file for carom view", path));
  }
}

}  // namespace

std::array<std::int32_t, 2> parse_grid(const std::string& text) {
  const std::size_t times = text.find_first_of("xX");
  if (times == std::string::npos)
    throw InputError(fmt::format("--grid needs columns and rows, as in 1x50, not {:?}", text));
  const std::int64_t columns = parse_whole("--grid", text.substr(0, times), 1, kMaxCells);
  const std::int64_t rows = parse_whole("--grid", text.substr(times + 1), 1, kMaxCells);
  if (columns * rows > kMaxCells)
    throw InputError(fmt::format("--grid {} is past the limit of {} cells", text, kMaxCells));
  return {static_cast<std::int32_t>(columns), static_cast<std::int32_t>(rows)};
}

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
  command.flag("--force-chains", "Add the forces of lasting contacts to .html and .gsd frames", options.force_chains);
  command.option({"--final", "FILE.csv", "The last state, a row for each body"}, options.final);
  command.option({"--contacts", "FILE.csv", "The last state's contacts, with their forces"}, options.contacts);
  command.option({"--events", "FILE.csv", "Every collision, in order of time"}, options.events);
  command.option({"--checkpoint", "FILE", "The whole run, for carom resume. Written at the end and on Ctrl-C too"},
                 options.checkpoint);
  command.option({"--checkpoint-minutes", "M", "The real time between checkpoints. Default: 10"},
                 options.checkpoint_minutes);
  declare_measurements(command, options);
  command.group("Profiling");
  command.flag("--profile", "Add time and counts for each stage to the summary", options.profile);
  command.option({"--trace", "FILE.json", "What each thread did and when, for Perfetto"}, options.trace);
}

std::vector<OutputClaim> check_run_options(const RunOptions& options, const std::string& input) {
  check_values(options);
  for (const std::string& path : options.frames) check_frame_format(path);
  if (!job().ranks.is_alone()) check_spreading(options);
  if (!job().ranks.leads()) return {};
  const std::vector<std::string> paths = output_paths(options);
  std::vector<OutputClaim> claims;
  for (auto path = paths.begin(); path != paths.end(); ++path) {
    if (path->empty()) throw InputError("the name of an output file is empty");
    const bool may_be_input = options.resumes && *path == options.checkpoint;
    if (std::error_code absent; !may_be_input && fs::is_regular_file(input, absent) && are_same_file(input, *path)) {
      throw InputError(fmt::format("{}: is the input, and cannot be an output too", *path));
    }
    if (std::any_of(paths.begin(), path, [&](const std::string& other) { return are_same_file(*path, other); })) {
      throw InputError(fmt::format("{}: is given for two outputs", *path));
    }
    claims.emplace_back(*path);
  }
  return claims;
}

void protect_imports(const RunOptions& options, const Scene& scene) {
  for (const std::string& path : output_paths(options)) {
    const auto is_output = [&](const std::string& file) { return are_same_file(file, path); };
    if (path == options.final || std::ranges::none_of(scene.imported_files, is_output)) continue;
    throw InputError(fmt::format("{}: is a table that the scene imports, which only --final may replace", path));
  }
}

}  // namespace carom::cli
