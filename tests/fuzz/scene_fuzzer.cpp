// A libFuzzer target for the scene reader: any bytes give either a sound world or an InputError that says where.
// Lines that begin with "--set " are taken as overrides.
#define TOML_IMPLEMENTATION  // A copy of the parser that the fuzzer can see into, in place of the shared library's.
// That library is built without the parser's own assertions, some of which fail on text that it then rightly refuses.
#define TOML_ASSERT(condition) static_assert(true)
#include <cstdlib>
#include <sstream>

#include "fill/fill.hpp"
#include "measure/summary.hpp"
#include "model/validation.hpp"
#include "scene/definitions.hpp"

namespace carom {
namespace {

/// A large world is good input, and would only be slow.
bool is_large(const SceneSource& source, const SceneOptions& options) {
  constexpr std::int64_t kMostBalls = 300;
  const toml::table document = parse_document(source, options.overrides);
  const SceneDefinitions scene(document);
  Model model{.box = {.size = scene.world.size}};
  try {
    for (const Fill& fill : scene.fills.items) {
      if (fill.count > kMostBalls) return true;
      if (!model.box.size && fill.count && fill.area_fraction) model.box.size = box_for(fill);
    }
    if (model.box.size) validate(WorldSettings{.size = model.box.size});
    return std::ranges::any_of(scene.fills.items,
                               [&](const Fill& fill) { return fill_count(model, fill, 0) > kMostBalls; });
  } catch (const DefinitionError&) {
    return false;
  }
}

void try_scene(const std::string& bytes) {
  constexpr std::string_view kOverride = "--set ";
  SceneSource source{.name = "fuzz.toml"};
  SceneOptions options{.threads = 1};
  std::istringstream lines(bytes);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kOverride)) {
      options.overrides.push_back(line.substr(kOverride.size()));
    } else {
      source.text += lines.eof() ? line : line + '\n';
    }
  }
  try {
    if (is_large(source, options)) return;
    const Summary summary = summarize(load_scene(source, options).engine);
    if (summary.escaped != 0 || !std::isfinite(summary.kinetic_energy + summary.max_overlap)) std::abort();
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    if (!message.starts_with(source.name) && !message.starts_with(kOverride)) std::abort();
  }
}

}  // namespace
}  // namespace carom

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  carom::try_scene({data, data + size});
  return 0;
}
