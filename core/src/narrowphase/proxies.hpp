// What the float filters know of the bodies of one tile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace carom {

/// The filters take some twenty roundings of 2^-24, each relative to a coordinate or a step, of which no more than
/// eight add up in any distance. A radius padded by this share of its disk's coordinates and step covers twice that.
inline constexpr float kFloatPadding = 0x1p-20F;

/// Disks that move in straight lines while time runs from 0 to 1, in the order of the tile's grid.
///
/// A body that changed course at time `born` was, at any earlier time s, within `swerve * (born - s)` of where its
/// present line would put it. So one test covers all that a body has done since time 0.
struct Proxies {
  /// The filters read whole vectors, so this many entries past the end must exist.
  static constexpr std::size_t kOverhang = 64;

  std::vector<float> x, y;            ///< At time 0.
  std::vector<float> step_x, step_y;  ///< From time 0 to time 1.
  std::vector<float> radius;          ///< Padded for rounding.
  std::vector<float> born, swerve;

  /// Makes room for `count` bodies that have not changed course.
  void reset(std::size_t count) {
    const std::size_t size = count + kOverhang;
    for (std::vector<float>* column : {&x, &y, &step_x, &step_y, &radius, &born, &swerve}) {
      // Counts drift by a few from one step to the next, and doubling would waste half the memory.
      if (column->capacity() < size) column->reserve(size + size / 16);
      column->resize(size);
    }
    born.assign(size, 0);
    swerve.assign(size, 0);
  }
};

/// Two that may touch: places in a tile, or the number of a query and a place.
struct Candidate {
  std::uint32_t first;
  std::uint32_t second;
};

}  // namespace carom
