#include "collision/outline_impact.hpp"

#include <array>

#include "model/fixtures.hpp"

namespace carom {
namespace {

constexpr std::array<Part, 4> kFaces{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
constexpr std::array<Part, 4> kCorners{{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};

/// Whether an approach at this part is what rounding has left of the last hit. Gravity may still bring them back.
bool is_spent(const Encounter& encounter, Part part) {
  return encounter.bounced == part.touch() && dot(encounter.path.acceleration, part.signs()) <= 0;
}

Impact impact_from_outside(const Encounter& encounter) {
  const Path& path = encounter.path;
  // A straight path leaves a convex outline for good.
  if (encounter.bounced != 0 && path.acceleration == Vec2{}) return {};
  const Vec2 half_size = encounter.first.half_size + encounter.second.half_size;
  const double radius = encounter.first.radius + encounter.second.radius;
  if (half_size == Vec2{}) return {entry_delay(path, radius, encounter.shoulders), kCorners[0].touch()};

  Impact first;
  const auto consider = [&](double delay, Part part) {
    if (delay < first.time && !slides_past(path, delay, half_size + Vec2{radius, radius}))
      first = {delay, part.touch()};
  };
  for (const Part face : kFaces) {
    const Vec2 outward = -face.signs();
    if (path.keeps_moving(outward) || is_spent(encounter, face) || !is_exposed(encounter.shoulders, outward)) continue;
    const double core = face.x != 0 ? half_size.x : half_size.y;
    consider(face_delay(path, {outward, core + radius, face.x != 0 ? half_size.y : half_size.x, radius, core}), face);
  }
  if (radius == 0) return first;
  for (const Part corner : kCorners) {
    const Path from_corner = path.seen_from(-scaled(corner.signs(), half_size));
    const std::array<Vec2, 2> edges{on_axis(0, corner.x), on_axis(1, corner.y)};
    const double delay = entry_delay(from_corner, radius, edges);
    if (delay < first.time && is_exposed(encounter.shoulders, from_corner.at(delay))) consider(delay, corner);
  }
  return first;
}

Impact impact_within_frame(const Encounter& encounter, Nesting nesting) {
  Vec2 room = nesting == Nesting::first_within ? room_in_frame(encounter.second, encounter.first)
                                               : room_in_frame(encounter.first, encounter.second);
  if (!encounter.shoulders.empty()) {
    // A thin wall must keep out of the band in which it would seem to be outside.
    const double band = side_band(encounter.first.half_size, encounter.path.slack);
    if (encounter.second.radius < 2 * band) room -= {band, band};
  }
  Impact first;
  for (Part side : kFaces) {
    side.nesting = nesting;
    if (is_spent(encounter, side)) continue;
    const Quadratic gap = encounter.path.beyond(-side.signs(), side.x != 0 ? -room.x : -room.y);
    const double delay = closing_delay(gap, encounter.path.least_speed);
    if (delay < first.time) first = {delay, side.touch()};
  }
  return is_exposed(encounter.shoulders, -Part::of(first.touch).signs()) ? first : Impact{};
}

Impact impact_within_ring(const Encounter& encounter) {
  const double room = std::max(encounter.second.radius - encounter.first.radius, 0.0);
  Impact first;
  for (Part corner : kCorners) {
    corner.nesting = Nesting::first_within;
    const double delay = exit_delay(encounter.path.seen_from(-scaled(corner.signs(), encounter.first.half_size)), room);
    if (delay < first.time) first = {delay, corner.touch()};
    if (encounter.first.is_round()) break;
  }
  return first;
}

}  // namespace

Impact outline_impact(const Encounter& encounter) {
  const Nesting nesting = nesting_of(encounter.first, encounter.second, -encounter.path.position, encounter.shoulders,
                                     encounter.path.slack);
  if (nesting == Nesting::apart) return impact_from_outside(encounter);
  if (nesting == Nesting::first_within && encounter.second.is_round()) return impact_within_ring(encounter);
  return impact_within_frame(encounter, nesting);
}

Vec2 lever_towards(const Outline& first, Vec2 normal, Vec2 offset, Vec2 half_size) {
  Vec2 lever;
  for (int axis = 0; axis < 2; ++axis) {
    const double own = along(first.half_size, axis);
    const double low = std::clamp(along(offset - half_size, axis), -own, own);
    const double high = std::clamp(along(offset + half_size, axis), -own, own);
    along(lever, axis) = along(normal, axis) == 0 ? 0.5 * (low + high) : std::copysign(own, along(normal, axis));
  }
  return lever + normal * first.radius;
}

Touching touching_at(const Outline& first, const Outline& second, Vec2 offset, Part part) {
  if (part.is_face()) {
    const Vec2 towards_side = part.nesting == Nesting::second_within ? -part.signs() : part.signs();
    return {part.signs(), lever_towards(first, towards_side, offset, second.half_size), 0};
  }
  const double side = part.nesting == Nesting::apart ? 1 : -1;
  const Vec2 between = (offset - scaled(part.signs(), first.half_size + second.half_size)) * side;
  const double distance = length(between);
  if (distance == 0) return {};
  const Vec2 normal = between / distance;
  return {normal, scaled(part.signs(), first.half_size) + normal * first.radius, side / distance};
}

}  // namespace carom
