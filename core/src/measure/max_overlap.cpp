#include "collision/overlap.hpp"
#include "measure/summary.hpp"
#include "parallel/loops.hpp"

namespace carom {
namespace {

/// Cuts a large world into strips of about equally many bodies, so that only one strip is copied at a time. Two bodies
/// that overlap share a point, and so both touch the strip that holds it.
std::vector<Bounds> strips_of(const Engine& engine) {
  const std::int64_t count = std::min<std::int64_t>(engine.body_count() >> 17U, 40);
  if (count < 2) return {kPlane};
  constexpr int kSampleStride = 251;
  std::vector<BodyState> sample =
      engine.bodies_where([](const BodyState& body) { return body.id % kSampleStride == 0; });
  if (sample.empty()) return {kPlane};
  std::array<std::vector<double>, 2> cuts;
  for (int axis = 0; axis < 2; ++axis) {
    std::ranges::sort(sample, {}, [axis](const BodyState& body) { return along(body.position, axis); });
    for (std::int64_t cut = 1; cut <= count; ++cut) {
      cuts[axis].push_back(along(sample[(sample.size() - 1) * cut / (count + 1)].position, axis));
    }
  }
  const int axis = cuts[0].back() - cuts[0].front() > cuts[1].back() - cuts[1].front() ? 0 : 1;
  std::vector<Bounds> strips{kPlane};
  for (const double cut : cuts[axis]) {
    along(strips.back().high, axis) = cut;
    along(strips.emplace_back(kPlane).low, axis) = cut;
  }
  return strips;
}

/// The greatest of some numbers, written as their sum.
struct Worst {
  double share = 0;
  friend Worst operator+(Worst a, Worst b) { return {std::max(a.share, b.share)}; }
};

Worst worst_overlap_of(const Model& model, const BodyTree& tree, const BodyState& body) {
  const double width = width_of(model.species[body.species]);
  Worst worst{deepest_fixed_overlap(model, placed(model, body)).depth / width};
  tree.near(model, bounds_of(model, body), [&](const BodyState& other) {
    if (other.id <= body.id) return;
    const double depth = overlap_depth(model, placed(model, body), placed(model, other));
    worst = worst + Worst{depth / std::min(width, width_of(model.species[other.species]))};
  });
  return worst;
}

/// A body that reaches over a seam is in the strips on both sides of it.
bool is_in_strip(const Model& model, const BodyState& body, const Bounds& strip) {
  return model.box.touches_in_any_image(bounds_of(model, body), model.box.clipped(strip));
}

}  // namespace

double max_overlap(const Engine& engine) {
  const Model& model = engine.model();
  Worst worst;
  for (const Bounds& strip : strips_of(engine)) {
    engine.execute([&] {
      const BodyTree tree(model,
                          engine.bodies_where([&](const BodyState& body) { return is_in_strip(model, body, strip); }));
      worst = worst + sum_over_indices(std::ssize(tree.bodies()), [&](std::int64_t index) {
                return worst_overlap_of(model, tree, tree.bodies()[index]);
              });
    });
  }
  return worst.share;
}

}  // namespace carom
