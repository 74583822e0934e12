#include "exact/tree_builder.hpp"

#include <bit>

#include "exact/sample.hpp"
#include "exact/tuning.hpp"
#include "parallel/partition.hpp"

namespace carom::exact {

namespace {

/// Larger tiles have shorter seams and larger batches. Past this size, they lose more by outgrowing a core's cache.
constexpr std::size_t kLargestTile = 8192;
/// Below this many, the seams of a tile cost more than another thread gains.
constexpr std::size_t kSmallestSharedTile = 600;
/// Below this many, they cost more than it gains to have over two tiles for a thread.
constexpr std::size_t kSmallestSpareTile = 1500;
/// Below this many, a tile is cheap however uneven.
constexpr std::size_t kSmallestUnevenTile = 64;

}  // namespace

std::size_t plan_leaves(std::size_t bodies, int tile_bodies) {
  const std::size_t largest = tile_bodies > 0 ? tile_bodies : kLargestTile;
  const std::size_t for_cache = std::bit_ceil((bodies + largest - 1) / largest);
  const auto threads = static_cast<std::size_t>(thread_count());
  const std::size_t fewest = shares_joins(thread_count()) ? 2 * std::bit_ceil(threads) : threads;
  const std::size_t most = shares_joins(thread_count()) ? tasks_to_share(thread_count()) : threads;
  return std::max({for_cache, std::min(fewest, std::bit_floor(bodies / kSmallestSharedTile)),
                   std::min(most, std::bit_floor(bodies / kSmallestSpareTile))});
}

void TreeBuilder::build(Node& node, std::span<Flight> flights, std::span<const double> spins,
                        std::size_t leaves) const {
  if (!spins.empty()) stamp_places(flights);
  grow(node, flights, spins, leaves);
}

void TreeBuilder::rebuild(Node& node, std::span<Tile* const> tiles, std::size_t count, std::size_t leaves) const {
  if (tiles.size() == 1) {
    Tile only = std::move(*tiles[0]);
    return build(node, only.flights, only.spins, leaves);
  }
  // A vector would write all of this on one thread, and before any tile had given up its memory.
  const auto release = [count](Flight* flights) { std::allocator<Flight>().deallocate(flights, count); };
  const std::unique_ptr<Flight, decltype(release)> flights(std::allocator<Flight>().allocate(count), release);
  const bool has_spins = std::ranges::any_of(tiles, [](const Tile* tile) { return !tile->spins.empty(); });
  std::vector<double> spins(has_spins ? count : 0);
  for_each_index(tiles.size(), [&](std::size_t number) {
    const Tile tile = std::move(*tiles[number]);
    std::uninitialized_copy(tile.flights.begin(), tile.flights.end(), flights.get() + tile.first_body);
    if (has_spins) std::ranges::copy(tile.spins, spins.begin() + tile.first_body);
  });
  build(node, {flights.get(), count}, spins, leaves);
}

void TreeBuilder::grow(Node& node, std::span<Flight> flights, std::span<const double> spins, std::size_t leaves) const {
  const std::size_t below = divide(node, flights, leaves);
  if (below == 0 || below == flights.size()) {
    node.tile = std::make_unique<Tile>();
    node.tile->node = &node;
    reserve_snugly(node.tile->flights, flights.size());
    node.tile->flights.assign(flights.begin(), flights.end());
    node.tile->gather_spins(spins);
    return;
  }
  for (auto& half : node.halves) half = std::make_unique<Node>(Node{.parent = &node, .region = node.region});
  along(node.halves[0]->region.high, node.axis) = along(node.halves[1]->region.low, node.axis) = node.cut;
  fork_join([&] { grow(*node.halves[0], flights.first(below), spins, leaves / 2); },
            [&] { grow(*node.halves[1], flights.subspan(below), spins, leaves / 2); });
}

bool TreeBuilder::uneven(std::span<const Flight> flights) const {
  constexpr float kCoarseRowSpacings = 4;  // Four bodies to a cell, if they are even.
  constexpr std::size_t kMostCellMates = 24;
  if (flights.size() < kSmallestUnevenTile) return false;
  const Bounds bounds = extent(flights);
  const double unit = taxicab_length(bounds.size());
  if (!(unit > 0)) return false;
  std::vector<float> x;
  std::vector<float> y;
  for (const Flight& flight : flights) {
    const Vec2 position = (place(flight) - bounds.low) / unit;
    x.push_back(static_cast<float>(position.x));
    y.push_back(static_cast<float>(position.y));
  }
  const FloatBox box{0, 0, static_cast<float>(bounds.size().x / unit), static_cast<float>(bounds.size().y / unit)};
  std::vector<std::uint32_t> place(flights.size());
  Grid grid;
  grid.sort(x, y, box, kCoarseRowSpacings * Grid::spacing(box, flights.size()), place);
  return grid.squared_occupancy() > kMostCellMates * flights.size();
}

// Chooses the node's cut, and moves the bodies below it to the front. Returns how many: none or all for a leaf.
std::size_t TreeBuilder::divide(Node& node, std::span<Flight> flights, std::size_t leaves) const {
  const bool by_count = leaves > 1 && flights.size() > 1;
  if (!by_count && !uneven(flights)) return 0;
  const auto coordinate = [&](const Flight& flight) { return along(place(flight), node.axis); };
  const auto partition = [&] { return move_to_front(flights, node.axis, node.cut); };
  if (by_count) {
    const auto quantile = [&](int axis, double share) {
      node.axis = axis;
      return sampled_quantile<1024>(flights.size(), share, [&](std::size_t at) { return coordinate(flights[at]); });
    };
    const int wider = quantile(1, 0.9) - quantile(1, 0.1) > quantile(0, 0.9) - quantile(0, 0.1) ? 1 : 0;
    node.cut = quantile(wider, 0.5);
    if (const std::size_t below = partition(); below > 0) return below;
  }
  // A cut through the middle of the space parts a cluster from the emptiness around it.
  const Bounds bounds = extent(flights);
  node.axis = bounds.size().y > bounds.size().x ? 1 : 0;
  node.cut = along(bounds.centre(), node.axis);
  return partition();
}

// Those below a cut. Returns how many.
std::size_t TreeBuilder::move_to_front(std::span<Flight> flights, int axis, double cut) const {
  const auto is_below = [&](const Flight& flight) { return along(place(flight), axis) < cut; };
  return partition_in_parallel(flights, is_below);
}

[[gnu::flatten]] Bounds TreeBuilder::extent(std::span<const Flight> flights) const {
  Bounds bounds;
  for (const Flight& flight : flights) bounds.include(place(flight));
  return bounds;
}

}  // namespace carom::exact
