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

/// 1 shifted left by `count`, or by 30 if that is negative or larger.
Ints lane_bit(Ints count) {
  constexpr hn::RebindToUnsigned<lanes::IntTag> kUnsigned;
  return lanes::bit_at(hn::BitCast(kIntTag, hn::Min(hn::BitCast(kUnsigned, count), hn::Set(kUnsigned, 30))));
}

}  // namespace

void Filter::add_batch(const Grid& grid, const Proxies& proxies, float margin, const QueryBatch& batch) {
  const std::size_t masks_before = masks_.size();
  for (std::size_t first = 0; first < batch.size; first += lanes::kCount) list_vectors(grid, margin, batch, first);

  const lanes::Columns columns(proxies);
  const std::size_t count = masks_.size() - masks_before;
  vectors_tested_ += static_cast<std::int64_t>(count);
  const Masks::Rows masks = masks_.from(masks_before);
  lanes::clear_misses({masks.bits, count}, [&](std::size_t at) {
    const Floats born = columns.all_born(masks.one[at]);
    const lanes::Disks relative = columns.since(born, masks.first[at]).relative_to(columns.all_of(masks.one[at]));
    return lanes::Passing(relative, born, all(1.0F));
  });
}

// Adds a mask for each vector of each run of a vector of queries: the query's place, and the lanes that count.
void Filter::list_vectors(const Grid& grid, float margin, const QueryBatch& batch, std::size_t first) {
  const Grid::Layout& layout = grid.layout();
  const Floats left = load(&batch.left[first]);
  const Floats right = load(&batch.right[first]);
  const Ints first_column = lanes::column_of(layout, left - all(margin));
  const Ints end_column = lanes::column_of(layout, right + all(margin)) + all(1);
  const Ints last_row = lanes::row_of(layout, load(&batch.top[first]) + all(margin));
  const Ints place = load(&batch.place[first]);
  const Ints partner_place = load(&batch.partner_place[first]);
  const Ints lane_count = all(static_cast<std::int32_t>(lanes::kCount));
  const Ints columns = all(layout.columns);
  const std::uint32_t* const starts = grid.starts();

  Ints row = lanes::row_of(layout, load(&batch.bottom[first]) - all(margin));
  auto has_row = hn::RebindMask(kIntTag, hn::And(left <= right, hn::FirstN(lanes::kTag, batch.size - first)));
  do {
    const Ints row_start = hn::Min(row, last_row) * columns;
    Ints begin = lanes::gather(starts, row_start + first_column);
    const Ints end = hn::IfThenElseZero(has_row, lanes::gather(starts, row_start + end_column));
    auto has_vector = begin < end;
    do {
      const Ints in_run = lanes::first_bits(hn::Min(hn::IfThenElseZero(has_vector, end - begin), lane_count));
      const Ints bits = hn::AndNot(lane_bit(place - begin) | lane_bit(partner_place - begin), in_run);
      const lanes::Packer pack(has_vector);
      const Masks::Rows masks = masks_.append(pack.count());
      lanes::store(pack(place), masks.one);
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
