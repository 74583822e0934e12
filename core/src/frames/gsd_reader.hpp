#pragma once

#include "frames/frame.hpp"
#include "gsd/file.hpp"

namespace carom::frames {

/// The frames of a two-dimensional GSD file, whether Carom or another program wrote it. Every call throws InputError
/// for a file that cannot be read or is damaged.
class GsdReader {
 public:
  /// Also refuses a file with no frames.
  explicit GsdReader(const std::filesystem::path& path);

  [[nodiscard]] std::size_t size() const { return file_.frame_count(); }
  /// A file of bodies that are only ever placed, as in Monte Carlo, has none.
  [[nodiscard]] bool has_chains() const { return file_.has_in_any_frame("carom/chains"); }
  [[nodiscard]] bool has_velocities() const { return has_velocities_; }
  Frame frame(std::size_t index);
  /// Quick, however many bodies there are. The step number, in a file that has no times.
  double time(std::size_t index);

 private:
  GsdFile file_;
  bool has_velocities_;
  std::shared_ptr<const Setting> first_setting_;
};

}  // namespace carom::frames
