#include "session.hpp"

#include <fmt/core.h>

#include "checkpointer.hpp"
#include "frame_outputs.hpp"
#include "measure/summary.hpp"
#include "measure/totals.hpp"
#include "model/validation.hpp"
#include "narrowphase/simd.hpp"
#include "process.hpp"
#include "progress.hpp"
#include "report.hpp"
#include "verify_option.hpp"

namespace carom::cli {
namespace {

double end_time(const RunOptions& options, const Scene& scene, const std::string& input) {
  if (options.until) validate_time("--until", *options.until, scene.engine.time());
  if (options.until) return *options.until;
  if (scene.run.until) return *scene.run.until;
  throw InputError(fmt::format("{}: does not say when to stop: give until under [run], or --until", input));
}

}  // namespace

int run_session(const RunOptions& options, const std::string& input, const std::function<SceneRun(int threads)>& load) {
  const Stopwatch setup;
  check_run_options(options, input);
  const auto threads = static_cast<int>(options.threads.value_or(0));
  const ThreadAllowance allowance(threads);
  SceneRun run = load(threads);
  Scene& scene = run.scene;
  Engine& engine = scene.engine;
  const double until = end_time(options, scene, input);
  for (const std::string& warning : scene.warnings) complain("warning: " + warning);
  if ((options.rdf || options.speeds || options.msd) && until < scene.run.measure_from) {
    complain(fmt::format("warning: the run ends before measure_from, {}, where --rdf, --speeds and --msd begin",
                         scene.run.measure_from));
  }
  if (!options.resumes) run.state.initial_energy = totals_of(engine).energy();
  Report report{.scene = run.state.title,
                .solver = std::string(word_of(engine.solver_kind())),
                .threads = engine.threads(),
                .simd = simd_name(),
                .initial_energy = run.state.initial_energy,
                .earlier_collisions = engine.tally().pair_collisions + engine.tally().wall_collisions,
                .before = few_bodies(engine)};

  catch_stop_signals();
  PressureMeter pressure(scene.run.measure_from, run.state.pressure);
  RateMeter rates(engine, scene.run.measure_from, scene.run.side_forces, run.state.rates);
  const auto outputs = open_outputs(options, run, until, rates);
  ProgressBar progress(engine, until);
  std::vector<Observer*> observers{&progress, &pressure, &rates};
  for (const auto& output : outputs) observers.push_back(output.get());
  std::optional<VerifyOption> verifier;
  if (options.verify) observers.push_back(&verifier.emplace(engine));
  std::optional<Checkpointer> checkpointer;
  if (options.checkpoint) observers.push_back(&checkpointer.emplace(options, run, until, observers));
  report.setup_seconds = setup.seconds();
  std::optional<Profile> profile;
  if (options.profile || options.trace) profile.emplace(options.trace.has_value());
  report.run_seconds = run_until(engine, until, observers, [&] {
    if (stop_signal() == 0) return false;
    if (checkpointer) checkpointer->write();
    return true;
  });
  if (profile) {
    profile->stop();
    const ProfileReport stages = report_profile(*profile, engine);
    if (options.trace) write_trace(*profile, stages, *options.trace);
    if (options.profile) report.profile = stages;
  }

  report.summary = summarize(engine);
  report.pressure = pressure.estimate(engine);
  report.rates = rates.estimate(engine);
  report.gauges = rates.gauge_names();
  report.after = few_bodies(engine);
  if (verifier) report.verdict = verifier->verdict();
  print(options.json ? as_json(report) : as_text(report) + page_hints(options.frames));
  if (report.verdict && !report.verdict->passed()) return kFailed;
  if (stop_signal() == 0) return kDone;
  complain(fmt::format("stopped by a signal at time {} of {}; the outputs are whole up to there{}", engine.time(),
                       until, checkpointer ? ", and carom resume goes on from " + *options.checkpoint : ""));
  return kSignalStatus + stop_signal();
}

}  // namespace carom::cli
