// The broadphase of the contact solver: a balanced tree of tiles, each with a uniform grid of sweeps.
#pragma once

#include "broadphase/grid.hpp"
#include "contact/plan.hpp"
#include "parallel/per_thread.hpp"
#include "parallel/tasks.hpp"

namespace carom::contact {

struct Tile {
  Run places{};
  Grid grid;  ///< By the middle of each sweep. The few largest sweeps stay out of it, and come after the others.
  Vec2 origin;
  double per_length = 1;
  double margin = 0;  ///< How far a sweep in the grid reaches from its middle.
  /// The sweeps that are not where the grid says: the large ones, and those that have been renewed.
  std::vector<std::pair<Bounds, std::uint32_t>> strays;

  [[nodiscard]] float x_of(double x) const { return static_cast<float>((x - origin.x) * per_length); }
  [[nodiscard]] float y_of(double y) const { return static_cast<float>((y - origin.y) * per_length); }
  [[nodiscard]] std::uint32_t first_large() const { return places.begin + grid.size(); }
};

/// The tree and the order of the bodies follow from their ids and states alone, and not from the threads. So whatever
/// is done in that order is repeatable.
class Tiling {
 public:
  /// Finds the order of the bodies. A place is one in that order.
  void sort(const Model& model, const Plan& plan, std::span<const Body> bodies);
  /// For each place, where its body was before.
  [[nodiscard]] std::span<const std::uint32_t> sources() const { return sources_; }
  /// Gives a body a new sweep from `time` on.
  void renew(std::uint32_t place, const Sweep& sweep, double time);

  [[nodiscard]] Node node_count() const { return 2 * first_tile(); }
  [[nodiscard]] Node first_tile() const { return static_cast<Node>(tiles_.size()); }
  [[nodiscard]] bool is_tile(Node node) const { return node >= first_tile(); }
  [[nodiscard]] const Tile& tile(Node node) const { return tiles_[node - first_tile()]; }
  [[nodiscard]] Node tile_of(std::uint32_t place) const;
  [[nodiscard]] const Bounds& bounds(Node node) const { return bounds_[node]; }
  /// Null for a body that still has Plan::first_sweep(), which is cheaper to make again than to keep.
  [[nodiscard]] const Sweep* renewed_sweep(std::uint32_t place) const {
    return renewal_of_[place] == kNotRenewed ? nullptr : &renewals_[renewal_of_[place]].sweep;
  }

  /// Calls `visit` with the place and the sweep of each body under `node` whose sweep touches `box` from `time` on.
  /// One whose sweep has been renewed may come twice.
  template <class SweepOf, class Visit>
  void visit_near(Node node, const Bounds& box, double time, const SweepOf& sweep_of, const Visit& visit) const {
    if (!bounds_[node].overlaps(box)) return;
    if (!is_tile(node)) {
      visit_near(2 * node, box, time, sweep_of, visit);
      visit_near(2 * node + 1, box, time, sweep_of, visit);
      return;
    }
    const Tile& leaf = tile(node);
    const Bounds wide = box.grown(leaf.margin);
    leaf.grid.for_each_in(
        {leaf.x_of(wide.low.x), leaf.y_of(wide.low.y), leaf.x_of(wide.high.x), leaf.y_of(wide.high.y)},
        [&](std::uint32_t index) {
          const std::uint32_t place = leaf.places.begin + index;
          if (const Sweep& sweep = sweep_of(place); sweep.bounds(time).overlaps(box)) visit(place, sweep);
        });
    for (const auto& [bounds, place] : leaf.strays) {
      if (bounds.overlaps(box)) visit(place, sweep_of(place));
    }
  }

  /// Calls `task` with every node after its halves. Nodes that run at once have no body in common.
  template <class Task>
  void upwards(const Task& task, Node node = kRoot) const {
    if (!is_tile(node)) fork_join([&] { upwards(task, 2 * node); }, [&] { upwards(task, 2 * node + 1); });
    task(node);
  }

 private:
  struct Split {
    int axis = 0;
    double at = 0;
  };
  struct Renewal {
    Sweep sweep;
    std::size_t stray;  ///< In its tile.
  };
  static constexpr std::uint32_t kNotRenewed = ~std::uint32_t{0};
  struct Scratch {
    std::vector<Bounds> bounds;
    std::vector<float> x, y;
    std::vector<double> sizes, ranked;
    std::vector<std::uint32_t> place, source;
  };

  void choose_splits(std::span<Vec2> sample, Node node);
  void deal_to_tiles(std::span<const Body> bodies);
  void sort_tile(const Model& model, const Plan& plan, Node node, std::span<const Body> bodies);
  static FloatBox lay_out_grid(Tile& tile, Scratch& scratch);

  std::vector<Tile> tiles_;
  std::vector<Split> splits_;
  std::vector<Bounds> bounds_;
  UnsetList<std::uint32_t> sources_;
  UnsetList<std::uint32_t> renewal_of_;  ///< By place.
  std::vector<Renewal> renewals_;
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
