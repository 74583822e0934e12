#include "contact/tiling.hpp"

#include <atomic>
#include <mutex>
#include <numeric>

namespace carom::contact {
namespace {

/// A tile of up to this many bodies stays in the second-level cache with its contacts.
constexpr std::size_t kTileBodies = 1600;
/// Up to this many of a tile's bodies are kept out of its grid, so that a giant does not widen every search.
constexpr std::size_t kMostLarge = 16;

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

/// The radius above which a body is kept out of the grid.
float large_radius(std::span<const Build> builds, std::vector<float>& radii) {
  if (builds.size() <= kMostLarge / 2) return 0;
  radii.resize(builds.size());
  std::ranges::transform(builds, radii.begin(), &Build::radius);
  const auto [least, most] = std::ranges::minmax(radii);
  if (most <= 2 * least || radii.size() <= kMostLarge) return 2 * least;
  return 1.5F * value_of_rank(radii, radii.size() - 1 - kMostLarge);
}

/// The box around all but the outermost few of some bodies.
Bounds core_of(std::span<const Body> bodies, std::span<const std::uint32_t> places) {
  Bounds core;
  std::vector<double> values(places.size());
  for (int axis = 0; axis < 2; ++axis) {
    std::ranges::transform(places, values.begin(), [&](std::uint32_t at) { return along(bodies[at].position, axis); });
    along(core.low, axis) = value_of_rank(values, values.size() / 16);
    along(core.high, axis) = value_of_rank(values, values.size() - 1 - values.size() / 16);
  }
  return core;
}

}  // namespace

void Tiling::sort(const Model& model, const Scales& scales, std::span<const Body> bodies, std::vector<Body>& sorted) {
  model_ = &model;
  bodies_ = bodies;
  length_ = scales.width;
  tiles_.resize(std::bit_ceil((bodies.size() + kTileBodies - 1) / kTileBodies));
  splits_.resize(first_tile());
  bounds_.resize(node_count());
  builds_.resize(bodies.size());
  sorted.resize(bodies.size());
  deal_to_tiles();
  mark(Stage::broadphase);
  upwards([&](Node node) {
    if (is_tile(node)) return sort_tile(node, scales, scratches_.local(), sorted);
    bounds_[node] = bounds_[2 * node];
    bounds_[node].include(bounds_[2 * node + 1]);
  });
  bodies_ = sorted;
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
void Tiling::deal_to_tiles() {
  const auto count = static_cast<std::uint32_t>(bodies_.size());
  dealt_.resize(count);
  if (is_tile(kRoot)) {
    tiles_[0].places = {0, count};
    std::iota(dealt_.begin(), dealt_.end(), 0);
    return;
  }
  std::vector<Vec2> sample = sample_of(bodies_);
  choose_splits(sample, kRoot);
  tile_of_.resize(count);
  std::vector<std::atomic<std::uint32_t>> cursors(tiles_.size());
  for_each_run(count, [&](Run run) {
    for (std::uint32_t place = run.begin; place < run.end; ++place) tile_of_[place] = kRoot;
    // A level at a time, so that the bodies do not wait for each other's loads.
    for (Node level = kRoot; !is_tile(level); level *= 2) {
      for (std::uint32_t place = run.begin; place < run.end; ++place) {
        const Split split = splits_[tile_of_[place]];
        tile_of_[place] =
            2 * tile_of_[place] + static_cast<Node>(along(bodies_[place].position, split.axis) >= split.at);
      }
    }
    for_each_stretch(tile_of_, run,
                     [&](Node node, Run part) { cursors[node - first_tile()] += part.end - part.begin; });
  });
  std::uint32_t begin = 0;
  for (std::size_t index = 0; index < tiles_.size(); ++index) {
    tiles_[index].places = {begin, begin + cursors[index].exchange(begin)};
    begin = tiles_[index].places.end;
  }
  for_each_run(count, [&](Run run) {
    for_each_stretch(tile_of_, run, [&](Node node, Run part) {
      const auto first = dealt_.begin() + cursors[node - first_tile()].fetch_add(part.end - part.begin);
      std::iota(first, first + (part.end - part.begin), part.begin);
    });
  });
}

/// Sets the tile's frame of reference and the coordinates in `scratch`, and returns the extent for its grid.
FloatBox Tiling::lay_out_grid(Tile& tile, Scratch& scratch) const {
  const auto places = std::span(dealt_).subspan(tile.places.begin, tile.places.end - tile.places.begin);
  const float large = large_radius(scratch.builds, scratch.ranked);
  Bounds extent;
  tile.largest_radius = 0;
  for (std::size_t index = 0; index < places.size(); ++index) {
    if (scratch.builds[index].radius > large) continue;
    extent.include(bodies_[places[index]].position);
    tile.largest_radius = std::max(tile.largest_radius, scratch.builds[index].radius);
  }
  // A few strays must not crowd all the others into one cell.
  const double snug = 2 * tile.largest_radius * length_ * std::sqrt(static_cast<double>(places.size()));
  if (extent.empty()) {
    extent = {{}, {}};
  } else if (std::max(extent.size().x, extent.size().y) > 8 * snug) {
    extent = core_of(bodies_, places);
  }
  tile.origin = extent.centre();
  tile.per_length = 1 / length_;
  for (std::size_t index = 0; index < places.size(); ++index) {
    const Vec2 position = bodies_[places[index]].position;
    scratch.x[index] = scratch.builds[index].radius > large ? std::nanf("") : tile.x_of(position.x);
    scratch.y[index] = tile.y_of(position.y);
  }
  return {tile.x_of(extent.low.x), tile.y_of(extent.low.y), tile.x_of(extent.high.x), tile.y_of(extent.high.y)};
}

void Tiling::sort_tile(Node node, const Scales& scales, Scratch& scratch, std::span<Body> sorted) {
  Tile& tile = tiles_[node - first_tile()];
  const std::uint32_t count = tile.places.end - tile.places.begin;
  const std::uint32_t* const old_places = dealt_.data() + tile.places.begin;
  scratch.builds.resize(count);
  for (auto* column : {&scratch.x, &scratch.y}) column->resize(count);
  for (auto* column : {&scratch.place, &scratch.source}) column->resize(count);
  Bounds bounds;
  for (std::uint32_t index = 0; index < count; ++index) {
    const Body& body = bodies_[old_places[index]];
    const Species& species = model_->species[body.species];
    scratch.builds[index] = {scales.mass / species.mass, static_cast<float>(species.radius / length_),
                             species.shape == Shape::ball ? static_cast<float>(species.friction) : -1};
    bounds.include(Bounds{body.position, body.position}.grown(half_extent(species)));
  }
  bounds_[node] = bounds;

  const FloatBox extent = lay_out_grid(tile, scratch);
  const float row_height = std::max({Grid::spacing(extent, std::max(count, 1U)), 2 * tile.largest_radius, 1.0F});
  tile.grid.sort(scratch.x, scratch.y, extent, row_height, scratch.place);
  for (std::uint32_t index = 0; index < count; ++index) scratch.source[scratch.place[index]] = index;

  const auto sort_by_id = [&](std::uint32_t begin, std::uint32_t end) {
    std::ranges::sort(scratch.source.begin() + begin, scratch.source.begin() + end, {},
                      [&](std::uint32_t index) { return bodies_[old_places[index]].id; });
  };
  const std::uint32_t* const starts = tile.grid.starts();
  const int cells = tile.grid.layout().rows * tile.grid.layout().columns;
  for (int cell = 0; cell < cells; ++cell) {
    if (starts[cell + 1] - starts[cell] > 1) sort_by_id(starts[cell], starts[cell + 1]);
  }
  sort_by_id(tile.grid.size(), count);

  for (std::uint32_t index = 0; index < count; ++index) {
    sorted[tile.places.begin + index] = bodies_[old_places[scratch.source[index]]];
    builds_[tile.places.begin + index] = scratch.builds[scratch.source[index]];
  }
}

}  // namespace carom::contact
