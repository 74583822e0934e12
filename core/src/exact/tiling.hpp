// The division of the bodies into tiles: a tree that halves them again and again along straight cuts.
#pragma once

#include <functional>
#include <memory>

#include "exact/tile.hpp"

namespace carom::exact {

struct Node {
  Node* parent = nullptr;
  Bounds region;  ///< The part of the plane whose bodies belong here.

  std::unique_ptr<Tile> tile;  ///< A leaf has this, and any other node has the rest.
  std::array<std::unique_ptr<Node>, 2> halves;
  int axis = 0;
  double cut = 0;
  Bounds reach;                  ///< Of all tiles below, in the window's frame, once both halves are solved.
  std::uint32_t first_tile = 0;  ///< The tiles below have the numbers from this on.
  std::uint32_t tile_count = 0;

  [[nodiscard]] bool holds(const Tile& one) const { return one.number - first_tile < tile_count; }
  void gather_reach() {
    reach = halves[0]->bounds();
    reach.include(halves[1]->bounds());
  }
  [[nodiscard]] Bounds bounds() const { return tile ? tile->bounds() : reach; }

  template <class Visit>
  void for_each_tile_touching(const Bounds& box, Visit& visit) const {
    if (!bounds().overlaps(box)) return;
    if (tile) return visit(*tile);
    for (const auto& half : halves) half->for_each_tile_touching(box, visit);
  }
};

/// Bodies on their way from one part of a world to another.
struct Cargo {
  std::vector<Flight> flights;
  std::vector<double> spins;  ///< One for each.

  void add(const Flight& flight, double spin) {
    flights.push_back(flight);
    spins.push_back(spin);
  }
};

/// Any division gives the same result. A good one, which follows the bodies and not the space, gives it fast.
class Tiling {
 public:
  Tiling();

  /// `spins` has one for each flight, or none.
  void add(const Model& model, double time, std::span<const Flight> flights, std::span<const double> spins);
  /// Makes room for many bodies that are about to be added, if they would all go into one tile.
  void expect(std::size_t count);
  /// Gives every tile its column of spins, for good.
  void keep_spins();
  [[nodiscard]] bool keeps_spins() const { return keeps_spins_; }
  /// The first look-up after a window reads all bodies.
  [[nodiscard]] Body find(Party id);
  void remove(std::span<const Party> ids);
  /// For the body of the same id. It need not count all tiles again unless it goes to another.
  void replace(const Model& model, const Flight& flight, double spin);
  /// Makes an empty tiling hold the bodies of another.
  void copy_bodies(const Tiling& other);

  /// Splits the tiles that have grown large or uneven, or begins again from scratch when that is due.
  /// `tile_bodies` of 0 leaves the size of a tile to the count and the threads.
  void rebalance(const Model& model, double time, int tile_bodies);

  /// Where a node's bodies belong as a window begins, in the periodic image that its tiles take them in.
  [[nodiscard]] Bounds region_of(const Model& model, const Node& node) const {
    return model.box.clipped(node.region).shifted(slip_);
  }
  /// The point to which a tile's bodies take their nearest periodic image.
  [[nodiscard]] Vec2 home_of(const Model& model, const Tile& tile) const;

  /// Tells migrate() which of a tile's bodies to look at, from their proxies while these are in the cache. One that a
  /// later pass sends elsewhere waits a window longer, which does no harm.
  void note_leaving(const Window& window, double time, Tile& tile, Filter& filter) const;
  /// Ends a window at `time`: moves the bodies that have left their tile's region to the tile that they are now in.
  void migrate(const Window& window, double time) { arrive(window, time, depart(window, time)); }
  /// Its two halves. Between them, the bodies that leave the tiling's own region can be traded for others.
  [[nodiscard]] Cargo depart(const Window& window, double time);
  void arrive(const Window& window, double time, const Cargo& newcomers);

  /// Makes this one part of a world, whose bodies belong in a region of place_of(). Moves none of them.
  void set_region(const Bounds& region);
  /// Between two windows, says how many bodies that world has.
  void set_world_count(std::size_t count) { world_count_ = count; }
  [[nodiscard]] bool is_part() const { return world_count_.has_value(); }
  [[nodiscard]] std::size_t world_count() const { return world_count_.value_or(body_count_); }
  /// Where a body is among the regions, which go along with a drift.
  [[nodiscard]] Vec2 place_of(const Model& model, const Flight& flight, double time) const;
  /// Removes up to `most` of the bodies for which `goes` holds.
  Cargo take_out(const std::function<bool(const Flight&)>& goes, std::size_t most);

  /// Within a window, adds copies of the bodies of other parts, as they began it, with tiles of their own for each
  /// cargo. None may be empty. They are the second half of a new root, and no Body::index() changes.
  void graft(const Model& model, double time, std::span<Cargo> cargoes, int tile_bodies);
  /// Drops all that has been grafted.
  void prune();

  /// See Solver::bodies_near(). Reads the tiles that reach there; the first call after a window reads all of them.
  [[nodiscard]] std::vector<Body> bodies_near(const Model& model, double time, const Bounds& bounds);

  /// Calls `visit` for all tiles, in parallel.
  void for_each_tile(const std::function<void(Tile&)>& visit) const;

  [[nodiscard]] Node& root() const { return *root_; }
  [[nodiscard]] std::span<Tile* const> tiles() const { return tiles_; }
  /// By Body::index().
  [[nodiscard]] Body body_at(std::uint32_t index) const {
    std::uint32_t number = first_tiles_[index / kIndicesPerEntry];
    while (index - tiles_[number]->first_body >= tiles_[number]->size()) ++number;
    return {tiles_[number], index - tiles_[number]->first_body};
  }
  [[nodiscard]] std::size_t body_count() const { return body_count_; }

 private:
  static constexpr std::uint32_t kIndicesPerEntry = 256;

  struct Address {
    std::uint32_t tile;
    std::uint32_t place;
  };
  struct Migrant {
    Flight flight;
    double spin;
    std::uint32_t destination;  ///< A tile's number, or one past the last for another part of the world.
  };

  [[nodiscard]] Body body_at(Address address) const { return {tiles_[address.tile], address.place}; }
  [[nodiscard]] Tile& tile_at(Vec2 place) const;
  bool stay_put(const Window& window, double time);
  void find_migrants(const Window& window, double time, Tile& tile, std::vector<Migrant>& migrants) const;
  void rebuild(const Model& model, double time, std::size_t leaves);
  void number_tiles();
  void count_bodies();
  void note_address(const Tile& tile, std::uint32_t place);

  std::unique_ptr<Node> root_;
  std::vector<Tile*> tiles_;
  std::vector<std::uint32_t> first_tiles_;      ///< The tile that holds each multiple of kIndicesPerEntry.
  std::vector<std::vector<Migrant>> migrants_;  ///< By the tile that they leave, and then the newcomers.
  std::vector<std::vector<std::span<const Migrant>>> arrivals_;  ///< By the tile that they enter.
  std::vector<Address> addresses_;  ///< By id: where find() last saw each body. Empty until it is called.
  Vec2 slip_;                       ///< How far the regions have drifted along the periodic axes, within a period.
  double travel_since_sort_ = 0;    ///< The sum of Tile::travel.
  bool keeps_spins_ = false;
  bool stays_put_ = false;  ///< From depart() to arrive().
  int grafts_ = 0;
  std::optional<std::size_t> world_count_;
  std::size_t body_count_ = 0;
  std::size_t planned_leaves_ = 0;  ///< At the last rebuild,
  std::size_t built_leaves_ = 0;    ///< which made more where the bodies were uneven.
};

}  // namespace carom::exact
