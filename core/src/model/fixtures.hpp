// Fixed geometry: walls, pegs and rings.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/feature_grid.hpp"

namespace carom {

/// A polyline, solid from both sides, with round tips. Repeated points are harmless.
struct WallShape {
  std::vector<Vec2> points;
  double thickness = 0;
  bool closed = false;
  Surface surface;
};

struct CircleShape {
  Vec2 centre;
  double radius = 0.5;
  Surface surface;
};

struct FixedShapes {
  std::vector<WallShape> walls;
  std::vector<CircleShape> pegs;
  std::vector<CircleShape> rings;
};

/// Fixed shapes cut into features and entered in a grid. To add or remove a shape, build it again.
class Fixtures {
 public:
  /// A point of a wall makes two features, and a periodic axis doubles them, or more if a wall spans many periods.
  static constexpr int kMostFeatures = 20'000'000;

  Fixtures() = default;
  /// `period` is Model::period(). Throws std::length_error past kMostFeatures.
  Fixtures(const FixedShapes& shapes, Vec2 period);

  [[nodiscard]] bool empty() const { return features_.empty(); }
  [[nodiscard]] int feature_count() const { return static_cast<int>(features_.size()); }
  [[nodiscard]] const Feature& feature(int index) const { return features_[index]; }
  [[nodiscard]] const FeatureGrid& grid() const { return grid_; }

  [[nodiscard]] const Surface& surface(const Feature& feature) const {
    return surfaces_[static_cast<std::size_t>(feature.origin.kind)][feature.origin.index];
  }

  /// The directions in which walls run on from a tip. They hide it from that side, so that a joint is no bump.
  [[nodiscard]] std::span<const Vec2> shoulders(const Feature& tip) const {
    return std::span(shoulders_).subspan(tip.first_shoulder, tip.shoulder_count);
  }

 private:
  std::vector<Feature> features_;
  std::vector<Vec2> shoulders_;
  std::array<std::vector<Surface>, 3> surfaces_;
  FeatureGrid grid_;
};

/// Whether a tip can be touched by something that lies in the direction `outward` from it.
inline bool is_exposed(std::span<const Vec2> shoulders, Vec2 outward) {
  return std::ranges::none_of(shoulders, [outward](Vec2 shoulder) { return dot(shoulder, outward) > 0; });
}

}  // namespace carom
