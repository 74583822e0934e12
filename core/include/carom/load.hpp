#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <carom/world.hpp>

namespace carom {

struct LoadOptions {
  std::vector<std::string> set;  ///< Each KEY=VALUE, as --set takes it.
  int threads = 0;               ///< As in WorldSettings.
};

/// A scene's world at time 0 or a checkpoint's as it was saved, and what the scene says of its run.
struct LoadedScene {
  World world;
  std::optional<double> until;
  double measure_from = 0;
  std::vector<std::string> warnings;
};

/// Reads a .toml file, a built-in example or a checkpoint. Throws InputError, which names the file, the line and the
/// cause.
LoadedScene load(const std::string& scene, const LoadOptions& options = {});

/// Reads the bytes of a checkpoint. Throws InputError.
LoadedScene load_bytes(std::string_view bytes, const LoadOptions& options = {});

}  // namespace carom
