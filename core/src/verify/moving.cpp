#include "verify/moving.hpp"

#include <numbers>

namespace carom::verify {
namespace {

constexpr Real kTurn = 2 * std::numbers::pi_v<Real>;

/// `at(time)` is the depth then, and `bound(from, until)` at least the depth at any time between.
template <class At, class Bound>
void deepen(Real from, Real until, Real resolution, const At& at, const Bound& bound, Real& deepest) {
  const Real middle = (from + until) / 2;
  if (!(bound(from, until) > std::max<Real>(deepest, 0) + resolution) || middle == from || middle == until) return;
  deepest = std::max(deepest, at(middle));
  deepen(from, middle, resolution, at, bound, deepest);
  deepen(middle, until, resolution, at, bound, deepest);
}

template <class At, class Bound>
Depths depths_by(const Traveller& body, Real resolution, const At& at, const Bound& bound) {
  const Real at_the_ends = std::max(at(body.from), at(body.until));
  Depths depths{at_the_ends, at_the_ends};
  deepen(body.from, body.until, resolution, at, bound, depths.deepest);
  return depths;
}

Real depth_along_chord(const Outline& first, const Outline& second, Wide start, Wide end) {
  return deepest_overlap({first, second, {start, end - start}, 1, 0});
}

/// From a point to an arc around the origin.
Real distance_to_arc(Wide point, Real radius, std::array<double, 2> arc) {
  const Real past_first = std::atan2(point.y, point.x) - arc[0];
  if (past_first - kTurn * std::floor(past_first / kTurn) <= arc[1] - arc[0]) return std::abs(point.norm() - radius);
  const auto to_tip = [&](Real angle) { return (point - Wide{std::cos(angle), std::sin(angle)} * radius).norm(); };
  return std::min(to_tip(arc[0]), to_tip(arc[1]));
}

}  // namespace

Wide Drive::shift_at(Real time) const {
  const Wide slide = widen(velocity) * (time - since);
  if (oscillation.amplitude == Vec2{}) return slide;
  return slide +
         widen(oscillation.amplitude) * std::sin(kTurn * oscillation.frequency * (time - since) + oscillation.phase);
}

Wide Drive::turned(Wide vector, Real time, Real sense) const {
  if (spin == 0) return vector;
  const Real angle = sense * spin * (time - since);
  return vector * std::cos(angle) + Wide{-vector.y, vector.x} * std::sin(angle);
}

Real Drive::swing_speed() const { return widen(oscillation.amplitude).norm() * kTurn * oscillation.frequency; }
Real Drive::swing_acceleration() const { return swing_speed() * kTurn * oscillation.frequency; }

Outline Traveller::outline_at(Real time) const {
  Outline grown = outline;
  grown.radius = static_cast<double>(outline.radius * (1 + growth_rate * time));
  return grown;
}

std::array<Vec2, 2> Mover::corners(Real from, Real until) const {
  const Real half_time = (until - from) / 2;
  const Real middle = from + half_time;
  const Real reach = (centre - widen(drive.pivot)).norm() + outline.half_segment.norm();
  const Real swing = std::min(drive.swing_speed() * half_time, 2 * widen(drive.oscillation.amplitude).norm());
  const Real all_round = (outline.radius + swing + reach * std::min<Real>(std::abs(drive.spin) * half_time, 2));
  const Wide half = drive.turned(outline.half_segment, middle).folded() + widen(drive.velocity).folded() * half_time +
                    Wide{all_round, all_round};
  const Wide place = drive.place_of(centre, middle);
  return {narrow(place - half), narrow(place + half)};
}

Real Mover::depth(const Outline& body, Wide position, Real time) const {
  const Wide offset = position - drive.place_of(centre, time);
  if (arc) return body.radius - distance_to_arc(drive.turned(offset, time, -1), outline.radius, *arc);
  Outline now = outline;
  now.half_segment = drive.turned(outline.half_segment, time);
  return -clearance(body, now, offset);
}

Depths Mover::depths(const Traveller& body, Real resolution) const {
  const Real spin = std::abs(drive.spin);
  const Real pull = body.course.acceleration.norm() + drive.swing_acceleration();
  const auto offset_at = [&](Real time) { return body.at(time) - drive.place_of(centre, time); };
  const auto at = [&](Real time) { return depth(body.outline_at(time), body.at(time), time); };
  // A ball is followed in the frame that turns with a wall or an arc, along the chord of its path there.
  const bool follows = body.outline.is_round() && (arc || !outline.is_round());
  const auto bound = [&](Real from, Real until) {
    const Real duration = until - from;
    const Real middle = from + duration / 2;
    const Outline largest = body.outline_at(until);
    if (!follows) {
      Outline now = outline;
      now.half_segment = drive.turned(outline.half_segment, middle);
      const Real bend = pull + spin * spin * (centre - widen(drive.pivot)).norm();
      return depth_along_chord(largest, now, offset_at(from), offset_at(until)) + bend * duration * duration / 8 +
             spin * outline.half_segment.norm() * duration / 2;
    }
    const Real speed = (body.course.velocity_at(middle - body.from) - widen(drive.velocity)).norm() +
                       body.course.acceleration.norm() * duration / 2 + drive.swing_speed();
    const Real arm = (body.at(middle) - widen(drive.pivot) - drive.shift_at(middle)).norm() + speed * duration / 2;
    const Real sag = (pull + 2 * spin * speed + spin * spin * arm) * duration * duration / 8;
    const Wide start = drive.turned(offset_at(from), from, -1);
    const Wide end = drive.turned(offset_at(until), until, -1);
    const Real in_whole = depth_along_chord(largest, outline, start, end) + sag;
    if (!arc) return in_whole;
    return std::min(in_whole, largest.radius - distance_to_arc((start + end) * 0.5, outline.radius, *arc) +
                                  (end - start).norm() / 2 + sag);
  };
  return depths_by(body, resolution, at, bound);
}

Depths depths_past_side(const Traveller& body, Wide point, Wide outward, const Drive& drive, Real resolution) {
  const auto at = [&](Real time) {
    const Outline now = body.outline_at(time);
    return outward.dot(body.at(time) - point - drive.shift_at(time)) + outward.folded().dot(widen(now.half_box)) +
           now.radius;
  };
  const Real omega = kTurn * drive.oscillation.frequency;
  const Real swing = std::abs(outward.dot(widen(drive.oscillation.amplitude)));
  const auto bound = [&](Real from, Real until) {
    const Real sag_per_pull = (until - from) * (until - from) / 8;
    return std::max(at(from), at(until)) + std::abs(outward.dot(body.course.acceleration)) * sag_per_pull +
           swing * std::min<Real>(omega * omega * sag_per_pull, 2);
  };
  return depths_by(body, resolution, at, bound);
}

Depths depths_of_growing(const Traveller& pair, Real resolution) {
  const auto at = [&](Real time) { return pair.outline_at(time).radius - pair.at(time).norm(); };
  const auto bound = [&](Real from, Real until) {
    return depth_along_chord(pair.outline_at(until), {}, pair.at(from), pair.at(until));
  };
  return depths_by(pair, resolution, at, bound);
}

}  // namespace carom::verify
