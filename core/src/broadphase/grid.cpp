#include "broadphase/grid.hpp"

#include <cmath>
#include <numeric>

#include "base/assert.hpp"

namespace carom {

namespace {

// Takes the layout by value, and no branch, so that the compiler can use vectors.
void find_cells(Grid::Layout layout, std::span<const float> x, std::span<const float> y,
                std::span<std::uint32_t> cells) {
  const int outside = layout.rows * layout.columns;
  for (std::size_t point = 0; point < x.size(); ++point) {
    const int cell = layout.row_of(y[point]) * layout.columns + layout.column_of(x[point]);
    cells[point] = std::isnan(x[point]) ? outside : cell;
  }
}

}  // namespace

float Grid::spacing(const FloatBox& extent, std::size_t count) {
  const double width = extent.right - extent.left;
  const double height = extent.top - extent.bottom;
  const auto points = static_cast<double>(count);
  return static_cast<float>(std::max(std::sqrt(width * height / points), std::max(width, height) / points));
}

void Grid::sort(std::span<const float> x, std::span<const float> y, const FloatBox& extent, float row_height,
                std::span<std::uint32_t> place, float columns_per_row_height) {
  CAROM_ASSERT(y.size() >= x.size() && place.size() == x.size());
  layout_.left = extent.left;
  layout_.bottom = extent.bottom;
  layout_.rows_per_unit = 1 / row_height;
  layout_.columns_per_unit = columns_per_row_height / row_height;
  // Written so that an extent beyond the range of floats gives one cell.
  layout_.last_row = std::max(0.0F, std::floor((extent.top - extent.bottom) * layout_.rows_per_unit));
  layout_.last_column = std::max(0.0F, std::floor((extent.right - extent.left) * layout_.columns_per_unit));
  layout_.rows = static_cast<int>(layout_.last_row) + 1;
  layout_.columns = static_cast<int>(layout_.last_column) + 1;

  const int outside = layout_.rows * layout_.columns;
  find_cells(layout_, x, y, place);

  // Counts sit two entries up and cursors one, so that the cursors finish as the starts.
  starts_.assign(outside + 3, 0);
  for (const std::uint32_t cell : place) ++starts_[cell + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::uint32_t& cell : place) cell = starts_[cell + 1]++;
}

std::size_t Grid::squared_occupancy() const {
  std::size_t sum = 0;
  for (int cell = 0; cell < layout_.rows * layout_.columns; ++cell) {
    const std::size_t count = starts_[cell + 1] - starts_[cell];
    sum += count * count;
  }
  return sum;
}

}  // namespace carom
