// One sub-step: drift, kick, and one correction of every impulse.
#include "contact/joint.hpp"

namespace carom::contact {
namespace {

Extremes begin_substep(Slice& slice, Run places, std::span<const std::uint32_t> blocks) {
  const auto part = [](auto& items, Run run) { return std::span(items).subspan(run.begin, run.end - run.begin); };
  Extremes extremes;
  if (slice.substep == 0) {
    for (const Mover& mover : part(slice.work.movers, places)) {
      extremes.include({.speed_squared = mover.vx * mover.vx + mover.vy * mover.vy});
    }
    return extremes;
  }
  // Gravity pulls all balls alike.
  const auto move_until = [&](std::uint32_t end) {
    if (end == places.begin) return;
    const Run run{std::exchange(places.begin, end), end};
    const auto [pull_x, pull_y] = slice.pull(run.begin);
    extremes.include(move_on(part(slice.work.movers, run), part(slice.work.coasts, run), pull_x, pull_y));
  };
  for (const std::uint32_t block : blocks) {
    move_until(block);
    move_until(block + 1);
  }
  move_until(places.end);
  return extremes;
}

}  // namespace

void take_substep(Slice& slice, Node node) {
  Workspace& work = slice.work;
  Patch& patch = work.patches[node];
  if (work.tiling.is_tile(node)) {
    patch.extremes = begin_substep(slice, work.tiling.tile(node).places, patch.blocks);
  } else {
    patch.extremes = {};
    for (const Node half : {2 * node, 2 * node + 1}) {
      patch.extremes.include(work.patches[half].extremes);
      patch.left_out_hit = patch.left_out_hit || work.patches[half].left_out_hit;
      if (!work.patches[half].jam.empty()) patch.jam = work.patches[half].jam;
    }
  }
  patch.hits.clear();
  patch.extremes.include(solve_contacts(patch.batches, work.movers, slice.plan.softness, patch.hits));
  for (const std::uint32_t index : patch.hits) solve_lane(slice, patch, index);
  for (Joint& joint : patch.joints) {
    joint.total += joint.impulse;
    solve_joint(slice, patch, joint);
  }
}

}  // namespace carom::contact
