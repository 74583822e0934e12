#include "verify/box_tree.hpp"

#include <array>
#include <bit>

#include "parallel/tasks.hpp"

namespace carom::verify {
namespace {

constexpr int kTimeAxis = 2;
constexpr std::size_t kEntriesWorthATask = 4096;

std::pair<double, double> ends_on(const Extent& extent, int axis) {
  if (axis == kTimeAxis) return {extent.from, extent.until};
  return {along(extent.place.low, axis), along(extent.place.high, axis)};
}

/// Lengths and times do not compare, so take the axis along which most entries would fit end to end.
int roomiest_axis(std::span<const BoxTree::Entry> entries) {
  constexpr std::size_t kSamples = 32;
  std::array<double, 3> room{};
  for (int axis = 0; axis <= kTimeAxis; ++axis) {
    double lowest = kInfinity;
    double highest = -kInfinity;
    double lengths = 0;
    for (std::size_t index = 0; index < entries.size(); index += entries.size() / kSamples + 1) {
      const auto [low, high] = ends_on(entries[index].extent, axis);
      lowest = std::min(lowest, low + high);
      highest = std::max(highest, low + high);
      lengths += high - low;
    }
    room[axis] = highest > lowest ? (highest - lowest) / lengths : 0;
  }
  return static_cast<int>(std::ranges::max_element(room) - room.begin());
}

void include(Extent& whole, const Extent& part) {
  whole.place.include(part.place);
  whole.from = std::min(whole.from, part.from);
  whole.until = std::max(whole.until, part.until);
}

}  // namespace

BoxTree::BoxTree(std::vector<Entry> entries)
    : entries_(std::move(entries)), nodes_(2 * std::bit_ceil(entries_.size() / kLeafEntries + 1)) {
  build(1, entries_);
}

void BoxTree::build(std::size_t node, std::span<Entry> entries) {
  if (entries.size() <= kLeafEntries) {
    for (const Entry& entry : entries) include(nodes_[node], entry.extent);
    return;
  }
  const std::size_t half = entries.size() / 2;
  std::ranges::nth_element(entries, entries.begin() + half, {}, [axis = roomiest_axis(entries)](const Entry& entry) {
    const auto [low, high] = ends_on(entry.extent, axis);
    return low + high;
  });
  const auto lower = [&] { build(2 * node, entries.first(half)); };
  const auto upper = [&] { build(2 * node + 1, entries.subspan(half)); };
  if (entries.size() >= kEntriesWorthATask) {
    fork_join(lower, upper);
  } else {
    lower();
    upper();
  }
  nodes_[node] = nodes_[2 * node];
  include(nodes_[node], nodes_[2 * node + 1]);
}

}  // namespace carom::verify
