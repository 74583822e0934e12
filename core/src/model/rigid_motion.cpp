#include "model/rigid_motion.hpp"

namespace carom {

double RigidMotion::beat(Vec2 period) const {
  double rate = std::max(std::abs(spin), angular_frequency());
  for (int axis = 0; axis < 2; ++axis) {
    if (along(period, axis) > 0) rate = std::max(rate, std::abs(along(velocity, axis)) / along(period, axis));
  }
  return rate > 0 ? 0.5 / rate : kInfinity;
}

Pose RigidMotion::at(double time) const {
  Pose pose{.pivot = pivot, .shift = velocity * (time - since), .velocity = velocity, .spin = spin};
  if (spin != 0) pose.turn = direction_at(spin * (time - since));
  if (oscillates()) {
    const auto [cosine, sine] = phase_at(time);
    pose.shift += oscillation.amplitude * sine;
    pose.velocity += oscillation.amplitude * (angular_frequency() * cosine);
    pose.acceleration = peak_acceleration() * -sine;
  }
  return pose;
}

Bounds RigidMotion::widest_shifts(double from, double until) const {
  return Bounds::spanning(velocity * (from - since), velocity * (until - since)).grown(absolute(oscillation.amplitude));
}

Bounds RigidMotion::shifts(double from, double until) const {
  const double spread = angular_frequency() * (until - from) / 2;
  if (!oscillates() || spread >= 2) return widest_shifts(from, until);
  const double sine = phase_at(from + (until - from) / 2).y;
  const Bounds slide = Bounds::spanning(velocity * (from - since), velocity * (until - since));
  const Bounds swing = Bounds::spanning(oscillation.amplitude * std::max(sine - spread, -1.0),
                                        oscillation.amplitude * std::min(sine + spread, 1.0));
  return {slide.low + swing.low, slide.high + swing.high};
}

Bounds RigidMotion::turning(const Bounds& box, double from, double until, double sense) const {
  if (spin == 0) return box;
  const double reach = reach_of(box, pivot);
  const double spread = std::abs(spin) * (until - from) / 2;
  if (spread >= 1) return Bounds{pivot, pivot}.grown(reach);
  const Vec2 turn = direction_at(sense * spin * (from + (until - from) / 2 - since));
  const Vec2 centre = pivot + turned(box.centre() - pivot, turn);
  const Vec2 half = box.size() * 0.5;
  const Vec2 turned_half{dot(absolute(turn), half), dot(absolute(perpendicular(turn)), half)};
  return Bounds{centre, centre}.grown(turned_half).grown(reach * spread);
}

Bounds RigidMotion::sweep_of(const Bounds& defined, double from, double until) const {
  const Bounds box = turning(defined, from, until, 1);
  const Bounds moves = shifts(from, until);
  return {box.low + moves.low, box.high + moves.high};
}

Bounds RigidMotion::preimage_of(const Bounds& box, double from, double until) const {
  const Bounds moves = shifts(from, until);
  return turning({box.low - moves.high, box.high - moves.low}, from, until, -1);
}

}  // namespace carom
