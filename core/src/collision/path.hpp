// The motion of one party as seen from another, and when it meets a plane or a circle. A delay is always the first
// time at which the gap is used up and still shrinking. So an overlap left by rounding is an immediate hit, and
// parties that have just bounced need no flag to keep them apart.
#pragma once

#include <span>

#include "model/tolerance.hpp"

namespace carom {

/// A speed or an acceleration below this share of those that it was computed from is rounding.
inline constexpr double kRoundingApproach = 0x1p-44;

/// The slowest approach that is a hit, for parties whose speeds add up to this. A lossy body in a corner slows down
/// without end, so there is a floor too, where squares would underflow.
constexpr double least_approach(double speeds) { return kRoundingApproach * speeds + 0x1p-500; }

/// A length that changes at constant acceleration.
struct Quadratic {
  double value;
  double rate;
  double acceleration;

  [[nodiscard]] double at(double time) const { return value + (rate + 0.5 * acceleration * time) * time; }
  [[nodiscard]] double rate_at(double time) const { return rate + acceleration * time; }
};

/// The part of an acceleration along a unit vector: none if that is rounding.
inline double acceleration_along(Vec2 acceleration, Vec2 direction) {
  const double part = dot(acceleration, direction);
  return std::abs(part) > kRoundingApproach * taxicab_length(acceleration) ? part : 0;
}

/// How long until a gap is used up and shrinking, or infinity. An approach must be faster than `least_speed`.
inline double closing_delay(Quadratic gap, double least_speed) {
  const bool closing = gap.rate < -least_speed;
  if (gap.acceleration == 0) return closing ? std::max(0.0, gap.value / -gap.rate) : kInfinity;
  const double discriminant = gap.rate * gap.rate - 2 * gap.acceleration * gap.value;
  if (gap.acceleration > 0 && !(closing && discriminant > 0)) return kInfinity;
  // Parties that overlap too deeply to part meet again at the top of the arc.
  const double root = std::sqrt(std::max(discriminant, 0.0));
  return gap.rate < 0 ? std::max(0.0, 2 * gap.value / (root - gap.rate)) : (gap.rate + root) / -gap.acceleration;
}

/// The first party's centre, relative to the second's.
struct Path {
  Vec2 position;
  Vec2 velocity;
  Vec2 acceleration;
  double least_speed = 0;  ///< A slower approach is rounding.
  double slack = 0;        ///< How far rounding may have moved the parties where they meet.
  double flush = 0;        ///< Boxes that overlap by less than this slide past each other.
  double width = 0;        ///< Of the smaller body.

  [[nodiscard]] Vec2 at(double time) const { return position + (velocity + acceleration * (0.5 * time)) * time; }
  [[nodiscard]] Vec2 velocity_at(double time) const { return velocity + acceleration * time; }

  /// How far it is beyond the line that lies `offset` from the origin along a unit vector.
  [[nodiscard]] Quadratic beyond(Vec2 direction, double offset) const {
    return {dot(position, direction) - offset, dot(velocity, direction), acceleration_along(acceleration, direction)};
  }
  [[nodiscard]] bool keeps_moving(Vec2 direction) const {
    return dot(velocity, direction) >= 0 && dot(acceleration, direction) >= 0;
  }
  [[nodiscard]] Path seen_from(Vec2 origin) const {
    Path moved = *this;
    moved.position -= origin;
    return moved;
  }
};

/// A flat part of the outline that the first party's centre cannot cross.
struct Face {
  Vec2 outward;      ///< Unit.
  double offset;     ///< From the origin, outward.
  double half_span;  ///< To either side of the origin.
  double radius;     ///< The part of the offset that is due to round parties.
  double core;       ///< How deep the outline is at least, under that.
};

inline double face_delay(const Path& path, const Face& face) {
  const Quadratic gap = path.beyond(face.outward, face.offset);
  double delay = closing_delay(gap, path.least_speed);
  if (delay == kInfinity) return kInfinity;
  // Faces are a little too long, so that nothing slips between one and its neighbour. The cap is still several
  // roundings where precision runs out.
  const double travel = taxicab_length(path.position) + taxicab_length(path.velocity) * delay;
  double slack = std::min(path.slack + kRounding * travel, path.width / 5);
  const Quadratic place = path.beyond(perpendicular(face.outward), 0);
  const double past_end = std::abs(place.at(delay)) - face.half_span;
  if (past_end > slack) {
    // The body may skim in from the side while it sinks.
    const double side = place.at(delay) < 0 ? -1 : 1;
    delay += closing_delay({past_end - slack, side * place.rate_at(delay), side * place.acceleration}, 0);
    if (delay == kInfinity || !(gap.rate_at(delay) < 0)) return kInfinity;
    // What a long flight adds to the slack would let it clip a corner, which is for the neighbour to stop.
    slack = std::min(slack, path.slack);
    // Between sharp corners the neighbour stops all that does not slide past, and a hit here would only disarm it.
    if (face.radius == 0 && -gap.at(delay) > path.flush) return kInfinity;
  }
  // Any deeper, and it is nearer to another face or has passed behind this one.
  const double deepest = face.radius + std::min(face.core, std::max(-past_end, 0.0) + 2 * path.flush) + slack;
  return -gap.at(delay) <= deepest ? delay : kInfinity;
}

/// Whether the boxes around two parties, `reach` being the sum of their half sides, only slide along each other.
inline bool slides_past(const Path& path, double time, Vec2 reach) {
  const Vec2 position = path.at(time);
  for (int axis = 0; axis < 2; ++axis) {
    if (along(reach, axis) - std::abs(along(position, axis)) >= path.flush) continue;
    const double side = along(position, axis) < 0 ? -1 : 1;
    const double parting = side * along(path.velocity_at(time), axis);
    const bool pressed = side * along(path.acceleration, axis) < 0;
    if (parting > path.least_speed || (parting >= -path.least_speed && !pressed)) return true;
  }
  return false;
}

/// How long until the path enters a circle around the origin, where `shoulders` leave that exposed. A graze that is no
/// deeper than rounding is no hit.
double entry_delay(const Path& path, double radius, std::span<const Vec2> shoulders);

/// How long until a path within a circle around the origin leaves it.
double exit_delay(const Path& path, double radius);

}  // namespace carom
