// The end of a slice: from its floats back to bodies and grips.
#include "contact/joint.hpp"

namespace carom::contact {
namespace {

/// Calls `visit` with each lane of a patch's batches whose balls have touched: its batch, its lane and its index.
template <class Visit>
void for_each_touching(Patch& patch, const Visit& visit) {
  for (std::uint32_t index = 0; index < patch.batches.size(); ++index) {
    ContactBatch& batch = patch.batches[index];
    std::uint32_t touching = 0;
    for (std::uint32_t lane = 0; lane < ContactBatch::kLanes; ++lane) {
      touching |= static_cast<std::uint32_t>(batch.calm_speed[lane] != ContactBatch::kApart) << lane;
    }
    for (; touching != 0; touching &= touching - 1) {
      const auto lane = static_cast<std::uint32_t>(std::countr_zero(touching));
      visit(batch, lane, index * ContactBatch::kLanes + lane);
    }
  }
}

/// Gives bodies an impulse in double precision, so that momentum is kept to the rounding of doubles.
void hand_over(Slice& slice, std::uint32_t first, std::uint32_t second, Vec2 impulse) {
  slice.state.bodies[first].velocity += scaled(give_of(slice, first).per_axis, impulse);
  if (second != kNoPlace) slice.state.bodies[second].velocity -= scaled(give_of(slice, second).per_axis, impulse);
}

void store_batches(Slice& slice, Patch& patch) {
  const double speed_unit = slice.plan.speed_unit();
  const Tiling& tiling = slice.work.tiling;
  for_each_touching(patch, [&](const ContactBatch& batch, std::uint32_t lane, std::uint32_t index) {
    const std::uint32_t first = batch.first[lane];
    const std::uint32_t second = batch.second[lane];
    const Vec2 total = Vec2{batch.total_x[lane], batch.total_y[lane]} * speed_unit;
    if (total != Vec2{}) {
      slice.state.bodies[first].velocity += total * tiling.build(first).inverse_mass;
      slice.state.bodies[second].velocity -= total * tiling.build(second).inverse_mass;
      slice.work.marks[first] = slice.work.marks[second] = 1;
    }
    if (batch.impulse_x[lane] != 0 || batch.impulse_y[lane] != 0 || patch.last_hits[index] == slice.substep) return;
    const Mover& a = slice.work.movers[first];
    const Mover& b = slice.work.movers[second];
    const double distance = length({batch.apart_x[lane] + (b.x - a.x), batch.apart_y[lane] + (b.y - a.y)});
    if (distance > a.radius + b.radius + kTouchingGap) patch.last_hits[index] = kParted;
  });
}

void store_joint(Slice& slice, Joint& joint) {
  if (joint.total != Vec2{}) {
    hand_over(slice, joint.first, joint.second, joint.total * slice.plan.speed_unit());
    for (const std::uint32_t place : {joint.first, joint.second}) {
      if (give_of(slice, place).per_axis != Vec2{}) slice.work.marks[place] = 1;
    }
  }
  if (!joint.touching || joint.impulse != Vec2{} || joint.last_hit == slice.substep) return;
  const std::optional<Contact> contact = contact_of(slice, joint);
  joint.touching = contact && contact->gap <= kTouchingGap;
}

Vec2 acceleration_of(const Slice& slice, std::uint32_t place) {
  const Vec2 gravity = slice.model.gravity;
  return slice.work.tiling.build(place).is_ball() ? gravity : scaled(gravity, slice.species(place).mobility);
}

void store_bodies(Slice& slice, Node tile) {
  const double substep = slice.plan.substep;
  const double before_last = slice.substep * substep;
  const Run places = slice.work.tiling.tile(tile).places;
  for (std::uint32_t place = places.begin; place < places.end; ++place) {
    Body& body = slice.state.bodies[place];
    const Vec2 acceleration = acceleration_of(slice, place);
    // A body that nothing touched has no use for the floats.
    if (std::exchange(slice.work.marks[place], 0) == 0) {
      body.position += (body.velocity + acceleration * (0.5 * before_last)) * before_last;
    } else {
      body.position = slice.position(place);
      const Mover& mover = slice.work.movers[place];
      double& spin = slice.state.spins[body.id];
      const float first_rim = static_cast<float>(spin * substep) * mover.radius;
      if (mover.rim != first_rim) spin = mover.rim / (mover.radius * substep);
    }
    body.velocity += acceleration * (before_last + substep);
    body.tile = tile;
  }
}

/// Takes back the contact forces of the part of the last sub-step that was not reached.
void take_back(Slice& slice, Patch& patch, double unreached) {
  const auto undo = [&](Joint& joint) {
    joint.total -= joint.impulse * unreached;
    hand_over(slice, joint.first, joint.second, joint.impulse * (-unreached * slice.plan.speed_unit()));
    for (const std::uint32_t place : {joint.first, joint.second}) {
      if (place == kNoPlace) continue;
      slice.state.spins[slice.state.bodies[place].id] -=
          unreached * give_of(slice, place).rim * joint.drag / (slice.work.movers[place].radius * slice.plan.substep);
    }
  };
  for_each_touching(patch, [&](ContactBatch& batch, std::uint32_t lane, std::uint32_t) {
    Joint joint = joint_of(slice, batch, lane);
    undo(joint);
    batch.total_x[lane] = static_cast<float>(joint.total.x);
    batch.total_y[lane] = static_cast<float>(joint.total.y);
  });
  std::ranges::for_each(patch.joints, undo);
}

/// From the separations as they were listed. Hits have already booked how far theirs had changed.
double virial_of(const Slice& slice, Patch& patch) {
  double virial = 0;
  for_each_touching(patch, [&](const ContactBatch& batch, std::uint32_t lane, std::uint32_t) {
    virial -= dot({batch.total_x[lane], batch.total_y[lane]}, {batch.apart_x[lane], batch.apart_y[lane]});
  });
  virial *= slice.plan.scales.width;
  for (const Joint& joint : patch.joints) {
    if (joint.second != kNoPlace) virial -= dot(joint.total, apart_at_start(slice, joint));
  }
  return virial * slice.plan.impulse_unit();
}

void drift(Slice& slice, Run places, double share) {
  const double substep = slice.plan.substep;
  for (std::uint32_t place = places.begin; place < places.end; ++place) {
    if (std::exchange(slice.work.marks[place], 0) != 0) continue;
    Body& body = slice.state.bodies[place];
    const Vec2 kick = acceleration_of(slice, place) * substep;
    body.position += (body.velocity + kick * (0.5 * share - kick_behind(slice, place))) * (share * substep);
    body.velocity -= kick * (1 - share);
  }
}

void wrap(Slice& slice, Run places) {
  for (std::uint32_t place = places.begin; place < places.end; ++place) {
    slice.state.bodies[place].position = slice.model.box.wrapped(slice.state.bodies[place].position);
  }
}

}  // namespace

void store_motion(Slice& slice, Node node) {
  Patch& patch = slice.work.patches[node];
  store_batches(slice, patch);
  for (Joint& joint : patch.joints) store_joint(slice, joint);
  if (slice.work.tiling.is_tile(node)) store_bodies(slice, node);
}

void store_grips(Slice& slice, Node node) {
  Patch& patch = slice.work.patches[node];
  PairSet<Grip>& grips = slice.grips[node];
  std::size_t most = patch.joints.size();
  for (const ContactBatch& batch : patch.batches)
    most += kLanes - std::ranges::count(batch.calm_speed, ContactBatch::kApart);
  grips.clear_for(most);
  for_each_touching(patch, [&](const ContactBatch& batch, std::uint32_t lane, std::uint32_t index) {
    if (patch.last_hits[index] == kParted) return;
    const Party a = slice.state.bodies[batch.first[lane]].id;
    const Party b = slice.state.bodies[batch.second[lane]].id;
    const auto sign = static_cast<float>(2 * static_cast<int>(a > b) - 1);
    const Vec2 apart = Vec2{batch.apart_x[lane], batch.apart_y[lane]} * (sign * slice.plan.scales.width);
    grips.insert({std::min(a, b), std::max(a, b)},
                 {batch.impulse_x[lane] * sign, batch.impulse_y[lane] * sign, batch.drag[lane],
                  image_part(slice.model, apart), patch.last_hits[index] == slice.substep});
  });
  for (const Joint& joint : patch.joints) {
    if (!joint.touching) continue;
    grips.insert({joint.other, slice.state.bodies[joint.first].id},
                 {static_cast<float>(joint.impulse.x), static_cast<float>(joint.impulse.y),
                  static_cast<float>(joint.drag), joint.part, joint.last_hit == slice.substep});
  }
}

void finish_drift(Slice& slice, double share) {
  const Tiling& tiling = slice.work.tiling;
  const bool periodic = slice.model.box.is_periodic();
  const auto position_of = [&](std::uint32_t place) { return slice.state.bodies[place].position; };
  tiling.downwards([&](Node node) {
    if (tiling.is_tile(node)) drift(slice, tiling.tile(node).places, share);
  });
  if (share < 1) tiling.downwards([&](Node node) { take_back(slice, slice.work.patches[node], 1 - share); });
  report_positions(slice, share, position_of);
  if (!periodic) return;
  if (Tally::keeps_virial(slice.model)) {
    tiling.downwards([&](Node node) { slice.work.patches[node].virial += virial_of(slice, slice.work.patches[node]); });
  }
  for_each_run(slice.state.bodies.size(), [&](Run places) { wrap(slice, places); });
  report_positions(slice, share, position_of);
}

}  // namespace carom::contact
