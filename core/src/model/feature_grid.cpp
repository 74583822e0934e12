#include "model/feature_grid.hpp"

#include <deque>
#include <numeric>
#include <utility>

#include "model/tolerance.hpp"

namespace carom {
namespace {

/// Up to this many features are quicker to test than to look up.
constexpr std::size_t kFewFeatures = 4;
constexpr std::size_t kCrowdedCell = 12;
constexpr int kDeepestLevel = 8;
// Long features lie in many cells, and no grid parts features that cross. These bound the memory spent on trying.
constexpr std::size_t kEntriesPerFeatureInLevel = 16;
constexpr std::size_t kEntriesPerFeatureInAll = 48;

Bounds with_rounding(const Bounds& box, const Bounds& whole) {
  return box.grown(4 * rounding_at(whole.centre(), taxicab_length(whole.size())));
}

Bounds clipped(const Bounds& box, const Bounds& limit) {
  return {{std::max(box.low.x, limit.low.x), std::max(box.low.y, limit.low.y)},
          {std::min(box.high.x, limit.high.x), std::min(box.high.y, limit.high.y)}};
}

}  // namespace

/// Builds the levels breadth first, so that the memory allowed goes to all crowded places alike.
class FeatureGrid::Builder {
 public:
  Builder(FeatureGrid& grid, std::span<const Feature> features) : grid_(grid), features_(features) {}

  void build() {
    std::vector<int> all(features_.size());
    std::iota(all.begin(), all.end(), 0);
    pending_.push_back({Bounds{Vec2{-kInfinity, -kInfinity}, Vec2{kInfinity, kInfinity}}, std::move(all), 0});
    for (; !pending_.empty(); pending_.pop_front()) add_level(pending_.front());
  }

 private:
  struct Crowd {
    Bounds limit;
    std::vector<int> members;
    int depth;
  };
  using Placement = std::pair<std::size_t, int>;  ///< A cell's corner, and a feature in that cell.

  void add_level(const Crowd& crowd) {
    const std::size_t count = crowd.members.size();
    const std::size_t allowed = may_grow() ? kEntriesPerFeatureInLevel * count : count;
    Level level;
    for (std::size_t cells = count > kFewFeatures ? count : 1;; cells = std::max<std::size_t>(cells / 4, 1)) {
      level = lay_out(crowd, static_cast<double>(cells));
      if (place_all(level, crowd.members, allowed)) break;
    }
    spent_ += placements_.size();
    level.first_corner = grid_.starts_.size();
    grid_.levels_.push_back(level);
    std::ranges::sort(placements_);
    store_cells(level, crowd.depth);
  }

  [[nodiscard]] bool may_grow() const { return spent_ < kEntriesPerFeatureInAll * features_.size(); }

  /// About `cells` cells, shaped like the features, so that a stack of long shelves gets long cells.
  [[nodiscard]] Level lay_out(const Crowd& crowd, double cells) const {
    Level level;
    Vec2 total_size;
    for (const int member : crowd.members) {
      const Bounds whole = features_[member].bounds();
      const Bounds part = clipped(with_rounding(whole, whole), crowd.limit);
      level.bounds.include(part);
      total_size += absolute(part.size());
    }
    const Vec2 size = level.bounds.size();
    if (!(size.x > 0 && size.y > 0)) return level;
    const auto count = static_cast<double>(crowd.members.size());
    const double spacing = std::sqrt(size.x / count) * std::sqrt(size.y);
    const double aspect = size.x / (total_size.x / count + spacing) * ((total_size.y / count + spacing) / size.y);
    level.columns = static_cast<int>(std::clamp(std::sqrt(cells * aspect), 1.0, cells));
    level.rows = static_cast<int>(cells / level.columns);
    level.cells_per_length = {level.columns > 1 ? level.columns / size.x : 0, level.rows > 1 ? level.rows / size.y : 0};
    return level;
  }

  static Bounds bounds_of(const Level& level, CellRange range) {
    const Vec2 cell{level.bounds.size().x / level.columns, level.bounds.size().y / level.rows};
    const Bounds box{{range.left * cell.x, range.bottom * cell.y}, {range.right * cell.x, range.top * cell.y}};
    return with_rounding(box.shifted(level.bounds.low), level.bounds);
  }

  bool place_all(const Level& level, std::span<const int> members, std::size_t allowed) {
    placements_.clear();
    return std::ranges::all_of(members, [&](int member) {
      const Bounds whole = features_[member].bounds();
      place(level, member, whole, level.cells_under(with_rounding(whole, whole)));
      return placements_.size() <= allowed;
    });
  }

  /// Halves the range, so that a slanted wall or a ring costs the cells that it touches and not those of its box.
  void place(const Level& level, int member, const Bounds& whole, CellRange range) {
    if (!features_[member].may_touch(with_rounding(bounds_of(level, range), whole))) return;
    const int columns = range.right - range.left;
    const int rows = range.top - range.bottom;
    if (columns == 1 && rows == 1) {
      placements_.emplace_back(level.corner(range.left, range.bottom), member);
      return;
    }
    CellRange rest = range;
    if (columns > rows) {
      rest.left = range.right = range.left + columns / 2;
    } else {
      rest.bottom = range.top = range.bottom + rows / 2;
    }
    place(level, member, whole, range);
    place(level, member, whole, rest);
  }

  void store_cells(const Level& level, int depth) {
    const std::size_t corners = level.corner(level.columns, level.rows) + 1;
    grid_.starts_.resize(level.first_corner + corners);
    grid_.sums_.resize(level.first_corner + corners);
    const std::span starts = std::span(grid_.starts_).subspan(level.first_corner);
    const std::span sums = std::span(grid_.sums_).subspan(level.first_corner);
    auto next = placements_.begin();
    std::vector<int> members;
    for (int row = 0; row < level.rows; ++row) {
      for (int column = 0; column <= level.columns; ++column) {
        const std::size_t corner = level.corner(column, row);
        starts[corner] = static_cast<std::uint32_t>(grid_.entries_.size());
        sums[level.corner(column, row + 1)] = sums[corner] + starts[corner] - starts[level.corner(0, row)];
        members.clear();
        for (; next != placements_.end() && next->first == corner; ++next) members.push_back(next->second);
        store_cell(level, {column, row, column + 1, row + 1}, members, depth);
      }
    }
  }

  void store_cell(const Level& level, CellRange cell, const std::vector<int>& members, int depth) {
    if (members.size() > kCrowdedCell && level.columns * level.rows > 1 && depth < kDeepestLevel && may_grow()) {
      // The level being stored is in both lists.
      grid_.entries_.push_back(-static_cast<int>(grid_.levels_.size() + pending_.size() - 1));
      pending_.push_back({bounds_of(level, cell), members, depth + 1});
    } else {
      grid_.entries_.insert(grid_.entries_.end(), members.begin(), members.end());
    }
  }

  FeatureGrid& grid_;
  std::span<const Feature> features_;
  std::deque<Crowd> pending_;
  std::vector<Placement> placements_;
  std::size_t spent_ = 0;
};

FeatureGrid::FeatureGrid(std::span<const Feature> features) {
  if (!features.empty()) Builder(*this, features).build();
}

}  // namespace carom
