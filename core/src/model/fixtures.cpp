#include "model/fixtures.hpp"

#include <set>
#include <stdexcept>
#include <string>
#include <tuple>

#include "model/tolerance.hpp"

namespace carom {
namespace {

/// Adds each periodic image of a feature that is within half a period of the box: no body reaches further.
void add_images(std::vector<Feature>& features, const Feature& feature, Vec2 period) {
  const Bounds bounds = feature.bounds();
  Vec2 first;
  Vec2 count{1, 1};
  for (int axis = 0; axis < 2; ++axis) {
    const double span = along(period, axis);
    if (span == 0) continue;
    along(first, axis) = std::ceil(-0.5 - along(bounds.high, axis) / span);
    along(count, axis) = std::floor(1.5 - along(bounds.low, axis) / span) - along(first, axis) + 1;
  }
  if (!(static_cast<double>(features.size()) + count.x * count.y <= Fixtures::kMostFeatures)) {
    throw std::length_error("walls, pegs and rings come to more than " + std::to_string(Fixtures::kMostFeatures) +
                            " pieces, counting their periodic images");
  }
  for (int row = 0; row < count.y; ++row) {
    for (int column = 0; column < count.x; ++column) {
      features.push_back(feature);
      features.back().centre += scaled({first.x + column, first.y + row}, period);
    }
  }
}

void add_circles(std::vector<Feature>& features, std::span<const CircleShape> circles, Origin::Kind kind, Vec2 period) {
  for (std::uint32_t index = 0; index < circles.size(); ++index) {
    add_images(features,
               {.centre = circles[index].centre,
                .radius = circles[index].radius,
                .origin = {kind, index},
                .kind = kind == Origin::Kind::ring ? Feature::Kind::ring : Feature::Kind::disk},
               period);
  }
}

/// Walls that share a point share its tip, which belongs to the first of them.
void add_tips(std::vector<Feature>& features, std::span<const WallShape> walls, Vec2 period) {
  std::set<std::tuple<double, double, double>> seen;
  for (std::uint32_t index = 0; index < walls.size(); ++index) {
    const WallShape& wall = walls[index];
    for (const Vec2 point : wall.points) {
      if (!seen.emplace(point.x, point.y, wall.thickness).second) continue;
      add_images(features, {.centre = point, .radius = wall.thickness / 2, .origin = {Origin::Kind::wall, index}},
                 period);
    }
  }
}

void add_faces(std::vector<Feature>& features, const WallShape& wall, std::uint32_t index, Vec2 period) {
  const std::size_t count = wall.points.size();
  for (std::size_t end = 1; end < count + (wall.closed && count > 2 ? 1 : 0); ++end) {
    const Vec2 from = wall.points[end - 1];
    const Vec2 to = wall.points[end % count];
    const double span = length(to - from);
    if (span == 0) continue;
    add_images(features,
               {.centre = (from + to) * 0.5,
                .direction = (to - from) / span,
                .half_length = span / 2,
                .radius = wall.thickness / 2,
                .origin = {Origin::Kind::wall, index},
                .kind = Feature::Kind::face},
               period);
  }
}

/// Appends the directions in which a face runs on from a tip that lies on it.
void add_shoulders(std::vector<Vec2>& shoulders, const Feature& tip, const Feature& face) {
  if (face.kind != Feature::Kind::face || face.radius < tip.radius) return;
  const double slack = rounding_at(face.centre, face.half_length);
  const Vec2 apart = tip.centre - face.centre;
  const double place = dot(apart, face.direction);
  if (std::abs(cross(face.direction, apart)) > slack || std::abs(place) > face.half_length + slack) return;
  if (place < face.half_length - slack) shoulders.push_back(face.direction);
  if (place > slack - face.half_length) shoulders.push_back(-face.direction);
}

}  // namespace

Fixtures::Fixtures(const FixedShapes& shapes, Vec2 period) {
  for (const WallShape& wall : shapes.walls) surfaces_[0].push_back(wall.surface);
  for (const CircleShape& peg : shapes.pegs) surfaces_[1].push_back(peg.surface);
  for (const CircleShape& ring : shapes.rings) surfaces_[2].push_back(ring.surface);

  // Of impacts at one instant the last feature's comes first. That should be a face's, whose normal is exact.
  add_tips(features_, shapes.walls, period);
  const std::size_t tip_count = features_.size();
  add_circles(features_, shapes.pegs, Origin::Kind::peg, period);
  add_circles(features_, shapes.rings, Origin::Kind::ring, period);
  for (std::uint32_t index = 0; index < shapes.walls.size(); ++index) {
    add_faces(features_, shapes.walls[index], index, period);
  }
  grid_ = FeatureGrid(features_);

  for (Feature& tip : std::span(features_).first(tip_count)) {
    tip.first_shoulder = static_cast<std::uint32_t>(shoulders_.size());
    grid_.visit({tip.centre, tip.centre}, [&](int index) { add_shoulders(shoulders_, tip, features_[index]); });
    tip.shoulder_count = static_cast<std::uint32_t>(shoulders_.size()) - tip.first_shoulder;
  }
}

}  // namespace carom
