// The division of the plane among the ranks: straight cuts, which give each about as many bodies.
#pragma once

#include <span>
#include <vector>

#include "base/plane.hpp"

namespace carom::ranks {

/// Any division gives the same result, as any tiling does.
class Partition {
 public:
  /// From a fair sample of the bodies' places, which it reorders.
  Partition(int ranks, std::span<Vec2> sample);

  [[nodiscard]] int rank_at(Vec2 place) const;
  [[nodiscard]] Bounds region_of(int rank) const;
  void shift(Vec2 offset);

 private:
  struct Cut {
    int axis = 0;
    double place = 0;
  };

  void divide(int first, int end, std::span<Vec2> sample);
  /// Goes down to one rank, each time to the upper part if `goes_up(cut, its first rank)`.
  template <class GoesUp>
  int descend(const GoesUp& goes_up) const;

  /// The ranks from `first` to `end` are parted by the cut at (first + end) / 2, which is the first of the upper part.
  std::vector<Cut> cuts_;
};

}  // namespace carom::ranks
