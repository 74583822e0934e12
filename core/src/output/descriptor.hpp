// Open files, and what a path leads to. Every failure is an OutputError that names the file and the cause.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <utility>

namespace carom {

/// Owns a file descriptor, or -1.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

[[noreturn]] void fail_to_write(const std::filesystem::path& path, int error = errno);
[[noreturn]] void fail_as_taken(const std::filesystem::path& path);

/// The absolute path of the file that writing to `path` would change or make. A link may lead to nothing yet.
std::filesystem::path behind_links(const std::filesystem::path& path);

/// The descriptor of this process that a path stands for: /dev/stdout, /dev/fd/3, or the file that the shell has sent
/// standard output to. To open such a file again would lose its position, and a shell's wish to append.
std::optional<int> inherited_descriptor(const std::filesystem::path& path);

/// Opens or makes a file, and changes nothing in it. While a regular file is open so, no other writer gets it.
Descriptor open_alone(const std::filesystem::path& path, int flags);

/// Does nothing to a device or a pipe.
void cut_to(const Descriptor& file, std::uint64_t length, const std::filesystem::path& path);

}  // namespace carom
