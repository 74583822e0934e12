#include "output/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/sendfile.h>

#include <random>

#include <carom/errors.hpp>

namespace carom {
namespace {

namespace fs = std::filesystem;

/// By chance and not by process id, which jobs in containers or on other machines may share.
fs::path draft_in(const fs::path& folder) {
  std::random_device chance;
  return folder / fmt::format(".carom-{:08x}{:08x}.part", chance(), chance());
}

Descriptor create(const fs::path& path, mode_t permissions) {
  return Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions));
}

}  // namespace

bool is_own_file(const fs::path& path) {
  std::error_code absent;
  return (!fs::exists(path, absent) || fs::is_regular_file(path, absent)) && !inherited_descriptor(path);
}

void check_writable(const fs::path& path) {
  if (const std::optional<int> inherited = inherited_descriptor(path)) {
    const int flags = fcntl(*inherited, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) fail_to_write(path, EBADF);
    return;
  }
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) fail_to_write(path, EISDIR);
  if (access(path.c_str(), W_OK) == 0) return;
  if (errno != ENOENT || !path.has_filename()) fail_to_write(path);
  // Only making a file shows that one can be made: permissions do not tell all, least of all to root.
  const fs::path probe = draft_in(behind_links(path).parent_path());
  if (!create(probe, 0600)) fail_to_write(path);
  fs::remove(probe, ignored);
}

void sync_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (file && fsync(file.get()) != 0 && errno != EINVAL) fail_to_write(path);
}

OutputFile::OutputFile(const OutputTarget& target, std::string_view heading)
    : path_(target.path), memory_(target.memory) {
  if (memory_ == nullptr) open_stream(target.kept);
  if (target.kept == 0 && !heading.empty()) write(heading);
  flush();
}

OutputFile::OutputFile(const OutputTarget& target, Mode mode) : path_(target.path), memory_(target.memory) {
  if (memory_ != nullptr) return;
  mode == Mode::whole&& is_own_file(path_) ? open_draft() : open_stream(0);
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void OutputFile::open_stream(std::uint64_t kept) {
  if (const std::optional<int> inherited = inherited_descriptor(path_)) {
    return adopt(Descriptor(fcntl(*inherited, F_DUPFD_CLOEXEC, 0)));
  }
  Descriptor file = open_alone(path_, O_WRONLY | O_APPEND);
  cut_to(file, kept, path_);
  adopt(std::move(file));
}

void OutputFile::open_draft() {
  draft_ = draft_in(behind_links(path_).parent_path());
  Descriptor file = create(draft_, 0666);
  // A folder that takes no new files may still hold one that can be written.
  if (!file && (errno == EACCES || errno == EPERM || errno == EROFS) && access(path_.c_str(), W_OK) == 0) {
    std::error_code none;
    draft_ = draft_in(fs::temp_directory_path(none));
    file = create(draft_, 0600);
  }
  adopt(std::move(file));
}

void OutputFile::adopt(Descriptor descriptor) {
  if (descriptor) file_.reset(fdopen(descriptor.get(), "w"));
  if (!file_) fail_to_write(path_);
  descriptor.release();
}

void OutputFile::write(std::string_view bytes) {
  if (memory_ != nullptr) {
    *memory_ += bytes;
  } else if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    fail_to_write(path_);
  }
}

void OutputFile::flush() {
  if (memory_ == nullptr && std::fflush(file_.get()) != 0) fail_to_write(path_);
}

void OutputFile::close() {
  if (memory_ != nullptr) return;
  flush();
  // Or else a loss of power could leave the new name on an empty file.
  if (!draft_.empty() && fsync(fileno(file_.get())) != 0 && errno != EINVAL) fail_to_write(path_);
  if (std::fclose(file_.release()) != 0) fail_to_write(path_);
  if (draft_.empty()) return;
  const fs::path target = behind_links(path_);
  if (draft_.parent_path() != target.parent_path()) return copy_draft_in_place();
  std::error_code absent;
  const fs::file_status old = fs::status(target, absent);
  if (!absent) fs::permissions(draft_, old.permissions(), absent);
  if (std::rename(draft_.c_str(), target.c_str()) == 0) {
    draft_.clear();
    return sync_file(target.parent_path());
  }
  // A file that is mounted into a container, or another user's in a sticky folder, cannot be replaced.
  if (errno != EBUSY && errno != EPERM) fail_to_write(path_);
  copy_draft_in_place();
}

/// Gets all the room first, so that a full disk leaves the old file whole. Past that point, a failure keeps the draft.
void OutputFile::copy_draft_in_place() {
  const Descriptor source(open(draft_.c_str(), O_RDONLY | O_CLOEXEC));
  const Descriptor target = open_alone(path_, O_RDWR);
  const auto length = static_cast<off_t>(fs::file_size(draft_));
  const std::uint64_t old_length = fs::file_size(path_);
  if (const int error = length > 0 ? posix_fallocate(target.get(), 0, length) : 0; error != 0) {
    cut_to(target, old_length, path_);
    fail_to_write(path_, error);
  }
  off_t done = 0;
  while (done < length && sendfile(target.get(), source.get(), &done, length - done) > 0) {
  }
  if (done < length || ftruncate(target.get(), length) != 0 || fsync(target.get()) != 0) {
    const std::string cause = std::generic_category().message(errno);
    throw OutputError(fmt::format("{}: cannot be written: {}; the new file is whole in {}", path_.string(), cause,
                                  std::exchange(draft_, {}).string()));
  }
}

}  // namespace carom
