// `carom play`: the live page, with a scene and the examples inside.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "frame_outputs.hpp"
#include "markup.hpp"
#include "output/output_claim.hpp"
#include "output/output_file.hpp"
#include "scene/definitions.hpp"
#include "scene/writer.hpp"
#include "viz_commands.hpp"

namespace carom::cli {
namespace {

/// A page has 2 GB, in which it keeps a copy of the start too.
constexpr std::int64_t kMostLiveBodies = 1'000'000;

/// A page cannot read files, so a scene that imports any is written out with their balls listed. Ids stay as they are.
std::string with_imports_listed(const SceneSource& source, const Engine& engine) {
  const toml::table document = parse_document(source, {});
  const SceneDefinitions scene(document);
  ScenePlan plan{scene.world,        scene.run,         scene.balls.items, scene.fills.items,
                 scene.blocks.items, scene.walls.items, scene.pegs.items,  scene.rings.items};
  plan.sources = scene.sources.items;
  plan.sensors = scene.sensors.items;
  for (const Thermostat& thermostat : scene.thermostat.items) plan.thermostat = thermostat;
  plan.world.size = engine.model().box.size;
  auto block = plan.blocks.begin();
  for (const Import& import : scene.imports.items) {
    const ImportedTable table = read_table(import, std::filesystem::path(source.name).parent_path(), plan.world);
    plan.balls.insert(plan.balls.end(), table.balls.begin(), table.balls.end());
    for (const ImportedTable::BlockRow& row : table.blocks) {
      block->position = row.position;
      (block++)->velocity = row.velocity;
    }
  }
  plan.world.size = scene.world.size;
  std::ostringstream text;
  text << scene_text(plan);
  if (const toml::array* controls = document["control"].as_array()) text << '\n' << toml::table{{"control", *controls}};
  return text.str();
}

/// Refuses now whatever the page would refuse.
SceneSource playable(const SceneSource& source, const Scene& scene) {
  if (scene.engine.body_count() > kMostLiveBodies) {
    throw InputError(fmt::format("{}: has {} bodies, and a live page takes at most {}", source.name,
                                 scene.engine.body_count(), kMostLiveBodies));
  }
  SceneSource inside{std::filesystem::path(source.name).filename(), source.text};
  if (scene.imported_files.empty()) {
    checked_controls(source);
    return inside;
  }
  inside.text = with_imports_listed(source, scene.engine);
  const SceneSource listed{source.name + ", with its imported balls listed", inside.text};
  load_scene(listed);
  checked_controls(listed);
  return inside;
}

std::string scenes_markup(const SceneSource& first) {
  nlohmann::json scenes{{{"name", first.name}, {"text", first.text}}};
  for (const Example& example : examples()) {
    if (example.name == first.name && example.text == first.text) continue;
    scenes.push_back({{"name", example.name}, {"text", example.text}});
  }
  std::string markup = R"(<script id="scenes" type="application/json">)";
  // With no "<" in it, the user's text cannot end the element.
  for (const char letter : scenes.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    markup += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return markup + "</script>\n";
}

}  // namespace

int play(const PlayOptions& options) {
  if (viz::kPlayMarkup.empty()) {
    throw InputError(
        "play needs the engine as WebAssembly, which this build left out. In Carom's source, ./run play installs "
        "Emscripten and builds it; or configure with -DCAROM_PLAY=ON");
  }
  const SceneSource source = find_scene(options.scene.value_or("two-balls"));
  const std::string path = options.output.value_or(std::filesystem::path(source.name).stem().string() + ".html");
  if (extension_of(path) != ".html") throw InputError(fmt::format("{}: the name of a page must end in .html", path));
  const OutputClaim claim(path);
  const Scene scene = load_scene(source);
  const auto is_page = [&](const std::string& input) { return are_same_file(input, path); };
  if (is_page(source.name) || std::ranges::any_of(scene.imported_files, is_page)) {
    throw InputError(fmt::format("{}: is an input, and cannot be the page too", path));
  }
  const std::string scenes = scenes_markup(playable(source, scene));
  for (const std::string& warning : scene.warnings) complain("warning: " + warning);

  OutputFile file(path, OutputFile::Mode::whole);
  file.write(fmt::format("{}{}{}{}", viz::kPlayMarkup, viz::manifest_markup(""), scenes, viz::kPageEnd));
  file.close();
  print(fmt::format("Open {} in a browser to play with the scene.\n", path));
  return kDone;
}

}  // namespace carom::cli
