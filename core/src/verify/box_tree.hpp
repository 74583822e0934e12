// The judge's own broadphase: a tree of boxes in space and time.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/plane.hpp"

namespace carom::verify {

/// Where something may be during a stretch of time.
struct Extent {
  Bounds place;
  double from = kInfinity;
  double until = -kInfinity;

  [[nodiscard]] bool meets(const Extent& other) const {
    return from < other.until && other.from < until && place.overlaps(other.place);
  }
};

/// Calls `visit` with each shift by whole periods that may make `moved` overlap `fixed`. A period of 0 is none.
template <class Visit>
void for_each_shift(Vec2 period, const Bounds& moved, const Bounds& fixed, const Visit& visit) {
  const auto multiples = [](double low, double high, double span) -> std::pair<std::int64_t, std::int64_t> {
    if (span == 0) return {0, 0};
    return {static_cast<std::int64_t>(std::ceil(low / span)), static_cast<std::int64_t>(std::floor(high / span))};
  };
  const auto [left, right] = multiples(fixed.low.x - moved.high.x, fixed.high.x - moved.low.x, period.x);
  const auto [bottom, top] = multiples(fixed.low.y - moved.high.y, fixed.high.y - moved.low.y, period.y);
  for (std::int64_t row = bottom; row <= top; ++row) {
    for (std::int64_t column = left; column <= right; ++column) {
      visit(scaled(period, {static_cast<double>(column), static_cast<double>(row)}));
    }
  }
}

class BoxTree {
 public:
  struct Entry {
    Extent extent;
    std::size_t item;
  };

  BoxTree() = default;
  explicit BoxTree(std::vector<Entry> entries);

  /// Neighbours are close in this order.
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

  /// Calls `visit(entry, shift)` for each of entries(), from `first` on, that meets `query` moved by `shift`. A shift
  /// is a whole number of periods on each axis whose period is not 0.
  template <class Visit>
  void search(const Extent& query, Vec2 period, std::size_t first, const Visit& visit) const {
    if (entries_.empty()) return;
    for_each_shift(period, query.place, nodes_[1].place, [&](Vec2 shift) {
      const Extent image{query.place.shifted(shift), query.from, query.until};
      descend(1, 0, entries_.size(), image, first, [&](const Entry& entry) { visit(entry, shift); });
    });
  }

 private:
  static constexpr std::size_t kLeafEntries = 8;

  void build(std::size_t node, std::span<Entry> entries);

  template <class Visit>
  void descend(std::size_t node, std::size_t begin, std::size_t end, const Extent& query, std::size_t first,
               const Visit& visit) const {
    if (end <= first || !nodes_[node].meets(query)) return;
    if (end - begin > kLeafEntries) {
      const std::size_t middle = begin + (end - begin) / 2;
      descend(2 * node, begin, middle, query, first, visit);
      descend(2 * node + 1, middle, end, query, first, visit);
      return;
    }
    for (std::size_t index = std::max(begin, first); index < end; ++index) {
      if (entries_[index].extent.meets(query)) visit(entries_[index]);
    }
  }

  std::vector<Entry> entries_;
  std::vector<Extent> nodes_;  ///< Node 1 holds all, and node n is split into 2n and 2n + 1.
};

}  // namespace carom::verify
