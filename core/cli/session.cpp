#include "session.hpp"

#include <fmt/core.h>

#include "frame_outputs.hpp"
#include "measure/summary.hpp"
#include "measure/totals.hpp"
#include "process.hpp"
#include "progress.hpp"
#include "report.hpp"
#include "verify_option.hpp"
#include "world/simd.hpp"

namespace carom::cli {
namespace {

double end_time(const RunOptions& options, const Scene& scene, const std::string& input) {
  if (options.until) return *options.until;
  if (scene.run.until) return *scene.run.until;
  throw InputError(fmt::format("{}: does not say when to stop: give until under [run], or --until", input));
}

}  // namespace

int run_session(const RunOptions& options, const std::string& input, const std::function<Scene(int threads)>& load) {
  const Stopwatch setup;
  check_run_options(options, input);
  const auto threads = static_cast<int>(options.threads.value_or(0));
  const ThreadAllowance allowance(threads);
  Scene scene = load(threads);
  Engine& engine = scene.engine;
  const double until = end_time(options, scene, input);
  for (const std::string& warning : scene.warnings) complain("warning: " + warning);
  const Totals start = totals_of(engine);
  Report report{.scene = input,
                .solver = engine.solver_kind() == SolverKind::contact ? "contact" : "exact",
                .threads = engine.threads(),
                .simd = simd_name(),
                .initial_energy = start.energy(),
                .before = few_bodies(engine)};

  catch_stop_signals();
  const auto outputs = open_outputs(options, input, engine, until);
  PressureMeter pressure(scene.run.measure_from);
  ProgressBar progress(engine, until);
  std::vector<Observer*> observers{&progress, &pressure};
  for (const auto& output : outputs) observers.push_back(output.get());
  std::optional<VerifyOption> verifier;
  if (options.verify) observers.push_back(&verifier.emplace(engine));
  report.setup_seconds = setup.seconds();
  std::optional<Profile> profile;
  if (options.profile || options.trace) profile.emplace(options.trace.has_value());
  report.run_seconds = run_until(engine, until, observers, [] { return stop_signal() != 0; });
  if (profile) {
    profile->stop();
    const ProfileReport stages = report_profile(*profile, engine);
    if (options.trace) write_trace(*profile, stages, *options.trace);
    if (options.profile) report.profile = stages;
  }

  report.summary = summarize(engine);
  report.pressure = pressure.estimate(engine);
  report.after = few_bodies(engine);
  if (verifier) report.verdict = verifier->verdict();
  print(options.json ? as_json(report) : as_text(report) + page_hints(options.frames));
  if (report.verdict && !report.verdict->passed()) return kFailed;
  if (stop_signal() == 0) return kDone;
  complain(
      fmt::format("stopped by a signal at time {} of {}; the outputs are whole up to there", engine.time(), until));
  return kSignalStatus + stop_signal();
}

}  // namespace carom::cli
