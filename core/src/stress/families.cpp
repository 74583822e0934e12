#include "stress/families.hpp"

#include "stress/draft.hpp"
#include "stress/driven_families.hpp"

namespace carom::stress {
namespace {

/// 2^20, a little over a million.
constexpr int kRatioOctaves = 20;
/// One scene in this many goes to those extremes of its family that take thousands of hits.
constexpr int kCostlyOdds = 12;

/// Begins a scene in open space in which shots are aimed at the origin. Returns the direction that they take.
Vec2 begin_shot(Draft& draft) {
  draft.choose_run_up();
  draft.run_for(12);
  draft.maybe_add_gravity(draft.flight_time * draft.speed);
  draft.maybe_add_loss();
  return draft.dice.direction();
}

/// For scenes in which loss leads to inelastic collapse.
void seldom_add_loss(Draft& draft) {
  if (draft.dice.one_in(kCostlyOdds / 2)) draft.maybe_add_loss();
}

/// Sideways from a heading by up to this much, or not at all.
Vec2 off_centre(Draft& draft, Vec2 heading, double most) {
  return draft.dice.one_in(8) ? Vec2{} : perpendicular(heading) * draft.dice.between(-most, most);
}

void thin_wall(Draft& draft) {
  const Vec2 heading = begin_shot(draft);
  const Vec2 side = perpendicular(heading) * draft.dice.octaves(0, 10);
  switch (draft.dice.below(4)) {
    case 0:  // At a bend,
      draft.add_wall({side, {}, heading * draft.dice.between(-1, 1) - side});
      break;
    case 1:  // or at the joint of two walls.
      draft.add_wall({side, {}});
      draft.add_wall({-side, {}});
      break;
    default:
      draft.add_wall({side, -side});
  }
  const Vec2 place = off_centre(draft, heading, 0.5);
  draft.aim(place, draft.dice.one_in(8) ? heading : draft.dice.near(heading, 3));
}

void wall_tip(Draft& draft) {
  const Vec2 heading = begin_shot(draft);
  const Vec2 along_wall = draft.dice.one_in(4) ? heading : draft.dice.near(heading, 3);
  draft.add_wall({{}, along_wall * draft.dice.octaves(-10, 6)});
  draft.aim(off_centre(draft, heading, 0.5), heading);
}

void resting_ball(Draft& draft) {
  const Vec2 heading = begin_shot(draft);
  draft.aim({}, {});
  draft.aim(off_centre(draft, heading, 1), heading);
  if (draft.dice.one_in(3)) {  // A row that touches, as in Newton's cradle.
    const int count = 1 + draft.dice.below(12);
    for (int ball = 1; ball <= count; ++ball) draft.aim(heading * ball, {});
  }
}

void head_on(Draft& draft) {
  const Vec2 heading = begin_shot(draft);
  draft.aim({}, heading);
  draft.aim(off_centre(draft, heading, 1), -heading);
}

void crossing(Draft& draft) {
  const Vec2 heading = begin_shot(draft);
  draft.aim({}, heading);
  const Vec2 place = draft.dice.within({-0.7, -0.7}, {0.7, 0.7});
  draft.aim(place, draft.dice.near(perpendicular(heading), 3));
}

/// A ball's rim passes the origin a hair to one side or the other, and there something has its edge.
void grazing(Draft& draft) {
  const Vec2 heading = begin_shot(draft);
  const Vec2 away = perpendicular(heading);
  const double hair = draft.dice.either_sign(draft.dice.octaves(-44, -2));
  const double radius = draft.dice.octaves(-2, 4);
  Vec2 velocity = heading;
  switch (draft.dice.below(6)) {
    case 0:
      draft.aim(away * 0.5, {});
      break;
    case 1:
      draft.plan.pegs.push_back({.position = away * radius, .radius = radius});
      break;
    case 2:
      draft.plan.rings.push_back({.position = away * radius, .radius = radius});
      break;
    case 3:
      draft.add_wall({{}, away * radius});
      break;
    case 4: {
      const Vec2 half{std::copysign(0.5 + radius, away.x), std::copysign(0.5 + radius, away.y)};
      draft.plan.blocks.push_back({.position = half, .size = absolute(half) * 2, .hollow = draft.dice.one_in(2)});
      break;
    }
    default:  // At a shallow angle to a wall, on which gravity would make it skip for ever.
      draft.plan.world.gravity = {};
      draft.add_wall({heading * -20, {}, heading * 20});
      velocity += away * std::abs(hair);
  }
  draft.aim(away * (hair - 0.5), velocity);
}

void bullet_in_crowd(Draft& draft) {
  draft.choose_run_up();
  draft.run_for(16);
  seldom_add_loss(draft);
  // Now and then there are enough for several tiles.
  const int rows = draft.dice.one_in(1000) ? 48 : 4 + draft.dice.below(4);
  const double spacing = 1 + draft.dice.octaves(draft.dice.one_in(kCostlyOdds) ? -24 : -5, -2);
  const double half = (rows + 0.5) * spacing / 2;
  Fill& crowd = draft.add_gas(rows * rows, {{-half, -half}, {half, half}}, 0);
  crowd.layout = draft.dice.one_in(3) ? Layout::square : Layout::hexagonal;
  crowd.spacing = spacing;
  if (draft.flight_time < 2 && draft.dice.one_in(2)) crowd.temperature = 0.01;
  const Vec2 heading = draft.dice.direction();
  draft.aim(off_centre(draft, heading, 1) - heading * half, heading).mass = draft.dice.octaves(0, 8);
}

void hot_beside_cold(Draft& draft) {
  const Vec2 size = draft.dice.within({14, 7}, {20, 10});
  const double lean = draft.dice.one_in(2) ? 0 : draft.dice.between(-1, 1);
  draft.plan.world.size = size;
  draft.add_wall({{size.x / 2 - lean, 0}, {size.x / 2 + lean, size.y}});
  draft.add_gas(12, {{}, {size.x / 2 - 1, size.y}}, draft.speed);
  draft.add_gas(12, {{size.x / 2 + 1, 0}, size}, 0.01);
  draft.run_for(12);
}

void wedge(Draft& draft) {
  const Vec2 inward = draft.dice.direction();
  const double slope = draft.dice.octaves(draft.dice.one_in(kCostlyOdds) ? -12 : -6, 0);
  const double run_up = draft.dice.between(1, 12);
  // The ball would touch both walls at the origin.
  const double pinch = 0.5 * std::sqrt(1 + slope * slope) / slope;
  const Vec2 apex = inward * pinch;
  const Vec2 mouth = inward * -20;
  const Vec2 gape = perpendicular(inward) * (slope * (pinch + 20));
  draft.add_wall({mouth + gape, apex, mouth - gape});
  seldom_add_loss(draft);
  const Vec2 place = off_centre(draft, inward, slope * run_up) - inward * run_up;
  draft.aim(place, draft.dice.one_in(4) ? inward : draft.dice.near(inward, 0.5));
  draft.run_for(32);
}

void fast_frame(Draft& draft) {
  const Vec2 half = draft.dice.within({2, 2}, {5, 5});
  const Vec2 heading = draft.dice.direction();
  const double mass = draft.dice.one_in(2) ? kInfinity : draft.dice.octaves(-4, 10);
  draft.plan.blocks.push_back({.velocity = heading * draft.speed, .size = half * 2, .hollow = true, .mass = mass});
  const double jostle = draft.dice.between(0, 1);
  draft.add_gas(1 + draft.dice.below(9), {-half, half}, jostle);
  draft.aim(heading * 9 + off_centre(draft, heading, 3), {});
  draft.maybe_add_gravity(24);
  seldom_add_loss(draft);
  draft.run_for(24);
}

void periodic_seams(Draft& draft) {
  const Vec2 size = draft.dice.within({2.001, 2.001}, {10, 10});
  const int walled_axis = draft.dice.below(4);
  draft.plan.world.size = size;
  draft.plan.world.periodic = {walled_axis != 0, walled_axis != 1};
  const Vec2 seam{walled_axis == 0 ? size.x / 2 : 0, walled_axis == 1 ? size.y / 2 : 0};
  draft.aim(seam, draft.dice.direction());
  const Vec2 across_seam = seam + (walled_axis == 0 ? Vec2{size.x / 2, 0} : Vec2{0, size.y / 2});
  const Vec2 arm = draft.dice.direction();
  switch (draft.dice.below(5)) {
    case 0:
      draft.add_wall({across_seam - arm, across_seam + arm});
      break;
    case 1:
      draft.plan.pegs.push_back({.position = across_seam + arm * 0.25});
      break;
    case 2:
      draft.plan.blocks.push_back({.position = size / 2, .velocity = arm * draft.speed, .size = {1, 1.5}});
      break;
    default:
      break;
  }
  const double rms_speed = draft.dice.one_in(2) ? draft.speed : 0.1;
  // A slow ball that began against a side would be in lasting contact under gravity.
  const Vec2 clearance = walled_axis < 2 ? on_axis(walled_axis, 0.01) : Vec2{};
  draft.add_gas(1 + static_cast<int>(size.x * size.y / 5), {clearance, size - clearance}, rms_speed);
  draft.maybe_add_gravity(64);
  draft.maybe_add_loss();
  draft.run_for(16);
}

/// Small balls at the rim of a giant, which is either a body or fixed.
void size_ratio(Draft& draft) {
  const Vec2 heading = begin_shot(draft);
  const double radius = draft.dice.octaves(0, kRatioOctaves) / 2;
  const int kind = draft.dice.below(4);
  const bool giant_moves = kind < 2 && draft.dice.one_in(2);
  if (kind < 2) {
    Ball& giant = draft.aim(heading * radius, giant_moves ? -heading : Vec2{});
    giant.radius = radius;
    giant.mass = kind == 0 ? 1 : 2 * radius;
  } else if (kind == 2) {
    draft.plan.pegs.push_back({.position = heading * radius, .radius = radius});
  } else {
    draft.plan.rings.push_back({.position = heading * radius, .radius = radius});
  }
  const Vec2 velocity = giant_moves ? Vec2{} : draft.dice.near(heading, 1);
  const int count = draft.dice.one_in(4) ? 12 : 1;
  for (int ball = 0; ball < count; ++ball) {
    const Vec2 scatter = draft.dice.within({-0.1, -0.1}, {0.1, 0.1});
    const int row = ball / 3;
    draft.aim(perpendicular(heading) * (1.3 * (ball % 3)) - heading * (1.3 * row) + scatter, velocity);
  }
}

/// A heavy ball drives a light one against a thin wall.
void mass_ratio(Draft& draft) {
  const Vec2 heading = draft.dice.direction();
  draft.choose_run_up();
  seldom_add_loss(draft);
  draft.add_wall({perpendicular(heading) * 8, perpendicular(heading) * -8});
  const double gap = draft.dice.octaves(-8, 1);
  draft.aim(heading * (-0.5 - gap), {});
  const double miss = draft.dice.one_in(kCostlyOdds) ? 0 : draft.dice.octaves(-24, -1);
  draft.aim(heading * (-1.5 - gap) + perpendicular(heading) * miss, heading).mass =
      draft.dice.octaves(0, kRatioOctaves);
  draft.run_for(8);
}

void inside_ring(Draft& draft) {
  const double radius = draft.dice.between(1, 8);
  draft.plan.rings.push_back({.radius = radius});
  draft.maybe_add_gravity(radius);
  if (draft.is_stepped()) draft.maybe_add_loss();
  const Vec2 outward = draft.dice.direction();
  const double play = (radius - 0.5) * draft.dice.octaves(-12, 0);
  draft.aim(outward * (radius - 0.5 - play), draft.dice.near(perpendicular(outward), 0.02));
  if (radius > 3) draft.add_gas(4, {Vec2{radius, radius} * -0.6, Vec2{radius, radius} * 0.6}, draft.speed);
  draft.run_for(24);
}

void fast_block(Draft& draft) {
  const Vec2 heading = draft.dice.direction();
  draft.choose_run_up();
  draft.maybe_add_loss();
  const Vec2 size = draft.dice.within({1, 1}, {3, 3});
  Block block{.position = off_centre(draft, heading, 1) - heading * (draft.speed * draft.flight_time),
              .velocity = heading * draft.speed,
              .size = size,
              .hollow = draft.dice.one_in(3)};
  if (heading.y == 0 && draft.dice.one_in(2)) block.axis = Axis::x;
  draft.plan.blocks.push_back(block);
  const Vec2 arm = draft.dice.direction();
  switch (draft.dice.below(6)) {
    case 0:
      draft.add_wall({arm * -8, arm * 8});
      break;
    case 1:
      draft.add_wall({{}, arm * 2});
      break;
    case 2:
      draft.plan.pegs.push_back({.radius = draft.dice.octaves(-8, 1)});
      break;
    case 3:
      draft.plan.rings.push_back({.radius = draft.dice.between(0.5, 16)});
      // Inside a ring, any loss ends in lasting contact.
      if (!draft.is_stepped()) draft.plan.world = {.solver = SolverKind::exact};
      break;
    case 4:
      draft.aim({}, {});
      break;
    default:
      draft.plan.blocks.push_back({.size = draft.dice.within({1, 1}, {3, 3}), .hollow = draft.dice.one_in(2)});
  }
  draft.run_for(24);
}

/// A gas in a box with one of everything.
void furnished_box(Draft& draft) {
  const Vec2 size{18, 12};
  draft.plan.world.size = size;
  const auto spot = [&](double x, double y) { return draft.dice.within({x - 0.5, y - 0.5}, {x + 0.5, y + 0.5}); };
  const auto fast = [&] { return draft.dice.direction() * draft.speed; };
  Wall& wall = draft.add_wall({spot(1, 1), spot(5, 2), spot(2, 5)});
  wall.closed = draft.dice.one_in(2);
  wall.thickness = draft.dice.one_in(2) ? 0 : draft.dice.between(0, 0.5);
  draft.plan.pegs.push_back({.position = spot(9, 3), .radius = draft.dice.octaves(-8, 1)});
  draft.plan.rings.push_back({.position = spot(15, 3), .radius = draft.dice.between(0.5, 2.5)});
  draft.plan.blocks.push_back({.position = spot(3, 9), .velocity = fast(), .size = {2, 1}, .mass = 3});
  draft.plan.blocks.push_back({.position = spot(9, 9), .velocity = fast(), .size = {4, 3}, .hollow = true});
  draft.plan.blocks.push_back({.position = spot(15, 9), .velocity = {draft.speed, 0}, .size = {1, 2}, .axis = Axis::x});
  draft.add_gas(16, {{}, size}, draft.speed).radius = {0.5, 0.7};
  draft.maybe_add_gravity(16);
  if (draft.is_stepped()) draft.maybe_add_loss();
  draft.run_for(10);
}

/// A few light balls, of any size, among heavy ones that are thrown into a corner.
void light_among_heavy(Draft& draft) {
  const Vec2 size = draft.dice.within({7, 7}, {9, 9});
  draft.plan.world.size = size;
  if (draft.dice.one_in(3)) draft.add_wall({{size.x / 2, 0}, {size.x / 2, size.y / 2}});
  Fill& heavy = draft.add_gas(4 + draft.dice.below(12), {{}, size}, draft.speed * draft.dice.between(0, 1));
  heavy.layout = Layout::random;
  // The hits in a squeeze go as the ratio, so the greatest ratios are made the rarest.
  const double mass = draft.dice.octaves(1, 14);
  heavy.mass = std::min(mass, draft.dice.octaves(1, 14));
  heavy.velocity = draft.dice.direction() * draft.speed;
  Fill& light = draft.add_gas(1 + draft.dice.below(4), {{}, size}, 0);
  light.layout = Layout::random;
  light.radius = draft.dice.between(0.5, 1);
  if (draft.is_stepped()) {
    draft.maybe_add_gravity(8);
    draft.plan.world.restitution = draft.dice.one_in(4) ? 0 : draft.dice.between(0, 1);
    draft.plan.world.friction = draft.dice.one_in(2) ? 0 : draft.dice.between(0, 1);
  }
  draft.run_for(8);
}

void any_shot(Draft& draft) {
  constexpr std::array kShots{thin_wall, wall_tip,   resting_ball,    head_on,    crossing,
                              grazing,   size_ratio, bullet_in_crowd, mass_ratio, fast_block};
  kShots.at(draft.dice.below(kShots.size()))(draft);
}

/// As far out as a scene may be. Under gravity it stays nearer, because a bounce that is lower than one rounding of the
/// coordinates is lasting contact.
void far_from_origin(Draft& draft) {
  any_shot(draft);
  const double distance = draft.dice.octaves(10, draft.plan.world.gravity == Vec2{} ? 47 : 24);
  draft.offset = draft.dice.direction() * distance;
}

/// The shot is so long on its way that doubles can barely tell when it arrives.
void late_in_time(Draft& draft) {
  draft.flight_time = 1 + draft.dice.octaves(10, 47) / draft.speed;
  any_shot(draft);
}

}  // namespace

std::span<const Family> families() {
  static constexpr auto kFamilies = std::to_array<Family>({{"thin-wall", thin_wall},
                                                           {"wall-tip", wall_tip},
                                                           {"resting-ball", resting_ball},
                                                           {"head-on", head_on},
                                                           {"crossing", crossing},
                                                           {"grazing", grazing},
                                                           {"bullet-in-crowd", bullet_in_crowd},
                                                           {"hot-beside-cold", hot_beside_cold},
                                                           {"wedge", wedge},
                                                           {"fast-frame", fast_frame},
                                                           {"periodic-seams", periodic_seams},
                                                           {"size-ratio", size_ratio},
                                                           {"mass-ratio", mass_ratio},
                                                           {"inside-ring", inside_ring},
                                                           {"fast-block", fast_block},
                                                           {"furnished-box", furnished_box},
                                                           {"far-from-origin", far_from_origin},
                                                           {"late-in-time", late_in_time},
                                                           {"light-among-heavy", light_among_heavy},
                                                           {"fast-bat", fast_bat},
                                                           {"shaker", shaker},
                                                           {"turning-gap", turning_gap}});
  return kFamilies;
}

}  // namespace carom::stress
