// Scenes: a world and how long to run it, from TOML.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/keys.hpp"
#include "scene/source.hpp"
#include "world/engine.hpp"

namespace carom {

struct SceneOptions {
  std::vector<std::string> overrides;  ///< Each KEY=VALUE, as --set takes it.
  int threads = 0;
  exact::Tuning tuning;
  Ranks ranks;
};

/// The table [run].
struct RunSettings {
  std::optional<double> until;
  double measure_from = 0;
  bool side_forces = false;
};

template <>
inline constexpr auto kKeys<RunSettings> = std::tuple{
    Key("until", &RunSettings::until, rule::time, Need::optional, Home::run),
    Key("measure_from", &RunSettings::measure_from, rule::time, Need::optional, Home::run),
    Key("side_forces", &RunSettings::side_forces, rule::any, Need::optional, Home::run),
};

struct Scene {
  Engine engine;
  RunSettings run;
  std::vector<std::string> warnings;
  std::vector<std::string> imported_files;
  std::vector<BodyRange> fills;  ///< The ids of each.
};

/// Throws InputError, which names the file, the line and the cause.
Scene load_scene(const SceneSource& source, const SceneOptions& options = {});

}  // namespace carom
