// The processes that run this command together. For `carom`, that is one.
#pragma once

#include <string>

#include "scene/source.hpp"
#include "world/engine.hpp"

namespace carom::cli {

struct Job {
  std::string program = "carom";
  Ranks ranks;
  int threads = 0;  ///< That each takes unless it is told. 0 is every core.
};

/// Set before the command line is read.
inline Job& job() {
  static Job one;
  return one;
}

/// find_scene(), on the leader for all: only it has standard input, and ranks that read different worlds would go
/// astray.
inline SceneSource find_scene_for_all(const std::string& argument) {
  const Ranks& ranks = job().ranks;
  const SceneSource source = ranks.leads() ? find_scene(argument) : SceneSource{};
  return {ranks.text_of_leader(source.name), ranks.text_of_leader(source.text)};
}

/// Calls `load`, and puts the name of its input before any refusal to spread that.
template <class Load>
auto naming_input(const std::string& input, const Load& load) {
  try {
    return load();
  } catch (const CannotSpread& refusal) {
    throw InputError(input + ": " + refusal.what());
  }
}

}  // namespace carom::cli
