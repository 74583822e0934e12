// The bodies whose centres are near that of another.
#pragma once

#include "model/body_tree.hpp"

namespace carom {

/// The shortest of the periodic images of an offset between two points of the box.
inline Vec2 shortest_offset(Vec2 period, Vec2 offset) {
  for (int axis = 0; axis < 2; ++axis) {
    const double span = along(period, axis);
    double& part = along(offset, axis);
    if (span > 0 && std::abs(part) > span / 2) part -= std::copysign(span, part);
  }
  return offset;
}

struct Neighbour {
  Vec2 offset;
  Party id = 0;
};

/// Sets `found` to the other bodies whose centres are within `range`, each once, in its nearest image.
inline void find_neighbours(const Model& model, const BodyTree& tree, const BodyState& body, double range,
                            std::vector<Neighbour>& found) {
  const Vec2 period = model.period();
  found.clear();
  tree.near(model, Bounds{body.position, body.position}.grown(range), [&](const BodyState& other) {
    const Vec2 offset = shortest_offset(period, other.position - body.position);
    if (other.id != body.id && dot(offset, offset) < range * range) found.push_back({offset, other.id});
  });
  // A body is under half a period wide, so only a range past a quarter of one can meet it in two images.
  if ((period.x == 0 || 4 * range < period.x) && (period.y == 0 || 4 * range < period.y)) return;
  std::ranges::sort(found, {}, &Neighbour::id);
  const auto same_body = [](const Neighbour& a, const Neighbour& b) { return a.id == b.id; };
  found.erase(std::unique(found.begin(), found.end(), same_body), found.end());
}

}  // namespace carom
