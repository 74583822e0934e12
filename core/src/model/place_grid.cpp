#include "model/place_grid.hpp"

#include <bit>

namespace carom {
namespace {

/// The values that a tenth and nine tenths of a sample of the entries lie below. Outliers decide nothing.
template <class Value>
std::array<double, 2> deciles(std::span<const PlaceGrid::Entry> entries, const Value& value) {
  constexpr std::size_t kSamples = 256;
  std::vector<double> values(std::min(entries.size(), kSamples));
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = value(entries[at * entries.size() / values.size()]);
  std::ranges::sort(values);
  return {values[values.size() / 10], values[values.size() * 9 / 10]};
}

}  // namespace

std::int64_t PlaceGrid::Level::line_of(double coordinate) const {
  return static_cast<std::int64_t>(std::floor(std::clamp(coordinate / cell, -0x1p60, 0x1p60)));
}

void PlaceGrid::clear() {
  entries_.clear();
  levels_.clear();
  planned_ = 0;
}

void PlaceGrid::link_all() {
  levels_.clear();
  planned_ = entries_.size();
  if (entries_.empty()) return;
  const auto [left, right] = deciles(entries_, [](const Entry& one) { return one.centre.x; });
  const auto [bottom, top] = deciles(entries_, [](const Entry& one) { return one.centre.y; });
  const double width = 2 * deciles(entries_, [](const Entry& one) { return one.reach; })[1];
  const Vec2 extent{std::max(1.25 * (right - left), width), std::max(1.25 * (top - bottom), width)};
  constexpr double kEntriesPerCell = 2;
  const double cells = static_cast<double>(planned_) / kEntriesPerCell + 1;
  const double cell = std::max(std::sqrt(extent.x * extent.y / cells), width);
  const auto lines = [&](double size) {
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::min(size / cell, cells)) + 1));
  };
  Level& first = levels_.emplace_back(Level{.cell = cell, .columns = lines(extent.x), .rows = lines(extent.y)});
  first.heads.assign(first.columns * first.rows, -1);
  for (std::int32_t index = 0; index < std::ssize(entries_); ++index) link(index);
}

PlaceGrid::Level& PlaceGrid::level_for(double reach) {
  for (std::size_t number = 0;; ++number) {
    if (number == levels_.size()) {
      const Level& last = levels_.back();
      Level next{.cell = 4 * last.cell, .columns = (last.columns + 3) / 4, .rows = (last.rows + 3) / 4};
      next.heads.assign(next.columns * next.rows, -1);
      levels_.push_back(std::move(next));
    }
    if (reach <= levels_[number].cell) return levels_[number];
  }
}

void PlaceGrid::link(std::int32_t index) {
  Entry& entry = entries_[index];
  Level& level = level_for(entry.reach);
  level.reach = std::max(level.reach, entry.reach);
  level.centres.include(entry.centre);
  std::int32_t& head = level.heads[level.cell_at(level.line_of(entry.centre.x), level.line_of(entry.centre.y))];
  entry.next = head;
  head = index;
}

void PlaceGrid::insert(const Entry& entry) {
  entries_.push_back(entry);
  if (entries_.size() <= 2 * planned_) return link(static_cast<std::int32_t>(entries_.size()) - 1);
  std::erase_if(entries_, [](const Entry& one) { return one.key == kNobody; });
  link_all();
}

void PlaceGrid::erase(const Entry& entry) {
  Level& level = level_for(entry.reach);
  std::int32_t* index = &level.heads[level.cell_at(level.line_of(entry.centre.x), level.line_of(entry.centre.y))];
  while (*index >= 0 && entries_[*index].key != entry.key) index = &entries_[*index].next;
  CAROM_ASSERT(*index >= 0);
  entries_[*index].key = kNobody;
  *index = entries_[*index].next;
}

void PlaceGrid::find_in(const Level& level, const Bounds& bounds, std::vector<Party>& keys) const {
  const Bounds wide = bounds.grown(level.reach * (1 + kTouch));
  if (!wide.overlaps(level.centres)) return;
  const std::int64_t left = level.line_of(std::max(wide.low.x, level.centres.low.x));
  const std::int64_t bottom = level.line_of(std::max(wide.low.y, level.centres.low.y));
  const std::int64_t right = level.line_of(std::min(wide.high.x, level.centres.high.x));
  const std::int64_t top = level.line_of(std::min(wide.high.y, level.centres.high.y));
  for (std::int64_t row = bottom; row <= top && row < bottom + level.rows; ++row) {
    for (std::int64_t column = left; column <= right && column < left + level.columns; ++column) {
      for (std::int32_t index = level.heads[level.cell_at(column, row)]; index >= 0; index = entries_[index].next) {
        const Entry& entry = entries_[index];
        if (Bounds{entry.centre, entry.centre}.grown(entry.reach).overlaps(bounds)) keys.push_back(entry.key);
      }
    }
  }
}

std::vector<Party> PlaceGrid::near(const Box& box, const Bounds& bounds) const {
  std::vector<Party> keys;
  box.for_each_image(bounds, [&](const Bounds& image) {
    for (const Level& level : levels_) find_in(level, image, keys);
  });
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

}  // namespace carom
