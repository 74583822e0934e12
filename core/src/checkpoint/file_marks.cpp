#include "checkpoint/file_marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include <carom/errors.hpp>

#include "checkpoint/container.hpp"
#include "gsd/file.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kDigestBytes = 4096;

bool has_content(const GrowingFile& file) {
  std::error_code absent;
  return is_own_file(file.path) && fs::exists(file.path, absent) && !fs::is_empty(file.path, absent);
}

/// 0 for what cannot be carried on: a pipe, a device, or a page, which is written in one piece.
std::uint64_t length_of(const GrowingFile& file) {
  std::error_code absent;
  if (file.kind == ".html" || !has_content(file)) return 0;
  if (file.kind != ".gsd") return fs::file_size(file.path, absent);
  try {
    return GsdFile(file.path).frame_count();
  } catch (const InputError&) {
    return 0;
  }
}

std::uint64_t digest_of(const GrowingFile& file, std::uint64_t length) {
  if (file.kind == ".gsd") {
    GsdFile frames(file.path);
    checkpoint::Encoder totals;
    for (const char* name : {"log/time", "log/collisions", "log/kinetic_energy", "log/momentum"}) {
      totals(frames.read(length - 1, name).values);
    }
    return checkpoint::checksum_of(totals.bytes());
  }
  std::string tail(std::min(length, kDigestBytes), '\0');
  std::ifstream stream(file.path, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(length - tail.size())).read(tail.data(), std::ssize(tail));
  return checkpoint::checksum_of(tail);
}

std::string name_of(const GrowingFile& file) { return fs::path(file.path).filename(); }

}  // namespace

std::vector<FileMark> mark_files(std::span<const GrowingFile> files, std::span<const FileMark> earlier) {
  std::vector<FileMark> marks;
  for (const GrowingFile& file : files) {
    const std::uint64_t length = length_of(file);
    if (length > 0) sync_file(file.path);
    marks.push_back({file.kind, name_of(file), length, length > 0 ? digest_of(file, length) : 0});
  }
  for (const FileMark& mark : earlier) {
    if (std::ranges::count(marks, mark.name, &FileMark::name) == 0) marks.push_back({mark.kind, mark.name});
  }
  return marks;
}

OutputTarget carry_on(const GrowingFile& file, std::span<const FileMark> marks) {
  if (marks.empty() || !has_content(file)) return {file.path};
  const std::uint64_t length = length_of(file);
  for (const FileMark& mark : marks) {
    const bool may_match = mark.kind == file.kind && mark.length > 0 && mark.length <= length;
    if (may_match && digest_of(file, mark.length) == mark.digest) return {file.path, mark.length};
  }
  if (std::ranges::count(marks, name_of(file), &FileMark::name) == 0) return {file.path};
  throw InputError(fmt::format(
      "{}: cannot be carried on: {}. Move it away, or give another name", file.path,
      file.kind == ".html" ? "a page is written in one piece (carom view makes one from a .gsd file, which can be)"
                           : "it does not hold what the run had written up to the checkpoint"));
}

}  // namespace carom
