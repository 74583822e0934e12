// A scene as a tree of TOML values, each of which knows where it was written.
#pragma once

#include <toml++/toml.h>

#include "scene/source.hpp"

namespace carom {

/// Arrays and inline tables within each other, and parts of a dotted key.
inline constexpr int kMaxNesting = 16;

/// Parses a scene and applies overrides of the form KEY=VALUE. Throws InputError.
toml::table parse_document(const SceneSource& source, std::span<const std::string> overrides);

/// "file:line", or the override that a value came from.
std::string place_of(const toml::source_region& source);

}  // namespace carom
