#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace carom::exact {

/// About the value that `share` of `value_of(0)` to `value_of(count - 1)` are below, from a sample that no outlier
/// can sway. `count` is from 1 to 2^32.
template <std::size_t SampleSize, class ValueOf>
auto sampled_quantile(std::size_t count, double share, ValueOf value_of) {
  // Multiples of the golden ratio spread evenly and keep step with no lattice.
  constexpr std::uint32_t kGoldenRatio = 0x9e3779b9;
  std::array<decltype(value_of(std::size_t{})), SampleSize> sample{};
  const std::size_t size = std::min(count, SampleSize);
  for (std::uint32_t index = 0; index < size; ++index) {
    sample[index] =
        value_of(size == count ? index : static_cast<std::size_t>(std::uint64_t{index * kGoldenRatio} * count >> 32));
  }
  const auto rank = static_cast<std::size_t>(share * static_cast<double>(size));
  std::nth_element(sample.begin(), sample.begin() + rank, sample.begin() + size);
  return sample[rank];
}

}  // namespace carom::exact
