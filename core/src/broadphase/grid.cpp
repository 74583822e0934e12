#include "broadphase/grid.hpp"

#include <cmath>
#include <numeric>

namespace carom {

float Grid::spacing(const Box& extent, std::size_t count) {
  const double width = extent.right - extent.left;
  const double height = extent.top - extent.bottom;
  const auto points = static_cast<double>(count);
  return static_cast<float>(std::max(std::sqrt(width * height / points), std::max(width, height) / points));
}

void Grid::sort(std::span<const float> x, std::span<const float> y, const Box& extent, float row_height,
                std::span<std::uint32_t> place) {
  left_ = extent.left;
  bottom_ = extent.bottom;
  rows_per_unit_ = 1 / row_height;
  columns_per_unit_ = kColumnsPerRowHeight / row_height;
  // Written so that an extent beyond the range of floats gives one cell.
  last_row_ = std::max(0.0F, std::floor((extent.top - extent.bottom) * rows_per_unit_));
  last_column_ = std::max(0.0F, std::floor((extent.right - extent.left) * columns_per_unit_));
  rows_ = static_cast<int>(last_row_) + 1;
  columns_ = static_cast<int>(last_column_) + 1;

  const int outside = rows_ * columns_;
  const int columns = columns_;
  for (std::size_t point = 0; point < x.size(); ++point) {
    const int cell = row_of(y[point]) * columns + column_of(x[point]);
    place[point] = std::isnan(x[point]) ? outside : cell;
  }

  // Counts sit two entries up and cursors one, so that the cursors finish as the starts.
  starts_.assign(outside + 3, 0);
  for (const std::uint32_t cell : place) ++starts_[cell + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::uint32_t& cell : place) cell = starts_[cell + 1]++;
}

std::size_t Grid::squared_occupancy() const {
  std::size_t sum = 0;
  for (int cell = 0; cell < rows_ * columns_; ++cell) {
    const std::size_t count = starts_[cell + 1] - starts_[cell];
    sum += count * count;
  }
  return sum;
}

}  // namespace carom
