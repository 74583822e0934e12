// Worlds from scenes and checkpoints, and back to checkpoints.
#include <carom/load.hpp>

#include "checkpoint/checkpoint.hpp"
#include "checkpoint/container.hpp"
#include "library/provenance.hpp"
#include "model/validation.hpp"
#include "world/world_state.hpp"

namespace carom {
namespace {

SceneOptions checked(const LoadOptions& options) {
  validate(WorldSettings{.threads = options.threads});
  return {.overrides = options.set, .threads = options.threads};
}

LoadedScene loaded(SceneRun read) {
  Scene& scene = read.scene;
  World world = WorldState::world_of(std::move(scene.engine));
  WorldState::of(world).provenance = std::make_shared<Provenance>(Provenance{read.state.title, scene.run});
  return {std::move(world), scene.run.until, scene.run.measure_from, std::move(scene.warnings)};
}

void save_to(const OutputTarget& target, const World& world) {
  Engine& engine = WorldState::of(world).engine;
  engine.launch_arrivals();
  const Provenance& provenance = Provenance::of(world);
  RunSettings run = provenance.run;
  // Nothing has been averaged, so a run that resumes this cannot begin to any earlier.
  run.measure_from = std::max(run.measure_from, engine.time());
  if (run.until < engine.time()) run.until.reset();
  save_checkpoint(target, engine, run, {.title = provenance.title});
}

}  // namespace

const Provenance& Provenance::of(const World& world) {
  static const Provenance kNone;
  const auto& provenance = WorldState::of(world).provenance;
  return provenance ? *provenance : kNone;
}

LoadedScene load(const std::string& scene, const LoadOptions& options) {
  if (checkpoint::is_checkpoint(scene)) return loaded(load_checkpoint(scene, checked(options)));
  return loaded({load_scene(find_scene(scene), checked(options)), {.title = scene}});
}

LoadedScene load_bytes(std::string_view bytes, const LoadOptions& options) {
  return loaded(load_checkpoint_bytes(bytes, checked(options)));
}

void World::save(const std::string& path) const {
  if (path.empty()) throw InputError("the name of the file is empty");
  check_writable(path);
  save_to(std::filesystem::path(path), *this);
}

std::string World::to_bytes() const {
  std::string bytes;
  save_to(OutputTarget::in_memory(bytes), *this);
  return bytes;
}

}  // namespace carom
