#include "frames/frame.hpp"

namespace carom::frames {

Bounds contents_bounds(const Frame& frame) {
  Bounds bounds;
  const auto include = [&bounds](Vec2 centre, auto reach) { bounds.include(Bounds{centre, centre}.grown(reach)); };
  for (std::size_t row = 0; row < frame.positions.size(); ++row) include(frame.positions[row], frame.cast().radii[row]);
  for (const BlockShape& block : frame.cast().blocks) include(frame.positions[block.row], block.size / 2);
  for (const Circle& peg : frame.scenery().pegs) include(peg.centre, peg.radius);
  for (const Circle& ring : frame.scenery().rings) include(ring.centre, ring.radius);
  for (const Segment& wall : frame.scenery().walls) {
    bounds.include(Bounds::spanning(wall.from, wall.to).grown(wall.thickness / 2));
  }
  for (const Zone& zone : frame.scenery().zones) {
    if (zone.kind == Zone::Kind::source) bounds.include(zone.region);
  }
  for (const Bounds& part : frame.ranks().each(bounds)) bounds.include(part);
  return bounds;
}

std::array<double, 2> size_range(const Cast& cast) {
  double least = kInfinity;
  double greatest = 0;
  const auto include = [&](double size) {
    if (size > 0) least = std::min(least, size);
    greatest = std::max(greatest, size);
  };
  for (const double radius : cast.radii) include(radius);
  for (const BlockShape& block : cast.blocks) {
    include(block.size.x / 2);
    include(block.size.y / 2);
  }
  least = cast.ranks.least(least);
  greatest = cast.ranks.most(greatest);
  return greatest > 0 ? std::array{least, greatest} : std::array{1.0, 1.0};
}

std::vector<double> sphere_radii(const Cast& cast) {
  std::vector<double> radii = cast.radii;
  for (const BlockShape& block : cast.blocks) {
    if (!block.hollow) radii[block.row] = std::min(block.size.x, block.size.y) / 2;
  }
  return radii;
}

}  // namespace carom::frames
