#include "stress_report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "scene/writer.hpp"
#include "wording.hpp"

namespace carom::cli {
namespace {

using Json = nlohmann::ordered_json;

void add_score(Json& json, const stress::Score& score) {
  json["trials"] = score.trials;
  json["collisions"] = score.collisions;
  json["passes_through"] = score.passes_through;
  json["escapes"] = score.escapes;
  json["failures"] = score.failures;
  json["precision_stops"] = score.precision_stops;
  json["worst_overlap"] = score.worst_overlap;
  json["energy_error"] = score.energy_error;
  json["control_tunnels"] = score.control_tunnels;
}

std::string one_digit(double share) { return share == 0 ? "0" : fmt::format("{:.0e}", share); }

std::vector<std::string> score_cells(std::string_view family, const std::string& speed, const stress::Score& score) {
  return {std::string(family),           speed,
          grouped(score.trials),         grouped(score.passes_through),
          grouped(score.escapes),        one_digit(score.worst_overlap),
          one_digit(score.energy_error), grouped(score.precision_stops),
          grouped(score.failures),       grouped(score.control_tunnels)};
}

std::string score_table(const stress::Results& results) {
  std::vector<std::vector<std::string>> rows{
      {"", "", "", "passes", "", "worst", "energy", "precision", "", "control"},
      {"family", "speed", "trials", "through", "escapes", "overlap", "error", "stops", "failures", "tunnels"}};
  std::string_view last_family;
  for (const stress::Row& row : results.rows) {
    const std::string speed =
        row.speed <= 1000 ? fmt::format("{}", row.speed) : fmt::format("1e{:.0f}", std::log10(row.speed));
    rows.push_back(score_cells(row.family == last_family ? "" : row.family, speed, row.score));
    last_family = row.family;
  }
  rows.push_back(score_cells("all", "", results.total));
  return aligned(rows);
}

}  // namespace

std::string as_json(const StressReport& report) {
  Json json;
  json["solver"] = word_of(report.settings.solver);
  json["seed"] = report.settings.seed;
  add_score(json, report.results.total);
  json["seconds"] = report.seconds;
  json["failed"] = Json::array();
  for (std::size_t index = 0; const stress::Failure& failure : report.results.failures) {
    const Json file = index < report.files.size() ? Json(report.files[index++]) : Json();
    json["failed"].push_back({{"trial", failure.trial}, {"complaint", failure.complaint}, {"file", file}});
  }
  json["rows"] = Json::array();
  for (const stress::Row& row : report.results.rows) {
    json["rows"].push_back({{"family", row.family}, {"speed", row.speed}});
    add_score(json["rows"].back(), row.score);
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string as_text(const StressReport& report) {
  const stress::Score& total = report.results.total;
  std::string text = score_table(report.results);
  text +=
      "\nSpeeds are in diameters per unit time, and overlaps in diameters. Counts are of trials. In a precision stop,\n"
      "doubles became too coarse and the engine said so. The control tests for overlap at fixed steps of 1/60.\n\n";
  text += fmt::format("Seed {}, {} solver: {} and {} in {}. Carom failed {}. The control tunnelled in {}.\n",
                      report.settings.seed, word_of(report.settings.solver), counted(total.trials, "trial"),
                      counted(total.collisions, "collision"), round_duration(report.seconds),
                      total.failures == 0 ? "none" : grouped(total.failures), grouped(total.control_tunnels));
  for (std::size_t index = 0; index < report.files.size(); ++index) {
    text += fmt::format("{}: {}\n", report.files[index], report.results.failures[index].complaint);
  }
  if (!report.files.empty()) text += "To see a failure again: carom run FILE --verify\n";
  return text;
}

}  // namespace carom::cli
