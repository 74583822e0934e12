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
      list_near_group(grid, proxies, margin, row, {first, std::min(first + lanes::kCount, places.end)});
    }
    test_groups(proxies, masks_before);
    masks_.drop_empty();
  }
  const std::span<Candidate> pairs = masks_.expand();
  for (Candidate& pair : pairs) std::swap(pair.first, pair.second);
  return pairs;
}

// Adds a mask for each later place whose path enters the box around a group of neighbours in a row. That needs one
// look at the grid for the whole group.
void Filter::list_near_group(const Grid& grid, const Proxies& proxies, float margin, int row, Run group) {
  const lanes::Columns columns(proxies);
  const lanes::Disks own = columns.from(group.begin);
  const auto greatest = [used = hn::FirstN(kTag, group.end - group.begin)](Floats values) {
    return lanes::greatest(hn::IfThenElse(used, values, all(std::numeric_limits<float>::lowest())));
  };
  const FloatBox swept{.left = -greatest(own.radius - hn::Min(own.x, own.x + own.step_x)),
                       .right = greatest(hn::Max(own.x, own.x + own.step_x) + own.radius),
                       .top = greatest(hn::Max(own.y, own.y + own.step_y) + own.radius)};
  const CellRange cells = grid.cells(swept.grown(margin));

  const Ints first = all(static_cast<std::int32_t>(group.begin));
  const Ints count = all(static_cast<std::int32_t>(group.end - group.begin));
  for (int other_row = row; other_row <= cells.last_row; ++other_row) {
    const Run others = grid.run(other_row, cells.first_column, cells.last_column);
    for (std::uint32_t at = std::max(others.begin, group.begin + 1); at < others.end; at += lanes::kCount) {
      const auto [x, y, step_x, step_y, radius] = columns.from(at);
      const lanes::Mask to_the_left = hn::Max(x, x + step_x) + radius < all(swept.left);
      const lanes::Mask to_the_right = hn::Min(x, x + step_x) - radius > all(swept.right);
      const lanes::Mask above = hn::Min(y, y + step_y) - radius > all(swept.top);
      const lanes::Mask apart = hn::Or(hn::Or(to_the_left, to_the_right), above);
      const lanes::Packer near(hn::AndNot(apart, hn::FirstN(kTag, others.end - at)));
      const Ints places = near(hn::Iota(lanes::kIntTag, static_cast<std::int32_t>(at)));
      const Masks::Rows masks = masks_.append(near.count());
      lanes::store(places, masks.one);
      lanes::store(first, masks.first);
      // Each pair is tested once, from its higher place.
      lanes::store((all(1) << hn::Max(hn::Min(places - first, count), all(0))) - all(1), masks.bits);
    }
  }
}

void Filter::test_groups(const Proxies& proxies, std::size_t first_mask) {
  const lanes::Columns columns(proxies);
  const std::size_t count = masks_.size() - first_mask;
  vectors_tested_ += static_cast<std::int64_t>(count);
  const Masks::Rows masks = masks_.from(first_mask);
  for (std::size_t at = 0; at < count;) {
    // A group stays in registers while the places around it stream past.
    const std::uint32_t first = masks.first[at];
    const lanes::Disks own = columns.from(first);
    for (; at < count && masks.first[at] == first; ++at) {
      const lanes::Disks other = columns.all_of(masks.one[at]);
      masks.bits[at] &= ~lanes::misses({own.x - other.x, own.y - other.y, own.step_x - other.step_x,
                                        own.step_y - other.step_y, own.radius + other.radius},
                                       all(1.0F));
    }
  }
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
  return masks_.expand();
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
    const std::uint32_t misses = columns.misses_query(
        first, {all(query.x), all(query.y), all(query.step_x), all(query.step_y), all(query.radius)}, all(query.start),
        all(query.duration));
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
