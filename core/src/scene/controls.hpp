// [[control]]: a slider on the live page. A run takes no notice of it.
#pragma once

#include "scene/scene.hpp"

namespace carom {

struct SceneDefinitions;

struct Control {
  std::string key;  ///< Of a number, as --set takes it.
  Vec2 range;       ///< From x to y.
  std::string label;
};

template <>
inline constexpr auto kKeys<Control> = std::tuple{
    Key("key", &Control::key, rule::any, Need::required),
    Key("range", &Control::range, rule::any, Need::required),
    Key("label", &Control::label),
};

/// Checks each on its own. Throws InputError.
void validate_controls(const SceneDefinitions& scene);

/// Also checks that each key is that of a number of the scene, which a run cannot: --set may have replaced its table.
std::vector<Control> checked_controls(const SceneSource& source);

}  // namespace carom
