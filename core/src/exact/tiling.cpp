#include "exact/tiling.hpp"

#include <bit>

#include "exact/tree_builder.hpp"
#include "model/tolerance.hpp"
#include "parallel/tasks.hpp"

namespace carom::exact {

namespace {

/// One task finds the tiles of this many bodies that are added.
constexpr std::size_t kAddedPerTask = 1024;
/// The bodies are sorted anew once their mean travel comes to this many spacings. More would widen every search.
constexpr double kTravelPerSort = 0.15;

Bounds body_bounds(const Model& model, const Flight& flight, double time) {
  const Vec2 position = model.position_at(flight, time);
  return Bounds{position, position}.grown(half_extent(model.species_of(flight)));
}

/// Gives each destination its run of a list that is sorted by them. One thread does this, and reads little of the list.
template <class Item>
void deal_runs(const std::vector<Item>& list, std::vector<std::vector<std::span<const Item>>>& runs) {
  for (auto run = list.begin(); run != list.end();) {
    const auto end = std::ranges::upper_bound(run, list.end(), run->destination, {}, &Item::destination);
    runs[run->destination].emplace_back(run, end);
    run = end;
  }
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

std::unique_ptr<Node> tree_of(const TreeBuilder& builder, std::span<Cargo> cargoes, bool with_spins, int tile_bodies) {
  if (const std::size_t half = cargoes.size() / 2; half > 0) {
    return parent_of(tree_of(builder, cargoes.first(half), with_spins, tile_bodies),
                     tree_of(builder, cargoes.subspan(half), with_spins, tile_bodies));
  }
  auto node = std::make_unique<Node>(Node{.region = kPlane});
  Cargo& cargo = cargoes[0];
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
  const auto append = [&](Tile& tile, std::size_t index) {
    tile.flights.push_back(flights[index]);
    if (keeps_spins_) tile.spins.push_back(spins.empty() ? 0 : spins[index]);
    tile.crowded = true;
    if (tile.resting_bounds) tile.resting_bounds->include(body_bounds(model, flights[index], time));
  };
  if (flights.size() < 2 * kAddedPerTask || tiles_.size() == 1) {
    for (std::size_t index = 0; index < flights.size(); ++index) {
      Tile& tile = tile_at(place_of(model, flights[index], time));
      append(tile, index);
      if (!addresses_.empty()) note_address(tile, tile.size() - 1);
    }
    return count_bodies();
  }

  struct Entry {
    std::uint32_t destination;
    std::uint32_t index;
  };
  std::vector<std::vector<Entry>> lists(flights.size() / kAddedPerTask + 1);
  for_each_index(lists.size(), [&](std::size_t task) {
    for (std::size_t index = task * kAddedPerTask; index < std::min((task + 1) * kAddedPerTask, flights.size());
         ++index) {
      lists[task].push_back({tile_at(place_of(model, flights[index], time)).number, static_cast<std::uint32_t>(index)});
    }
    std::ranges::sort(lists[task], {}, &Entry::destination);
  });
  std::vector<std::vector<std::span<const Entry>>> runs(tiles_.size());
  for (const std::vector<Entry>& list : lists) deal_runs(list, runs);
  for_each_tile([&](Tile& tile) {
    for (const std::span<const Entry> run : runs[tile.number]) {
      for (const Entry& entry : run) append(tile, entry.index);
    }
  });
  count_bodies();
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
  count_bodies();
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
  Tile& all = *root_->tile;
  for (const Tile* tile : other.tiles_) {
    all.flights.insert(all.flights.end(), tile->flights.begin(), tile->flights.end());
    all.spins.insert(all.spins.end(), tile->spins.begin(), tile->spins.end());
  }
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
  const std::size_t most_bodies = 7 * body_count_ / (4 * leaves) + 8;
  std::vector<Tile*> suspects;
  for (Tile* tile : tiles_) {
    if (tile->size() > most_bodies || std::exchange(tile->crowded, false)) suspects.push_back(tile);
  }
  if (suspects.empty()) return;
  const TreeBuilder builder(model, time, slip_);
  for_each_index(suspects.size(), [&](std::size_t index) {
    const bool large = suspects[index]->size() > most_bodies;
    if (!large && !builder.uneven(suspects[index]->flights)) return;
    Node& node = *suspects[index]->node;
    const std::unique_ptr<Tile> old = std::move(node.tile);
    builder.build(node, old->flights, old->spins, large ? std::bit_ceil(old->size() / most_bodies + 1) : 1);
  });
  number_tiles();
}

void Tiling::rebuild(const Model& model, double time, std::size_t leaves) {
  auto root = std::make_unique<Node>(Node{.region = root_->region});
  TreeBuilder(model, time, slip_).rebuild(*root, tiles_, body_count_, leaves);
  root_ = std::move(root);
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
  root_ = parent_of(std::move(root_), tree_of(TreeBuilder(model, time, slip_), cargoes, keeps_spins_, tile_bodies));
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
  count_bodies();
}

void Tiling::count_bodies() {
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
  if (!is_part()) return cargo;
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
  arrivals_.resize(tiles_.size());
  for (const std::vector<Migrant>& migrants : migrants_) deal_runs(migrants, arrivals_);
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
  count_bodies();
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
