#include "scene/definitions.hpp"

#include <fmt/format.h>

namespace carom {
namespace {

constexpr std::int64_t kSceneFormat = 1;

template <class Definition>
void read_all(SceneDefinitions& scene, std::string_view key, Listed<Definition>& listed) {
  listed.tables = scene.top.tables(key);
  for (TableReader table : listed.tables) {  // A copy, so that the list of keys is not kept for every table.
    Definition& definition = listed.items.emplace_back();
    table.read_keys(definition);
    if constexpr (std::is_same_v<Definition, Import>) table.read_keys(definition.defaults, Home::own, "position");
    table.finish({&scene.top, &scene.world_table, &scene.run_table});
  }
}

/// A newer format may have keys that this reader does not know, so its number is looked at first.
TableReader top_level(const toml::table& document) {
  TableReader top(document, "");
  std::int64_t format = kSceneFormat;
  top.read("format", format);
  if (format != kSceneFormat) {
    top.refuse("format", fmt::format("format is {}, and this version of Carom reads format {}", format, kSceneFormat));
  }
  return top;
}

}  // namespace

SceneDefinitions::SceneDefinitions(const toml::table& document)
    : top(top_level(document)), world_table(top.table("world")), run_table(top.table("run")) {
  world_table.read_keys(world);
  run_table.read_keys(run, Home::run);
  run_table.read_keys(world, Home::run);
  top.read_keys(world, Home::top);
  world_table.finish({&top, &run_table});
  run_table.finish({&top, &world_table});
  read_all(*this, "ball", balls);
  read_all(*this, "import", imports);
  read_all(*this, "fill", fills);
  read_all(*this, "block", blocks);
  read_all(*this, "wall", walls);
  read_all(*this, "peg", pegs);
  read_all(*this, "ring", rings);
  read_all(*this, "control", controls);
  read_all(*this, "source", sources);
  read_all(*this, "sensor", sensors);
  if (TableReader table = top.table("thermostat"); document.contains("thermostat")) {
    table.read_keys(thermostat.items.emplace_back());
    table.finish({&top, &world_table, &run_table});
    thermostat.tables.push_back(table);
  }
  top.finish({&world_table, &run_table});
}

}  // namespace carom
