// What one rank's own bodies have done in a window: where they have been, and on which flights.
#pragma once

#include "exact/tiling.hpp"

namespace carom::ranks {

/// The events up to this time and depth, both included, are those that count.
struct Instant {
  double time = kInfinity;
  std::uint32_t depth = 0;

  static Instant of(const EventKey& key) { return {key.time, key.depth}; }
  friend auto operator<=>(const Instant&, const Instant&) = default;  // NOLINT(modernize-use-nullptr)
};

/// A flight with its spin.
struct Leg {
  Flight flight;
  double spin = 0;
};

/// Sets `legs` to those that a body has had in the window, up to an instant, from the first on.
void read_legs(exact::Body body, Instant end, std::vector<Leg>& legs);

/// Adds boxes of the window's frame around them: one for each stretch between two periodic crossings.
void add_boxes(const exact::Window& window, std::span<const Leg> legs, Instant end, std::vector<Bounds>& boxes);

/// The tiles of a solved tiling that were there before any graft.
class Territory {
 public:
  Territory(const exact::Window& window, const exact::Tiling& tiling)
      : window_(window), root_(tiling.root()), tiles_(tiling.tiles().begin(), tiling.tiles().end()) {}

  [[nodiscard]] const exact::Node& root() const { return root_; }
  /// A few boxes of the window's frame that hold all that the bodies have done.
  [[nodiscard]] std::vector<Bounds> zone() const;
  /// By Body::index(), rising: at least the bodies that have been in one of the boxes, in any periodic image, or
  /// within `depth` of it. That is in the spacings of their tile.
  [[nodiscard]] std::vector<std::uint32_t> near(std::span<const Bounds> boxes, double depth = 0) const;

 private:
  [[nodiscard]] Bounds grown(const Bounds& box, double margin) const;
  void add_near(exact::Tile& tile, const Bounds& box, std::vector<std::uint32_t>& found) const;

  const exact::Window& window_;
  const exact::Node& root_;
  std::vector<exact::Tile*> tiles_;
};

}  // namespace carom::ranks
