#include "contact/barrier.hpp"

#include "collision/nesting.hpp"

namespace carom::contact {
namespace {

constexpr std::array<Vec2, 4> kSides{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
constexpr std::array<Vec2, 4> kCorners{{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};

/// From the nearest point of a segment around the origin.
Vec2 beyond_segment(Vec2 point, Vec2 half_segment) {
  const double share = dot(point, half_segment) / dot(half_segment, half_segment);
  if (std::abs(share) >= 1) return point - half_segment * std::copysign(1.0, share);
  // Along the exact normal, so that a floor pushes straight up.
  const Vec2 across = perpendicular(half_segment);
  return across * (dot(point, across) / dot(across, across));
}

Vec2 beyond_box(Vec2 point, Vec2 half) {
  return point - Vec2{std::clamp(point.x, -half.x, half.x), std::clamp(point.y, -half.y, half.y)};
}

/// The planes of a frame, around something within it. `offset` leads from the inner centre to the frame's.
void add_planes(Barriers& found, Vec2 room, Vec2 offset, double sign) {
  for (const Vec2 side : kSides) {
    found.parts[found.count++] = {
        .kind = Barrier::Kind::plane, .radius = dot(absolute(side), room) + dot(side, offset), .normal = side * sign};
  }
}

Nesting nesting_with(const Outline& body, const Obstacle& obstacle, Vec2 offset) {
  if (obstacle.half_segment == Vec2{}) return nesting_of(body, obstacle.outline, offset, {}, 0);
  if (!body.hollow) return Nesting::apart;
  // A wall that lies along a side is outside.
  const double margin = obstacle.outline.radius / 2;
  const bool within = distance_to_box(offset, body.half_size) < -margin &&
                      distance_to_box(absolute(offset) + absolute(obstacle.half_segment), body.half_size) < margin;
  return within ? Nesting::second_within : Nesting::apart;
}

}  // namespace

Contact Barrier::cornered_at(Vec2 displacement) const {
  if (kind == Kind::plane) return {radius - dot(normal, displacement), normal};
  const Vec2 offset = centre - displacement;
  if (kind == Kind::ring) {
    const double distance = length(offset);
    return {radius - distance, distance > 0 ? offset / -distance : Vec2{1, 0}};
  }
  // The axis that parts them best is the normal if the cores overlap.
  Contact best{-kInfinity, {}};
  const auto try_axis = [&](Vec2 axis) {
    const Vec2 direction = dot(axis, offset) < 0 ? -axis : axis;
    if (const double gap = gap_along(displacement, direction); gap > best.gap) best = {gap, direction + Vec2{}};
  };
  try_axis({0, 1});
  try_axis({1, 0});
  const bool slanted = half_segment.x != 0 && half_segment.y != 0;
  if (slanted) try_axis(perpendicular(half_segment) / length(half_segment));
  // So it is if they touch, where the way to the nearest point would be rounding.
  if (best.gap + radius <= 4 * rounding_at(offset, taxicab_length(half_box) + taxicab_length(half_segment)))
    return best;

  // Else the nearest point is on a box at an end of the segment, or on the segment from a corner of the box.
  Vec2 nearest = beyond_box(offset, half_box + absolute(half_segment));
  if (slanted) {
    nearest = beyond_box(offset - half_segment, half_box);
    const auto try_point = [&](Vec2 other) {
      if (dot(other, other) < dot(nearest, nearest)) nearest = other;
    };
    try_point(beyond_box(offset + half_segment, half_box));
    for (const Vec2 corner : std::span(kCorners).first(half_box == Vec2{} ? 1 : 4)) {
      try_point(beyond_segment(offset - scaled(corner, half_box), half_segment));
    }
  }
  const double distance = length(nearest);
  return distance > 0 ? Contact{distance - radius, nearest / distance} : best;
}

double Barrier::gap_along(Vec2 displacement, Vec2 direction) const {
  if (kind == Kind::convex) {
    return dot(centre - displacement, direction) - dot(half_box, absolute(direction)) -
           std::abs(dot(half_segment, direction)) - radius;
  }
  return kind == Kind::plane && direction == normal ? at(displacement).gap : -kInfinity;
}

// All of a convex barrier lies behind its tangent, so the time at which the path reaches that is never too late, and
// a few such steps converge as Newton's method does.
double Barrier::closing_time(const Path& path, double most) const {
  if (kind == Kind::ring) {
    const double delay = exit_delay(path.seen_from(centre), radius);
    return delay < most ? delay : kInfinity;
  }
  constexpr int kMostSteps = 64;
  double time = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    const auto [gap, towards] = at(path.at(time));
    const double approach = dot(path.velocity_at(time), towards);
    if (gap <= path.slack && approach > path.least_speed) break;
    // To part as slowly as rounding is to lie still: fast parties' velocities are too coarse for such an arc to end.
    const double parting = gap <= path.slack && approach < 0 && -approach <= path.least_speed ? 0 : -approach;
    const double delay =
        closing_delay({gap, parting, -acceleration_along(path.acceleration, towards)}, path.least_speed);
    if (!(time + delay < most)) return kInfinity;
    if (time + delay == time) break;
    time += delay;
    if (kind == Kind::plane) break;
  }
  return time;
}

Barriers barriers_between(const Species& body, Obstacle obstacle, double width, Vec2 offset, Vec2 moved, double blur) {
  const Outline own = Outline::of(body);
  Outline& other = obstacle.outline;
  Barriers found{.width = width};
  const double true_radius = other.radius;
  if (own.hollow && other.is_round()) {
    other.radius = std::max(other.radius, Barriers::kFrameSkin / 2 * width_of(body) + 4 * blur);
    found.width = std::min(width, 2 * other.radius);
  }
  const auto core = [](const Outline& outline) { return outline.half_size + Vec2{outline.radius, outline.radius}; };
  switch (nesting_with(own, obstacle, offset - moved)) {
    case Nesting::apart: {
      // Sharp corners that overlap by no more than a touch slide past each other.
      const double flush = own.radius + other.radius == 0 || own.hollow ? kTouch * width + blur : 0;
      const Vec2 box = own.half_size + other.half_size;
      // A wall counts as outside until it is half a skin within, and so needs none there.
      const double radius = obstacle.half_segment == Vec2{} ? other.radius : true_radius;
      found.parts[found.count++] = {.centre = offset,
                                    .radius = own.radius + radius,
                                    .half_box = box - Vec2{flush, flush},
                                    .half_segment = obstacle.half_segment};
      break;
    }
    case Nesting::second_within:
      found.first_number = 4;
      add_planes(found, own.half_size - core(other) - absolute(obstacle.half_segment), -offset, -1);
      break;
    case Nesting::first_within:
      found.first_number = 8;
      if (!other.is_round()) {
        add_planes(found, other.half_size - core(own), offset, 1);
        break;
      }
      for (const Vec2 corner : std::span(kCorners).first(own.is_round() ? 1 : 4)) {
        found.parts[found.count++] = {.kind = Barrier::Kind::ring,
                                      .centre = offset - scaled(corner, own.half_size),
                                      .radius = std::max(other.radius - own.radius, kTouch * width)};
      }
  }
  return found;
}

}  // namespace carom::contact
