// One frame of a GSD file as the hoomd schema means it, with the defaults for all that the file leaves out.
#pragma once

#include <optional>

#include "base/plane.hpp"
#include "gsd/file.hpp"

namespace carom {

/// Every call throws InputError for a damaged file.
class HoomdFrame {
 public:
  HoomdFrame(GsdFile& file, std::size_t index) : file_(file), index_(index) {}

  /// A chunk that a frame lacks is that of the first frame. It has no rows if that lacks it too.
  [[nodiscard]] GsdChunk chunk(std::string_view name, std::size_t least_columns = 1) const;
  /// A chunk with a row for each particle, or none where the schema's default holds.
  [[nodiscard]] std::optional<GsdChunk> per_particle(std::string_view name, std::size_t least_columns = 1) const;
  /// A table under log/, without the copy that Carom writes of a lone row.
  [[nodiscard]] GsdChunk log_table(std::string_view name, std::size_t least_columns) const;
  [[nodiscard]] std::optional<double> number(std::string_view name) const;
  [[nodiscard]] std::optional<Vec2> point(std::string_view name) const;

  [[nodiscard]] bool is_caroms() const { return file_.has(0, "log/origin") && file_.has(0, "log/size"); }
  [[nodiscard]] bool is_planar() const { return number("configuration/dimensions") == 2; }
  [[nodiscard]] Vec2 box_size() const { return point("configuration/box").value_or(Vec2{1, 1}); }
  [[nodiscard]] bool is_tilted() const;

  [[nodiscard]] std::size_t count() const;
  /// In the scene's coordinates if Carom wrote them, and else with the middle of the box at `centre`.
  [[nodiscard]] std::vector<Vec2> positions(Vec2 centre) const;
  [[nodiscard]] std::optional<std::vector<Vec2>> velocities() const { return points("particles/velocity"); }
  /// From Carom's log, or from HOOMD's angular momenta.
  [[nodiscard]] std::optional<std::vector<double>> spins() const;
  /// That of each particle's shape, which HOOMD's hard disks go by, or else its own.
  [[nodiscard]] std::optional<std::vector<double>> diameters() const;
  /// The name of the first kind of shape that some particle has, and that is no sphere.
  [[nodiscard]] std::optional<std::string> other_shape() const;
  [[nodiscard]] std::vector<std::string> type_names() const;
  /// Each is a place in type_names().
  [[nodiscard]] std::vector<std::uint32_t> type_ids() const;
  /// Rows of: a particle's row, its width and height, and 1 if it is hollow.
  [[nodiscard]] GsdChunk blocks() const;

 private:
  [[nodiscard]] std::optional<std::vector<Vec2>> points(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view name) const;

  GsdFile& file_;
  std::size_t index_;
};

}  // namespace carom
