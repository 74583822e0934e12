#pragma once

#include <cstddef>
#include <span>

namespace carom {

inline constexpr std::size_t kCacheLine = 64;

/// Starts to load items into the second-level cache, and does not wait for them.
template <class Item>
void prefetch_all(std::span<Item> items) {
  const std::span<const std::byte> bytes = std::as_bytes(items);
  for (std::size_t at = 0; at < bytes.size(); at += kCacheLine) __builtin_prefetch(&bytes[at], 0, 2);
}

}  // namespace carom
