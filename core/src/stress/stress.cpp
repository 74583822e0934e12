#include "stress/stress.hpp"

#include <fmt/ranges.h>

#include "parallel/arena.hpp"
#include "parallel/tasks.hpp"
#include "stress/control.hpp"
#include "stress/draft.hpp"
#include "stress/families.hpp"
#include "verify/verifier.hpp"

namespace carom::stress {
namespace {

std::size_t family_of(std::int64_t trial) { return trial % families().size(); }
std::size_t speed_of(std::int64_t trial) { return trial / families().size() % kSpeeds.size(); }

/// The exact solver stops where a rounding is 2^-5 widths, and the contact solver at 2^-10. A stop with every body's
/// blur under half of that is no stop for precision, whatever it says.
double blur_of_a_stop(const Engine& engine) { return engine.solver_kind() == SolverKind::contact ? 0x1p-11 : 0x1p-6; }

/// A shot that is long on its way meets nothing but in its last so many diameters.
constexpr double kLastStretch = 32;

}  // namespace

Trial make_trial(const Settings& settings, std::int64_t number) {
  return make_trial(settings, number, families()[family_of(number)], kSpeeds.at(speed_of(number)));
}

Trial make_trial(const Settings& settings, std::int64_t number, const Family& family, double speed) {
  constexpr int kMostDraws = 1000;
  const std::string title = fmt::format("# Stress trial {} of seed {}: {} at {:g} diameters per unit time.\n", number,
                                        settings.seed, family.name, speed);
  Dice dice(settings.seed, number);
  for (int draws = 1;; ++draws) {
    Draft draft{dice, speed, {.world = {.solver = settings.solver}}};
    family.compose(draft);
    draft.choose_time_step();
    draft.rescale(dice.one_in(2) ? 1 : dice.octaves(-20, 20));
    const SceneSource source{fmt::format("trial {}", number), title + scene_text(draft.plan)};
    const double quiet_steps = std::floor((draft.flight_time - kLastStretch / speed) / kControlStep);
    try {
      return {source.text, load_scene(source, {.threads = 1}), std::max(0.0, quiet_steps * kControlStep)};
    } catch (const InputError&) {
      if (draws == kMostDraws) throw;
    }
  }
}

Outcome run_trial(Trial& trial) {
  Engine& engine = trial.scene.engine;
  const double until = *trial.scene.run.until;
  Score score{.trials = 1, .control_tunnels = control_tunnels(engine, trial.first_step, until) ? 1 : 0};
  verify::Verifier verifier(engine);
  std::string stop;
  try {
    run_until(engine, until, std::array<Observer*, 1>{&verifier});
  } catch (const MotionError& error) {
    stop = error.what();
  }
  const verify::Verdict verdict = verifier.verdict();
  std::vector<std::string> complaints = verify::word_findings(engine, verdict);
  if (!stop.empty() && verifier.judge().coarsest_blur() < blur_of_a_stop(engine)) complaints.push_back(stop);
  score.collisions = engine.tally().pair_collisions + engine.tally().wall_collisions;
  score.passes_through = verdict.has(verify::Offence::pass_through) ? 1 : 0;
  score.escapes = verdict.has(verify::Offence::escape) ? 1 : 0;
  score.failures = complaints.empty() ? 0 : 1;
  score.precision_stops = complaints.empty() && !stop.empty() ? 1 : 0;
  score.worst_overlap = verdict.worst_overlap;
  score.energy_error = verdict.energy_error;
  return {score, fmt::format("{}", fmt::join(complaints, "; "))};
}

Score& Score::operator+=(const Score& other) {
  trials += other.trials;
  collisions += other.collisions;
  passes_through += other.passes_through;
  escapes += other.escapes;
  failures += other.failures;
  precision_stops += other.precision_stops;
  control_tunnels += other.control_tunnels;
  worst_overlap = std::max(worst_overlap, other.worst_overlap);
  energy_error = std::max(energy_error, other.energy_error);
  return *this;
}

Results run_stress(const Settings& settings, std::int64_t trials, const std::function<bool(std::int64_t)>& carry_on) {
  constexpr std::size_t kMostFailures = 1000;
  const std::int64_t batch = 1024 * std::int64_t{thread_count()};
  Results results;
  for (const Family& family : families()) {
    for (const double speed : kSpeeds) results.rows.push_back({family.name, speed});
  }
  for (std::int64_t done = 0; done < trials && carry_on(done); done += batch) {
    std::vector<Outcome> outcomes(std::min(batch, trials - done));
    for_each_index(outcomes.size(), [&](std::size_t index) {
      Trial trial = make_trial(settings, done + static_cast<std::int64_t>(index));
      outcomes[index] = run_trial(trial);
    });
    for (std::int64_t number = done; const Outcome& outcome : outcomes) {
      results.rows[family_of(number) * kSpeeds.size() + speed_of(number)].score += outcome.score;
      results.total += outcome.score;
      if (outcome.score.failures > 0 && results.failures.size() < kMostFailures) {
        results.failures.push_back({number, outcome.complaint});
      }
      ++number;
    }
  }
  std::erase_if(results.rows, [](const Row& row) { return row.score.trials == 0; });
  return results;
}

}  // namespace carom::stress
