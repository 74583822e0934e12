// GSD's file layer, for reading: chunks by frame and name.
#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include "gsd/layout.hpp"

namespace carom {

/// A chunk, whatever the type of its values in the file.
struct GsdChunk {
  std::size_t rows = 0;
  std::size_t columns = 1;
  std::vector<double> values;

  [[nodiscard]] double at(std::size_t row, std::size_t column = 0) const { return values[row * columns + column]; }
  /// A row of bytes, up to its first zero.
  [[nodiscard]] std::string text(std::size_t row) const;
};

/// Whether a regular file begins as GSD files do.
bool is_gsd_file(const std::filesystem::path& path);

/// Every call throws InputError for a file that cannot be read or is damaged.
class GsdFile {
 public:
  explicit GsdFile(std::filesystem::path path);

  [[nodiscard]] std::size_t frame_count() const { return index_.empty() ? 0 : index_.back().frame + 1; }
  [[nodiscard]] bool has(std::size_t frame, std::string_view name) const { return find(frame, name) != nullptr; }
  [[nodiscard]] bool has_in_any_frame(std::string_view name) const;

  [[nodiscard]] const GsdHeader& header() const { return header_; }
  [[nodiscard]] std::span<const std::string> names() const { return names_; }
  [[nodiscard]] std::span<const GsdEntry> index() const { return index_; }

  /// Without reading them. 0 if the frame lacks the chunk.
  [[nodiscard]] std::size_t rows(std::size_t frame, std::string_view name) const;
  /// No rows if the frame lacks the chunk.
  GsdChunk read(std::size_t frame, std::string_view name);

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  [[nodiscard]] const GsdEntry* find(std::size_t frame, std::string_view name) const;
  template <class Value>
  std::vector<Value> read_array(std::uint64_t location, std::uint64_t rows, std::uint64_t columns = 1);

  std::filesystem::path path_;
  std::ifstream stream_;
  GsdHeader header_;
  std::uint64_t size_ = 0;
  std::vector<std::string> names_;
  std::vector<GsdEntry> index_;
};

}  // namespace carom
