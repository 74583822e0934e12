#include "exact/errand.hpp"

namespace carom::exact {

namespace {

/// A burst of hits must not cost memory for ever.
template <class... Items>
void clear_and_trim(std::vector<Items>&... lists) {
  constexpr std::size_t kMostKept = 256;
  ((lists.capacity() > kMostKept ? void(lists = std::vector<Items>()) : lists.clear()), ...);
}

void drop_repeats(std::vector<BlockNumber>& blocks) {
  std::ranges::sort(blocks);
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
}

}  // namespace

void Findings::clear() {
  clear_and_trim(errands, outgrown, group, changes, blocked_hits, blocked_rewinds, needed, hits, rewinds, reached);
}

void Findings::post_blocked(std::int64_t work) {
  if (needed.empty()) return;
  drop_repeats(needed);
  errands.push_back({{needed[0], needed[0]}, needed, blocked_hits, blocked_rewinds, work});
}

void Findings::post_found(const Tiling& tiling) {
  const auto errand_for = [&](const Hit& hit) {
    const std::array bodies{tiling.body_at(hit.bodies.first), tiling.body_at(hit.bodies.second)};
    const auto [low, high] = std::minmax(bodies[0].tile->block->first_tile, bodies[1].tile->block->first_tile);
    return Errand{.ends = {low, high},
                  .is_wide = bodies[0].tile->is_wide(bodies[0].place) || bodies[1].tile->is_wide(bodies[1].place)};
  };
  for (auto first = hits.begin(); first != hits.end();) {
    Errand& errand = errands.emplace_back(errand_for(*first));
    const auto end = std::partition(first + 1, hits.end(), [&](const Hit& hit) {
      const Errand other = errand_for(hit);
      return other.ends == errand.ends && other.is_wide == errand.is_wide;
    });
    errand.hits = {first, end};
    errand.weight = end - first;
    first = end;
  }
  for (const Untested& rewind : rewinds) {
    const BlockNumber block = rewind.body.tile->block->first_tile;
    errands.push_back({.ends = {block, block}, .rewinds = {&rewind, 1}, .weight = 1});
  }
}

void Findings::post_ties(const Window& window, const Tiling& tiling, const Node& block) {
  const auto tie = [&](const Tile& tile) { reached.push_back(tile.block->first_tile); };
  for (const Tile* tile : tiling.tiles().subspan(block.first_tile, block.tile_count)) {
    std::uint32_t place = tile->grid.size();
    while (place < tile->size() && !tile->is_wide(place)) ++place;
    if (place == tile->size()) continue;
    window.for_each_image(tile->loose_bounds, tiling.root().bounds(), [&](Vec2 shift) {
      tiling.root().for_each_tile_touching(tile->loose_bounds.shifted(shift), tie);
    });
  }
  if (reached.empty()) return;
  drop_repeats(reached);
  errands.push_back({.ends = {block.first_tile, block.first_tile}, .more = reached, .weight = 1, .is_wide = true});
}

}  // namespace carom::exact
