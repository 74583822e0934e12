#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "parallel/tasks.hpp"

namespace carom {

/// A quicksort whose halves are tasks. Equal items come out in an order that the threads do not change.
template <class Items, class Less>
void sort_in_parallel(Items& items, const Less& less) {
  constexpr std::size_t kMostForOneTask = 1024;
  constexpr std::size_t kSampleSize = 31;
  const std::span all(items);
  if (all.size() <= kMostForOneTask) return std::sort(all.begin(), all.end(), less);

  std::array<std::size_t, kSampleSize> sample{};
  for (std::size_t index = 0; index < kSampleSize; ++index) sample[index] = index * (all.size() / kSampleSize);
  std::ranges::sort(sample, [&](std::size_t one, std::size_t other) { return less(all[one], all[other]); });
  const auto pivot = all[sample[kSampleSize / 2]];
  const auto middle = std::partition(all.begin(), all.end(), [&](const auto& item) { return less(item, pivot); });
  if (middle == all.begin()) return std::sort(all.begin(), all.end(), less);
  std::span low(all.begin(), middle);
  std::span high(middle, all.end());
  fork_join([&] { sort_in_parallel(low, less); }, [&] { sort_in_parallel(high, less); });
}

}  // namespace carom
