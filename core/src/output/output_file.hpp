// Files that a run writes. Every failure is an OutputError that names the file and the cause.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string_view>

namespace carom {

/// Throws unless the file could be written, and changes nothing.
void check_writable(const std::filesystem::path& path);

/// Waits until what has been written to a file is on its disk, if the file is on one.
void sync_file(const std::filesystem::path& path);

/// A file to write, and how much of what it holds stays: in bytes, or frames for GSD. With none, it starts anew.
struct OutputTarget {
  OutputTarget(std::filesystem::path file, std::uint64_t length = 0) : path(std::move(file)), kept(length) {}

  std::filesystem::path path;
  std::uint64_t kept;
};

class OutputFile {
 public:
  enum class Mode : std::uint8_t {
    stream,  ///< Replaces any old file at once, and can be read while it grows.
    whole,   ///< Leaves any old file alone until close() has the whole of the new one.
  };

  OutputFile(std::filesystem::path path, Mode mode);
  /// A stream that goes on after what is kept, or else begins with `heading`.
  OutputFile(const OutputTarget& target, std::string_view heading);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void flush();
  /// Also waits for the disk, so that close() cannot leave an empty file after a loss of power.
  void sync();
  void close();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;  ///< Where a whole file is written first. Empty otherwise.
  std::FILE* file_;
};

}  // namespace carom
