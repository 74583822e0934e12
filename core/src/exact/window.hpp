// A stretch of time, and the frame of reference in which the filters see it.
#pragma once

#include "model/model.hpp"
#include "model/tolerance.hpp"

namespace carom::exact {

/// Where `other` has a NaN, this keeps the side of `one`.
constexpr Bounds intersection(const Bounds& one, const Bounds& other) {
  return {{std::max(one.low.x, other.low.x), std::max(one.low.y, other.low.y)},
          {std::min(one.high.x, other.high.x), std::min(one.high.y, other.high.y)}};
}

/// Part of a flight as a straight line in the window's frame. Time is in windows, from the window's start.
struct Sweep {
  Vec2 position;  ///< At `start`.
  Vec2 step;      ///< For each window of time.
  Vec2 half_size;
  double radius;
  double start;
  double duration;
  double slack;  ///< How far the true flight may be from the line. Part of `half_size` and `radius`.

  [[nodiscard]] Bounds path() const { return Bounds::spanning(position, position + step * duration); }
  [[nodiscard]] Bounds bounds() const { return path().grown(half_size); }
};

/// The frame falls with gravity, so that balls cross it in straight lines. At `start` it is the world's own.
///
/// In a sheared box it shears too: x becomes x - shear_rate y (t - start). The flow and the rows of periodic images
/// then stand still in it. Disks become slightly oval there and paths slightly bent, which the radii are padded for.
class Window {
 public:
  /// `shared_drift` is a velocity that the bodies share. It is 0 along a walled axis.
  Window(const Model& world, double from, double until, Vec2 shared_drift);

  const Model& model;
  const double start;
  const double end;
  const double length;
  const bool periodic;
  const Vec2 period;  ///< Infinite on an axis that has none.
  const Vec2 drift;
  const double skew;    ///< Of the row of images above, in the frame.
  const double strain;  ///< Of the frame, at the end.
  const double swell;   ///< A ball fits a disk of this times its Species::radius in the frame, all through the window.

  [[nodiscard]] Vec2 to_frame(Vec2 position, double time) const {
    if (strain != 0) position.x -= model.box.shear_rate * position.y * (time - start);
    return position - frame_offset(time);
  }
  /// Holds a box of the world as the frame sees it at a time.
  [[nodiscard]] Bounds bounds_in_frame(const Bounds& box, double time) const {
    Bounds seen = Bounds::spanning(to_frame(box.low, time), to_frame(box.high, time));
    seen.include(Bounds::spanning(to_frame({box.low.x, box.high.y}, time), to_frame({box.high.x, box.low.y}, time)));
    return seen;
  }
  /// A path strays from its chord in the frame by at most this times its step in y.
  [[nodiscard]] double sag() const { return std::abs(strain) / 4; }

  /// Where the frame's origin is in the world.
  [[nodiscard]] Vec2 frame_offset(double time) const {
    const double age = time - start;
    return (frame_velocity_ + model.gravity * (0.5 * age)) * age;
  }

  /// How far the tiles have moved: with the frame in open space, and with the drift in a box that is not sheared.
  [[nodiscard]] Vec2 tile_offset(double time) const {
    if (strain != 0) return {};
    return model.box.size ? drift * (time - start) : frame_offset(time);
  }

  [[nodiscard]] double duration(double from, double until) const { return (until - from) * per_length_; }
  [[nodiscard]] double fraction(double time) const { return duration(start, time); }

  /// An impact time, and a position computed from it, are off by a few roundings of 2^-53 in the coordinate and in
  /// speed x time. This covers 128, for a flight that began at `birth` with about this coordinate and speed.
  [[nodiscard]] double rounding(double coordinate, double speed, double birth) const {
    return kDoublePadding * (coordinate + (speed + pull_ * (end - birth)) * end);
  }
  /// This many radii are always enough, because a flight ends at its precision_limit().
  static constexpr double kRadiiAtPrecisionLimit = 16;
  /// What the frame and the periodic shifts add to it.
  [[nodiscard]] double frame_slack() const { return frame_slack_; }

  /// A body that does not fall curves in this frame: by g t^2 / 2 about its line, which is itself that far off.
  [[nodiscard]] double bend(const Species& species) const {
    return species.mobility == Vec2{1, 1} ? 0 : pull_ * length * length;
  }
  [[nodiscard]] Vec2 frame_velocity() const { return frame_velocity_; }
  /// A bound on the speed in the world of a body that takes a step of this length.
  [[nodiscard]] double world_speed(double step) const {
    return step * per_length_ + taxicab_length(frame_velocity_) + pull_ * length +
           2 * std::abs(model.box.shear_speed());
  }

  /// Whether a flight may reach its precision_limit() in this window.
  [[nodiscard]] bool may_blur(const Flight& flight) const {
    return 2 * rounding(taxicab_length(flight.position), taxicab_length(flight.velocity), flight.time) >
           width_of(model.species_of(flight));
  }

  [[nodiscard]] Sweep sweep(const Flight& flight, double from, double until) const {
    const Species& species = model.species_of(flight);
    const double blur = rounding(taxicab_length(flight.position), taxicab_length(flight.velocity), flight.time);
    const double slack = std::min(blur, kRadiiAtPrecisionLimit * species.radius) + frame_slack_ + bend(species);
    const Vec2 half_size = half_extent(species);
    const Sweep plain{.position = model.position_at(flight, from) - frame_offset(from),
                      .step = (model.velocity_at(flight, start) - frame_velocity_) * length,
                      .half_size = half_size + Vec2{slack, slack},
                      .radius = species.radius + slack,
                      .start = fraction(from),
                      .duration = duration(from, until),
                      .slack = slack};
    return swell == 1 ? plain : strained(plain, flight);
  }

  /// A box in which a body is sure to meet no side and no fixed geometry, holding much of `wanted` if it can.
  [[nodiscard]] Bounds clear_box(const Bounds& wanted) const;

  /// The whole periods that bring `position` nearest to `target`.
  [[nodiscard]] Vec2 shift_towards(Vec2 target, Vec2 position) const {
    const auto shift = [](double gap, double size) {
      return std::abs(gap) > 0.5 * size ? std::round(gap / size) * size : 0.0;
    };
    const double rise = shift(target.y - position.y, period.y);
    const double slide = slide_with(rise);
    return {slide + shift(target.x - position.x - slide, period.x), rise};
  }

  /// Calls `visit` with each shift by whole periods that makes `moved` overlap `fixed`.
  template <class Visit>
  void for_each_image(const Bounds& moved, const Bounds& fixed, Visit visit) const {
    const Bounds shifts{fixed.low - moved.high, fixed.high - moved.low};
    for_each_multiple(shifts.low.y, shifts.high.y, period.y, [&](double y) {
      const double slide = slide_with(y);
      for_each_multiple(shifts.low.x - slide, shifts.high.x - slide, period.x, [&](double x) {
        visit(Vec2{x + slide, y});
      });
    });
  }

 private:
  static constexpr double kDoublePadding = 0x1p-46;

  /// How far along x the row of images lies that is `rise` above the box.
  [[nodiscard]] double slide_with(double rise) const { return rise == 0 || skew == 0 ? 0 : skew * (rise / period.y); }
  /// Allows for growth and shear in the sweep of a ball.
  [[nodiscard]] Sweep strained(Sweep sweep, const Flight& flight) const;

  template <class Visit>
  static void for_each_multiple(double low, double high, double size, Visit visit) {
    if ((low > -size && high < size) || std::isinf(size)) {
      if (low <= 0 && high >= 0) visit(0.0);
    } else if (low <= high) {
      for (auto times = std::llround(std::ceil(low / size)); static_cast<double>(times) * size <= high; ++times) {
        visit(static_cast<double>(times) * size);
      }
    }
  }

  double per_length_;
  double pull_;
  Vec2 frame_velocity_;  ///< At `start`.
  double frame_slack_;
};

/// The time from which doubles are too coarse for a flight: their spacing, in its position or in its speed x the
/// time, reaches a sixteenth of its radius.
double precision_limit(const Model& model, const Flight& flight);

}  // namespace carom::exact
