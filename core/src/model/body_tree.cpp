#include "model/body_tree.hpp"

#include <bit>

#include "parallel/tasks.hpp"

namespace carom {

BodyTree::BodyTree(const Model& model, std::vector<BodyState> bodies)
    : bodies_(std::move(bodies)), bounds_(2 * std::bit_ceil((bodies_.size() + kLeafBodies - 1) / kLeafBodies)) {
  build(model, 1, bodies_);
}

void BodyTree::build(const Model& model, std::size_t node, std::span<BodyState> bodies) {
  if (bodies.size() <= kLeafBodies) {
    for (const BodyState& body : bodies) bounds_[node].include(bounds_of(model, body));
    return;
  }
  Bounds cell;
  for (const BodyState& body : bodies) cell.include(body.position);
  const std::size_t half = bodies.size() / 2;
  const auto split_by = [&](auto before) {
    std::nth_element(bodies.begin(), bodies.begin() + static_cast<std::ptrdiff_t>(half), bodies.end(), before);
  };
  if (cell.size().x > cell.size().y) {
    split_by([](const BodyState& a, const BodyState& b) { return a.position.x < b.position.x; });
  } else {
    split_by([](const BodyState& a, const BodyState& b) { return a.position.y < b.position.y; });
  }
  const auto build_low = [&] { build(model, 2 * node, bodies.first(half)); };
  const auto build_high = [&] { build(model, 2 * node + 1, bodies.subspan(half)); };
  constexpr std::size_t kBodiesWorthATask = 4096;
  if (bodies.size() >= kBodiesWorthATask) {
    fork_join(build_low, build_high);
  } else {
    build_low();
    build_high();
  }
  bounds_[node] = bounds_[2 * node];
  bounds_[node].include(bounds_[2 * node + 1]);
}

void BodyForest::add(const Model& model, BodyTree tree) {
  while (!trees_.empty() && trees_.back().bodies().size() < 2 * tree.bodies().size()) {
    std::vector<BodyState> merged(tree.bodies().begin(), tree.bodies().end());
    merged.insert(merged.end(), trees_.back().bodies().begin(), trees_.back().bodies().end());
    tree = BodyTree(model, std::move(merged));
    trees_.pop_back();
  }
  if (!tree.bodies().empty()) trees_.push_back(std::move(tree));
}

}  // namespace carom
