// Greedy graph colouring in a set order, one colour at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/assert.hpp"

namespace carom {

/// An edge of the graph: the bodies that an update writes to. One that writes to one body names it twice.
struct Link {
  std::uint32_t first;
  std::uint32_t second;
};

template <class Mark>
bool are_unmarked(std::span<const Link> links, std::span<Mark> marks) {
  return std::ranges::all_of(links, [&](Link link) { return marks[link.first] == 0 && marks[link.second] == 0; });
}

/// Working memory for one thread.
class FirstColour {
 public:
  /// One byte, of a type that the compiler knows to alias nothing.
  using Mark = char8_t;

  /// The links that get the first colour when each in turn, in the order of `earlier`, takes the lowest colour that
  /// its bodies have free. No two of them share a body, and the set does not depend on the order of `links`.
  /// `marks` has a zero for each body, and is left so. `earlier` compares two indices into `links`.
  template <class Earlier>
  std::span<const std::uint32_t> choose(std::span<const Link> links, std::span<Mark> marks, Earlier earlier) {
    CAROM_ASSERT(are_unmarked(links, marks));
    if (links.size() == 1) return {&kOnlyLink, 1};
    for (const Link link : links) {
      const Mark first = marks[link.first];
      const Mark second = marks[link.second];
      marks[link.first] = first << 1 | kUsed;
      marks[link.second] = second << 1 | kUsed;
    }

    // A link that has its bodies to itself needs no place in the order, so only the few others are sorted.
    chosen_.resize(links.size());
    contested_.clear();
    std::size_t count = 0;
    for (std::uint32_t index = 0; index < links.size(); ++index) {
      if ((marks[links[index].first] | marks[links[index].second]) == kUsed) {
        chosen_[count++] = index;
      } else {
        contested_.push_back(index);
      }
    }
    std::sort(contested_.begin(), contested_.end(), earlier);
    for (const std::uint32_t index : contested_) {
      const Link link = links[index];
      if (marks[link.first] == 0 || marks[link.second] == 0) continue;
      marks[link.first] = marks[link.second] = 0;
      chosen_[count++] = index;
    }

    for (const Link link : links) marks[link.first] = marks[link.second] = 0;
    return {chosen_.data(), count};
  }

 private:
  /// Each use of a body shifts in this bit, so that a mark is above it if the body is used twice or more.
  static constexpr Mark kUsed = 1;
  static constexpr std::uint32_t kOnlyLink = 0;

  std::vector<std::uint32_t> chosen_;
  std::vector<std::uint32_t> contested_;
};

}  // namespace carom
