// One sub-step: drift, kick, and one correction of every impulse.
#include "contact/joint.hpp"

namespace carom::contact {
namespace {

/// Ends the last sub-step with its drift, and begins the next with a first guess at its kick.
///
/// A body in free flight follows its parabola. One that was pressed goes straight at its new velocity, which can only
/// lose energy, and then gets the same change of velocity again: that is the warm start, with no pass over contacts.
void move_on(Mover& mover, Coast& coast) {
  const float airborne = mover.pressed == 0 ? 1.0F : 0.0F;
  const float pull_x = airborne * coast.pull_x;
  const float pull_y = airborne * coast.pull_y;
  const Mover last = mover;
  mover.x += last.vx - 0.5F * pull_x;
  mover.y += last.vy - 0.5F * pull_y;
  mover.vx += pull_x + (1 - airborne) * (last.vx - coast.vx);
  mover.vy += pull_y + (1 - airborne) * (last.vy - coast.vy);
  mover.rim += (1 - airborne) * (last.rim - coast.rim);
  mover.pressed = 0;
  coast = {last.vx, last.vy, last.rim, airborne, coast.pull_x, coast.pull_y};
}

Extremes begin_substep(Slice& slice, Run places) {
  Extremes extremes;
  Mover* const movers = slice.work.movers.data();
  Coast* const coasts = slice.work.coasts.data();
  const bool first = slice.substep == 0;
  for (std::uint32_t place = places.begin; place < places.end; ++place) {
    Mover& mover = movers[place];
    if (!first) move_on(mover, coasts[place]);
    extremes.include({mover.vx * mover.vx + mover.vy * mover.vy, mover.x * mover.x + mover.y * mover.y});
  }
  return extremes;
}

}  // namespace

void take_substep(Slice& slice, Node node) {
  Workspace& work = slice.work;
  Patch& patch = work.patches[node];
  if (work.tiling.is_tile(node)) {
    patch.extremes = begin_substep(slice, work.tiling.tile(node).places);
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
