#pragma once

#include "frames/frame.hpp"
#include "frames/gsd_file.hpp"

namespace carom::frames {

/// The frames of a two-dimensional GSD file, whether Carom or another program wrote it. Every call throws InputError
/// for a file that cannot be read or is damaged.
class GsdReader {
 public:
  /// Also refuses a file with no frames.
  explicit GsdReader(const std::filesystem::path& path);

  [[nodiscard]] std::size_t size() const { return file_.frame_count(); }
  Frame frame(std::size_t index);
  /// Quick, however many bodies there are. The step number, in a file that has no times.
  double time(std::size_t index);

 private:
  Table table(std::size_t index, std::string_view name, std::size_t least_columns = 1);
  std::optional<double> number(std::size_t index, std::string_view name);
  std::optional<Vec2> point(std::size_t index, std::string_view name);
  std::vector<Vec2> points(std::size_t index, std::string_view name, std::size_t count);
  template <class Value>
  std::vector<Value> column(std::size_t index, std::string_view name, std::size_t count, Value fallback);
  Scenery scenery(std::size_t index);
  Cast cast(std::size_t index);

  GsdFile file_;
  std::shared_ptr<const Setting> first_setting_;
};

}  // namespace carom::frames
