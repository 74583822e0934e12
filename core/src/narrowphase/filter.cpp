#include "narrowphase/filter.hpp"

#include <bit>

#include "narrowphase/lanes.hpp"

namespace carom {

namespace hn = lanes::hn;
using lanes::all;
using lanes::Floats;
using lanes::kTag;
using lanes::load;

namespace {

float least(Floats values, hn::Mask<decltype(kTag)> used) {
  return hn::GetLane(hn::MinOfLanes(kTag, hn::IfThenElse(used, values, all(std::numeric_limits<float>::max()))));
}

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
  const Floats x = load(&proxies.x[group.begin]);
  const Floats y = load(&proxies.y[group.begin]);
  const Floats step_x = load(&proxies.step_x[group.begin]);
  const Floats step_y = load(&proxies.step_y[group.begin]);
  const Floats radius = load(&proxies.radius[group.begin]);
  const std::uint32_t count = group.end - group.begin;
  const auto used = hn::FirstN(kTag, count);
  const Box swept{.left = least(hn::Min(x, x + step_x) - radius, used),
                  .right = -least(hn::Neg(hn::Max(x, x + step_x) + radius), used),
                  .top = -least(hn::Neg(hn::Max(y, y + step_y) + radius), used)};
  const CellRange cells = grid.cells(swept.grown(margin));

  for (int other_row = row; other_row <= cells.last_row; ++other_row) {
    Run others = grid.run(other_row, cells.first_column, cells.last_column);
    others.begin = std::max(others.begin, group.begin + 1);
    if (others.begin >= others.end) continue;
    vectors_tested_ += others.end - others.begin;
    Mask* end = masks_.room_for(others.end - others.begin);
    for (std::uint32_t other = others.begin; other < others.end; ++other) {
      const std::uint32_t near =
          lanes::come_within(x - all(proxies.x[other]), y - all(proxies.y[other]), step_x - all(proxies.step_x[other]),
                             step_y - all(proxies.step_y[other]), all(1), radius + all(proxies.radius[other]));
      const std::uint32_t bits = near & lanes::first_bits(std::min(count, other - group.begin));
      *end = {other, group.begin, bits};
      end += static_cast<int>(bits != 0);
    }
    masks_.end_at(end);
  }
}

std::span<const Candidate> Filter::answer_queries(const Proxies& proxies) {
  while (!runs_.empty()) test_first_vectors(proxies);
  queries_.clear();
  return expand_masks();
}

// One flat pass with no branch to mispredict: tests the first vector of every run, and keeps what is left of each.
void Filter::test_first_vectors(const Proxies& proxies) {
  const float* const x = proxies.x.data();
  const float* const y = proxies.y.data();
  const float* const step_x = proxies.step_x.data();
  const float* const step_y = proxies.step_y.data();
  const float* const radius = proxies.radius.data();
  const float* const born = proxies.born.data();
  const float* const swerve = proxies.swerve.data();
  const std::span<QueryRun> runs = runs_.items();
  const std::span<const Query> queries = queries_.items();
  vectors_tested_ += std::ssize(runs);
  Mask* masks_end = masks_.room_for(runs.size());
  QueryRun* runs_end = runs.data();
  for (const QueryRun run : runs) {
    const Query& query = queries[run.query];
    const std::uint32_t first = run.run.begin;
    const std::uint32_t length = run.run.end - first;
    const Floats start = all(query.start);
    const Floats other_step_x = load(step_x + first);
    const Floats other_step_y = load(step_y + first);
    const Floats history = hn::Max(load(born + first) - start, hn::Zero(kTag));
    const std::uint32_t near =
        lanes::come_within(hn::MulAdd(other_step_x, start, load(x + first)) - all(query.x),
                           hn::MulAdd(other_step_y, start, load(y + first)) - all(query.y),
                           other_step_x - all(query.step_x), other_step_y - all(query.step_y), all(query.duration),
                           hn::MulAdd(load(swerve + first), history, load(radius + first) + all(query.radius)));
    const std::uint32_t bits = near & lanes::first_bits(std::min(length, lanes::kCount)) &
                               ~(bit_of(query.own_place, first) | bit_of(query.partner_place, first));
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
