#include "output/descriptor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <charconv>

#include <carom/errors.hpp>

namespace carom {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;  ///< As in Linux.

bool is_regular(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_own_descriptor(const fs::path& path) {
  std::error_code absent;
  return fs::equivalent(path.parent_path(), "/proc/self/fd", absent);
}

/// Stops at a descriptor, whose link need not be a path.
fs::path follow_links(const fs::path& path) {
  std::error_code unread;
  fs::path target = fs::absolute(path, unread);
  for (int links = 0; links < kMostLinks && fs::is_symlink(target, unread) && !is_own_descriptor(target); ++links) {
    target = target.parent_path() / fs::read_symlink(target, unread);
  }
  return target;
}

}  // namespace

void fail_to_write(const fs::path& path, int error) {
  throw OutputError(fmt::format("{}: cannot be written: {}", path.string(), std::generic_category().message(error)));
}

void fail_as_taken(const fs::path& path) {
  throw OutputError(fmt::format("{}: cannot be written: another run is writing it", path.string()));
}

fs::path behind_links(const fs::path& path) {
  const fs::path target = follow_links(path);
  std::error_code absent;
  const fs::path folder = fs::canonical(target.parent_path(), absent);
  return absent ? target : folder / target.filename();
}

std::optional<int> inherited_descriptor(const fs::path& path) {
  if (const fs::path target = follow_links(path); is_own_descriptor(target)) {
    const std::string name = target.filename();
    if (int number = 0; std::from_chars(name.data(), name.data() + name.size(), number).ec == std::errc())
      return number;
  }
  std::error_code absent;
  for (const int number : {STDOUT_FILENO, STDERR_FILENO}) {
    if (is_regular(number) && fs::equivalent(path, fmt::format("/proc/self/fd/{}", number), absent)) return number;
  }
  return std::nullopt;
}

Descriptor open_alone(const fs::path& path, int flags) {
  if (inherited_descriptor(path)) fail_to_write(path, ESPIPE);
  Descriptor file(open(path.c_str(), flags | O_CREAT | O_CLOEXEC, 0666));
  if (!file) fail_to_write(path);
  // Some file systems of clusters have no locks, and say so by another error.
  if (is_regular(file.get()) && flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) fail_as_taken(path);
  return file;
}

void cut_to(const Descriptor& file, std::uint64_t length, const fs::path& path) {
  if (is_regular(file.get()) && ftruncate(file.get(), static_cast<off_t>(length)) != 0) fail_to_write(path);
}

}  // namespace carom
