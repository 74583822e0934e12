#pragma once

#include "broadphase/grid.hpp"
#include "narrowphase/proxies.hpp"

namespace carom {

/// Bodies of one tile that have just changed course, a column for each value, so that the work of setting up their
/// queries can itself be done a vector at a time. Each is queried from its `born` to time 1.
struct QueryBatch {
  std::size_t size = 0;
  std::vector<std::int32_t> place;
  std::vector<std::int32_t> partner_place;  ///< Left out of the candidates. Negative for none.
  std::vector<float> x, y;                  ///< At time `born`.
  std::vector<float> step_x, step_y, radius, born;
  std::vector<float> left, bottom, right, top;  ///< The box that each sweeps. Inside out to skip the body.

  [[nodiscard]] FloatBox box(std::size_t index) const { return {left[index], bottom[index], right[index], top[index]}; }
  [[nodiscard]] bool skips(std::size_t index) const { return left[index] > right[index]; }

  void reset(std::size_t count) {
    size = count;
    if (place.size() >= count + Proxies::kOverhang) return;
    const std::size_t room = 2 * count + Proxies::kOverhang;
    for (auto* column : {&place, &partner_place}) column->resize(room);
    for (auto* column : {&x, &y, &step_x, &step_y, &radius, &born, &left, &bottom, &right, &top}) column->resize(room);
  }
};

}  // namespace carom
