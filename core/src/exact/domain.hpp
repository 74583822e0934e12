// The tiles that one pass may change.
#pragma once

#include "exact/tiling.hpp"

namespace carom::exact {

class Domain {
 public:
  Domain() = default;
  /// All under one node.
  explicit Domain(Node& node) : node_(&node) {}
  /// All under a group of blocks.
  explicit Domain(std::span<Node* const> blocks) : blocks_(blocks) {}

  [[nodiscard]] bool is_group() const { return node_ == nullptr; }
  /// The tile of a domain that is one leaf, or null.
  [[nodiscard]] Tile* only_tile() const { return is_group() ? nullptr : node_->tile.get(); }
  [[nodiscard]] bool holds(const Tile& tile) const {
    return is_group() ? std::ranges::find(blocks_, tile.block) != blocks_.end() : node_->holds(tile);
  }
  [[nodiscard]] Bounds bounds() const {
    Bounds all;
    for (const Node* node : nodes()) all.include(node->bounds());
    return all;
  }
  template <class Visit>
  void for_each_tile_touching(const Bounds& box, Visit& visit) const {
    for (const Node* node : nodes()) node->for_each_tile_touching(box, visit);
  }
  /// Makes the domain's nodes above a tile reach as far as it does.
  void follow(const Tile& tile) const {
    for (Node *node = tile.node, *top = is_group() ? tile.block : node_; node != top;) {
      node = node->parent;
      node->reach.include(tile.bounds());
    }
  }
  [[nodiscard]] std::span<Node* const> nodes() const { return is_group() ? blocks_ : std::span(&node_, 1); }

 private:
  Node* node_ = nullptr;
  std::span<Node* const> blocks_;
};

}  // namespace carom::exact
