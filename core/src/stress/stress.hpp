// The stress test: seeded scenes of every family at every speed, each run before the judge and by the control.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "scene/scene.hpp"
#include "stress/families.hpp"

namespace carom::stress {

/// In diameters of the smallest ball per unit of time.
inline constexpr std::array kSpeeds{1e0, 1e1, 1e2, 1e3, 1e6, 1e9, 1e12};

struct Settings {
  std::uint64_t seed = 1;
  SolverKind solver = SolverKind::exact;
};

/// Trials take the families in turn, and then the speeds. Each depends only on the settings and on its number.
struct Trial {
  std::string text;  ///< The scene's file, from which `scene` was loaded.
  Scene scene;
  double first_step;  ///< For the control.
};

Trial make_trial(const Settings& settings, std::int64_t number);
/// With the draws of that number, but of any family and speed.
Trial make_trial(const Settings& settings, std::int64_t number, const Family& family, double speed);

/// Counts are of trials.
struct Score {
  std::int64_t trials = 0;
  std::int64_t collisions = 0;  ///< In all of them.
  std::int64_t passes_through = 0;
  std::int64_t escapes = 0;
  std::int64_t failures = 0;         ///< For those or any other reason.
  std::int64_t precision_stops = 0;  ///< Stopped where doubles ran out, and sound until then.
  std::int64_t control_tunnels = 0;
  double worst_overlap = 0;
  double energy_error = 0;

  Score& operator+=(const Score& other);
  friend bool operator==(const Score&, const Score&) = default;
};

struct Outcome {
  Score score;
  std::string complaint;  ///< Empty unless the trial failed.
};

/// Runs the trial's scene to its end.
Outcome run_trial(Trial& trial);

struct Row {
  std::string_view family;
  double speed;
  Score score;
};

struct Failure {
  std::int64_t trial;
  std::string complaint;
};

struct Results {
  std::vector<Row> rows;  ///< By family, and then by speed.
  Score total;
  std::vector<Failure> failures;  ///< The first few.
};

/// Runs trials 0 to `trials` - 1 on the threads of the caller's arena. Every so often it calls `carry_on` with the
/// number that are done, and stops if that says no.
Results run_stress(const Settings& settings, std::int64_t trials, const std::function<bool(std::int64_t)>& carry_on);

}  // namespace carom::stress
