#include "narrowphase/filter.hpp"

#include <bit>

#include "narrowphase/lanes.hpp"

namespace carom {

namespace hn = lanes::hn;
using lanes::all;
using lanes::Floats;
using lanes::kTag;

namespace {

/// The bit of `place` in a vector that starts at `first`, or 0 if it is not in it.
std::uint32_t bit_of(std::uint32_t place, std::uint32_t first) { return 1U << std::min(place - first, 31U); }

}  // namespace

std::span<const Candidate> Filter::find_pairs(const Grid& grid, const Proxies& proxies, float margin) {
  for (int row = 0; row < grid.rows(); ++row) {
    const Run places = grid.row(row);
    for (std::uint32_t first = places.begin; first < places.end; first += lanes::kCount) {
      test_group(grid, proxies, margin, row, {first, std::min(first + lanes::kCount, places.end)});
    }
  }
  const std::span<Candidate> pairs = expand_masks();
  for (Candidate& pair : pairs) std::swap(pair.first, pair.second);
  return pairs;
}

// A group of neighbours in a row stays in registers while the later places around it stream past. That needs one
// look at the grid for the whole group.
void Filter::test_group(const Grid& grid, const Proxies& proxies, float margin, int row, Run group) {
  const lanes::Columns columns(proxies);
  const lanes::Disks own = columns.from(group.begin);
  const std::uint32_t count = group.end - group.begin;
  const auto greatest = [used = hn::FirstN(kTag, count)](Floats values) {
    return lanes::greatest(hn::IfThenElse(used, values, all(std::numeric_limits<float>::lowest())));
  };
  const Box swept{.left = -greatest(own.radius - hn::Min(own.x, own.x + own.step_x)),
                  .right = greatest(hn::Max(own.x, own.x + own.step_x) + own.radius),
                  .top = greatest(hn::Max(own.y, own.y + own.step_y) + own.radius)};
  const CellRange cells = grid.cells(swept.grown(margin));

  // Each pair is tested once, from its lower place.
  const std::uint32_t all_lanes = lanes::first_bits(count);
  std::uint32_t lower_lanes = 1;
  for (int other_row = row; other_row <= cells.last_row; ++other_row) {
    Run others = grid.run(other_row, cells.first_column, cells.last_column);
    others.begin = std::min(std::max(others.begin, group.begin + 1), others.end);
    vectors_tested_ += others.end - others.begin;
    Mask* end = masks_.room_for(others.end - others.begin);
    for (std::size_t place = others.begin; place < others.end; ++place) {
      const lanes::Disks other = columns.all_of(place);
      const std::uint32_t bits =
          lower_lanes & ~lanes::misses({own.x - other.x, own.y - other.y, own.step_x - other.step_x,
                                        own.step_y - other.step_y, own.radius + other.radius},
                                       all(1.0F));
      lower_lanes = (2 * lower_lanes + 1) & all_lanes;
      *end = {static_cast<std::uint32_t>(place), group.begin, bits};
      end += static_cast<int>(bits != 0);
    }
    masks_.end_at(end);
    lower_lanes = all_lanes;
  }
}

std::span<const std::uint32_t> Filter::find_outside(const Proxies& proxies, std::uint32_t count, const Box& box,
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
  return expand_masks();
}

// One flat pass with no branch to mispredict: tests the first vector of every run, and keeps what is left of each.
void Filter::test_first_vectors(const Proxies& proxies) {
  const lanes::Columns columns(proxies);
  const std::span<QueryRun> runs = runs_.items();
  const std::span<const Query> queries = queries_.items();
  vectors_tested_ += std::ssize(runs);
  Mask* masks_end = masks_.room_for(runs.size());
  QueryRun* runs_end = runs.data();
  for (const QueryRun run : runs) {
    const Query& query = queries[run.query];
    const std::uint32_t first = run.run.begin;
    const std::uint32_t length = run.run.end - first;
    const std::uint32_t misses = columns.misses_query(
        first, {all(query.x), all(query.y), all(query.step_x), all(query.step_y), all(query.radius)}, all(query.start),
        all(query.duration));
    const std::uint32_t bits = lanes::first_bits(std::min(length, lanes::kCount)) &
                               ~(misses | bit_of(query.own_place, first) | bit_of(query.partner_place, first));
    *masks_end = {query.number, first, bits};
    masks_end += static_cast<int>(bits != 0);
    *runs_end = {run.query, {first + lanes::kCount, run.run.end}};
    runs_end += static_cast<int>(length > lanes::kCount);
  }
  masks_.end_at(masks_end);
  runs_.end_at(runs_end);
}

// Most masks have one bit, so each pass takes the lowest bit of all of them and keeps the few that have more.
std::span<Candidate> Filter::expand_masks() {
  candidates_.clear();
  while (!masks_.empty()) {
    const std::span<Mask> masks = masks_.items();
    Candidate* candidate = candidates_.room_for(masks.size());
    Mask* masks_end = masks.data();
    for (Mask mask : masks) {
      *candidate++ = {mask.one, mask.first + std::countr_zero(mask.bits)};
      mask.bits &= mask.bits - 1;
      *masks_end = mask;
      masks_end += static_cast<int>(mask.bits != 0);
    }
    candidates_.end_at(candidate);
    masks_.end_at(masks_end);
  }
  return candidates_.items();
}

}  // namespace carom
