// Checkpoints: a run in one file, from which it goes on as if it had never stopped.
#pragma once

#include <filesystem>

#include "measure/run_state.hpp"
#include "output/output_file.hpp"
#include "scene/scene.hpp"

namespace carom {

/// A world, and what has been measured and written of it so far.
struct SceneRun {
  Scene scene;
  RunState state;
};

/// Replaces any old file in one step. Throws OutputError.
void save_checkpoint(const std::filesystem::path& path, const Scene& scene, const RunState& state);
void save_checkpoint(const OutputTarget& target, const Engine& engine, const RunSettings& run, const RunState& state);

/// Overrides may change the restitution of the world and of its sides, the end, and the start of the averages.
/// Throws InputError, which names the file and the cause.
SceneRun load_checkpoint(const std::filesystem::path& path, const SceneOptions& options = {});
/// The same for the bytes of a file.
SceneRun load_checkpoint_bytes(std::string_view bytes, const SceneOptions& options = {});

}  // namespace carom
