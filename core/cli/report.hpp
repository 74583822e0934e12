// What a run prints at its end.
#pragma once

#include <carom/summary.hpp>

#include "measure/pressure.hpp"
#include "measure/rates.hpp"
#include "profile_report.hpp"
#include "verify/verdict.hpp"

namespace carom::cli {

/// One line of the before-and-after table.
struct BodyRow {
  std::string title;
  double mass = 0;
  Vec2 velocity;
  double kinetic_energy = 0;
};

struct Report {
  std::string scene;
  std::string solver;
  int threads = 0;  ///< Of each rank.
  int ranks = 1;
  std::string simd;
  double initial_energy = 0;
  std::int64_t earlier_collisions = 0;  ///< Before the checkpoint that the run went on from.
  std::vector<BodyRow> before;
  std::vector<BodyRow> after;
  Summary summary;
  std::optional<PressureEstimate> pressure;
  std::optional<Virial> stress;
  std::optional<Rates> rates;
  std::vector<std::string> gauges;  ///< The names of the forces.
  std::optional<verify::Verdict> verdict;
  std::optional<std::string> error;  ///< Why the motion has no continuation.
  double setup_seconds = 0;
  double run_seconds = 0;
  std::optional<ProfileReport> profile;
};

/// Every body in order of id if they are few enough for a table, and else none.
std::vector<BodyRow> few_bodies(const Engine& engine);

std::string as_json(const Report& report);
std::string as_text(const Report& report);

}  // namespace carom::cli
