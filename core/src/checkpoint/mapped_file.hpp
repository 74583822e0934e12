// A checkpoint that many ranks read, each only its own parts.
#pragma once

#include <filesystem>
#include <string_view>

namespace carom::checkpoint {

/// Only the pages that are read take memory, and only until they are released.
class MappedFile {
 public:
  /// Throws Unreadable.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }
  /// The bytes stay valid, and come from the file again if they are read again.
  void release() const;

 private:
  void* start_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace carom::checkpoint
