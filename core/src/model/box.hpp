// The box around a world: its sides, and its periodic images.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include <carom/definitions.hpp>

#include "model/flight.hpp"

namespace carom {

struct BoxSide {
  int index;  ///< Left, right, bottom, top.

  static constexpr BoxSide of(Party party) { return {side_of(party)}; }
  [[nodiscard]] constexpr Party party() const { return side_party(index); }
  [[nodiscard]] constexpr int axis() const { return index / 2; }
  [[nodiscard]] constexpr bool is_low() const { return index % 2 == 0; }
  [[nodiscard]] constexpr Vec2 outward_normal() const { return on_axis(axis(), is_low() ? -1 : 1); }
};

inline constexpr std::array<BoxSide, kSideCount> kBoxSides{{{0}, {1}, {2}, {3}}};
inline constexpr std::array<std::string_view, kSideCount> kSideNames{"left", "right", "bottom", "top"};
inline constexpr std::array kSideKeys{&Sides::left, &Sides::right, &Sides::bottom, &Sides::top};

/// A periodic image: the separation of two bodies is (low - high) + image * size.
struct Image {
  int x = 0;
  int y = 0;

  /// The low four bits of a Touch; 0 for the bodies themselves.
  [[nodiscard]] constexpr Touch touch() const { return static_cast<Touch>((x & 3) | (y & 3) << 2); }
  static constexpr Image of(Touch touch) { return {((touch & 3) ^ 2) - 2, ((touch >> 2 & 3) ^ 2) - 2}; }
};

struct Box {
  std::optional<Vec2> size;  ///< From (0, 0). Without it, open space.
  std::array<bool, 2> periodic{};
  double shear_rate = 0;
  double skew = 0;  ///< skew_at(Model::now). Events must not depend on it.

  [[nodiscard]] bool shears() const { return shear_rate != 0; }
  /// Of the image above, along x.
  [[nodiscard]] double shear_speed() const { return shears() ? shear_rate * size->y : 0; }
  /// How far that image has slid, to within half a period.
  [[nodiscard]] double skew_at(double time) const {
    return shears() ? std::remainder(shear_speed() * time, size->x) : 0;
  }
  /// The velocity of the even shear flow that is at rest half way up.
  [[nodiscard]] Vec2 flow_at(Vec2 position) const {
    return {shears() ? shear_rate * (position.y - size->y / 2) : 0, 0};
  }

  /// The box's length on each periodic axis, and 0 on any other.
  [[nodiscard]] Vec2 period() const { return {periodic[0] ? size->x : 0, periodic[1] ? size->y : 0}; }
  [[nodiscard]] bool is_periodic() const { return periodic[0] || periodic[1]; }
  [[nodiscard]] bool is_fully_periodic() const { return periodic[0] && periodic[1]; }
  [[nodiscard]] bool is_walled(BoxSide side) const { return size && !periodic[side.axis()]; }

  /// Negative beyond the side.
  [[nodiscard]] double distance_to(BoxSide side, Vec2 position) const {
    const double place = along(position, side.axis());
    return side.is_low() ? place : along(*size, side.axis()) - place;
  }

  /// Whether wrapped() would leave a position as it is.
  [[nodiscard]] bool is_wrapped(Vec2 position) const {
    return (!periodic[0] || (position.x >= 0 && position.x < size->x)) &&
           (!periodic[1] || (position.y >= 0 && position.y < size->y));
  }

  /// Brings a position into [0, size) on each periodic axis.
  [[nodiscard]] Vec2 wrapped(Vec2 position) const {
    if (shears()) position = in_own_row(position);
    for (int axis = 0; axis < 2; ++axis) {
      if (!periodic[axis]) continue;
      const double span = along(*size, axis);
      double& coordinate = along(position, axis);
      if (coordinate >= 0 && coordinate < span) continue;
      coordinate = std::fmod(coordinate, span);
      if (coordinate < 0) coordinate += span;
      if (coordinate == span || coordinate == 0) coordinate = 0;  // A sum that rounded up, or a negative zero.
    }
    return position;
  }

  /// Cuts off what lies past a periodic side.
  [[nodiscard]] Bounds clipped(Bounds bounds) const {
    for (int axis = 0; axis < 2; ++axis) {
      if (!periodic[axis]) continue;
      along(bounds.low, axis) = std::max(along(bounds.low, axis), 0.0);
      along(bounds.high, axis) = std::min(along(bounds.high, axis), along(*size, axis));
    }
    return bounds;
  }

  /// The shortest of the periodic images of an offset between two points of the box.
  [[nodiscard]] Vec2 shortest_offset(Vec2 offset) const {
    if (shears() && std::abs(offset.y) > size->y / 2) offset.x -= offset.y > 0 ? skew : -skew;
    for (int axis = 0; axis < 2; ++axis) {
      const double span = along(period(), axis);
      double& part = along(offset, axis);
      if (span > 0 && std::abs(part) > span / 2) part -= std::copysign(span, part);
    }
    return offset;
  }

  [[nodiscard]] Vec2 shift_of(Image image) const {
    return {image.x * period().x + image.y * skew, image.y * period().y};
  }

  /// Under shear, for images of the same row only.
  [[nodiscard]] Vec2 separation(Vec2 low, Vec2 high, Image image) const {
    Vec2 apart = low - high;
    if (image.x != 0) apart.x += image.x * size->x;
    if (image.y != 0) apart.y += image.y * size->y;
    return apart;
  }

  /// Calls `visit` with the box's own Image and with those next to it.
  template <class Visit>
  void for_each_image(const Visit& visit) const {
    const int columns = periodic[0] ? 1 : 0;
    const int rows = periodic[1] ? 1 : 0;
    for (int y = -rows; y <= rows; ++y) {
      for (int x = -columns; x <= columns; ++x) visit(Image{x, y});
    }
  }

  /// Calls `visit` with `bounds` as they lie in each of those images.
  template <class Visit>
  void for_each_image(const Bounds& bounds, const Visit& visit) const {
    for_each_image([&](Image image) { visit(bounds.shifted(shift_of(image))); });
  }

  [[nodiscard]] bool touches_in_any_image(const Bounds& bounds, const Bounds& other) const {
    bool touches = false;
    for_each_image(bounds, [&](const Bounds& image) { touches = touches || image.overlaps(other); });
    return touches;
  }

 private:
  /// A ball that is about to cross the top or the bottom still has the velocity of this row, and so must stay in it.
  [[nodiscard]] Vec2 in_own_row(Vec2 position) const {
    constexpr double kRoundedShare = 0x1p-30;
    const double share = position.y / size->y;
    if (share < -kRoundedShare || share > 1 + kRoundedShare) return {position.x - std::floor(share) * skew, position.y};
    return {position.x, std::clamp(position.y, 0.0, std::nextafter(size->y, 0.0))};
  }
};

}  // namespace carom
