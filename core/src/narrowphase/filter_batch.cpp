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
  const std::size_t masks_before = masks_.size();
  for (std::size_t first = 0; first < batch.size; first += lanes::kCount) list_vectors(grid, margin, batch, first);

  const lanes::Columns columns(proxies);
  const std::size_t count = masks_.size() - masks_before;
  vectors_tested_ += static_cast<std::int64_t>(count);
  const Masks::Rows masks = masks_.from(masks_before);
  for (std::size_t at = 0; at < count; ++at) {
    const std::uint32_t index = masks.one[at];
    const lanes::Disks query{all(batch.x[index]), all(batch.y[index]), all(batch.step_x[index]),
                             all(batch.step_y[index]), all(batch.radius[index])};
    const Floats start = all(batch.born[index]);
    masks.bits[at] &= ~columns.misses_query(masks.first[at], query, start, all(1.0F) - start);
    masks.one[at] = batch.place[index];
  }
}

// Adds a mask for each vector of each run of a vector of queries: the query's index, and the lanes that count.
void Filter::list_vectors(const Grid& grid, float margin, const QueryBatch& batch, std::size_t first) {
  const Grid::Layout& layout = grid.layout();
  const auto row_of = [&](Floats y) { return cell_index(y, layout.bottom, layout.rows_per_unit, layout.last_row); };
  const auto column_of = [&](Floats x) {
    return cell_index(x, layout.left, layout.columns_per_unit, layout.last_column);
  };
  const Floats left = load(&batch.left[first]);
  const Floats right = load(&batch.right[first]);
  const Ints first_column = column_of(left - all(margin));
  const Ints end_column = column_of(right + all(margin)) + all(1);
  const Ints last_row = row_of(load(&batch.top[first]) + all(margin));
  const Ints index = hn::Iota(kIntTag, static_cast<std::int32_t>(first));
  const Ints place = load(&batch.place[first]);
  const Ints partner_place = load(&batch.partner_place[first]);
  const auto* starts = reinterpret_cast<const std::int32_t*>(grid.starts());  // NOLINT(*-reinterpret-cast)
  const Ints lane_count = all(static_cast<std::int32_t>(lanes::kCount));

  Ints row = row_of(load(&batch.bottom[first]) - all(margin));
  auto has_row = hn::RebindMask(kIntTag, hn::And(left <= right, hn::FirstN(lanes::kTag, batch.size - first)));
  do {
    const Ints row_start = hn::Min(row, last_row) * all(layout.columns);
    Ints begin = hn::GatherIndex(kIntTag, starts, row_start + first_column);
    const Ints end = hn::IfThenElseZero(has_row, hn::GatherIndex(kIntTag, starts, row_start + end_column));
    auto has_vector = begin < end;
    do {
      const Ints in_run = (all(1) << hn::Min(hn::IfThenElseZero(has_vector, end - begin), lane_count)) - all(1);
      const Ints bits = hn::AndNot(bit_at(place - begin) | bit_at(partner_place - begin), in_run);
      const lanes::Packer pack(has_vector);
      const Masks::Rows masks = masks_.append(pack.count());
      lanes::store(pack(index), masks.one);
      lanes::store(pack(begin), masks.first);
      lanes::store(pack(bits), masks.bits);
      begin += lane_count;
      has_vector = begin < end;
    } while (!hn::AllFalse(kIntTag, has_vector));
    has_row = hn::And(has_row, row < last_row);
    row += all(1);
  } while (!hn::AllFalse(kIntTag, has_row));
}

}  // namespace carom
