// Files that a run writes. Every failure is an OutputError that names the file and the cause.
#pragma once

#include <concepts>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "output/descriptor.hpp"

namespace carom {

/// Whether a path is a regular file or would be one, and is not open already as standard output is. Only such a file
/// can be replaced, cut short or carried on.
bool is_own_file(const std::filesystem::path& path);

/// Throws unless the file could be written, and changes nothing.
void check_writable(const std::filesystem::path& path);

/// Waits until what has been written to a file or a folder is on its disk, if it is on one.
void sync_file(const std::filesystem::path& path);

/// A file to write, and how much of what it holds stays: in bytes, or frames for GSD. With none, it starts anew.
struct OutputTarget {
  template <std::convertible_to<std::filesystem::path> Path>
  OutputTarget(Path file, std::uint64_t length = 0) : path(std::move(file)), kept(length) {}
  /// For the ranks that take part in making an output, and leave the writing to their leader.
  static OutputTarget nowhere() { return {"/dev/null"}; }
  /// Not a file, but the end of a string.
  static OutputTarget in_memory(std::string& bytes) {
    OutputTarget target(std::filesystem::path{});
    target.memory = &bytes;
    return target;
  }

  std::filesystem::path path;
  std::uint64_t kept;
  std::string* memory = nullptr;
};

class OutputFile {
 public:
  enum class Mode : std::uint8_t {
    stream,  ///< Replaces any old file at once, and can be read while it grows.
    whole,   ///< Leaves any old file alone until close() has the whole of the new one on disk.
  };

  OutputFile(const OutputTarget& target, Mode mode);
  /// A stream that goes on after what is kept, or else begins with `heading`.
  OutputFile(const OutputTarget& target, std::string_view heading);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void flush();
  void close();

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void open_stream(std::uint64_t kept);
  void open_draft();
  void adopt(Descriptor descriptor);
  void copy_draft_in_place();

  std::filesystem::path path_;
  std::filesystem::path draft_;  ///< Where a whole file is written first. Empty otherwise.
  std::unique_ptr<std::FILE, Closer> file_;
  std::string* memory_;
};

}  // namespace carom
