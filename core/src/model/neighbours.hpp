// The bodies whose centres are near that of another.
#pragma once

#include "model/body_tree.hpp"

namespace carom {

struct Neighbour {
  Vec2 offset;
  Party id = 0;
};

/// Sets `found` to the other bodies whose centres are within `range`, each once, in its nearest image.
inline void find_neighbours(const Model& model, const BodyTree& tree, const BodyState& body, double range,
                            std::vector<Neighbour>& found) {
  const Vec2 period = model.box.period();
  found.clear();
  tree.near(model, Bounds{body.position, body.position}.grown(range), [&](const BodyState& other) {
    const Vec2 offset = model.box.shortest_offset(other.position - body.position);
    if (other.id != body.id && dot(offset, offset) < range * range) found.push_back({offset, other.id});
  });
  // A body is under half a period wide, so only a range past a quarter of one can meet it in two images.
  if ((period.x == 0 || 4 * range < period.x) && (period.y == 0 || 4 * range < period.y)) return;
  std::ranges::sort(found, {}, &Neighbour::id);
  const auto same_body = [](const Neighbour& a, const Neighbour& b) { return a.id == b.id; };
  found.erase(std::unique(found.begin(), found.end(), same_body), found.end());
}

}  // namespace carom
