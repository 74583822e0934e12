#include "output/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include <carom/errors.hpp>

namespace carom {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, int error = errno) {
  throw OutputError(fmt::format("{}: cannot be written: {}", path.string(), std::generic_category().message(error)));
}

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

/// Devices, pipes and links must be written in place, as must a file in a folder that takes no new ones.
bool can_replace(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  return (!fs::exists(status) || fs::is_regular_file(status)) && access(folder_of(path).c_str(), W_OK) == 0;
}

fs::path draft_for(const fs::path& path) {
  return folder_of(path) / fmt::format(".carom-{}-{:x}.part", getpid(), fs::hash_value(path));
}

}  // namespace

void check_writable(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) fail(path, EISDIR);
  if (access(path.c_str(), W_OK) == 0) return;
  if (errno != ENOENT || !path.has_filename()) fail(path);
  // Only making a file shows that one can be made: permissions do not tell all, least of all to root.
  const fs::path probe = draft_for(path);
  std::FILE* file = std::fopen(probe.c_str(), "wbx");
  if (file == nullptr) fail(path);
  std::fclose(file);
  fs::remove(probe, ignored);
}

void sync_file(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return;
  const int error = fsync(descriptor) == 0 ? 0 : errno;
  ::close(descriptor);
  if (error != 0 && error != EINVAL) fail(path, error);
}

OutputFile::OutputFile(const OutputTarget& target, std::string_view heading)
    : path_(target.path), file_(std::fopen(path_.c_str(), target.kept > 0 ? "ab" : "wb")) {
  if (file_ == nullptr) fail(path_);
  if (target.kept > 0 && ftruncate(fileno(file_), static_cast<off_t>(target.kept)) != 0) fail(path_);
  if (target.kept == 0 && !heading.empty()) write(heading);
  flush();
}

OutputFile::OutputFile(fs::path path, Mode mode)
    : path_(std::move(path)),
      draft_(mode == Mode::whole && can_replace(path_) ? draft_for(path_) : fs::path()),
      file_(std::fopen((draft_.empty() ? path_ : draft_).c_str(), "wb")) {
  if (file_ == nullptr) fail(path_);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail(path_);
}

void OutputFile::flush() {
  if (std::fflush(file_) != 0) fail(path_);
}

void OutputFile::sync() {
  flush();
  if (!draft_.empty()) sync_file(draft_);
}

void OutputFile::close() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail(path_);
  if (draft_.empty()) return;
  std::error_code absent;
  if (const fs::file_status old = fs::status(path_, absent); !absent)
    fs::permissions(draft_, old.permissions(), absent);
  if (std::rename(draft_.c_str(), path_.c_str()) != 0) fail(path_);
  draft_.clear();
}

}  // namespace carom
