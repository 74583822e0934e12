// Finds the features near a box at a cost that does not grow with their number.
#pragma once

#include <span>
#include <vector>

#include "model/feature.hpp"

namespace carom {

/// A uniform grid of about one cell a feature, with a grid of the same kind inside each crowded cell.
class FeatureGrid {
 public:
  /// A sweep that crosses more cells than this is better taken in parts.
  static constexpr double kLongestSweep = 2;

  FeatureGrid() = default;
  explicit FeatureGrid(std::span<const Feature> features);

  /// Holds every feature.
  [[nodiscard]] const Bounds& bounds() const {
    CAROM_ASSERT(!levels_.empty());
    return levels_.front().bounds;
  }

  /// Calls `visit` with the index of every feature in the box and of some near it, perhaps more than once.
  template <class Visit>
  void visit(const Bounds& box, Visit&& visit) const {
    if (!levels_.empty()) sweep(box, {}, visit);
  }

  /// The same for a box swept by something that moved `travel` on each axis. Returns how many cells it crossed where
  /// there are features, and gives up if that is more than kLongestSweep.
  template <class Visit>
  double sweep(const Bounds& box, Vec2 travel, Visit& visit, int level_index = 0) const {
    const Level& level = levels_[level_index];
    if (!level.bounds.overlaps(box)) return 0;
    const CellRange range = level.cells_under(box);
    if (entries_in(level, range) == 0) return 0;
    double crossed = std::max(travel.x * level.cells_per_length.x, travel.y * level.cells_per_length.y);
    for (int row = range.bottom; row < range.top && crossed <= kLongestSweep; ++row) {
      const std::uint32_t* starts = &starts_[level.first_corner + level.corner(0, row)];
      for (std::uint32_t entry = starts[range.left]; entry < starts[range.right]; ++entry) {
        const int content = entries_[entry];
        if (content >= 0) {
          visit(content);
        } else {
          crossed = std::max(crossed, sweep(box, travel, visit, -content));
        }
      }
    }
    return crossed;
  }

 private:
  class Builder;

  /// Without `right` and `top` themselves.
  struct CellRange {
    int left;
    int bottom;
    int right;
    int top;
  };

  struct Level {
    Bounds bounds;
    Vec2 cells_per_length;  ///< 0 on an axis that is not divided.
    int columns = 1;
    int rows = 1;
    std::size_t first_corner = 0;  ///< Where its part of `starts_` and `sums_` begins.

    [[nodiscard]] std::size_t corner(int column, int row) const {
      return static_cast<std::size_t>(row) * (columns + 1) + column;
    }
    [[nodiscard]] CellRange cells_under(const Bounds& box) const {
      const auto cell = [](double place, int count) {
        return static_cast<int>(std::min(std::max(0.0, place), count - 1.0));
      };
      const Vec2 low = scaled(box.low - bounds.low, cells_per_length);
      const Vec2 high = scaled(box.high - bounds.low, cells_per_length);
      return {cell(low.x, columns), cell(low.y, rows), cell(high.x, columns) + 1, cell(high.y, rows) + 1};
    }
  };

  [[nodiscard]] std::uint32_t entries_in(const Level& level, CellRange range) const {
    const std::uint32_t* sums = &sums_[level.first_corner];
    return sums[level.corner(range.right, range.top)] - sums[level.corner(range.left, range.top)] -
           sums[level.corner(range.right, range.bottom)] + sums[level.corner(range.left, range.bottom)];
  }

  std::vector<Level> levels_;
  std::vector<int> entries_;           ///< Cell by cell: features, or minus the index of the level nested there.
  std::vector<std::uint32_t> starts_;  ///< For each corner of a cell, where that cell's entries begin,
  std::vector<std::uint32_t> sums_;    ///< and how many lie below and to the left, so that empty space is free.
};

}  // namespace carom
