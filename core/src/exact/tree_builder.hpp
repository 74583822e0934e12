// Cuts bodies into a tree of tiles.
#pragma once

#include "exact/tiling.hpp"

namespace carom::exact {

/// Where a body is among regions that have drifted by `slip`.
[[gnu::flatten]] inline Vec2 slipped_place(const Model& model, const Flight& flight, double time, Vec2 slip) {
  const Vec2 position = model.position_at(flight, time);
  return slip == Vec2{} ? position : model.box.wrapped(position - slip);
}

/// How many tiles so many bodies should have: a power of two. `tile_bodies` of 0 leaves that to the count and the
/// threads.
std::size_t plan_leaves(std::size_t bodies, int tile_bodies);

class TreeBuilder {
 public:
  TreeBuilder(const Model& model, double time, Vec2 slip) : model_(model), time_(time), slip_(slip) {}

  /// Makes `node` a subtree of at least `leaves` tiles, a power of two, as far as the bodies go. It moves `flights`
  /// about. `spins` has one for each, or none.
  void build(Node& node, std::span<Flight> flights, std::span<const double> spins, std::size_t leaves) const;
  /// The same for the bodies of `tiles`, which it empties. They have `count` in all.
  void rebuild(Node& node, std::span<Tile* const> tiles, std::size_t count, std::size_t leaves) const;

  /// Whether a typical body would share a cell of the grid with many more than it would in an even spread.
  [[nodiscard]] bool uneven(std::span<const Flight> flights) const;

 private:
  [[nodiscard]] Vec2 place(const Flight& flight) const { return slipped_place(model_, flight, time_, slip_); }
  void grow(Node& node, std::span<Flight> flights, std::span<const double> spins, std::size_t leaves) const;
  std::size_t divide(Node& node, std::span<Flight> flights, std::size_t leaves) const;
  [[nodiscard]] std::size_t move_to_front(std::span<Flight> flights, int axis, double cut) const;
  [[nodiscard]] Bounds extent(std::span<const Flight> flights) const;

  const Model& model_;
  double time_;
  Vec2 slip_;
};

}  // namespace carom::exact
