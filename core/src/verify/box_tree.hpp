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
    const Bounds& all = nodes_[1].place;
    const auto [left, right] = multiples(all.low.x - query.place.high.x, all.high.x - query.place.low.x, period.x);
    const auto [bottom, top] = multiples(all.low.y - query.place.high.y, all.high.y - query.place.low.y, period.y);
    for (std::int64_t row = bottom; row <= top; ++row) {
      for (std::int64_t column = left; column <= right; ++column) {
        const Vec2 shift = scaled(period, {static_cast<double>(column), static_cast<double>(row)});
        const Extent image{query.place.shifted(shift), query.from, query.until};
        descend(1, 0, entries_.size(), image, first, [&](const Entry& entry) { visit(entry, shift); });
      }
    }
  }

 private:
  static constexpr std::size_t kLeafEntries = 8;

  static std::pair<std::int64_t, std::int64_t> multiples(double low, double high, double period) {
    if (period == 0) return {0, 0};
    return {static_cast<std::int64_t>(std::ceil(low / period)), static_cast<std::int64_t>(std::floor(high / period))};
  }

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
