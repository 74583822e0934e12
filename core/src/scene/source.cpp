#include "scene/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

#include <carom/errors.hpp>

#include "import/spelling.hpp"
#include "system/read_file.hpp"

namespace carom {
namespace {

constexpr std::array kExamples{
#include "examples.inc"
};

}  // namespace

std::span<const Example> examples() { return kExamples; }

const Example& find_example(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Example& example : kExamples) {
    if (example.name == name) return example;
    names.push_back(example.name);
  }
  throw InputError(fmt::format("there is no example named {}; {}", in_quotes(name), spelling_hint(name, names)));
}

SceneSource find_scene(const std::string& name) {
  std::error_code unreadable;
  const auto status = std::filesystem::status(name, unreadable);
  const bool bare_word = name.find_first_of("./") == std::string::npos;
  if (bare_word && !std::filesystem::is_regular_file(status)) return {name, std::string(find_example(name).text)};
  return {name, read_file(name, kMaxSceneBytes)};
}

}  // namespace carom
