#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <sstream>

#include "bench.hpp"
#include "command.hpp"
#include "job.hpp"
#include "measure/summary.hpp"
#include "model/limits.hpp"
#include "model/validation.hpp"
#include "narrowphase/simd.hpp"
#include "output/output_file.hpp"
#include "parallelism.hpp"
#include "process.hpp"
#include "ranks/solver.hpp"
#include "scene/scene.hpp"
#include "system/heap.hpp"
#include "wording.hpp"
#include "world/run.hpp"

namespace carom::cli {
namespace {

struct BenchOptions {
  std::optional<std::string> scene;
  std::optional<std::string> counts;
  std::optional<std::string> threads;
  std::optional<double> until;
  std::vector<std::string> overrides;
  bool json = false;
  std::optional<std::string> plot;
};

constexpr std::string_view kDefaultCounts = "1e2,1e3,1e4,1e5,1e6,1e7";
/// The built-in sweep runs each count for this many balls x units of time, but no less than kShortestTime.
constexpr double kBallTime = 2e6;
constexpr double kShortestTime = 1.2;
/// The start of each run is not timed: memory is being touched for the first time, and a lattice is melting.
constexpr double kWarmUpShare = 0.25;
/// The parallelism is measured after the run, over this share of its time.
constexpr double kMeteredShare = 0.125;

std::vector<std::int64_t> parse_list(const std::string& option, const std::string& text, std::int64_t most) {
  std::vector<std::int64_t> numbers;
  std::istringstream items(text + ",");
  for (std::string item; std::getline(items, item, ',');) numbers.push_back(parse_whole(option, item, 1, most));
  return numbers;
}

std::vector<std::int64_t> default_threads() {
  if (job().threads > 0) return {job().threads};
  std::vector<std::int64_t> threads;
  for (int count = 1; count < core_count(); count *= 2) threads.push_back(count);
  threads.push_back(core_count());
  return threads;
}

/// Of all ranks together.
struct RankCounts {
  double windows = 0;
  ranks::Statistics statistics;

  static RankCounts of(const Engine& engine) {
    const auto* solver = engine.solver_as<ranks::Solver>();
    if (solver == nullptr) return {};
    ranks::Statistics all = solver->rank_statistics();
    const Ranks& ranks = engine.ranks();
    all = {.copies = ranks.sum(all.copies), .repairs = ranks.sum(all.repairs), .traffic = ranks.sum(all.traffic)};
    return {static_cast<double>(ranks.sum(solver->statistics().windows)), all};
  }

  [[nodiscard]] WindowTraffic per_window_since(const RankCounts& before) const {
    const auto mean = [&](std::int64_t sum) {
      return static_cast<double>(sum) / std::max(windows - before.windows, 1.0);
    };
    const Traffic sent = statistics.traffic - before.statistics.traffic;
    return {mean(sent.rounds),
            mean(sent.messages),
            mean(sent.bytes),
            mean(sent.shared_bytes),
            mean(statistics.copies - before.statistics.copies),
            mean(statistics.repairs - before.statistics.repairs)};
  }
};

/// A `count` of 0 leaves the scene its own. The parallelism is measured unless it is known.
BenchRow measure(const BenchOptions& options, const SceneSource& source, std::int64_t count, int threads,
                 std::optional<double> parallelism) {
  const Ranks& ranks = job().ranks;
  SceneOptions scene_options{.overrides = options.overrides, .threads = threads, .ranks = ranks};
  if (count > 0) scene_options.overrides.push_back(fmt::format("fill.0.count={}", count));
  const double bytes_before = allocated_bytes();
  Scene scene = naming_input(source.name, [&] { return load_scene(source, scene_options); });
  Engine& engine = scene.engine;
  std::optional<double> until = options.until ? options.until : scene.run.until;
  if (!options.until && !options.scene) until = std::max(kShortestTime, kBallTime / static_cast<double>(count));
  if (!(until > 0.0))
    throw InputError(fmt::format("{}: has no time to run for: give until under [run], or --until", source.name));

  run_until(engine, kWarmUpShare * *until);
  const auto collisions = [&] { return engine.tally().pair_collisions + engine.tally().wall_collisions; };
  BenchRow row{.threads = threads, .time = *until - engine.time(), .collisions = -collisions()};
  const RankCounts before = RankCounts::of(engine);
  row.seconds = ranks.most(run_until(engine, *until));
  row.collisions += collisions();
  row.balls = std::max<std::int64_t>(engine.body_count(), 1);
  row.bytes_per_ball = ranks.sum(allocated_bytes() - bytes_before) / static_cast<double>(row.balls);
  row.state_hash = state_hash(engine);
  if (ranks.is_alone()) {
    row.parallelism = parallelism ? *parallelism : measure_parallelism(engine, kMeteredShare * *until);
  } else {
    row.per_window = RankCounts::of(engine).per_window_since(before);
  }
  return row;
}

constexpr std::string_view kRowFormat = "{:>11}  {:>7}  {:>12}  {:>11}  {:>8}  {:>11}  {:>10}  {}\n";

std::string heading() {
  return fmt::format(kRowFormat, "balls", "threads", "collisions/s", "ns per ball", "speed-up",
                     job().ranks.is_alone() ? "parallelism" : "messages, kB and repairs", "bytes/ball", "state hash");
}

std::string as_text(const BenchRow& row) {
  const auto& sent = row.per_window;
  const std::string sharing =
      sent ? fmt::format("{:8.1f} {:7.1f} {:7.2f}", sent->messages, sent->bytes / 1e3, sent->repairs)
           : fmt::format("{:.1f}", row.parallelism);
  return fmt::format(kRowFormat, grouped(row.balls), row.threads, round_count(row.collisions_per_second()),
                     fmt::format("{:.0f}", 1e9 * row.seconds_per_ball()), fmt::format("{:.2f}", row.speed_up), sharing,
                     fmt::format("{:.0f}", row.bytes_per_ball), fmt::format("{:016x}", row.state_hash));
}

std::string as_json(const std::string& scene, const std::vector<BenchRow>& rows) {
  nlohmann::ordered_json all{{"scene", scene}, {"simd", simd_name()}, {"ranks", job().ranks.size()}};
  for (const BenchRow& row : rows) {
    all["rows"].push_back({{"balls", row.balls},
                           {"threads", row.threads},
                           {"time", row.time},
                           {"run_seconds", row.seconds},
                           {"collisions", row.collisions},
                           {"collisions_per_second", row.collisions_per_second()},
                           {"seconds_per_ball", row.seconds_per_ball()},
                           {"speed_up", row.speed_up},
                           {"parallelism", row.parallelism},
                           {"bytes_per_ball", row.bytes_per_ball},
                           {"state_hash", fmt::format("{:016x}", row.state_hash)}});
    if (const auto& sent = row.per_window) {
      all["rows"].back()["parallelism"] = nullptr;
      all["rows"].back()["per_window"] = {{"rounds", sent->rounds}, {"messages", sent->messages},
                                          {"bytes", sent->bytes},   {"shared_bytes", sent->shared_bytes},
                                          {"copies", sent->copies}, {"repairs", sent->repairs}};
    }
  }
  return all.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

int bench(const BenchOptions& options) {
  std::vector<std::int64_t> counts{0};
  if (options.counts || !options.scene) {
    counts = parse_list("--counts", options.counts.value_or(std::string(kDefaultCounts)), kMaxBodies);
  }
  const auto threads = options.threads ? parse_list("--threads", *options.threads, kMaxThreads) : default_threads();
  if (options.until) validate_time("--until", *options.until, 0);
  const bool plots = options.plot && job().ranks.leads();
  if (plots) check_writable(*options.plot);
  const SceneSource source =
      options.scene ? find_scene_for_all(*options.scene) : SceneSource{"gas", std::string(find_example("gas").text)};
  if (std::error_code absent; options.plot && std::filesystem::equivalent(*options.plot, source.name, absent)) {
    throw InputError(fmt::format("{}: is the input, and cannot be an output too", *options.plot));
  }
  const ThreadAllowance allowance(static_cast<int>(std::ranges::max(threads)));

  std::vector<BenchRow> rows;
  bool same_hashes = true;
  for (const std::int64_t count : counts) {
    const std::size_t first = rows.size();
    std::optional<double> parallelism;
    for (const std::int64_t thread_count : threads) {
      BenchRow& row = rows.emplace_back(measure(options, source, count, static_cast<int>(thread_count), parallelism));
      parallelism = row.parallelism;
      row.speed_up = rows[first].seconds / row.seconds;
      same_hashes = same_hashes && row.state_hash == rows[first].state_hash;
      if (options.json) continue;
      if (rows.size() == 1) print(heading());
      print(as_text(row));
    }
  }
  if (options.json) print(as_json(source.name, rows));
  if (plots) {
    OutputFile file(*options.plot, OutputFile::Mode::whole);
    file.write(plot_bench(fmt::format("{} ({})", source.name, simd_name()), rows));
    file.close();
  }
  if (!same_hashes) complain("the state hash changed with the number of threads, which is a bug in Carom");
  return same_hashes ? kDone : kFailed;
}

}  // namespace

Action declare_bench(Command& command) {
  const auto options = std::make_shared<BenchOptions>();
  command.option({"[SCENE]", "", "A .toml file, or the name of a built-in example. Default: gas"}, options->scene);
  command.option(
      {"--counts", "N,N,...", "Counts for the scene's first fill. Default: 1e2 to 1e7, or a given scene's own"},
      options->counts);
  command.option({"--threads", "N,N,...", "Default: 1, 2, 4 and so on, up to every core"}, options->threads);
  command.option({"--until", "T", "The simulated time of each run. Its first quarter is not timed"}, options->until);
  command.option({"--set", "KEY=VALUE", "Change a value of the scene. Repeatable"}, options->overrides);
  command.flag("--json", "Print the rows as one JSON object", options->json);
  command.option({"--plot", "FILE.svg", "Draw collisions per second against the count"}, options->plot);
  command.footer(
      "\"ns per ball\" is the real time that one ball costs for one unit of simulated time.\n"
      "\"parallelism\" is work over span with the tasks of 64 threads: no speed-up can be greater.\n"
      "carom-mpi gives in its place what a rank sends in a window, and how often a halo is repaired.\n\n"
      "Examples:\n  carom bench --plot scaling.svg\n  carom bench mine.toml --counts 1e4,1e5 --threads 1,4 --json");
  return [options] { return bench(*options); };
}

}  // namespace carom::cli
