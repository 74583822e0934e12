// Worlds from scene text, and what is in them.
#pragma once

#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace carom::test {

/// The scene in `text`, under the name "test.toml".
Scene scene_from(const std::string& text, const std::vector<std::string>& overrides = {});

/// A built-in example.
Scene example(const std::string& name, const std::vector<std::string>& overrides = {});

/// The world of a scene after it has run to its end.
Engine finished(Scene scene);

/// In order of id.
std::vector<BodyState> bodies_of(const Engine& engine);

inline std::int64_t collisions_of(const Engine& engine) {
  return engine.tally().pair_collisions + engine.tally().wall_collisions;
}

/// The message of the error that a call throws, or "no error".
template <class Expected, class Call>
std::string message_of(const Call& call) {
  try {
    call();
  } catch (const Expected& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace carom::test
