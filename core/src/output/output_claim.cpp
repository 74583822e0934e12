#include "output/output_claim.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <chrono>
#include <limits>
#include <thread>

#include "output/output_file.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

/// A run that has just been killed keeps its files until its memory has been freed.
constexpr std::chrono::milliseconds kBetweenTries{50};
constexpr int kTries = 40;

/// Whether open_alone() holds the file: under any name, and on any machine if the file system can tell.
bool is_being_written(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file && flock(file.get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/// Locks the byte of the folder that stands for the name. A folder takes only shared locks, so each claimant first
/// sets its own, and then looks for another's.
bool is_first_to_claim(const Descriptor& folder, const std::string& name) {
  struct flock lock {};
  lock.l_type = F_RDLCK;
  lock.l_start = static_cast<off_t>(std::hash<std::string>()(name) % std::numeric_limits<off_t>::max());
  lock.l_len = 1;
  if (fcntl(folder.get(), F_OFD_SETLK, &lock) != 0) return true;  // Where there are no locks, there is no telling.
  lock.l_type = F_WRLCK;
  return fcntl(folder.get(), F_OFD_GETLK, &lock) != 0 || lock.l_type == F_UNLCK;
}

}  // namespace

bool are_same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  if (fs::exists(a, absent)) return fs::is_regular_file(a, absent) && fs::equivalent(a, b, absent);
  return behind_links(a) == behind_links(b);
}

OutputClaim::OutputClaim(const fs::path& path) {
  check_writable(path);
  if (!is_own_file(path)) return;
  const fs::path target = behind_links(path);
  for (int tries = 0; tries < kTries; ++tries) {
    folder_ = Descriptor(open(target.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (is_first_to_claim(folder_, target.filename()) && !is_being_written(path)) return;
    folder_ = Descriptor();
    std::this_thread::sleep_for(kBetweenTries);
  }
  fail_as_taken(path);
}

}  // namespace carom
