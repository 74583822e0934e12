#include "session.hpp"

#include <fmt/format.h>

#include <deque>

#include "checkpointer.hpp"
#include "frame_outputs.hpp"
#include "job.hpp"
#include "measure/stress.hpp"
#include "measure/summary.hpp"
#include "measure/totals.hpp"
#include "model/validation.hpp"
#include "narrowphase/simd.hpp"
#include "process.hpp"
#include "progress.hpp"
#include "report.hpp"
#include "shielded_output.hpp"
#include "verify_option.hpp"

namespace carom::cli {
namespace {

double end_time(const RunOptions& options, const Scene& scene, const std::string& input) {
  if (scene.engine.is_at_until_pressure()) return scene.engine.time();
  if (options.until) validate_time("--until", *options.until, scene.engine.time());
  if (options.until) return *options.until;
  if (scene.run.until) return *scene.run.until;
  throw InputError(fmt::format("{}: does not say when to stop: give until under [run], or --until", input));
}

void warn(const RunOptions& options, const Scene& scene, double until) {
  for (const std::string& warning : scene.warnings) complain("warning: " + warning);
  if ((options.rdf || options.speeds || options.msd || options.fields) && until < scene.run.measure_from) {
    complain(
        fmt::format("warning: the run ends before measure_from, {}, where --rdf, --speeds, --msd and --fields begin",
                    scene.run.measure_from));
  }
  if (options.threads > scene.engine.threads()) {
    complain(
        fmt::format("warning: the run has {} threads and not {}: more could not be started, or would only wait "
                    "for a core",
                    scene.engine.threads(), *options.threads));
  }
}

/// A run with its meters and outputs attached.
class Session {
 public:
  Session(const RunOptions& options, SceneRun& run, double until)
      : options_(options),
        engine_(run.scene.engine),
        until_(until),
        report_{.scene = run.state.title,
                .threads = engine_.threads(),
                .ranks = engine_.ranks().size(),
                .simd = simd_name(),
                .initial_energy = run.state.initial_energy,
                .earlier_collisions = engine_.tally().pair_collisions + engine_.tally().wall_collisions,
                .before = engine_.feed().sources.empty() ? few_bodies(engine_) : std::vector<BodyRow>()},
        pressure_(run.scene.run.measure_from, run.state.pressure),
        stress_(run.scene.run.measure_from, run.state.stress),
        rates_(engine_, run.scene.run.measure_from, run.scene.run.side_forces, run.state.rates),
        outputs_(open_outputs(options, run, until, rates_)),
        progress_(engine_, until),
        observers_{&progress_, &pressure_, &rates_} {
    if (options.json || options.checkpoint) observers_.push_back(&stress_);
    for (const auto& output : outputs_)
      observers_.push_back(&shields_.emplace_back(*output, failure_, engine_.ranks()));
    if (options.verify) observers_.push_back(&verifier_.emplace(engine_));
    if (!options.checkpoint) return;
    checkpointer_.emplace(options, run, until, observers_, failure_);
    observers_.push_back(&shields_.emplace_back(*checkpointer_, failure_, engine_.ranks()));
  }

  /// Returns the exit status.
  int run(double setup_seconds) {
    report_.setup_seconds = setup_seconds;
    advance();
    if (!report_.error || options_.json) print_report();
    if (report_.error) complain(*report_.error);
    if (failure_) std::rethrow_exception(failure_);
    if (report_.error) return kNoContinuation;
    if (report_.verdict && !report_.verdict->passed()) return kFailed;
    const int signal = signal_on_any_rank();
    if (signal == 0) return kDone;
    complain(fmt::format("stopped by a signal at time {} of {}; the outputs are whole up to there{}", engine_.time(),
                         until_, checkpointer_ ? ", and carom resume goes on from " + *options_.checkpoint : ""));
    return kSignalStatus + signal;
  }

 private:
  void advance() {
    std::optional<Profile> profile;
    if (options_.profile || options_.trace) profile.emplace(options_.trace.has_value());
    const Stopwatch watch;
    try {
      report_.run_seconds = run_until(engine_, until_, observers_, [this, start = engine_.time()] {
        // With no work done, there is nothing that is worth replacing old files for.
        if (failure_ && engine_.time() == start) std::rethrow_exception(failure_);
        return should_stop();
      });
    } catch (const MotionError& error) {
      report_.run_seconds = watch.seconds();
      report_.error = error.what();
    }
    if (!profile) return;
    profile->stop();
    const ProfileReport stages = report_profile(*profile, engine_);
    if (options_.trace && engine_.ranks().leads()) write_trace(*profile, stages, *options_.trace);
    if (options_.profile) report_.profile = stages;
  }

  [[nodiscard]] int signal_on_any_rank() const { return engine_.ranks().most(stop_signal()); }

  bool should_stop() {
    if (signal_on_any_rank() == 0) return static_cast<bool>(failure_);
    if (checkpointer_) shields_.back().attempt([this] { checkpointer_->write(); });
    return true;
  }

  void print_report() {
    report_.summary = summarize(engine_);
    report_.solver = word_of(report_.summary.solver);
    report_.pressure = pressure_.estimate(engine_);
    if (options_.json && report_.pressure) report_.stress = stress_.estimate(engine_, report_.pressure->mean);
    report_.rates = rates_.estimate(engine_);
    report_.gauges = rates_.gauge_names();
    report_.after = few_bodies(engine_);
    if (verifier_) report_.verdict = verifier_->verdict();
    print(options_.json ? as_json(report_) : as_text(report_) + (failure_ ? "" : page_hints(options_.frames)));
  }

  const RunOptions& options_;
  Engine& engine_;
  double until_;
  Report report_;
  PressureMeter pressure_;
  StressMeter stress_;
  RateMeter rates_;
  std::vector<std::unique_ptr<Observer>> outputs_;
  ProgressBar progress_;
  std::optional<VerifyOption> verifier_;
  std::optional<Checkpointer> checkpointer_;
  std::exception_ptr failure_;          ///< The first of any output.
  std::deque<ShieldedOutput> shields_;  ///< The checkpointer's is the last.
  std::vector<Observer*> observers_;
};

}  // namespace

int run_session(const RunOptions& options, const std::string& input,
                const std::function<SceneRun(const SceneOptions&)>& load) {
  const Stopwatch setup;
  outlive_closed_pipes();
  const std::vector<OutputClaim> claims = check_run_options(options, input);
  const auto threads = static_cast<int>(options.threads.value_or(job().threads));
  const ThreadAllowance allowance(threads);
  SceneRun run = naming_input(
      input, [&] { return load({.overrides = options.overrides, .threads = threads, .ranks = job().ranks}); });
  protect_imports(options, run.scene);
  const double until = end_time(options, run.scene, input);
  warn(options, run.scene, until);
  // A world that a program has saved has had no run either.
  if (!run.state.until) run.state.initial_energy = totals_of(run.scene.engine).energy();
  catch_stop_signals();
  Session session(options, run, until);
  return session.run(setup.seconds());
}

}  // namespace carom::cli
