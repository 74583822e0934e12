#include "scene/controls.hpp"

#include <fmt/format.h>

#include "import/spelling.hpp"
#include "scene/definitions.hpp"

namespace carom {
namespace {

/// Each costs a reading of the scene to check.
constexpr std::size_t kMostControls = 64;

}  // namespace

void validate_controls(const SceneDefinitions& scene) {
  for (std::size_t index = 0; index < scene.controls.items.size(); ++index) {
    const TableReader& table = scene.controls.tables[index];
    const auto [low, high] = scene.controls.items[index].range;
    if (index == kMostControls) table.refuse("key", fmt::format("is past the limit of {} controls", kMostControls));
    if (!(low < high && std::isfinite(high - low))) {
      table.refuse("range", fmt::format("range must go from a number to a greater one, not from {} to {}", low, high));
    }
  }
}

std::vector<Control> checked_controls(const SceneSource& source) {
  const toml::table document = parse_document(source, {});
  const SceneDefinitions scene(document);
  validate_controls(scene);
  for (std::size_t index = 0; index < scene.controls.items.size(); ++index) {
    const std::string& key = scene.controls.items[index].key;
    // Every key of a number takes a 1, whole or not.
    const std::string trial = key + "=1";
    try {
      const SceneDefinitions changed(parse_document(source, {&trial, 1}));
    } catch (const InputError& error) {
      // The cause, without the place of the trial.
      const std::string_view message = error.what();
      const std::size_t place = message.find(trial + ": ");
      const std::string_view cause =
          place == std::string_view::npos ? message : message.substr(place + trial.size() + 2);
      scene.controls.tables[index].refuse("key", fmt::format("a slider cannot set {}: {}", in_quotes(key), cause));
    }
  }
  return scene.controls.items;
}

}  // namespace carom
