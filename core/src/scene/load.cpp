#include <carom/load.hpp>

#include "model/validation.hpp"
#include "scene/scene.hpp"
#include "world/world_state.hpp"

namespace carom {

LoadedScene load(const std::string& scene, const LoadOptions& options) {
  validate(WorldSettings{.threads = options.threads});
  Scene read = load_scene(find_scene(scene), {.overrides = options.set, .threads = options.threads});
  return {WorldState::world_of(std::move(read.engine)), read.run.until, read.run.measure_from,
          std::move(read.warnings)};
}

}  // namespace carom
