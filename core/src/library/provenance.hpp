#pragma once

#include "scene/scene.hpp"

namespace carom {

/// What a world remembers of the scene that it was loaded from, so that its files can be those of the command.
struct Provenance {
  std::string title = "Carom";  ///< As in RunState.
  RunSettings run;

  /// The defaults, for a world that was not loaded.
  static const Provenance& of(const World& world);
};

}  // namespace carom
