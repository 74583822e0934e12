#include "world/random_places.hpp"

#include <fmt/core.h>

#include <numeric>

#include "world/random.hpp"
#include "world/validation.hpp"

namespace carom {
namespace {

/// Equal disks placed at random jam at an area fraction of 0.547. This many draws for one ball get within 0.03 of that.
constexpr int kMostDraws = 50'000;

/// The balls placed so far, in cells no smaller than the largest of them.
class PlacedBalls {
 public:
  PlacedBalls(const Bounds& region, std::array<bool, 2> wraps, double diameter, std::size_t count)
      : region_(region), wraps_(wraps) {
    const Vec2 size = region.size();
    const auto balls = static_cast<double>(count);
    const double cell = std::max(diameter, std::sqrt(size.x * size.y / balls));
    for (int axis = 0; axis < 2; ++axis)
      cells_[axis] = static_cast<int>(std::clamp(along(size, axis) / cell, 1.0, balls));
    latest_.assign(static_cast<std::size_t>(cells_[0]) * cells_[1], kNone);
    balls_.reserve(count);
  }

  [[nodiscard]] bool has_room(Vec2 place, double radius) const {
    for (const int up : {0, -1, 1}) {
      for (const int right : {0, -1, 1}) {
        std::array<int, 2> cell{line_of(place, 0) + right, line_of(place, 1) + up};
        Vec2 image = place;
        if (wrap(cell, image) && !is_clear_in(cell, image, radius)) return false;
      }
    }
    return true;
  }

  void add(Vec2 place, double radius) {
    int& latest = latest_[index_of({line_of(place, 0), line_of(place, 1)})];
    balls_.push_back({place, radius, latest});
    latest = static_cast<int>(balls_.size()) - 1;
  }

 private:
  static constexpr int kNone = -1;
  struct Entry {
    Vec2 place;
    double radius;
    int earlier;  ///< In the same cell.
  };

  [[nodiscard]] int line_of(Vec2 place, int axis) const {
    const double share = along(place - region_.low, axis) / along(region_.size(), axis);
    return std::min(static_cast<int>(share * cells_[axis]), cells_[axis] - 1);
  }
  [[nodiscard]] std::size_t index_of(std::array<int, 2> cell) const {
    return static_cast<std::size_t>(cell[1]) * cells_[0] + cell[0];
  }

  /// Brings a cell into the region, and `image` along with it. Returns false if there is no such cell.
  bool wrap(std::array<int, 2>& cell, Vec2& image) const {
    for (int axis = 0; axis < 2; ++axis) {
      if (cell[axis] >= 0 && cell[axis] < cells_[axis]) continue;
      if (!wraps_[axis]) return false;
      const int sign = cell[axis] < 0 ? 1 : -1;
      cell[axis] += sign * cells_[axis];
      along(image, axis) += sign * along(region_.size(), axis);
    }
    return true;
  }

  [[nodiscard]] bool is_clear_in(std::array<int, 2> cell, Vec2 place, double radius) const {
    for (int index = latest_[index_of(cell)]; index != kNone; index = balls_[index].earlier) {
      const Vec2 apart = balls_[index].place - place;
      const double reach = balls_[index].radius + radius;
      if (dot(apart, apart) < reach * reach) return false;
    }
    return true;
  }

  Bounds region_;
  std::array<bool, 2> wraps_;
  std::array<int, 2> cells_{};
  std::vector<int> latest_;  ///< By cell.
  std::vector<Entry> balls_;
};

}  // namespace

std::vector<Vec2> random_places(const Model& model, const Fill& fill, std::span<const double> radii,
                                const IsClear& is_clear) {
  if (radii.empty()) return {};
  const Bounds region = fill_region(model, fill);
  std::array<bool, 2> wraps{};
  for (int axis = 0; axis < 2; ++axis) wraps[axis] = along(model.period(), axis) == along(region.size(), axis);
  std::vector<std::uint32_t> order(radii.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t ball) { return radii[ball]; });

  PlacedBalls placed(region, wraps, 2 * fill.radius.largest, radii.size());
  const auto find_place = [&](std::uint32_t ball) -> std::optional<Vec2> {
    const double radius = radii[ball];
    const Bounds room = region.grown({wraps[0] ? 0 : -radius, wraps[1] ? 0 : -radius});
    Draws draws(fill.seed, Draws::Purpose::place, ball);
    for (int draw = 0; draw < kMostDraws && !room.empty(); ++draw) {
      const Vec2 place = room.low + scaled(room.size(), draws.in_square());
      if (placed.has_room(place, radius) && is_clear(place, radius)) return place;
    }
    return std::nullopt;
  };
  std::vector<Vec2> places(radii.size());
  for (std::size_t done = 0; done < order.size(); ++done) {
    const std::optional<Vec2> place = find_place(order[done]);
    if (!place) {
      throw DefinitionError(fill.count ? "count" : "area_fraction",
                            fmt::format("a count of {} does not fit at random: the {} ran out of room after {}. Random "
                                        "fills cover up to about half of it, and a lattice more",
                                        radii.size(), fill.region ? "region" : "box", done));
    }
    placed.add(places[order[done]] = *place, radii[order[done]]);
  }
  return places;
}

}  // namespace carom
