// When a gap closes that no formula solves for, by conservative advancement of second order (Mirtich, 1996): each step
// is as long as the gap is sure to stay open, so no touch is stepped over, and the steps converge as Newton's do.
#pragma once

#include <array>

#include "collision/path.hpp"

namespace carom {

/// In widths of the body. A graze may be missed if it is shallower than this, which bounds the number of steps beside
/// a gap that stays closed and does not shrink.
inline constexpr double kMissedGraze = 0x1p-30;

/// A length that is at least value + rate t - bend t^2 / 2 after any time t up to `horizon`.
struct Clearance {
  double value = kInfinity;
  double rate = 0;
  double bend = 0;
  double horizon = kInfinity;

  /// How long it is sure to stay above -`graze`, and above 0 if it is falling fast. From further below, how long
  /// until it can be falling there.
  [[nodiscard]] double lasts(double graze) const {
    if (value == kInfinity) return kInfinity;
    const double delay = closing_delay({value < -graze ? value : std::max(value, 0.0), rate, -bend}, 0);
    return std::min(rate * rate < bend * graze ? std::max(delay, std::sqrt(2 * graze / bend)) : delay, horizon);
  }
};

/// Two parties at one time. They hit when the gap is used up and shrinking, unless one of the bars is open.
struct Reading {
  Clearance gap;
  std::array<Clearance, 4> bars;
  int bar_count = 0;
  double slack = 0;        ///< How far rounding may have moved them.
  double least_speed = 0;  ///< A slower approach is rounding.

  void add_bar(const Clearance& bar) { bars[bar_count++] = bar; }
  [[nodiscard]] std::span<const Clearance> all_bars() const { return std::span(bars).first(bar_count); }

  [[nodiscard]] bool is_hit() const {
    return gap.value <= slack && gap.rate < -least_speed &&
           std::ranges::none_of(all_bars(), [this](const Clearance& bar) { return bar.value > slack; });
  }
  /// How long there is sure to be none.
  [[nodiscard]] double lasts(double graze) const {
    double delay = 0;
    if (gap.value > slack) {
      delay = gap.lasts(graze);
    } else if (gap.rate >= -least_speed) {
      // Behind a bar the gap may be far below zero, and it then closes again sooner than one that starts from zero.
      delay = Clearance{std::min(gap.value + slack, 0.0), std::max(gap.rate, 0.0), gap.bend, gap.horizon}.lasts(graze);
    }
    for (const Clearance& bar : all_bars()) {
      if (bar.value > slack) delay = std::max(delay, bar.lasts(graze));
    }
    return delay;
  }
};

/// The time of the first hit from `start` to just before `end`, or infinity. `read(time)` gives a Reading. It may give
/// up once it is past `until`, which changes no time that it finds.
template <class Read>
double first_hit(const Read& read, double start, double end, double until, double graze) {
  for (double time = start, before = start; time < end;) {
    const Reading reading = read(time);
    if (reading.is_hit()) {
      // Only a step that allowed for a graze can have gone too far.
      while (reading.gap.value < -reading.slack) {
        const double middle = before + (time - before) / 2;
        if (middle == before || middle == time) break;
        (read(middle).is_hit() ? time : before) = middle;
      }
      return time;
    }
    if (time > until) break;
    before = time;
    time = std::max(time + reading.lasts(graze), std::nextafter(time, kInfinity));
  }
  return kInfinity;
}

/// Of a point that is at `offset` from the centre of a circle and moves at `velocity`, from outside. `pull` bounds its
/// acceleration towards the centre, and `swelling` is the rate at which the radius grows.
inline Clearance outside_circle(Vec2 offset, Vec2 velocity, double pull, double radius, double swelling) {
  const double distance = length(offset);
  return {distance - radius, (distance > 0 ? dot(offset, velocity) / distance : 0) - swelling, pull};
}

/// The same from within, where `pull` bounds the whole acceleration and the radius shrinks. The length is
/// (radius^2 - distance^2) / (2 radius), which is the gap near the circle, and smooth at its centre.
inline Clearance inside_circle(Vec2 offset, Vec2 velocity, double pull, double radius, double shrinking) {
  const double distance = length(offset);
  const double speed = length(velocity) + std::sqrt(pull * radius);
  return {(radius - distance) * (radius + distance) / (2 * radius), -dot(offset, velocity) / radius - shrinking,
          speed * speed / radius + pull, pull > 0 ? std::sqrt(radius / pull) : kInfinity};
}

}  // namespace carom
