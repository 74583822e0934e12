// Square and hexagonal lattices of sites in a rectangle.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

#include "base/plane.hpp"

namespace carom {

/// Distances that should be equal may differ by this share, from rounding.
inline constexpr double kLatticeSlack = 1e-12;

/// Where a lattice may lie.
struct LatticeRoom {
  Bounds region;
  std::array<bool, 2> wraps{};  ///< Per axis, whether the region spans a whole period.
  double diameter = 1;          ///< Of the disk that each site keeps to itself.
};

/// A grid of columns and rows. A hexagonal lattice takes every other point, like the dark squares of a chessboard,
/// which serves for both of its orientations and for every stretch between them.
struct Lattice {
  bool hexagonal = false;
  std::array<std::int64_t, 2> lines{};  ///< Columns and rows.
  Vec2 first;
  Vec2 pitch;

  [[nodiscard]] std::int64_t site_count() const {
    return hexagonal ? (lines[0] * lines[1] + 1) / 2 : lines[0] * lines[1];
  }
  /// Sites count from the bottom row up.
  [[nodiscard]] Vec2 site(std::int64_t index) const;
  /// Calls `visit` with the index of every site within `bounds`, and of a few more.
  void for_each_site_near(const Bounds& bounds, const std::function<void(std::int64_t)>& visit) const;

  friend bool operator==(const Lattice&, const Lattice&) = default;
};

/// The lattice of at least `sites` sites that keeps them farthest apart, or none if their disks would overlap.
std::optional<Lattice> spread_lattice(const LatticeRoom& room, bool hexagonal, std::int64_t sites);

/// The lattice that has the most sites, but no more than about `most`.
Lattice fullest_lattice(const LatticeRoom& room, bool hexagonal, std::int64_t most);

/// The lattice whose neighbours are `spacing` apart.
Lattice spaced_lattice(const LatticeRoom& room, bool hexagonal, double spacing);

}  // namespace carom
