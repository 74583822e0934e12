#include "scene/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <vector>

#include <carom/errors.hpp>

#include "import/spelling.hpp"

namespace carom {
namespace {

constexpr std::array kExamples{
#include "examples.inc"
};

}  // namespace

std::string read_file(const std::string& path, std::size_t limit) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::error_code unsized;
  if (const auto size = std::filesystem::file_size(path, unsized); size <= limit) text.reserve(size);
  std::vector<char> piece(std::size_t{1} << 16U);
  while (file && text.size() <= limit) {
    file.read(piece.data(), std::ssize(piece));
    text.append(piece.data(), file.gcount());
  }
  if (!file && !file.eof()) {
    throw InputError(fmt::format("{}: cannot be read: {}", path, std::generic_category().message(errno)));
  }
  return text;
}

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
