#pragma once

#include "broadphase/grid.hpp"
#include "narrowphase/proxies.hpp"

namespace carom {

/// Bodies of one tile that have just changed course, a column for each value, so that the work of setting up their
/// queries can itself be done a vector at a time. Each one's query is its proxy, from its `born` to time 1.
struct QueryBatch {
  std::size_t size = 0;
  std::vector<std::uint32_t> place;
  std::vector<std::uint32_t> partner_place;     ///< Left out of the candidates.
  std::vector<float> left, bottom, right, top;  ///< The box that each sweeps. Inside out to skip the body.

  [[nodiscard]] FloatBox box(std::size_t index) const { return {left[index], bottom[index], right[index], top[index]}; }
  [[nodiscard]] bool skips(std::size_t index) const { return left[index] > right[index]; }

  /// Makes room to add this many more.
  void make_room(std::size_t count) {
    if (place.size() >= size + count + Proxies::kOverhang) return;
    const std::size_t room = 2 * (size + count) + Proxies::kOverhang;
    for (auto* column : {&place, &partner_place}) column->resize(room);
    for (auto* column : {&left, &bottom, &right, &top}) column->resize(room);
  }
  void add(std::uint32_t own, std::uint32_t partner) {
    place[size] = own;
    partner_place[size++] = partner;
  }
};

}  // namespace carom
