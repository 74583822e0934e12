#include "scene/changes.hpp"

#include <fmt/ranges.h>

#include "model/validation.hpp"
#include "scene/table_reader.hpp"

namespace carom {
namespace {

constexpr std::array<std::string_view, 4> kChangeable{"world.restitution", "world.wall_restitution", "run.until",
                                                      "run.measure_from"};

/// Calls `read` with one table of the overrides, and points a refusal at the override that caused it.
template <class Read>
void read_table(std::span<const std::string> overrides, std::string_view name, const Read& read) {
  const toml::table document = parse_document({"checkpoint", fmt::format("[{}]", name)}, overrides);
  TableReader table = TableReader(document, "").table(name);
  try {
    read(table);
  } catch (const DefinitionError& error) {
    table.refuse(error.key, error.what());
  }
}

}  // namespace

void change_world(std::span<const std::string> overrides, WorldSettings& world) {
  for (const std::string& text : overrides) {
    if (std::ranges::count(kChangeable, text.substr(0, text.find('='))) > 0) continue;
    throw InputError(fmt::format("--set {}: a resumed run can change only {}", text, fmt::join(kChangeable, ", ")));
  }
  read_table(overrides, "world", [&](TableReader& table) {
    table.read("restitution", world.restitution);
    table.read("wall_restitution", world.wall_restitution);
    validate(world);
  });
}

void change_run(std::span<const std::string> overrides, RunSettings& run, double now) {
  read_table(overrides, "run", [&](TableReader& table) {
    const RunSettings before = run;
    table.read("until", run.until);
    table.read("measure_from", run.measure_from);
    if (run.until && run.until != before.until) validate_time("until", *run.until, now);
    if (run.measure_from != before.measure_from) validate_time("measure_from", run.measure_from, now);
  });
}

}  // namespace carom
