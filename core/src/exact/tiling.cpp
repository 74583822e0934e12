#include "exact/tiling.hpp"

#include <bit>

#include "exact/sample.hpp"
#include "exact/tuning.hpp"
#include "model/tolerance.hpp"
#include "parallel/arena.hpp"
#include "parallel/tasks.hpp"

namespace carom::exact {

namespace {

/// Larger tiles have shorter seams and larger batches. Past this size, they lose more by outgrowing a core's cache.
constexpr std::size_t kLargestTile = 8192;
/// Below this many, the seams of a tile cost more than another thread gains.
constexpr std::size_t kSmallestSharedTile = 600;
/// Below this many, a tile is cheap however uneven.
constexpr std::size_t kSmallestUnevenTile = 64;
/// The bodies are sorted anew once their mean travel comes to this many spacings. More would widen every search.
constexpr double kTravelPerSort = 0.15;

std::size_t plan_leaves(std::size_t bodies, int tile_bodies) {
  const std::size_t largest = tile_bodies > 0 ? tile_bodies : kLargestTile;
  const std::size_t for_cache = std::bit_ceil((bodies + largest - 1) / largest);
  const std::size_t for_threads = tasks_to_share(thread_count());
  return std::max(for_cache, std::min(for_threads, std::bit_floor(bodies / kSmallestSharedTile)));
}

Bounds body_bounds(const Model& model, const Flight& flight, double time) {
  const Vec2 position = model.position_at(flight, time);
  return Bounds{position, position}.grown(half_extent(model.species_of(flight)));
}

/// Where a body is among regions that have drifted by `slip`.
[[gnu::flatten]] inline Vec2 slipped_place(const Model& model, const Flight& flight, double time, Vec2 slip) {
  const Vec2 position = model.position_at(flight, time);
  return slip == Vec2{} ? position : model.box.wrapped(position - slip);
}

class Builder {
 public:
  Builder(const Model& model, double time, Vec2 slip) : model_(model), time_(time), slip_(slip) {}

  /// Makes `node` a subtree of at least `leaves` tiles, a power of two, as far as the bodies of `all` go.
  void build(Node& node, Tile& all, std::size_t leaves) const {
    if (!all.spins.empty()) stamp_places(all.flights);
    build(node, all.flights, all.spins, leaves);
  }

  void build(Node& node, std::span<Flight> flights, std::span<const double> spins, std::size_t leaves) const {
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
    fork_join([&] { build(*node.halves[0], flights.first(below), spins, leaves / 2); },
              [&] { build(*node.halves[1], flights.subspan(below), spins, leaves / 2); });
  }

  /// Whether a typical body would share a cell of the grid with many more than it would in an even spread.
  [[nodiscard]] bool uneven(std::span<const Flight> flights) const {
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

 private:
  [[nodiscard]] Vec2 place(const Flight& flight) const { return slipped_place(model_, flight, time_, slip_); }

  /// Chooses the node's cut, and moves the bodies below it to the front. Returns how many: none or all for a leaf.
  std::size_t divide(Node& node, std::span<Flight> flights, std::size_t leaves) const {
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

  /// Those below a cut. Returns how many.
  [[gnu::flatten]] std::size_t move_to_front(std::span<Flight> flights, int axis, double cut) const {
    const auto is_below = [&](const Flight& flight) { return along(place(flight), axis) < cut; };
    return std::partition(flights.begin(), flights.end(), is_below) - flights.begin();
  }

  [[nodiscard, gnu::flatten]] Bounds extent(std::span<const Flight> flights) const {
    Bounds bounds;
    for (const Flight& flight : flights) bounds.include(place(flight));
    return bounds;
  }

  const Model& model_;
  double time_;
  Vec2 slip_;
};

void append_bodies(Tile& all, const Tile& tile) {
  all.flights.insert(all.flights.end(), tile.flights.begin(), tile.flights.end());
  all.spins.insert(all.spins.end(), tile.spins.begin(), tile.spins.end());
}

void list_tiles(Node& node, std::vector<Tile*>& tiles) {
  node.first_tile = static_cast<std::uint32_t>(tiles.size());
  if (node.tile) {
    tiles.push_back(node.tile.get());
  } else {
    for (const auto& half : node.halves) list_tiles(*half, tiles);
  }
  node.tile_count = static_cast<std::uint32_t>(tiles.size()) - node.first_tile;
}

void share_region(Node& node, const Bounds& region) {
  node.region = region;
  if (node.tile) return;
  std::array parts{region, region};
  along(parts[0].high, node.axis) = along(parts[1].low, node.axis) =
      std::clamp(node.cut, along(region.low, node.axis), along(region.high, node.axis));
  for (const int half : {0, 1}) share_region(*node.halves[half], parts[half]);
}

std::unique_ptr<Node> parent_of(std::unique_ptr<Node> first, std::unique_ptr<Node> second) {
  auto parent = std::make_unique<Node>(Node{.region = kPlane});
  first->parent = second->parent = parent.get();
  parent->halves = {std::move(first), std::move(second)};
  return parent;
}

std::unique_ptr<Node> tree_of(const Builder& builder, std::span<Cargo> cargoes, bool with_spins, int tile_bodies) {
  if (const std::size_t half = cargoes.size() / 2; half > 0) {
    return parent_of(tree_of(builder, cargoes.first(half), with_spins, tile_bodies),
                     tree_of(builder, cargoes.subspan(half), with_spins, tile_bodies));
  }
  auto node = std::make_unique<Node>(Node{.region = kPlane});
  Cargo& cargo = cargoes[0];
  stamp_places(cargo.flights);
  builder.build(*node, cargo.flights, std::span(cargo.spins).first(with_spins ? cargo.spins.size() : 0),
                plan_leaves(cargo.flights.size(), tile_bodies));
  return node;
}

void move_cuts(Node& node, Vec2 offset) {
  node.region = node.region.shifted(offset);
  if (node.tile) return;
  node.cut += along(offset, node.axis);
  for (const auto& half : node.halves) move_cuts(*half, offset);
}

}  // namespace

Vec2 Tiling::home_of(const Model& model, const Tile& tile) const {
  const Vec2 centre = region_of(model, *tile.node).centre();
  return {model.box.periodic[0] ? centre.x : 0, model.box.periodic[1] ? centre.y : 0};
}

void Tiling::note_leaving(const Window& window, double time, Tile& tile, Filter& filter) const {
  if ((tile.node->parent == nullptr && !is_part()) || tile.is_copy) return;
  const Vec2 offset = window.frame_offset(time) - window.tile_offset(time);
  const Bounds own = region_of(window.model, *tile.node);
  Bounds seen = own.shifted(-offset);
  if (window.strain != 0) {
    // The region is a parallelogram in the frame. This is the box within it.
    seen.low.x = std::max(window.to_frame(own.low, time).x, window.to_frame({own.low.x, own.high.y}, time).x);
    seen.high.x = std::min(window.to_frame(own.high, time).x, window.to_frame({own.high.x, own.low.y}, time).x);
  }
  const FloatBox region = tile.to_box(seen);
  const float radius = tile.flights.empty() ? 0 : tile.proxies.radius[tile.size() / 2];
  const auto now = static_cast<float>(window.fraction(time));
  const std::span places = filter.find_outside(tile.proxies, tile.size(), region.grown(radius), now, now);
  tile.leaving.assign(places.begin(), places.end());
}

Tiling::Tiling() : root_(std::make_unique<Node>(Node{.region = kPlane, .tile = std::make_unique<Tile>()})) {
  root_->tile->node = root_.get();
  number_tiles();
}

void Tiling::add(const Model& model, double time, std::span<const Flight> flights, std::span<const double> spins) {
  CAROM_ASSERT(spins.empty() || spins.size() == flights.size());
  if (!keeps_spins_ && std::ranges::any_of(spins, [](double spin) { return spin != 0; })) keep_spins();
  for (std::size_t index = 0; index < flights.size(); ++index) {
    const Flight& flight = flights[index];
    Tile& tile = tile_at(place_of(model, flight, time));
    tile.flights.push_back(flight);
    if (keeps_spins_) tile.spins.push_back(spins.empty() ? 0 : spins[index]);
    tile.crowded = true;
    if (!addresses_.empty()) note_address(tile, tile.size() - 1);
    if (tile.resting_bounds) tile.resting_bounds->include(body_bounds(model, flight, time));
  }
  number_tiles();
}

void Tiling::expect(std::size_t count) {
  if (tiles_.size() == 1 && count > body_count_) tiles_[0]->flights.reserve(body_count_ + count);
}

void Tiling::keep_spins() {
  keeps_spins_ = true;
  for (Tile* tile : tiles_) tile->spins.resize(tile->size());
}

void Tiling::note_address(const Tile& tile, std::uint32_t place) {
  const auto id = static_cast<std::size_t>(tile.flights[place].id);
  if (addresses_.size() <= id) addresses_.resize(id + 1);
  addresses_[id] = {tile.number, place};
}

Body Tiling::find(Party id) {
  const auto is_there = [&](Address address) {
    return address.tile < tiles_.size() && address.place < tiles_[address.tile]->size() &&
           body_at(address).flight().id == id;
  };
  if (id >= std::ssize(addresses_) || !is_there(addresses_[id])) {
    for (const Tile* tile : tiles_) {
      for (std::uint32_t place = 0; place < tile->size(); ++place) note_address(*tile, place);
    }
  }
  CAROM_ASSERT(id < std::ssize(addresses_) && is_there(addresses_[id]));
  return body_at(addresses_[id]);
}

void Tiling::remove(std::span<const Party> ids) {
  for (const Party id : ids) {
    const Body body = find(id);
    body.tile->erase(body.place);
    if (body.place < body.tile->size()) note_address(*body.tile, body.place);
    body.tile->leaving.clear();
  }
  number_tiles();
}

void Tiling::replace(const Model& model, const Flight& flight, double spin) {
  const Body body = find(flight.id);
  Tile& tile = *body.tile;
  if (&tile != &tile_at(place_of(model, flight, flight.time))) {
    remove({&flight.id, 1});
    return add(model, flight.time, {&flight, 1}, {&spin, 1});
  }
  if (spin != 0 && !keeps_spins_) keep_spins();
  body.flight() = flight;
  if (keeps_spins_) tile.spins[body.place] = spin;
  tile.crowded = true;
  tile.leaving.clear();
  if (tile.resting_bounds) tile.resting_bounds->include(body_bounds(model, flight, flight.time));
}

void Tiling::copy_bodies(const Tiling& other) {
  CAROM_ASSERT(body_count_ == 0);
  root_->tile->flights.reserve(other.body_count_);
  for (const Tile* tile : other.tiles_) append_bodies(*root_->tile, *tile);
  keeps_spins_ = other.keeps_spins_;
  number_tiles();
}

std::vector<Body> Tiling::bodies_near(const Model& model, double time, const Bounds& bounds) {
  const Box& box = model.box;
  const Vec2 period = box.shears() ? Vec2{box.size->x, 0} : box.period();
  const auto touches_in_row = [&](const Bounds& other) {
    const auto touches_on = [&](int axis) {
      const double size = along(period, axis);
      const double least = along(bounds.low, axis) - along(other.high, axis);
      const double most = along(bounds.high, axis) - along(other.low, axis);
      return size == 0 ? least <= 0 && most >= 0 : std::ceil(least / size) * size <= most;
    };
    return touches_on(0) && touches_on(1);
  };
  const auto touches = [&](const Bounds& other) {
    const auto touches_in = [&](int row) { return touches_in_row(other.shifted(box.shift_of({0, row}))); };
    return touches_in_row(other) || (box.shears() && (touches_in(-1) || touches_in(1)));
  };
  std::vector<Body> near;
  for (Tile* tile : tiles_) {
    if (!tile->resting_bounds) {
      Bounds& all = tile->resting_bounds.emplace();
      for (const Flight& flight : tile->flights) all.include(body_bounds(model, flight, time));
    }
    if (!touches(*tile->resting_bounds)) continue;
    for (std::uint32_t place = 0; place < tile->size(); ++place) {
      if (touches(body_bounds(model, tile->flights[place], time))) near.push_back({tile, place});
    }
  }
  return near;
}

Vec2 Tiling::place_of(const Model& model, const Flight& flight, double time) const {
  return slipped_place(model, flight, time, slip_);
}

Tile& Tiling::tile_at(Vec2 place) const {
  const Node* node = root_.get();
  while (!node->tile) node = node->halves[along(place, node->axis) < node->cut ? 0 : 1].get();
  return *node->tile;
}

void Tiling::rebalance(const Model& model, double time, int tile_bodies) {
  const std::size_t leaves = plan_leaves(body_count_, tile_bodies);
  if (leaves > planned_leaves_ || 2 * leaves < planned_leaves_ || 2 * tiles_.size() > 3 * built_leaves_ + 4) {
    return rebuild(model, time, leaves);
  }
  const Builder builder(model, time, slip_);
  const std::size_t most_bodies = 7 * body_count_ / (4 * leaves) + 8;
  for (Tile* tile : tiles_) {
    const bool large = tile->size() > most_bodies;
    if (!large && !(std::exchange(tile->crowded, false) && builder.uneven(tile->flights))) continue;
    Node& node = *tile->node;
    const std::unique_ptr<Tile> old = std::move(node.tile);
    builder.build(node, *old, large ? std::bit_ceil(old->size() / most_bodies + 1) : 1);
  }
  number_tiles();
}

void Tiling::rebuild(const Model& model, double time, std::size_t leaves) {
  Tile all = std::move(*tiles_[0]);
  all.flights.reserve(body_count_);
  for (Tile* tile : std::span(tiles_).subspan(1)) {
    append_bodies(all, *tile);
    *tile = {};
  }
  root_ = std::make_unique<Node>(Node{.region = root_->region});
  Builder(model, time, slip_).build(*root_, all, leaves);
  number_tiles();
  planned_leaves_ = leaves;
  built_leaves_ = tiles_.size();
}

void Tiling::set_region(const Bounds& region) { share_region(*root_, region); }

Cargo Tiling::take_out(const std::function<bool(const Flight&)>& goes, std::size_t most) {
  Cargo cargo;
  for (Tile* tile : tiles_) {
    for (std::uint32_t place = tile->size(); place-- > 0 && cargo.flights.size() < most;) {
      if (!goes(tile->flights[place])) continue;
      cargo.add(tile->flights[place], tile->spin(place));
      tile->erase(place);
      tile->leaving.clear();
    }
  }
  number_tiles();
  return cargo;
}

void Tiling::graft(const Model& model, double time, std::span<Cargo> cargoes, int tile_bodies) {
  const std::size_t tiles_before = tiles_.size();
  root_ = parent_of(std::move(root_), tree_of(Builder(model, time, slip_), cargoes, keeps_spins_, tile_bodies));
  ++grafts_;
  number_tiles();
  for (Tile* tile : std::span(tiles_).subspan(tiles_before)) {
    tile->is_copy = true;
    tile->forget_log();
  }
}

void Tiling::prune() {
  for (; grafts_ > 0; --grafts_) root_ = std::move(root_->halves[0]);
  root_->parent = nullptr;
  number_tiles();
}

void Tiling::number_tiles() {
  tiles_.clear();
  list_tiles(*root_, tiles_);
  first_tiles_.clear();
  body_count_ = 0;
  for (std::uint32_t number = 0; number < tiles_.size(); ++number) {
    tiles_[number]->number = number;
    tiles_[number]->first_body = static_cast<std::uint32_t>(body_count_);
    body_count_ += tiles_[number]->size();
    first_tiles_.resize((body_count_ + kIndicesPerEntry - 1) / kIndicesPerEntry, number);
  }
}

void Tiling::for_each_tile(const std::function<void(Tile&)>& visit) const {
  for_each_index(tiles_.size(), [&](std::size_t number) { visit(*tiles_[number]); });
}

// In a crowd, a window moves a body by a few hundredths of its width. So one sort, and one migration, serves several.
bool Tiling::stay_put(const Window& window, double time) {
  for (const Tile* tile : tiles_) travel_since_sort_ += tile->travel;
  const bool stays =
      travel_since_sort_ < kTravelPerSort * static_cast<double>(body_count_) && window.tile_offset(time) == Vec2{};
  if (!stays) travel_since_sort_ = 0;
  for (Tile* tile : tiles_) {
    tile->may_keep_places = stays && tile->loose_bounds.empty();
    if (stays) tile->leaving.clear();
  }
  return stays;
}

Cargo Tiling::depart(const Window& window, double time) {
  const InStage stage(Stage::tiling, "migrate");
  for (Tile* tile : tiles_) tile->resting_bounds.reset();

  migrants_.resize(tiles_.size() + 1);
  stays_put_ = stay_put(window, time);
  if (stays_put_) return {};

  // The cuts go along with a cloud that drifts or falls.
  if (window.model.box.size) {
    slip_ = window.model.box.wrapped(slip_ + window.tile_offset(time));
  } else {
    move_cuts(*root_, window.tile_offset(time));
  }
  for_each_tile([&](Tile& tile) { find_migrants(window, time, tile, migrants_[tile.number]); });
  Cargo cargo;
  for (std::vector<Migrant>& migrants : migrants_) {
    for (; !migrants.empty() && migrants.back().destination == tiles_.size(); migrants.pop_back()) {
      cargo.add(migrants.back().flight, migrants.back().spin);
    }
  }
  return cargo;
}

void Tiling::arrive(const Window& window, double time, const Cargo& newcomers) {
  if (stays_put_ && newcomers.flights.empty()) return;
  const InStage stage(Stage::tiling, "migrate");
  for (std::size_t index = 0; index < newcomers.flights.size(); ++index) {
    const Flight& flight = newcomers.flights[index];
    migrants_.back().push_back({flight, newcomers.spins[index], tile_at(place_of(window.model, flight, time)).number});
  }
  std::ranges::sort(migrants_.back(), {}, &Migrant::destination);
  // Each tile's migrants lie in runs by destination. Only those runs are dealt out by one thread.
  arrivals_.resize(tiles_.size());
  for (const std::vector<Migrant>& migrants : migrants_) {
    for (auto run = migrants.begin(); run != migrants.end();) {
      const auto end = std::ranges::upper_bound(run, migrants.end(), run->destination, {}, &Migrant::destination);
      arrivals_[run->destination].emplace_back(run, end);
      run = end;
    }
  }
  for_each_tile([&](Tile& tile) {
    Bounds reached = tile.bounds();
    for (const std::span<const Migrant> run : arrivals_[tile.number]) {
      reserve_snugly(tile.flights, tile.flights.size() + run.size());
      for (const Migrant& migrant : run) {
        tile.flights.push_back(migrant.flight);
        if (keeps_spins_) tile.spins.push_back(migrant.spin);
        const Vec2 position = window.to_frame(window.model.position_at(migrant.flight, time), time);
        reached.include(position + window.shift_towards(tile.cell_bounds.centre(), position));
      }
    }
    // One body far from the rest would put all of those in one cell, so the tile must be split before it is sorted.
    tile.crowded = tile.crowded || taxicab_length(reached.size()) > 4 * taxicab_length(tile.cell_bounds.size());
    arrivals_[tile.number].clear();
  });
  for (std::vector<Migrant>& migrants : migrants_) migrants.clear();
  number_tiles();
}

void Tiling::find_migrants(const Window& window, double time, Tile& tile, std::vector<Migrant>& migrants) const {
  for (; !tile.leaving.empty(); tile.leaving.pop_back()) {
    const std::uint32_t place = tile.leaving.back();
    const Vec2 position = place_of(window.model, tile.flights[place], time);
    const bool emigrates = is_part() && !root_->region.contains({position, position});
    const auto destination = emigrates ? static_cast<std::uint32_t>(tiles_.size()) : tile_at(position).number;
    if (destination == tile.number) continue;
    migrants.push_back({tile.flights[place], tile.spin(place), destination});
    tile.erase(place);
  }
  std::ranges::sort(migrants, {}, &Migrant::destination);
}

}  // namespace carom::exact
