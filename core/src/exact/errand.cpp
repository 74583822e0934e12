#include "exact/errand.hpp"

namespace carom::exact {

namespace {

/// A burst of hits must not cost memory for ever.
template <class... Items>
void clear_and_trim(std::vector<Items>&... lists) {
  constexpr std::size_t kMostKept = 256;
  ((lists.capacity() > kMostKept ? void(lists = std::vector<Items>()) : lists.clear()), ...);
}

}  // namespace

void Findings::clear() {
  clear_and_trim(errands, outgrown, group, changed, blocked_hits, blocked_rewinds, needed, hits, rewinds);
}

void Findings::post_blocked(std::int64_t work) {
  if (needed.empty()) return;
  std::ranges::sort(needed);
  needed.erase(std::unique(needed.begin(), needed.end()), needed.end());
  errands.push_back({{needed[0], needed[0]}, needed, blocked_hits, blocked_rewinds, work});
}

void Findings::post_found(const Tiling& tiling) {
  const auto block_of = [&](std::uint32_t index) { return tiling.body_at(index).tile->block->first_tile; };
  const auto ends_of = [&](const Hit& hit) {
    const std::array ends{block_of(hit.bodies.first), block_of(hit.bodies.second)};
    return std::array{std::min(ends[0], ends[1]), std::max(ends[0], ends[1])};
  };
  for (auto first = hits.begin(); first != hits.end();) {
    const std::array ends = ends_of(*first);
    const auto end = std::partition(first + 1, hits.end(), [&](const Hit& hit) { return ends_of(hit) == ends; });
    errands.push_back({.ends = ends, .hits = {first, end}, .weight = end - first});
    first = end;
  }
  for (const Untested& rewind : rewinds) {
    const BlockNumber block = rewind.body.tile->block->first_tile;
    errands.push_back({.ends = {block, block}, .rewinds = {&rewind, 1}, .weight = 1});
  }
}

}  // namespace carom::exact
