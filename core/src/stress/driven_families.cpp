#include "stress/driven_families.hpp"

#include "stress/draft.hpp"

namespace carom::stress {
namespace {

/// A lossy body comes to lie on what accelerates into it, which only the contact solver can follow.
void maybe_add_loss_if_stepped(Draft& draft) {
  if (draft.is_stepped()) draft.maybe_add_loss();
}

/// At rest in half of the cases, and else at up to the speed of the scene.
Vec2 some_velocity(Draft& draft) {
  if (draft.dice.one_in(2)) return {};
  const Vec2 direction = draft.dice.direction();
  return direction * (draft.speed * draft.dice.octaves(-8, 0));
}

}  // namespace

void fast_bat(Draft& draft) {
  Dice& dice = draft.dice;
  const double reach = dice.octaves(2, 8);
  const Vec2 heading = dice.direction();
  const double spin = dice.either_sign(draft.speed / reach);
  draft.run_for(reach * dice.between(7, 13));
  draft.maybe_add_gravity(8 * reach);
  maybe_add_loss_if_stepped(draft);
  if (dice.one_in(4)) {  // The head of a club, with nothing between it and the pivot.
    draft.plan.pegs.push_back(
        {.position = heading * reach, .radius = dice.octaves(-6, 1), .spin = spin, .pivot = Vec2{}});
  } else {
    Wall& bat = draft.add_wall({{}, heading * reach});
    if (dice.one_in(3)) bat.points.insert(bat.points.begin() + 1, dice.near(heading, 0.5) * (reach / 2));
    if (dice.one_in(3)) bat.thickness = dice.octaves(-8, 0);
    bat.spin = spin;
    if (dice.one_in(3)) bat.velocity = some_velocity(draft) / 16;
  }
  for (int count = 1 + dice.below(5); count > 0; --count) {
    // Half are where the tip passes.
    const double distance = dice.one_in(2) ? reach + dice.between(-0.6, 0.6) : dice.between(1, reach);
    const Vec2 position = dice.direction() * distance;
    const Vec2 velocity = some_velocity(draft) / 16;
    if (dice.one_in(8)) {
      draft.plan.blocks.push_back({.position = position, .velocity = velocity, .size = {1, dice.between(1, 2)}});
    } else {
      draft.plan.balls.push_back({.position = position, .velocity = velocity});
    }
  }
}

void shaker(Draft& draft) {
  Dice& dice = draft.dice;
  const double amplitude = dice.octaves(-6, 2);
  const Vec2 size = dice.within({4, 4}, {8, 8}) + Vec2{2, 2} * amplitude;
  const Vec2 direction = dice.direction();
  const Oscillation swing{direction * amplitude, draft.speed / (kFullTurn * amplitude),
                          dice.one_in(2) ? 0 : dice.between(0, kFullTurn)};
  draft.run_for(std::min(12 + 8 * amplitude, 200 * amplitude));
  draft.maybe_add_gravity(8);
  maybe_add_loss_if_stepped(draft);
  WorldSettings& world = draft.plan.world;
  if (dice.one_in(2)) {  // A cage in open space,
    Wall& cage = draft.add_wall({{}, {size.x, 0}, size, {0, size.y}});
    cage.closed = true;
    cage.oscillation = swing;
  } else {  // or the box itself.
    world.size = size;
    world.periodic[0] = dice.one_in(3);
    world.side.bottom.oscillation = swing;
    if (dice.one_in(2)) world.side.top.oscillation = swing;
    if (!world.periodic[0]) world.side.left.oscillation = world.side.right.oscillation = swing;
  }
  const Vec2 margin{amplitude, amplitude};
  const int count = 1 + dice.below(4);
  draft.add_gas(count, {margin, size - margin}, draft.speed * dice.between(0.5, 1.5));
}

void turning_gap(Draft& draft) {
  Dice& dice = draft.dice;
  const double radius = dice.octaves(1, 4);
  draft.run_for(12 * radius);
  draft.maybe_add_gravity(4 * radius);
  maybe_add_loss_if_stepped(draft);
  for (int ring = 0, count = 1 + dice.below(2); ring < count; ++ring) {
    const double own = radius + 2 * ring;
    // From too narrow for a ball to more than half of the ring.
    const double gap = dice.one_in(6) ? dice.between(2, 5) : dice.between(0.5, 3) / own;
    const double first = dice.between(0, kFullTurn);
    const double rim_speed = draft.speed * dice.octaves(-4, 0);
    draft.plan.rings.push_back(
        {.radius = own, .spin = dice.either_sign(rim_speed / own), .arc = std::array{first, first + kFullTurn - gap}});
  }
  for (int count = 1 + dice.below(3); count > 0; --count) {
    const Vec2 direction = dice.direction();
    const Vec2 position = direction * dice.between(0, radius - 0.6);
    draft.plan.balls.push_back({.position = position, .velocity = dice.direction() * draft.speed});
  }
}

}  // namespace carom::stress
