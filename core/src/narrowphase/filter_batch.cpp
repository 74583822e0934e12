// The filter's way with a batch of queries: their runs are found a vector of queries at a time.
#include "narrowphase/filter.hpp"
#include "narrowphase/lanes.hpp"

namespace carom {

namespace hn = lanes::hn;
using lanes::all;
using lanes::Floats;
using lanes::Ints;
using lanes::kIntTag;
using lanes::load;

namespace {

/// Grid::Layout::index_of(), for a vector of coordinates.
Ints cell_index(Floats coordinate, float origin, float cells_per_unit, float last) {
  const Floats cells = (coordinate - all(origin)) * all(cells_per_unit);
  return hn::ConvertTo(kIntTag, hn::Min(hn::Max(cells, all(0.0F)), all(last)));
}

/// 1 shifted left by `count`, or by 30 if that is negative or larger.
Ints bit_at(Ints count) {
  const auto in_range = hn::And(count > all(-1), count < all(30));
  return all(1) << hn::IfThenElse(in_range, count, all(30));
}

}  // namespace

void Filter::add_batch(const Grid& grid, const Proxies& proxies, float margin, const QueryBatch& batch) {
  for (int row = 0; row < kUsualRows; ++row) {
    batch_firsts_[row].resize(batch.place.size());
    batch_bits_[row].resize(batch.place.size());
  }
  for (std::size_t first = 0; first < batch.size; first += lanes::kCount) find_batch_runs(grid, margin, batch, first);

  const lanes::Columns columns(proxies);
  vectors_tested_ += kUsualRows * static_cast<std::int64_t>(batch.size);
  Mask* end = masks_.room_for(kUsualRows * batch.size);
  for (std::size_t index = 0; index < batch.size; ++index) {
    const lanes::Disks query{all(batch.x[index]), all(batch.y[index]), all(batch.step_x[index]),
                             all(batch.step_y[index]), all(batch.radius[index])};
    const Floats start = all(batch.born[index]);
    const Floats duration = all(1.0F) - start;
    const auto place = static_cast<std::uint32_t>(batch.place[index]);
    for (int row = 0; row < kUsualRows; ++row) {
      const auto first = static_cast<std::uint32_t>(batch_firsts_[row][index]);
      const std::uint32_t bits = batch_bits_[row][index] & ~columns.misses_query(first, query, start, duration);
      *end = {place, first, bits};
      end += static_cast<int>(bits != 0);
    }
  }
  masks_.end_at(end);
}

// For each of the usual rows, finds where a query's run begins, and which lanes of its first vector count.
void Filter::find_batch_runs(const Grid& grid, float margin, const QueryBatch& batch, std::size_t first) {
  const Grid::Layout& layout = grid.layout();
  const auto row_of = [&](Floats y) { return cell_index(y, layout.bottom, layout.rows_per_unit, layout.last_row); };
  const auto column_of = [&](Floats x) {
    return cell_index(x, layout.left, layout.columns_per_unit, layout.last_column);
  };
  const Floats left = load(&batch.left[first]);
  const Floats right = load(&batch.right[first]);
  const Ints first_column = column_of(left - all(margin));
  const Ints end_column = column_of(right + all(margin)) + all(1);
  const Ints first_row = row_of(load(&batch.bottom[first]) - all(margin));
  const Ints last_row = row_of(load(&batch.top[first]) + all(margin));
  const auto wanted = hn::RebindMask(kIntTag, hn::And(left <= right, hn::FirstN(lanes::kTag, batch.size - first)));
  const Ints place = load(&batch.place[first]);
  const Ints partner_place = load(&batch.partner_place[first]);
  const auto* starts = reinterpret_cast<const std::int32_t*>(grid.starts());  // NOLINT(*-reinterpret-cast)
  const Ints lane_count = all(static_cast<std::int32_t>(lanes::kCount));

  auto overflows = last_row - first_row > all(kUsualRows - 1);
  for (int offset = 0; offset < kUsualRows; ++offset) {
    const Ints row = first_row + all(offset);
    const Ints row_start = hn::Min(row, last_row) * all(layout.columns);
    const Ints begin = hn::GatherIndex(kIntTag, starts, row_start + first_column);
    const Ints end = hn::GatherIndex(kIntTag, starts, row_start + end_column);
    const Ints length = hn::IfThenElseZero(hn::AndNot(row > last_row, wanted), end - begin);
    const Ints in_run = (all(1) << hn::Min(length, lane_count)) - all(1);
    lanes::store(begin, &batch_firsts_[offset][first]);
    lanes::store(hn::AndNot(bit_at(place - begin) | bit_at(partner_place - begin), in_run),
                 &batch_bits_[offset][first]);
    overflows = hn::Or(overflows, length > lane_count);
  }
  lanes::for_each_bit(lanes::bits_of(hn::RebindMask(lanes::kTag, hn::And(overflows, wanted))),
                      [&](std::uint32_t lane) { add_overflow(grid, margin, batch, first + lane); });
}

// Adds what the first vector of each usual row leaves over, as a query of its own.
void Filter::add_overflow(const Grid& grid, float margin, const QueryBatch& batch, std::size_t index) {
  add_query(query_of(batch, index));
  const CellRange cells = grid.cells(batch.box(index).grown(margin));
  for (int row = cells.first_row; row <= cells.last_row; ++row) {
    Run run = grid.run(row, cells.first_column, cells.last_column);
    if (row < cells.first_row + kUsualRows) run.begin += lanes::kCount;
    add_run(run);
  }
}

}  // namespace carom
