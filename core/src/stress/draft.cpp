#include "stress/draft.hpp"

namespace carom::stress {

Vec2 Dice::direction() {
  if (one_in(4)) {
    const int axis = below(2);
    return on_axis(axis, either_sign(1));
  }
  const Vec2 point = draws_.in_disk();
  return point / length(point);
}

Vec2 Dice::near(Vec2 heading, double slope) {
  const Vec2 turned = heading + perpendicular(heading) * between(-slope, slope);
  return turned / length(turned);
}

void Draft::choose_run_up() {
  if (flight_time > 0) return;
  flight_time = dice.between(3, 12) / speed;
  if (dice.one_in(2)) flight_time += dice.between(0, 1);
}

void Draft::maybe_add_gravity(double path) {
  if (!dice.one_in(3)) return;
  // Lasting contacts take hundreds of sub-steps in the time of a fall by one diameter, so the fall is kept short.
  const double fall = is_stepped() ? std::min(path, 16.0) : path;
  const double pull = dice.octaves(-6, 0) * fall * (speed / path) * (speed / path);
  plan.world.gravity = dice.direction() * pull;
}

void Draft::maybe_add_loss() {
  if ((plan.world.gravity != Vec2{} && !is_stepped()) || !dice.one_in(3)) return;
  plan.world.restitution = dice.one_in(4) ? 0 : dice.between(0, 1);
  if (dice.one_in(3)) plan.world.friction = dice.between(0, 1);
}

void Draft::choose_time_step() {
  constexpr double kShortRun = 100;
  if (!is_stepped() || (*plan.run.until * speed < kShortRun && dice.one_in(2))) return;
  plan.world.time_step = std::max(1.0 / 60, *plan.run.until / 64);
}

Ball& Draft::aim(Vec2 place, Vec2 velocity) {
  const Vec2 gained = plan.world.gravity * flight_time;
  const Vec2 launch = velocity * speed - gained;
  return plan.balls.emplace_back(Ball{.position = place - (launch + gained / 2) * flight_time, .velocity = launch});
}

Wall& Draft::add_wall(std::vector<Vec2> points) { return plan.walls.emplace_back(Wall{.points = std::move(points)}); }

Fill& Draft::add_gas(int count, Region region, double rms_speed) {
  constexpr int kSeeds = 1 << 30;
  return plan.fills.emplace_back(Fill{.count = count,
                                      .region = region,
                                      .temperature = rms_speed * rms_speed / 2,
                                      .seed = static_cast<std::uint64_t>(dice.below(kSeeds))});
}

void Draft::rescale(double diameter) {
  const auto stretch = [&](auto&... values) { ((values = values * diameter), ...); };
  const auto move = [&](Vec2& point) { point = (point + offset) * diameter; };
  if (plan.world.size) stretch(*plan.world.size);
  stretch(plan.world.gravity);
  for (Ball& ball : plan.balls) {
    move(ball.position);
    stretch(ball.velocity, ball.radius);
  }
  for (Fill& fill : plan.fills) {
    move(fill.region->low);
    move(fill.region->high);
    stretch(fill.velocity, fill.radius.smallest, fill.radius.largest, fill.jitter);
    if (fill.spacing) stretch(*fill.spacing);
    fill.temperature *= diameter * diameter;
  }
  for (Block& block : plan.blocks) {
    move(block.position);
    stretch(block.velocity, block.size);
  }
  for (const auto side : kSideKeys) stretch((plan.world.side.*side).oscillation.amplitude);
  const auto rescale_motion = [&](auto& fixture) {
    stretch(fixture.velocity, fixture.oscillation.amplitude);
    if (fixture.pivot) move(*fixture.pivot);
  };
  for (Wall& wall : plan.walls) {
    rescale_motion(wall);
    std::ranges::for_each(wall.points, move);
    stretch(wall.thickness);
  }
  const auto rescale_circle = [&](auto& circle) {
    rescale_motion(circle);
    move(circle.position);
    stretch(circle.radius);
  };
  std::ranges::for_each(plan.pegs, rescale_circle);
  std::ranges::for_each(plan.rings, rescale_circle);
}

}  // namespace carom::stress
