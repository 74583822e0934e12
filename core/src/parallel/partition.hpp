#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "parallel/arena.hpp"
#include "parallel/tasks.hpp"

namespace carom {

/// As std::partition, in place, in an order that depends on the threads. Returns how many are in front.
template <class Item, class Predicate>
std::size_t partition_in_parallel(std::span<Item> items, const Predicate& is_in_front) {
  constexpr std::size_t kFewestForATask = 2048;
  const auto partition = [&](std::span<Item> some) -> std::size_t {
    return std::partition(some.begin(), some.end(), is_in_front) - some.begin();
  };
  const std::size_t parts = std::min<std::size_t>(items.size() / kFewestForATask, 4 * (thread_count() - 1));
  if (parts < 2) return partition(items);

  const auto start = [&](std::size_t part) {
    return items.size() / parts * part + std::min(part, items.size() % parts);
  };
  std::vector<std::size_t> middles(parts);
  for_each_index(parts, [&](std::size_t part) {
    middles[part] = start(part) + partition(items.subspan(start(part), start(part + 1) - start(part)));
  });
  std::size_t count = 0;
  for (std::size_t part = 0; part < parts; ++part) count += middles[part] - start(part);

  // As many are wrongly before `count` as are wrongly after it. Both lie in runs, which are paired off and swapped.
  std::vector<std::pair<std::span<Item>, Item*>> swaps;
  std::size_t later_part = parts;
  std::span<Item> late;
  for (std::size_t part = 0; part < parts && middles[part] < count; ++part) {
    std::span<Item> early = items.first(std::min(start(part + 1), count)).subspan(middles[part]);
    while (!early.empty()) {
      while (late.empty()) {
        --later_part;
        late = items.first(middles[later_part]).subspan(std::max(start(later_part), count));
      }
      const std::size_t length = std::min(early.size(), late.size());
      swaps.emplace_back(early.first(length), late.data());
      early = early.subspan(length);
      late = late.subspan(length);
    }
  }
  for_each_index(swaps.size(), [&](std::size_t index) {
    std::swap_ranges(swaps[index].first.begin(), swaps[index].first.end(), swaps[index].second);
  });
  return count;
}

}  // namespace carom
