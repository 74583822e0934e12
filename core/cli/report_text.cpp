#include <fmt/format.h>

#include "measure/totals.hpp"
#include "report.hpp"
#include "wording.hpp"

namespace carom::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::int64_t kFewBodies = 20;

std::string number(double value) { return fmt::format("{:.6g}", value + 0.0); }

/// What is left of `scale` by rounding alone reads better as the zero that it stands for.
std::string number(double value, double scale) { return number(std::abs(value) < 1e-13 * scale ? 0 : value); }

void add_body_rows(Rows& rows, const std::string& heading, const std::vector<BodyRow>& bodies) {
  rows.push_back({heading, "mass", "vx", "vy", "px", "py", "kinetic energy"});
  double mass = 0;
  double energy = 0;
  Vec2 momentum;
  double momentum_scale = 0;
  for (const BodyRow& body : bodies) {
    auto& row = rows.emplace_back(
        std::vector{"  " + body.title, number(body.mass), number(body.velocity.x), number(body.velocity.y)});
    if (body.mass == kInfinity) {
      row[1] = "driven";
      continue;
    }
    const Vec2 own = body.velocity * body.mass;
    row.insert(row.end(), {number(own.x), number(own.y), number(body.kinetic_energy)});
    mass += body.mass;
    energy += body.kinetic_energy;
    momentum += own;
    momentum_scale += taxicab_length(own);
  }
  rows.push_back({"  total", number(mass), "", "", number(momentum.x, momentum_scale),
                  number(momentum.y, momentum_scale), number(energy)});
  rows.emplace_back();
}

std::string collisions_line(const Summary& summary) {
  std::string line = fmt::format("{} ({} between bodies, {} with walls", grouped(summary.collisions()),
                                 grouped(summary.pair_collisions), grouped(summary.wall_collisions));
  if (summary.guarded_collisions > 0) {
    line += fmt::format("; {} made elastic against collapse", grouped(summary.guarded_collisions));
  }
  return line + ")";
}

std::string energy_line(const Report& report) {
  const Summary& summary = report.summary;
  const double energy = summary.kinetic_energy + summary.potential_energy;
  std::string line = number(energy);
  if (summary.potential_energy != 0) {
    line +=
        fmt::format(" ({} kinetic, {} potential)", number(summary.kinetic_energy), number(summary.potential_energy));
  }
  if (energy == report.initial_energy) return line + ", as at the start";
  if (number(energy) != number(report.initial_energy)) return line + ", from " + number(report.initial_energy);
  return line + fmt::format(", a relative change of {:.1e}", (energy - report.initial_energy) / report.initial_energy);
}

std::string speed_line(const Report& report) {
  std::string threads = counted(report.threads, "thread");
  if (report.ranks > 1) threads = fmt::format("{} ranks of {}", report.ranks, threads);
  std::string line = fmt::format("{} to set up, {} to run on {} ({})", round_duration(report.setup_seconds),
                                 round_duration(report.run_seconds), threads, report.simd);
  constexpr double kLongEnoughForARate = 0.01;
  if (report.run_seconds < kLongEnoughForARate) return line;
  return fmt::format(
      "{}: {} collisions/s", line,
      round_count(static_cast<double>(report.summary.collisions() - report.earlier_collisions) / report.run_seconds));
}

void add_force_rows(Rows& rows, const Report& report) {
  constexpr std::size_t kMostForces = 20;
  for (std::size_t gauge = 0; report.rates && gauge < std::min(report.gauges.size(), kMostForces); ++gauge) {
    const Vec2 force = report.rates->forces[gauge];
    rows.push_back(
        {"mean force", fmt::format("({}, {}) on {:?}", number(force.x), number(force.y), report.gauges[gauge])});
  }
  if (report.rates && report.gauges.size() > kMostForces) {
    rows.push_back({"", fmt::format("and {} more, which --json lists", report.gauges.size() - kMostForces)});
  }
}

void add_sensor_rows(Rows& rows, std::span<const SensorCount> sensors) {
  constexpr std::size_t kMostSensors = 20;
  for (const SensorCount& count : sensors.first(std::min(sensors.size(), kMostSensors))) {
    rows.push_back(
        {"sensor", fmt::format("{:?}: {} entered, {} left", count.name, grouped(count.entered), grouped(count.left))});
  }
  if (sensors.size() > kMostSensors) {
    rows.push_back({"", fmt::format("and {} more, which --json lists", sensors.size() - kMostSensors)});
  }
}

Rows summary_rows(const Report& report) {
  const Summary& summary = report.summary;
  Rows rows{{"collisions", collisions_line(summary)}, {"energy", energy_line(report)}};
  if (report.before.empty()) {
    rows.push_back({"momentum", fmt::format("({}, {})", number(summary.momentum.x), number(summary.momentum.y))});
    rows.push_back({"temperature", number(summary.temperature)});
    if (report.pressure) {
      rows.push_back({"pressure", fmt::format("{} +/- {:.2g}", number(report.pressure->mean), report.pressure->error)});
    }
    if (report.rates)
      rows.push_back({"collision rate", number(report.rates->collision_rate) + " per body and unit time"});
  }
  add_force_rows(rows, report);
  add_sensor_rows(rows, summary.sensors);
  rows.push_back({"overlap", fmt::format("{:.2g} of a diameter at worst; {} escaped", summary.max_overlap,
                                         counted(summary.escaped, "ball"))});
  if (const auto& verdict = report.verdict) {
    rows.push_back({"verify", fmt::format("{}: worst overlap at any time {:.2g}, energy error {:.2g}",
                                          verdict->passed() ? "passed" : "FAILED", verdict->worst_overlap,
                                          verdict->energy_error)});
  }
  rows.push_back({"state hash", fmt::format("{:016x}", summary.state_hash)});
  rows.push_back({"real time", speed_line(report)});
  return rows;
}

}  // namespace

std::vector<BodyRow> few_bodies(const Engine& engine) {
  std::vector<BodyRow> rows;
  if (engine.body_count() > kFewBodies) return rows;
  engine.visit_in_id_order([&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) {
      const Species& species = engine.model().species[body.species];
      rows.push_back(
          {engine.describe(body.id, species.shape), species.mass, body.velocity, kinetic_energy_of(species, body)});
    }
  });
  return rows;
}

std::string as_text(const Report& report) {
  const Summary& summary = report.summary;
  const auto blocks = std::ssize(report.after) - summary.balls;
  std::string bodies = counted(summary.balls, "ball");
  if (blocks > 0) bodies = (summary.balls > 0 ? bodies + " and " : "") + counted(blocks, "block");
  Rows table;
  if (!report.before.empty()) {
    add_body_rows(table, "Before", report.before);
    add_body_rows(table, "After", report.after);
  }
  return fmt::format("{}: {} at time {}, by the {} solver\n\n{}{}{}", report.scene, bodies, summary.time, report.solver,
                     aligned(table), aligned(summary_rows(report), 2), report.profile ? as_text(*report.profile) : "");
}

}  // namespace carom::cli
