#include "narrowphase/filter.hpp"

#include <bit>

#include "narrowphase/lanes.hpp"

namespace carom {

namespace hn = lanes::hn;
using lanes::all;
using lanes::Floats;
using lanes::Ints;
using lanes::kTag;

namespace {

/// The bit of `place` in a vector that starts at `first`, or 0 if it is not in it.
std::uint32_t bit_of(std::uint32_t place, std::uint32_t first) { return 1U << std::min(place - first, 31U); }

}  // namespace

std::span<const Candidate> Filter::find_pairs(const Grid& grid, const Proxies& proxies, float margin) {
  for (int row = 0; row < grid.rows(); ++row) {
    const Run places = grid.row(row);
    const std::size_t masks_before = masks_.size();
    for (std::uint32_t first = places.begin; first < places.end; first += lanes::kCount) {
      list_offsets(grid, proxies, margin, row, {first, std::min(first + lanes::kCount, places.end)});
    }
    test_offsets(proxies, masks_before);
    masks_.drop_empty();
  }
  return masks_.expand(Masks::Pairing::lane_by_lane);
}

// The bodies of a group lie side by side in a row, and so do their neighbours in any other. So each one's neighbours
// are at much the same offsets from its own place, and one vector tests the whole group at one offset.
void Filter::list_offsets(const Grid& grid, const Proxies& proxies, float margin, int row, Run group) {
  const Grid::Layout& layout = grid.layout();
  const auto [x, y, step_x, step_y, radius] = lanes::Columns(proxies).from(group.begin);
  const Floats reach = radius + all(margin);
  const Ints first_column = lanes::column_of(layout, hn::Min(x, x + step_x) - reach);
  const Ints end_column = lanes::column_of(layout, hn::Max(x, x + step_x) + reach) + all(1);
  const Ints last_row = lanes::row_of(layout, hn::Max(y, y + step_y) + reach);
  const Ints places = lanes::counting_from(static_cast<std::int32_t>(group.begin));

  const std::uint32_t* starts = grid.starts() + static_cast<std::size_t>(row) * layout.columns;
  auto reaches_row = hn::FirstN(lanes::kIntTag, group.end - group.begin);
  // Offsets only rise, so that each pair is tested once, from its lower place.
  for (std::int32_t least = 1;;) {
    const std::int32_t end =
        lanes::greatest(hn::IfThenElseZero(reaches_row, lanes::gather(starts, end_column) - places));
    append_offsets(group, least, end, grid.size());
    reaches_row = hn::And(reaches_row, last_row > all(row++));
    if (hn::AllFalse(lanes::kIntTag, reaches_row)) return;
    starts += layout.columns;
    const Ints begins = lanes::gather(starts, first_column) - places;
    const Ints none = all(std::numeric_limits<std::int32_t>::max());
    least = std::max(std::max(least, end), lanes::least(hn::IfThenElse(reaches_row, begins, none)));
  }
}

inline void Filter::append_offsets(Run group, std::int32_t least, std::int32_t end, std::uint32_t places) {
  const std::int32_t count = std::max(end - least, 0);
  const Masks::Rows masks = masks_.append(count);
  const Ints own = all(static_cast<std::int32_t>(group.begin));
  const Ints width = all(static_cast<std::int32_t>(group.end - group.begin));
  // Writing a fixed number, which is nearly always enough, saves a branch that could not be predicted.
  constexpr std::uint32_t kAtOnce = 16;
  Ints first = own + lanes::counting_from(least);
  std::int32_t at = 0;
  do {
    for (std::uint32_t vector = 0; vector < kAtOnce / lanes::kCount; ++vector, at += lanes::kCount) {
      const Ints left = hn::Max(all(static_cast<std::int32_t>(places)) - first, all(0));
      lanes::store(own, masks.one + at);
      lanes::store(first, masks.first + at);
      lanes::store(lanes::first_bits(hn::Min(left, width)), masks.bits + at);
      first += all(static_cast<std::int32_t>(lanes::kCount));
    }
  } while (at < count);
}

void Filter::test_offsets(const Proxies& proxies, std::size_t first_mask) {
  const lanes::Columns columns(proxies);
  const std::size_t count = masks_.size() - first_mask;
  vectors_tested_ += static_cast<std::int64_t>(count);
  const Masks::Rows masks = masks_.from(first_mask);
  lanes::clear_misses({masks.bits, count}, [&](std::size_t at) {
    return lanes::Passing(columns.from(masks.one[at]).relative_to(columns.from(masks.first[at])), all(0.0F), all(1.0F));
  });
}

std::span<const std::uint32_t> Filter::find_outside(const Proxies& proxies, std::uint32_t count, const FloatBox& box,
                                                    float from, float until) {
  const lanes::Columns columns(proxies);
  const auto between = [&](Floats start, Floats step, Floats radius, float low, float high) {
    const Floats first = hn::MulAdd(step, all(from), start);
    const Floats last = hn::MulAdd(step, all(until), start);
    return hn::And(hn::Min(first, last) - radius > all(low), hn::Max(first, last) + radius < all(high));
  };
  places_.clear();
  for (std::uint32_t first = 0; first < count; first += lanes::kCount) {
    const lanes::Disks disks = columns.from(first);
    const lanes::Mask inside = hn::And(between(disks.x, disks.step_x, disks.radius, box.left, box.right),
                                       between(disks.y, disks.step_y, disks.radius, box.bottom, box.top));
    lanes::for_each_bit(lanes::bits_of(hn::AndNot(inside, hn::FirstN(kTag, count - first))),
                        [&](std::uint32_t lane) { places_.push_back(first + lane); });
  }
  return places_.items();
}

std::span<const Candidate> Filter::answer_queries(const Proxies& proxies) {
  while (!runs_.empty()) test_first_vectors(proxies);
  queries_.clear();
  return masks_.expand(Masks::Pairing::one_to_all);
}

// One flat pass with no branch to mispredict: tests the first vector of every run, and keeps what is left of each.
void Filter::test_first_vectors(const Proxies& proxies) {
  const lanes::Columns columns(proxies);
  const std::span<QueryRun> runs = runs_.items();
  const std::span<const Query> queries = queries_.items();
  vectors_tested_ += std::ssize(runs);
  const Masks::Rows masks = masks_.append(runs.size());
  QueryRun* runs_end = runs.data();
  for (std::size_t at = 0; at < runs.size(); ++at) {
    const QueryRun run = runs[at];
    const Query& query = queries[run.query];
    const std::uint32_t first = run.run.begin;
    const std::uint32_t length = run.run.end - first;
    lanes::Disks others = columns.since(all(query.start), first);
    others.x = hn::MulAdd(others.step_x, all(query.start), others.x);
    others.y = hn::MulAdd(others.step_y, all(query.start), others.y);
    const lanes::Disks own{all(query.x), all(query.y), all(query.step_x), all(query.step_y), all(query.radius)};
    const lanes::Disks relative = others.relative_to(own);
    std::uint32_t misses = lanes::Passing(relative, all(0.0F), all(query.duration)).misses();
    if (query.half_width > 0) {
      const auto stays_beyond = [&](Floats start, Floats step, float half_size) {
        const Floats end = hn::MulAdd(step, all(query.duration), start);
        const Floats reach = others.radius + all(half_size);
        return hn::Or(hn::Min(start, end) > reach, hn::Max(start, end) < hn::Neg(reach));
      };
      misses |= lanes::bits_of(hn::Or(stays_beyond(relative.x, relative.step_x, query.half_width),
                                      stays_beyond(relative.y, relative.step_y, query.half_height)));
    }
    masks.one[at] = query.number;
    masks.first[at] = first;
    masks.bits[at] = lanes::first_bits(std::min(length, lanes::kCount)) &
                     ~(misses | bit_of(query.own_place, first) | bit_of(query.partner_place, first));
    *runs_end = {run.query, {first + lanes::kCount, run.run.end}};
    runs_end += static_cast<int>(length > lanes::kCount);
  }
  runs_.end_at(runs_end);
}

}  // namespace carom
