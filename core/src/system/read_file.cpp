#include "system/read_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <vector>

#include <carom/errors.hpp>

namespace carom {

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

}  // namespace carom
