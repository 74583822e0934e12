// The broadphase of the contact solver: a balanced tree of tiles, each with a uniform grid.
#pragma once

#include "broadphase/grid.hpp"
#include "contact/state.hpp"
#include "model/tolerance.hpp"
#include "parallel/per_thread.hpp"
#include "parallel/tasks.hpp"

namespace carom::contact {

/// The scales that make floats and tolerances free of units.
struct Scales {
  double width = kInfinity;  ///< Of the smallest body.
  double mass = kInfinity;   ///< Of the lightest.
};

/// What the hot loops need of a body's species, in the units of Scales.
struct Build {
  double inverse_mass;
  float radius;
  float friction;  ///< Negative for a block or a frame.

  [[nodiscard]] bool is_ball() const { return friction >= 0; }
};

struct Tile {
  Run places{};
  Grid grid;  ///< Of all but the few largest bodies, which come after the others.
  Vec2 origin;
  double per_length = 1;
  float largest_radius = 0;  ///< In the grid.

  [[nodiscard]] float x_of(double x) const { return static_cast<float>((x - origin.x) * per_length); }
  [[nodiscard]] float y_of(double y) const { return static_cast<float>((y - origin.y) * per_length); }
  [[nodiscard]] std::uint32_t first_large() const { return places.begin + grid.size(); }
};

/// The tree and the order of the bodies follow from their ids and positions alone, and not from threads or history.
/// So whatever is done in that order is repeatable.
class Tiling {
 public:
  /// Copies the bodies to `sorted`. The tiling refers to that and to the model until the next call.
  void sort(const Model& model, const Scales& scales, std::span<const Body> bodies, std::vector<Body>& sorted);

  [[nodiscard]] Node node_count() const { return 2 * first_tile(); }
  [[nodiscard]] Node first_tile() const { return static_cast<Node>(tiles_.size()); }
  [[nodiscard]] bool is_tile(Node node) const { return node >= first_tile(); }
  [[nodiscard]] const Tile& tile(Node node) const { return tiles_[node - first_tile()]; }
  [[nodiscard]] std::span<const Tile> tiles() const { return tiles_; }
  [[nodiscard]] const Bounds& bounds(Node node) const { return bounds_[node]; }
  [[nodiscard]] const Build& build(std::uint32_t place) const { return builds_[place]; }

  /// Holds a body where it is now.
  [[nodiscard]] Bounds bounds_of(std::uint32_t place) const {
    const Body& body = bodies_[place];
    const Bounds centre{body.position, body.position};
    if (!builds_[place].is_ball()) return centre.grown(model_->species[body.species].half_size);
    return centre.grown(builds_[place].radius * length_);
  }

  /// Calls `visit` with the place of each body under `node` that touches `box`. One that has moved since the sort is
  /// found if it touched the box then as well.
  template <class Visit>
  void visit_near(Node node, const Bounds& box, const Visit& visit) const {
    if (!bounds_[node].overlaps(box)) return;
    if (!is_tile(node)) {
      visit_near(2 * node, box, visit);
      visit_near(2 * node + 1, box, visit);
      return;
    }
    const auto test = [&](std::uint32_t place) {
      if (bounds_of(place).overlaps(box)) visit(place);
    };
    const Tile& leaf = tile(node);
    const Bounds wide = box.grown(leaf.largest_radius * length_);
    leaf.grid.for_each_in(
        {leaf.x_of(wide.low.x), leaf.y_of(wide.low.y), leaf.x_of(wide.high.x), leaf.y_of(wide.high.y)},
        [&](std::uint32_t index) { test(leaf.places.begin + index); });
    for (std::uint32_t place = leaf.first_large(); place < leaf.places.end; ++place) test(place);
  }

  /// Calls `task` with every node after its halves. Nodes that run at once have no body in common.
  template <class Task>
  void upwards(const Task& task, Node node = kRoot) const {
    if (!is_tile(node)) fork_join([&] { upwards(task, 2 * node); }, [&] { upwards(task, 2 * node + 1); });
    task(node);
  }

  /// The same, with every node before its halves.
  template <class Task>
  void downwards(const Task& task, Node node = kRoot) const {
    task(node);
    if (!is_tile(node)) fork_join([&] { downwards(task, 2 * node); }, [&] { downwards(task, 2 * node + 1); });
  }

 private:
  struct Split {
    int axis = 0;
    double at = 0;
  };
  struct Scratch {
    std::vector<Build> builds;
    std::vector<float> x, y, ranked;
    std::vector<std::uint32_t> place, source;
  };

  void choose_splits(std::span<Vec2> sample, Node node);
  void deal_to_tiles();
  void sort_tile(Node node, const Scales& scales, Scratch& scratch, std::span<Body> sorted);
  FloatBox lay_out_grid(Tile& tile, Scratch& scratch) const;

  const Model* model_ = nullptr;
  std::span<const Body> bodies_;
  double length_ = 1;
  std::vector<Tile> tiles_;
  std::vector<Split> splits_;
  std::vector<Bounds> bounds_;
  std::vector<Build> builds_;
  std::vector<Node> tile_of_;
  std::vector<std::uint32_t> dealt_;  ///< The old places of the bodies of each tile.
  PerThread<Scratch> scratches_;
};

/// Calls `task` with runs that cover 0 to `count` - 1, from several threads at once.
template <class Task>
void for_each_run(std::size_t count, const Task& task) {
  constexpr std::size_t kLength = 4096;
  for_each_index((count + kLength - 1) / kLength, [&](std::size_t run) {
    task(Run{static_cast<std::uint32_t>(run * kLength),
             static_cast<std::uint32_t>(std::min(count, (run + 1) * kLength))});
  });
}

}  // namespace carom::contact
