// Greedy graph colouring in a set order, one colour at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace carom {

/// An edge of the graph: the bodies that an update writes to. One that writes to one body names it twice.
struct Link {
  std::uint32_t first;
  std::uint32_t second;
};

/// Working memory for one thread.
class FirstColour {
 public:
  /// The links that get the first colour when each in turn, in the order of `earlier`, takes the lowest colour that
  /// its bodies have free. No two of them share a body, and the set does not depend on the order of `links`.
  /// `marks` has a zero for each body, and is left so. `earlier` compares two indices into `links`.
  template <class Earlier>
  std::span<const std::uint32_t> choose(std::span<const Link> links, std::span<std::uint8_t> marks, Earlier earlier) {
    for (const Link link : links) {
      const std::uint8_t first = marks[link.first];
      const std::uint8_t second = marks[link.second];
      marks[link.first] = first << 1 | kUsed;
      marks[link.second] = second << 1 | kUsed;
    }

    // A link that has its bodies to itself needs no place in the order, so only the few others are sorted.
    chosen_.clear();
    contested_.clear();
    for (std::uint32_t index = 0; index < links.size(); ++index) {
      const bool alone = (marks[links[index].first] | marks[links[index].second]) == kUsed;
      (alone ? chosen_ : contested_).push_back(index);
    }
    std::sort(contested_.begin(), contested_.end(), earlier);
    for (const std::uint32_t index : contested_) {
      const Link link = links[index];
      if (marks[link.first] == 0 || marks[link.second] == 0) continue;
      marks[link.first] = marks[link.second] = 0;
      chosen_.push_back(index);
    }

    for (const Link link : links) marks[link.first] = marks[link.second] = 0;
    return chosen_;
  }

 private:
  /// Each use of a body shifts in this bit, so that a mark is above it if the body is used twice or more.
  static constexpr std::uint8_t kUsed = 1;

  std::vector<std::uint32_t> chosen_;
  std::vector<std::uint32_t> contested_;
};

}  // namespace carom
