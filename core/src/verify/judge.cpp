#include "verify/judge.hpp"

#include "verify/survey.hpp"

namespace carom::verify {
namespace {

/// A leg that runs round a periodic box more often than this has missed the seam, and its images cannot be listed.
constexpr double kMostLaps = 1000;

/// By the physics' own rules, flat faces are a little too long and frames stop short of walls, so that a hit on them
/// may come early. That excuses a gap of this many times the blur, and never an overlap.
double earliness(const Outline& first, const Outline& second) { return first.is_round() && second.is_round() ? 1 : 16; }

Who body(std::int32_t id) { return {Who::Kind::body, id}; }

}  // namespace

Judge::Judge(Court court, double time) : court_(std::move(court)), obstacles_(obstacle_tree(court_)), settled_(time) {}

void Judge::admit(std::int32_t id, std::uint32_t build, Vec2 position, Vec2 velocity) {
  id_count_ = std::max(id_count_, static_cast<std::size_t>(id) + 1);
  legs_.resize(id_count_);
  const double blur = court_.box_blur() + kSpacing * taxicab_length(position);
  legs_[id] = {position, velocity, settled_, settled_, blur, id, build};
}

std::uint32_t Judge::add_build(const Build& build) {
  court_.builds.push_back(build);
  return static_cast<std::uint32_t>(court_.builds.size() - 1);
}

void Judge::dismiss(std::int32_t id) {
  begin_leg(id, legs_[id].until, {}, {});
  legs_[id] = {};
}

Wide Judge::extend(Leg& leg, double time) {
  const Course now = court_.course_of(leg, time);
  const Real speed = std::max(now.velocity.largest(), widen(leg.velocity).largest());
  const auto blur = static_cast<double>(kSpacing * (now.position.largest() + speed * time));
  const auto laps_too_often = [&](int axis) {
    const double period = along(court_.period, axis);
    return period > 0 && std::abs(along(narrow(now.position), axis)) > kMostLaps * period;
  };
  if (time < leg.until || !std::isfinite(blur) || !std::isfinite(taxicab_length(narrow(now.position))) ||
      laps_too_often(0) || laps_too_often(1)) {
    note_distance(Offence::jump, time, body(leg.id), {}, kInfinity);
    leg = {.from = time, .until = time, .id = leg.id, .build = leg.build};
    return {};
  }
  leg.until = time;
  leg.blur = std::max(leg.blur, blur);
  return now.position;
}

void Judge::note_distance(Offence offence, double time, Who first, Who second, double widths) {
  verdict_.note({time, time, offence, first, second, std::isnan(widths) ? kInfinity : widths});
}

void Judge::expect_at(std::int32_t id, double time, Vec2 position, double slack) {
  Leg& leg = legs_[id];
  const auto miss = static_cast<double>(court_.nearest_image(widen(position) - extend(leg, time), time).norm());
  const double width = court_.builds[leg.build].width();
  if (miss <= slack + rounding_allowance(width, leg.blur)) return;
  note_distance(Offence::jump, time, body(id), {}, miss / width);
}

void Judge::turn(std::int32_t id, double time, Vec2 position, Vec2 velocity) {
  expect_at(id, time, position);
  begin_leg(id, time, position, velocity);
}

void Judge::arrive(std::int32_t id, double time, Vec2 position) {
  Leg& leg = legs_[id];
  leg.velocity = narrow((widen(position) - widen(leg.position)) * (1 / (Real{time} - leg.from)));
  turn(id, time, position, {});
}

void Judge::reappear(std::int32_t id, Vec2 position, double slack) {
  expect_at(id, legs_[id].until, position, slack);
  begin_leg(id, legs_[id].until, position, {});
}

void Judge::begin_leg(std::int32_t id, double time, Vec2 position, Vec2 velocity) {
  const Leg ended = legs_[id];
  if (ended.until > std::max(ended.from, settled_)) legs_.push_back(ended);
  legs_[id] = {position, velocity, time, time, ended.blur, id, ended.build};
}

void Judge::expect_touching(std::int32_t id, std::int32_t other, double time) {
  const Wide offset = court_.nearest_image(extend(legs_[id], time) - extend(legs_[other], time), time);
  const Build first = court_.build_at(legs_[id], time);
  const Build second = court_.build_at(legs_[other], time);
  const auto gap = static_cast<double>(clearance(first.outline, second.outline, offset));
  const double width = std::min(first.width(), second.width());
  const double blur = (legs_[id].blur + legs_[other].blur) * earliness(first.outline, second.outline);
  if (gap <= court_.allowance(width, blur)) return;
  note_distance(Offence::phantom_hit, time, body(id), body(other), gap / width);
}

void Judge::expect_touching_fixed(std::int32_t id, double time) {
  const Wide position = extend(legs_[id], time);
  const Build build = court_.build_at(legs_[id], time);
  const double width = build.width();
  const auto is_touch = [&](Real gap, double blur) { return gap <= court_.allowance(width, blur); };
  Real nearest = kInfinity;
  if (court_.size && court_.has_changing_box()) {
    nearest = -court_.depth_past_box(court_.traveller(legs_[id], time, time), 0);
  } else if (court_.size) {
    const Outline box = court_.box();
    nearest = -deepest_protrusion({build.outline, box, {position - widen(*court_.size / 2)}, 0, 0});
  }
  bool touches = is_touch(nearest, legs_[id].blur);
  const Bounds around = Bounds::spanning(narrow(position), narrow(position)).grown(build.reach() * 2);
  obstacles_.search({around, time, time}, court_.period, 0, [&](const BoxTree::Entry& found, Vec2 shift) {
    if (touches) return;
    const Obstacle& obstacle = court_.obstacles[found.item];
    const Real gap = clearance(build.outline, obstacle.outline, position + widen(shift) - obstacle.centre);
    nearest = std::min(nearest, gap);
    touches = is_touch(gap, (legs_[id].blur + obstacle.blur()) * earliness(build.outline, obstacle.outline));
  });
  for (const Mover& mover : court_.movers) {
    if (touches) break;
    const auto [low, high] = mover.corners(time, time);
    const double blur = legs_[id].blur + kSpacing * (taxicab_length(low) + taxicab_length(high));
    for_each_shift(court_.period, around, {low, high}, [&](Vec2 shift) {
      const Real gap = -mover.depth(build.outline, position + widen(shift), time);
      nearest = std::min(nearest, gap);
      touches = touches || is_touch(gap, blur * earliness(build.outline, mover.outline));
    });
  }
  if (!touches) note_distance(Offence::phantom_hit, time, body(id), {}, static_cast<double>(nearest) / width);
}

void Judge::settle(double time) {
  for (Leg& leg : std::span(legs_).first(id_count_)) {
    if (leg.id >= 0) extend(leg, time);
  }
  verdict_ += survey(court_, obstacles_, legs_, settled_, time);
  legs_.resize(id_count_);
  settled_ = time;
}

double Judge::coarsest_blur() const {
  double coarsest = 0;
  for (const Leg& leg : legs_) {
    if (leg.id >= 0) coarsest = std::max(coarsest, leg.blur / court_.builds[leg.build].width());
  }
  return coarsest;
}

}  // namespace carom::verify
