// Fixtures that move as one. Their features are kept as they were defined, in a grid that moves with them.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "model/feature_grid.hpp"
#include "model/rigid_motion.hpp"
#include "model/tolerance.hpp"

namespace carom {

/// Calls `visit` with each pair of whole numbers of periods by which `moved` can be shifted to overlap `fixed`. An axis
/// whose period is 0 has only the number 0.
template <class Visit>
void for_each_lap(Vec2 period, const Bounds& moved, const Bounds& fixed, const Visit& visit) {
  Bounds laps{fixed.low - moved.high, fixed.high - moved.low};
  for (int axis = 0; axis < 2; ++axis) {
    double& low = along(laps.low, axis);
    double& high = along(laps.high, axis);
    const double span = along(period, axis);
    if (span == 0 && !(low <= 0 && high >= 0)) return;
    low = span == 0 ? 0 : std::ceil(low / span);
    high = span == 0 ? 0 : std::floor(high / span);
  }
  for (std::int64_t row = 0; static_cast<double>(row) <= laps.size().y; ++row) {
    for (std::int64_t column = 0; static_cast<double>(column) <= laps.size().x; ++column) {
      visit(laps.low + Vec2{static_cast<double>(column), static_cast<double>(row)});
    }
  }
}

inline Feature posed(Feature feature, const Pose& pose) {
  feature.centre = pose.place_of(feature.centre);
  feature.direction = turned(feature.direction, pose.turn);
  return feature;
}

/// It has no features for its periodic images, since those that are near the box change as it moves.
class Carrier {
 public:
  Carrier(const RigidMotion& motion, std::vector<Feature> features, Vec2 period)
      : motion_(motion), features_(std::move(features)), grid_(features_), period_(period), beat_(motion.beat(period)) {
    Bounds turning = grid_.bounds();
    for (const Feature& feature : features_) {
      reach_ = std::max(reach_, length(feature.centre - motion.pivot) + feature.half_length + feature.radius);
    }
    if (motion.spin != 0) turning = Bounds{motion.pivot, motion.pivot}.grown(reach_);
    any_pose_ = turning;
    size_ = taxicab_length(turning.low) + taxicab_length(turning.high) + taxicab_length(motion.oscillation.amplitude);
    top_speed_ = motion.top_speed(reach_);
  }

  [[nodiscard]] const RigidMotion& motion() const { return motion_; }
  [[nodiscard]] std::span<const Feature> features() const { return features_; }
  /// RigidMotion::beat().
  [[nodiscard]] double beat() const { return beat_; }
  [[nodiscard]] double top_speed() const { return top_speed_; }

  /// Holds all of it between two times, at any angle and in any part of its swing.
  [[nodiscard]] Bounds envelope(double from, double until) const {
    const Bounds moves = motion_.widest_shifts(from, until);
    return Bounds{any_pose_.low + moves.low, any_pose_.high + moves.high}.grown(blur(until));
  }
  /// Holds one feature between two times.
  [[nodiscard]] Bounds sweep_of(const Feature& feature, double from, double until) const {
    return motion_.sweep_of(feature.bounds(), from, until).grown(blur(until));
  }

  /// Calls `visit(feature, laps)` for each feature that may come into a box between two times, when it is shifted by
  /// `laps` periods. Some come twice.
  template <class Visit>
  void visit_near(const Bounds& box, double from, double until, const Visit& visit) const {
    for_each_lap(period_, envelope(from, until), box, [&](Vec2 laps) {
      const Bounds defined = motion_.preimage_of(box.shifted(-scaled(laps, period_)).grown(blur(until)), from, until);
      std::array<int, 16> seen{};
      seen.fill(-1);
      grid_.visit(defined, [&](int index) {
        if (std::exchange(seen[index % seen.size()], index) == index) return;
        if (features_[index].may_touch(defined)) visit(features_[index], laps);
      });
    });
  }

  /// Whether any of it that moves may come into a box at a time from `from` on.
  [[nodiscard]] bool may_sweep(const Bounds& box, double from) const {
    bool is_near = false;
    if (motion_.velocity == Vec2{}) {
      // A whole turn takes 4 pi beats.
      if (!motion_.is_still()) visit_near(box, from, from + 16 * beat_, [&](const Feature&, Vec2) { is_near = true; });
      return is_near;
    }
    const Bounds now = envelope(from, from);
    double first = 0;
    double last = kInfinity;
    for (int axis = 0; axis < 2; ++axis) {
      const double least = along(box.low - now.high, axis);
      const double most = along(box.high - now.low, axis);
      const double speed = along(motion_.velocity, axis);
      const double span = along(period_, axis);
      if (speed == 0 && (span > 0 ? std::ceil(least / span) * span > most : least > 0 || most < 0)) return false;
      if (speed == 0 || span > 0) continue;
      first = std::max(first, std::min(least / speed, most / speed));
      last = std::min(last, std::max(least / speed, most / speed));
    }
    return first <= last;
  }

 private:
  /// Far more than rounding can have moved it by a time.
  [[nodiscard]] double blur(double time) const { return 64 * kRounding * (size_ + top_speed_ * time); }

  RigidMotion motion_;
  std::vector<Feature> features_;
  FeatureGrid grid_;
  Vec2 period_;
  double beat_;
  double reach_ = 0;  ///< From the pivot.
  Bounds any_pose_;   ///< Before it is shifted.
  double size_ = 0;   ///< Bounds its coordinates.
  double top_speed_ = 0;
};

}  // namespace carom
