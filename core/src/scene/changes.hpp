// What --set may change in a run that has already begun. Each function throws InputError.
#pragma once

#include "scene/scene.hpp"

namespace carom {

/// Also refuses every key that cannot change.
void change_world(std::span<const std::string> overrides, WorldSettings& world);

void change_run(std::span<const std::string> overrides, RunSettings& run, double now);

}  // namespace carom
