// Definitions back to the text of a scene.
#pragma once

#include "scene/scene.hpp"

namespace carom {

/// Everything that a scene file says.
struct ScenePlan {
  WorldSettings world;
  RunSettings run;
  std::vector<Ball> balls;
  std::vector<Fill> fills;
  std::vector<Block> blocks;
  std::vector<Wall> walls;
  std::vector<Peg> pegs;
  std::vector<Ring> rings;
  std::vector<Source> sources;
  std::vector<Sensor> sensors;
  std::optional<Thermostat> thermostat;
};

/// TOML that reads back to the same definitions, bit for bit. Keys that have their default values are left out.
std::string scene_text(const ScenePlan& plan);

}  // namespace carom
