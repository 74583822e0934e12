// Finding bodies by place, outside the solvers.
#pragma once

#include <vector>

#include "model/body_state.hpp"

namespace carom {

/// A k-d tree of bounding boxes over bodies that stand still. It splits by count and not by distance, so giants,
/// clusters and far-flung bodies cost what a uniform gas does.
class BodyTree {
 public:
  BodyTree(const Model& model, std::vector<BodyState> bodies);

  /// Neighbours are close in this order.
  [[nodiscard]] std::span<const BodyState> bodies() const { return bodies_; }

  /// Calls `visit` with each body whose bounds touch `box` or a periodic image of it.
  template <class Visit>
  void near(const Model& model, const Bounds& box, const Visit& visit) const {
    model.box.for_each_image(box, [&](const Bounds& image) {
      descend(1, bodies_, image, [&](std::span<const BodyState> leaf) {
        for (const BodyState& body : leaf) {
          if (bounds_of(model, body).overlaps(image)) visit(body);
        }
      });
    });
  }

 private:
  static constexpr std::size_t kLeafBodies = 8;

  void build(const Model& model, std::size_t node, std::span<BodyState> bodies);

  template <class Visit>
  void descend(std::size_t node, std::span<const BodyState> bodies, const Bounds& box, const Visit& visit) const {
    if (!bounds_[node].overlaps(box)) return;
    if (bodies.size() <= kLeafBodies) return visit(bodies);
    descend(2 * node, bodies.first(bodies.size() / 2), box, visit);
    descend(2 * node + 1, bodies.subspan(bodies.size() / 2), box, visit);
  }

  std::vector<BodyState> bodies_;
  std::vector<Bounds> bounds_;  ///< The root is at 1, and the halves of node n are at 2n and 2n + 1.
};

/// Trees that bodies can be added to, a few at a time. Each is at least twice the size of the next, so a body is
/// sorted anew only a logarithmic number of times.
class BodyForest {
 public:
  void add(const Model& model, BodyTree tree);
  void clear() { trees_.clear(); }
  [[nodiscard]] std::span<const BodyTree> trees() const { return trees_; }

 private:
  std::vector<BodyTree> trees_;
};

}  // namespace carom
