#include "fill/random_places.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/random.hpp"
#include "model/validation.hpp"
#include "parallel/loops.hpp"

namespace carom {
namespace {

/// Equal disks placed at random jam at an area fraction of 0.547. This many draws for one ball get within 0.03 of that.
constexpr int kMostDraws = 50'000;
/// Past this area fraction it is not worth trying to place them one by one,
constexpr double kMostOneByOne = 0.52;
/// and past this one to push them apart.
constexpr double kMostAtAll = 0.9;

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

std::array<bool, 2> wraps_of(const Model& model, const Bounds& region) {
  return {model.box.period().x == region.size().x, model.box.period().y == region.size().y};
}

class RandomLayout {
 public:
  RandomLayout(const Model& model, std::span<const Fill> fills, std::span<LooseBall> balls,
               const Surroundings& surroundings)
      : model_(model), fills_(fills), balls_(balls), surroundings_(surroundings), region_(shared_region(model, fills)) {
    for (const LooseBall& ball : balls) cover_ += std::numbers::pi * ball.radius * ball.radius;
    cover_ /= region_.size().x * region_.size().y;
  }

  void place() {
    if (cover_ > kMostAtAll) refuse(balls_.back(), "");
    if (cover_ <= kMostOneByOne && place_one_by_one()) return;
    const std::int64_t stuck = first_index_where(
        std::ssize(balls_), [&](std::int64_t ball) { return !draw_place(ball, [](Vec2 /*place*/) { return true; }); });
    if (stuck < std::ssize(balls_)) refuse(balls_[stuck], ", and no place has room for one of them");
    std::vector<Bounds> rooms;
    for (const Fill& fill : fills_) {
      const Bounds region = fill_region(model_, fill);
      const auto wraps = wraps_of(model_, region);
      rooms.push_back(region.grown({wraps[0] ? kInfinity : 0, wraps[1] ? kInfinity : 0}));
    }
    const double overlap = push_apart(model_, balls_, rooms, surroundings_);
    if (overlap > 0) refuse(balls_.back(), fmt::format(", and jam with overlaps of up to {:.2g} diameters", overlap));
  }

 private:
  /// Returns whether it found a place that is clear of the surroundings and that `has_room` accepts.
  template <class HasRoom>
  bool draw_place(std::int64_t index, const HasRoom& has_room) {
    LooseBall& ball = balls_[index];
    const Fill& fill = fills_[ball.room];
    const Bounds region = fill_region(model_, fill);
    const auto wraps = wraps_of(model_, region);
    const Bounds room = region.grown({wraps[0] ? 0 : -ball.radius, wraps[1] ? 0 : -ball.radius});
    Draws draws(fill.seed, Draws::Purpose::place, index);
    for (int draw = 0; draw < kMostDraws && !room.empty(); ++draw) {
      ball.position = room.low + scaled(room.size(), draws.in_square());
      if (has_room(ball.position) && surroundings_.is_clear(ball.position, ball.radius)) return true;
    }
    return false;
  }

  bool place_one_by_one() {
    std::vector<std::uint32_t> order(balls_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t ball) { return balls_[ball].radius; });
    PlacedBalls placed(region_, wraps_of(model_, region_), 2 * balls_[order[0]].radius, balls_.size());
    for (const std::uint32_t index : order) {
      const LooseBall& ball = balls_[index];
      if (!draw_place(index, [&](Vec2 place) { return placed.has_room(place, ball.radius); })) return false;
      placed.add(ball.position, ball.radius);
    }
    return true;
  }

  [[noreturn]] void refuse(const LooseBall& culprit, std::string_view outcome) const {
    const Fill& fill = fills_[culprit.room];
    throw DefinitionError(
        fill.count ? "count" : "area_fraction",
        fmt::format("a count of {}{} does not fit at random: the balls would cover {:.3g} of the {}{}. Random fills "
                    "reach about 0.83 of the free area, and less in a narrow space",
                    balls_.size(), fills_.size() > 1 ? fmt::format(", in {} fills,", fills_.size()) : "", cover_,
                    fill.region ? "region" : "box", outcome),
        culprit.room);
  }

  const Model& model_;
  std::span<const Fill> fills_;
  std::span<LooseBall> balls_;
  const Surroundings& surroundings_;
  Bounds region_;
  double cover_ = 0;
};

}  // namespace

void place_at_random(const Model& model, std::span<const Fill> fills, std::span<LooseBall> balls,
                     const Surroundings& surroundings) {
  if (!balls.empty()) RandomLayout(model, fills, balls, surroundings).place();
}

}  // namespace carom
