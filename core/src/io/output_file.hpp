// Files that a run writes. Every failure is an OutputError that names the file and the cause.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string_view>

namespace carom {

/// Throws unless the file could be written, and changes nothing.
void check_writable(const std::filesystem::path& path);

class OutputFile {
 public:
  enum class Mode : std::uint8_t {
    stream,  ///< Replaces any old file at once, and can be read while it grows.
    whole,   ///< Leaves any old file alone until close() has the whole of the new one.
  };

  OutputFile(std::filesystem::path path, Mode mode);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void flush();
  void close();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;  ///< Where a whole file is written first. Empty otherwise.
  std::FILE* file_;
};

}  // namespace carom
