#include "contact/tiling.hpp"

#include <atomic>
#include <mutex>
#include <numeric>

namespace carom::contact {
namespace {

/// A tile of up to this many bodies stays in the second-level cache with its contacts.
constexpr std::size_t kTileBodies = 1300;
/// A sweep this many times the size of all but a tenth of its tile's stays out of the grid, so as to widen no search.
constexpr double kLargeSweep = 1.5;

/// The positions of one body in 32, in no set order. Multiples of the golden ratio keep step with no lattice.
std::vector<Vec2> sample_of(std::span<const Body> bodies) {
  constexpr std::uint32_t kGoldenRatio = 0x9e3779b9;
  std::vector<Vec2> sample;
  std::mutex mutex;
  for_each_run(bodies.size(), [&](Run run) {
    std::vector<Vec2> found;
    for (const Body& body : bodies.subspan(run.begin, run.end - run.begin)) {
      if (static_cast<std::uint32_t>(body.id) * kGoldenRatio >> 27 == 0) found.push_back(body.position);
    }
    const std::lock_guard lock(mutex);
    sample.insert(sample.end(), found.begin(), found.end());
  });
  return sample;
}

/// Calls `visit` with each stretch of `run` whose bodies go to one tile. Last slice's order makes them long.
template <class Visit>
void for_each_stretch(std::span<const Node> tile_of, Run run, const Visit& visit) {
  for (std::uint32_t end = run.begin; run.begin < run.end; run.begin = end) {
    while (end < run.end && tile_of[end] == tile_of[run.begin]) ++end;
    visit(tile_of[run.begin], Run{run.begin, end});
  }
}

template <class Value>
Value value_of_rank(std::vector<Value>& values, std::size_t rank) {
  std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
  return values[rank];
}

/// The box around all but the outermost few of some sweeps.
Bounds core_of(std::span<const Bounds> sweeps, std::vector<double>& values) {
  Bounds core;
  values.resize(sweeps.size());
  for (int axis = 0; axis < 2; ++axis) {
    std::ranges::transform(sweeps, values.begin(), [&](const Bounds& one) { return along(one.centre(), axis); });
    along(core.low, axis) = value_of_rank(values, values.size() / 16);
    along(core.high, axis) = value_of_rank(values, values.size() - 1 - values.size() / 16);
  }
  return core;
}

}  // namespace

void Tiling::sort(const Model& model, const Plan& plan, std::span<const Body> bodies) {
  tiles_.resize(std::bit_ceil((bodies.size() + kTileBodies - 1) / kTileBodies));
  splits_.resize(first_tile());
  bounds_.resize(node_count());
  renew_snugly(bodies.size(), sources_, renewal_of_);
  release(renewals_);
  deal_to_tiles(bodies);
  mark(Stage::broadphase);
  upwards([&](Node node) {
    if (is_tile(node)) return sort_tile(model, plan, node, bodies);
    bounds_[node] = bounds_[2 * node];
    bounds_[node].include(bounds_[2 * node + 1]);
  });
}

Node Tiling::tile_of(std::uint32_t place) const {
  const auto found = std::ranges::upper_bound(tiles_, place, {}, [](const Tile& tile) { return tile.places.end; });
  return first_tile() + static_cast<Node>(found - tiles_.begin());
}

void Tiling::renew(std::uint32_t place, const Sweep& sweep, double time) {
  const Bounds bounds = sweep.bounds(time);
  const Node leaf = tile_of(place);
  Tile& tile = tiles_[leaf - first_tile()];
  if (renewal_of_[place] == kNotRenewed) {
    renewal_of_[place] = static_cast<std::uint32_t>(renewals_.size());
    const bool is_large = place >= tile.first_large();
    grow_snugly(renewals_, 1);
    renewals_.push_back({.stray = is_large ? place - tile.first_large() : tile.strays.size()});
    if (!is_large) tile.strays.emplace_back();
  }
  Renewal& renewal = renewals_[renewal_of_[place]];
  renewal.sweep = sweep;
  tile.strays[renewal.stray] = {bounds, place};
  for (Node node = leaf; node >= kRoot; node /= 2) bounds_[node].include(bounds);
}

void Tiling::choose_splits(std::span<Vec2> sample, Node node) {
  if (is_tile(node)) return;
  Bounds extent;
  for (const Vec2 point : sample) extent.include(point);
  Split split{.axis = extent.size().x >= extent.size().y ? 0 : 1};
  const auto coordinate = [&](const Vec2& point) { return along(point, split.axis); };
  const auto middle = sample.begin() + std::ssize(sample) / 2;
  std::ranges::nth_element(sample, middle, {}, coordinate);
  if (!sample.empty()) split.at = coordinate(*middle);
  splits_[node] = split;
  const auto upper = std::partition(sample.begin(), middle, [&](Vec2 point) { return coordinate(point) < split.at; });
  fork_join(
      [&] {
        choose_splits({sample.begin(), upper}, 2 * node);
      },
      [&] {
        choose_splits({upper, sample.end()}, 2 * node + 1);
      });
}

// The order within a tile depends on the threads, until sort_tile() settles it.
void Tiling::deal_to_tiles(std::span<const Body> bodies) {
  const auto count = static_cast<std::uint32_t>(bodies.size());
  if (is_tile(kRoot)) {
    tiles_[0].places = {0, count};
    std::iota(sources_.begin(), sources_.end(), 0);
    return;
  }
  std::vector<Vec2> sample = sample_of(bodies);
  choose_splits(sample, kRoot);
  UnsetList<Node> tile_of(count);
  std::vector<std::atomic<std::uint32_t>> cursors(tiles_.size());
  for_each_run(count, [&](Run run) {
    for (std::uint32_t place = run.begin; place < run.end; ++place) tile_of[place] = kRoot;
    // A level at a time, so that the bodies do not wait for each other's loads.
    for (Node level = kRoot; !is_tile(level); level *= 2) {
      for (std::uint32_t place = run.begin; place < run.end; ++place) {
        const Split split = splits_[tile_of[place]];
        tile_of[place] = 2 * tile_of[place] + static_cast<Node>(along(bodies[place].position, split.axis) >= split.at);
      }
    }
    for_each_stretch(tile_of, run, [&](Node node, Run part) { cursors[node - first_tile()] += part.end - part.begin; });
  });
  std::uint32_t begin = 0;
  for (std::size_t index = 0; index < tiles_.size(); ++index) {
    tiles_[index].places = {begin, begin + cursors[index].exchange(begin)};
    begin = tiles_[index].places.end;
  }
  for_each_run(count, [&](Run run) {
    for_each_stretch(tile_of, run, [&](Node node, Run part) {
      const auto first = sources_.begin() + cursors[node - first_tile()].fetch_add(part.end - part.begin);
      std::iota(first, first + (part.end - part.begin), part.begin);
    });
  });
}

/// Sets the tile's origin, its margin and the coordinates in `scratch`, and returns the extent for its grid.
FloatBox Tiling::lay_out_grid(Tile& tile, Scratch& scratch) {
  const std::size_t count = scratch.sizes.size();
  constexpr std::size_t kFewestInGrid = 8;
  double large = 0;
  if (count >= kFewestInGrid) {
    const auto [least, most] = std::ranges::minmax(scratch.sizes);
    large = kLargeSweep *
            (most <= kLargeSweep * least ? least : value_of_rank(scratch.ranked = scratch.sizes, count * 9 / 10));
  }
  Bounds extent;
  tile.margin = 0;
  for (std::size_t index = 0; index < count; ++index) {
    if (scratch.sizes[index] > large) continue;
    extent.include(scratch.bounds[index].centre());
    tile.margin = std::max(tile.margin, scratch.sizes[index]);
  }
  // A few bodies far away must not crowd all the others into one cell.
  const double snug = 2 * tile.margin * std::sqrt(static_cast<double>(count));
  if (extent.empty()) {
    extent = {{}, {}};
  } else if (std::max(extent.size().x, extent.size().y) > 8 * snug) {
    extent = core_of(scratch.bounds, scratch.ranked);
  }
  tile.origin = extent.centre();
  for (std::size_t index = 0; index < count; ++index) {
    const Vec2 middle = scratch.bounds[index].centre();
    scratch.x[index] = scratch.sizes[index] > large ? std::nanf("") : tile.x_of(middle.x);
    scratch.y[index] = tile.y_of(middle.y);
  }
  return {tile.x_of(extent.low.x), tile.y_of(extent.low.y), tile.x_of(extent.high.x), tile.y_of(extent.high.y)};
}

void Tiling::sort_tile(const Model& model, const Plan& plan, Node node, std::span<const Body> bodies) {
  Tile& tile = tiles_[node - first_tile()];
  Scratch& scratch = scratches_.local();
  const std::uint32_t count = tile.places.end - tile.places.begin;
  std::uint32_t* const old_places = sources_.data() + tile.places.begin;
  const auto resize = [count](auto&... columns) { (columns.resize(count), ...); };
  resize(scratch.bounds, scratch.sizes, scratch.x, scratch.y, scratch.place, scratch.source);
  Bounds bounds;
  for (std::uint32_t index = 0; index < count; ++index) {
    const Bounds own = scratch.bounds[index] = plan.first_sweep(model, bodies[old_places[index]]).bounds(0);
    scratch.sizes[index] = std::max(own.size().x, own.size().y) / 2;
    bounds.include(own);
  }
  bounds_[node] = bounds;

  tile.per_length = 1 / plan.width;
  const FloatBox extent = lay_out_grid(tile, scratch);
  const auto least_height = static_cast<float>(tile.margin > 0 ? 2 * tile.margin * tile.per_length : 1);
  const float row_height = std::max(Grid::spacing(extent, std::max(count, 1U)), least_height);
  tile.grid.sort(scratch.x, scratch.y, extent, row_height, scratch.place);
  for (std::uint32_t index = 0; index < count; ++index) scratch.source[scratch.place[index]] = index;

  const auto sort_by_id = [&](std::uint32_t begin, std::uint32_t end) {
    std::ranges::sort(scratch.source.begin() + begin, scratch.source.begin() + end, {},
                      [&](std::uint32_t index) { return bodies[old_places[index]].id; });
  };
  const std::uint32_t* const starts = tile.grid.starts();
  const int cells = tile.grid.layout().rows * tile.grid.layout().columns;
  for (int cell = 0; cell < cells; ++cell) {
    if (starts[cell + 1] - starts[cell] > 1) sort_by_id(starts[cell], starts[cell + 1]);
  }
  sort_by_id(tile.grid.size(), count);

  release(tile.strays);
  for (std::uint32_t index = tile.grid.size(); index < count; ++index) {
    tile.strays.emplace_back(scratch.bounds[scratch.source[index]], tile.places.begin + index);
  }
  for (std::uint32_t& source : scratch.source) source = old_places[source];
  std::ranges::copy(scratch.source, old_places);
  std::fill_n(renewal_of_.begin() + tile.places.begin, count, kNotRenewed);
}

}  // namespace carom::contact
