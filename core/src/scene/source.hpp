// The text of a scene, from a file or from the built-in examples.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace carom {

inline constexpr std::size_t kMaxSceneBytes = std::size_t{64} << 20U;

struct SceneSource {
  std::string name;  ///< The path or the example's name, for messages.
  std::string text;
};

/// A scene of docs/examples, which the build embeds.
struct Example {
  std::string_view name;
  std::string_view text;

  /// The comment that is its first line.
  [[nodiscard]] std::string_view title() const { return text.substr(2, text.find('\n') - 2); }
};

/// In order of name.
std::span<const Example> examples();

/// Throws InputError, with the nearest name, if there is no such example.
const Example& find_example(std::string_view name);

/// Reads the file of this name or, where there is none, takes the example. Throws InputError.
SceneSource find_scene(const std::string& name);

}  // namespace carom
