#include "fill/fill.hpp"

#include <fmt/format.h>

#include "base/random.hpp"
#include "fill/fill_sites.hpp"
#include "fill/random_places.hpp"
#include "model/body_state.hpp"
#include "model/validation.hpp"
#include "parallel/loops.hpp"

namespace carom {
namespace {

double radius_of(const Fill& fill, std::int64_t ball) {
  const auto [smallest, largest] = fill.radius;
  if (smallest == largest) return smallest;
  return smallest + (largest - smallest) * Draws(fill.seed, Draws::Purpose::radius, ball).in_square().x;
}

struct Moments {
  double mass = 0;
  Vec2 momentum;
  double energy = 0;

  friend Moments operator+(const Moments& a, const Moments& b) {
    return {a.mass + b.mass, a.momentum + b.momentum, a.energy + b.energy};
  }
};

}  // namespace

std::int64_t fill_count(const Model& model, const Fill& fill, std::int64_t present, int ranks) {
  validate(fill);
  const Vec2 size = fill_region(model, fill).size();
  const auto [a, b] = fill.radius;
  const double mean_area = std::numbers::pi * (a * a + a * b + b * b) / 3;
  const double count =
      fill.count ? static_cast<double>(*fill.count) : std::round(*fill.area_fraction * size.x * size.y / mean_area);
  validate_count(fill, count, present, ranks);
  return static_cast<std::int64_t>(count);
}

Vec2 box_for(const Fill& fill, int ranks) {
  validate(fill);
  validate_count(fill, static_cast<double>(*fill.count), 0, ranks);
  if (*fill.count == 0) throw DefinitionError("count", "count must be positive where it gives the world its size");
  const double squares = sum_over_indices(*fill.count, [&](std::int64_t ball) {
    const double radius = radius_of(fill, ball);
    return radius * radius;
  });
  const double side = std::sqrt(std::numbers::pi * squares / *fill.area_fraction);
  return {side, side};
}

Bounds fill_region(const Model& model, const Fill& fill) {
  if (!fill.region && !model.box.size) {
    throw DefinitionError("region", "a fill needs a region, or a world with a size");
  }
  if (!fill.region) return {{}, *model.box.size};
  const Bounds region{fill.region->low, fill.region->high};
  if (model.box.size && !Bounds{{}, *model.box.size}.contains(region)) {
    throw DefinitionError("region", fmt::format("region reaches outside the box, which is from (0, 0) to ({}, {})",
                                                model.box.size->x, model.box.size->y));
  }
  return region;
}

Bounds shared_region(const Model& model, std::span<const Fill> fills) {
  Bounds all;
  for (const Fill& fill : fills) all.include(fill_region(model, fill));
  return all;
}

std::size_t fills_placed_together(const Model& model, std::span<const Fill> fills) {
  // Balls this much smaller find their way between the earlier ones, which therefore need not move.
  constexpr double kFarSmaller = 8;
  Bounds region = fill_region(model, fills[0]);
  double largest = fills[0].radius.largest;
  std::size_t count = 1;
  for (; count < fills.size() && fills[0].layout == Layout::random; ++count) {
    const Fill& next = fills[count];
    const Bounds own = fill_region(model, next);
    const bool shares_room = region.overlaps(own.grown(-next.radius.smallest / 2));
    if (next.layout != Layout::random || !shares_room || next.radius.largest * kFarSmaller < largest) break;
    region.include(own);
    largest = std::max(largest, next.radius.largest);
  }
  return count;
}

std::vector<FillPlan> FillPlan::plan(const Model& model, std::span<const Fill> fills, std::span<const BodyRange> ids,
                                     const Surroundings& surroundings) {
  std::vector<FillPlan> plans;
  std::vector<LooseBall> balls;
  validate_each(fills, [&](const Fill& fill) {
    const auto index = static_cast<std::uint32_t>(plans.size());
    plans.push_back({model, fill, ids[index].count, surroundings});
    if (fill.layout != Layout::random) return;
    for (BodyId ball = 0; ball < ids[index].count; ++ball) balls.push_back({{}, radius_of(fill, ball), index});
  });
  if (!balls.empty()) surroundings.look_at(shared_region(model, fills));
  place_at_random(model, fills, balls, surroundings);
  for (const LooseBall& ball : balls) plans[ball.room].places_.push_back(ball.position);
  return plans;
}

FillPlan::FillPlan(const Model& model, const Fill& fill, std::int64_t count, const Surroundings& surroundings)
    : fill_(fill), own_balls_(surroundings.ranks.share_of(count)) {
  const Bounds region = fill_region(model, fill);
  validate_scale(model, {.radius = fill.radius.largest}, {}, "region");
  for (const Vec2 corner : {region.low, region.high}) {
    validate_scale(model, {.radius = fill.radius.smallest}, corner, "region");
  }
  if (fill.layout != Layout::random) {
    FillSites chosen = choose_sites(model, fill, count, surroundings);
    lattice_ = chosen.lattice;
    sites_ = std::move(chosen.sites);
    own_balls_ = {chosen.first_ball, std::ssize(sites_)};
  }
  if (fill.temperature > 0 && count > 0) set_temperature(model, count, surroundings.ranks);
}

double FillPlan::radius(std::int64_t ball) const { return radius_of(fill_, ball); }

double FillPlan::mass(std::int64_t ball) const {
  return fill_.density ? ball_mass(radius(ball), {}, fill_.density) : fill_.mass.value_or(1);
}

Vec2 FillPlan::position(std::int64_t ball) const {
  if (fill_.layout == Layout::random) return places_[ball];
  const Vec2 site = lattice_.site(sites_[ball - own_balls_.first]);
  return fill_.jitter == 0 ? site : site + Draws(fill_.seed, Draws::Purpose::shift, ball).in_disk() * fill_.jitter;
}

Vec2 FillPlan::velocity(std::int64_t ball) const {
  return velocity_scale_ == 0
             ? fill_.velocity
             : fill_.velocity + (raw_velocities_[ball - own_balls_.first] - raw_drift_) * velocity_scale_;
}

/// Maxwell's distribution at temperature 1.
Vec2 FillPlan::raw_velocity(std::int64_t ball) const {
  return Draws(fill_.seed, Draws::Purpose::velocity, ball).gaussian() / std::sqrt(mass(ball));
}

void FillPlan::set_temperature(const Model& model, std::int64_t count, const Ranks& ranks) {
  raw_velocities_.resize(own_balls_.count);
  for_each_in_runs(own_balls_.count,
                   [&](std::int64_t own) { raw_velocities_[own] = raw_velocity(own_balls_.first + own); });
  const Share summed = ranks.share_of(count);
  const Moments raw = ranks.sum_over_shares(summed.count, [&](std::int64_t index) {
    const std::int64_t ball = summed.first + index;
    const Vec2 velocity = own_balls_.holds(ball) ? raw_velocities_[ball - own_balls_.first] : raw_velocity(ball);
    const double m = mass(ball);
    return Moments{m, velocity * m, m * dot(velocity, velocity) / 2};
  });
  // A single ball cannot have both a temperature and no momentum. It gets the temperature.
  if (count > 1) raw_drift_ = raw.momentum / raw.mass;
  const auto freedom = static_cast<double>(model.box.is_fully_periodic() && count > 1 ? count - 1 : count);
  velocity_scale_ = std::sqrt(fill_.temperature * freedom / (raw.energy - dot(raw.momentum, raw_drift_) / 2));
}

}  // namespace carom
