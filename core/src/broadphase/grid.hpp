// The uniform grid: points sorted into rows of cells, so that neighbouring cells of a row are one run of memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace carom {

/// A box in the float coordinates of one tile.
struct FloatBox {
  float left = 0;
  float bottom = 0;
  float right = 0;
  float top = 0;

  [[nodiscard]] bool overlaps(const FloatBox& other) const {
    return left <= other.right && other.left <= right && bottom <= other.top && other.bottom <= top;
  }
  [[nodiscard]] bool contains(const FloatBox& other) const {
    return left <= other.left && other.right <= right && bottom <= other.bottom && other.top <= top;
  }
  [[nodiscard]] FloatBox grown(float margin) const {
    return {left - margin, bottom - margin, right + margin, top + margin};
  }
};

/// Places `begin` to `end` in the sorted order.
struct Run {
  std::uint32_t begin;
  std::uint32_t end;
};

/// The cells that a box touches, last ones included.
struct CellRange {
  int first_row;
  int last_row;
  int first_column;
  int last_column;
};

class Grid {
 public:
  /// Rows are long runs whatever their cells, so narrow cells cost little and trim each run closely.
  static constexpr float kColumnsPerRowHeight = 4;

  struct Layout {
    float left = 0;
    float bottom = 0;
    float rows_per_unit = 0;
    float columns_per_unit = 0;
    float last_row = 0;
    float last_column = 0;
    int rows = 1;
    int columns = 1;

    /// Monotonic, and the same for points and boxes, so that rounding cannot hide a point from a box that holds it.
    static int index_of(float cells, float last) { return static_cast<int>(std::min(last, std::max(0.0F, cells))); }
    [[nodiscard]] int row_of(float y) const { return index_of((y - bottom) * rows_per_unit, last_row); }
    [[nodiscard]] int column_of(float x) const { return index_of((x - left) * columns_per_unit, last_column); }
  };

  /// The distance between neighbours if `count` points were spread evenly over `extent`, or along it if it is flat.
  static float spacing(const FloatBox& extent, std::size_t count);

  /// Sorts points into cells that cover `extent`; the outermost cells reach to infinity. `row_height` is at least
  /// spacing(), which bounds the cells by the points. A point whose x is NaN stays out of the cells and is placed
  /// after all others. `place` receives the place of each point. The sort is stable.
  void sort(std::span<const float> x, std::span<const float> y, const FloatBox& extent, float row_height,
            std::span<std::uint32_t> place, float columns_per_row_height = kColumnsPerRowHeight);

  /// How many points are in cells.
  [[nodiscard]] std::uint32_t size() const { return starts_[static_cast<std::size_t>(layout_.rows) * layout_.columns]; }
  /// The sum over cells of the square of their count: over size(), how many are in the cell of a typical point.
  [[nodiscard]] std::size_t squared_occupancy() const;
  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// The first place of each cell, row by row, and then size().
  [[nodiscard]] const std::uint32_t* starts() const { return starts_.data(); }
  [[nodiscard]] int rows() const { return layout_.rows; }
  [[nodiscard]] Run row(int row) const { return run(row, 0, layout_.columns - 1); }

  [[nodiscard]] Run run(int row, int first_column, int last_column) const {
    const std::uint32_t* starts = &starts_[static_cast<std::size_t>(row) * layout_.columns];
    return {starts[first_column], starts[last_column + 1]};
  }

  [[nodiscard]] CellRange cells(const FloatBox& box) const {
    return {layout_.row_of(box.bottom), layout_.row_of(box.top), layout_.column_of(box.left),
            layout_.column_of(box.right)};
  }

  /// Calls `visit` with the place of every point in the cells that `box` touches.
  template <class Visit>
  void for_each_in(const FloatBox& box, Visit visit) const {
    const CellRange range = cells(box);
    for (int row = range.first_row; row <= range.last_row; ++row) {
      const Run places = run(row, range.first_column, range.last_column);
      for (std::uint32_t place = places.begin; place < places.end; ++place) visit(place);
    }
  }

 private:
  Layout layout_;
  std::vector<std::uint32_t> starts_{0, 0};
};

}  // namespace carom
