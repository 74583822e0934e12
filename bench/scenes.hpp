#pragma once

#include <fmt/format.h>

#include "scene/scene.hpp"

namespace carom::bench {

inline constexpr double kFrame = 1.0 / 60;

/// A scene of bench/scenes, with changes as --set takes them.
inline Scene load(std::string_view name, std::vector<std::string> overrides = {}, int threads = 0) {
  return load_scene(find_scene(fmt::format("{}/{}.toml", CAROM_BENCH_SCENES, name)),
                    {.overrides = std::move(overrides), .threads = threads});
}

inline std::string with_count(std::int64_t count) { return fmt::format("fill.0.count={}", count); }

inline double collisions(const Engine& engine) {
  return static_cast<double>(engine.tally().pair_collisions + engine.tally().wall_collisions);
}

}  // namespace carom::bench
