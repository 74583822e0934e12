#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report.hpp"

namespace carom::cli {

std::string as_json(const Report& report) {
  using Json = nlohmann::ordered_json;
  const Summary& summary = report.summary;
  Json json;
  json["time"] = summary.time;
  json["solver"] = report.solver;
  json["balls"] = summary.balls;
  json["threads"] = report.threads;
  json["ranks"] = report.ranks;
  json["simd"] = report.simd;
  json["collisions"] = summary.collisions();
  json["pair_collisions"] = summary.pair_collisions;
  json["wall_collisions"] = summary.wall_collisions;
  json["guarded_collisions"] = summary.guarded_collisions;
  json["kinetic_energy"] = summary.kinetic_energy;
  json["potential_energy"] = summary.potential_energy;
  json["initial_energy"] = report.initial_energy;
  json["work"] = summary.work;
  json["momentum"] = {summary.momentum.x, summary.momentum.y};
  json["temperature"] = summary.temperature;
  json["pressure"] = report.pressure ? Json(report.pressure->mean) : Json();
  json["pressure_error"] = report.pressure ? Json(report.pressure->error) : Json();
  json["stress"] = Json();
  if (const auto& stress = report.stress) json["stress"] = {{stress->xx(), stress->xy()}, {stress->xy(), stress->yy()}};
  json["area_fraction"] = summary.area_fraction ? Json(*summary.area_fraction) : Json();
  json["collision_rate"] = report.rates ? Json(report.rates->collision_rate) : Json();
  json["forces"] = Json::object();
  for (std::size_t gauge = 0; gauge < report.gauges.size(); ++gauge) {
    Json& force = json["forces"][report.gauges[gauge]];
    if (report.rates) force = {report.rates->forces[gauge].x, report.rates->forces[gauge].y};
  }
  json["sensors"] = Json::object();
  for (const SensorCount& count : summary.sensors) {
    json["sensors"][count.name] = {{"entered", count.entered}, {"left", count.left}};
  }
  json["max_overlap"] = summary.max_overlap;
  json["escaped"] = summary.escaped;
  json["state_hash"] = fmt::format("{:016x}", summary.state_hash);
  if (const auto& verdict = report.verdict) {
    json["verify"] = {{"passed", verdict->passed()},
                      {"worst_overlap", verdict->worst_overlap},
                      {"energy_error", verdict->energy_error}};
  }
  if (report.error) json["error"] = *report.error;
  json["setup_seconds"] = report.setup_seconds;
  json["run_seconds"] = report.run_seconds;
  if (report.profile) {
    Json& profile = json["profile"];
    for (std::size_t stage = 0; stage < kStageCount; ++stage) {
      profile["stage_seconds"][std::string(name_of(static_cast<Stage>(stage)))] =
          report.profile->stage_seconds.at(stage);
    }
    profile["idle_seconds"] = report.profile->idle_seconds;
    profile["serial_share"] = report.profile->serial_share;
    for (const auto& [name, value] : report.profile->counts) profile["counts"][name] = value;
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace carom::cli
