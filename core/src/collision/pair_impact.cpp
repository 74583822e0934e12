#include "collision/events.hpp"
#include "collision/outline_impact.hpp"

namespace carom {
namespace {

/// The least of `impact_in(image)` over the periodic images.
template <class ImpactIn>
Impact first_of_images(const Model& model, const ImpactIn& impact_in) {
  Impact first;
  model.box.for_each_image([&](Image image) { first = std::min(first, impact_in(image)); });
  return first;
}

/// Of two balls under shear, with `low` in the row of images above (1) or below (-1). That row slides by for ever, but
/// once the two are within reach of each other in y, they meet as they next pass, or never.
Impact sliding_impact(const Model& model, const Flight& low, const Flight& high, int row) {
  const Box& box = model.box;
  const double start = std::max(low.time, high.time);
  const Vec2 apart =
      model.position_at(low, start) - model.position_at(high, start) + Vec2{box.skew_at(start), box.size->y} * row;
  Approach approach = Approach::of(start, apart, low.velocity + Vec2{row * box.shear_speed(), 0}, high.velocity,
                                   first_reach(model, low, high));
  const double rate = std::copysign(1.0, apart.y) * approach.closing.y - approach.reach * model.growth_rate;
  const double gap = std::abs(apart.y) - approach.reach * model.swell_at(start);
  const double within_reach = gap > 0 ? closing_delay({gap, rate, 0}, 0) : 0;
  if (within_reach == kInfinity) return {};
  const Touch touch = Image{0, row}.touch();
  const double nearest = std::rint((apart.x + approach.closing.x * within_reach) / box.size->x);
  double time = kInfinity;
  for (const double column : {nearest - 1, nearest, nearest + 1}) {
    approach.apart.x = apart.x - column * box.size->x;
    if (just_collided(low, high, touch) && 2 * std::abs(approach.apart.x) < box.size->x) continue;
    time = std::min(time, touch_time_in(model, approach));
  }
  return {time, touch};
}

Impact shapes_impact(const Model& model, const Flight& low, const Flight& high) {
  const Species& a = model.species_of(low);
  const Species& b = model.species_of(high);
  const double start = std::max(low.time, high.time);
  const Vec2 at_low = model.position_at(low, start);
  const Vec2 at_high = model.position_at(high, start);
  const Vec2 u = model.velocity_at(low, start);
  const Vec2 v = model.velocity_at(high, start);
  const double slack = rounding_at(at_low, a.radius + b.radius);
  const double width = std::min(width_of(a), width_of(b));
  const bool both_boxes = a.shape != Shape::ball && b.shape != Shape::ball;
  Encounter encounter{.path = {.velocity = u - v,
                               .acceleration = model.acceleration_of(low) - model.acceleration_of(high),
                               .least_speed = least_approach(taxicab_length(u) + taxicab_length(v)),
                               .slack = slack,
                               .flush = slack + (both_boxes ? kTouch * width : 0),
                               .width = width},
                      .first = Outline::of(a),
                      .second = Outline::of(b)};
  const Touch last_part = Part::of(low.touch).touch();
  return first_of_images(model, [&](Image image) {
    encounter.path.position = model.box.separation(at_low, at_high, image);
    encounter.bounced = just_collided(low, high, last_part | image.touch()) ? last_part : 0;
    const Impact impact = outline_impact(encounter);
    return Impact{start + impact.time, static_cast<Touch>(impact.touch | image.touch())};
  });
}

}  // namespace

Impact pair_impact(const Model& model, const Flight& low, const Flight& high) {
  CAROM_ASSERT(low.id < high.id);
  if (is_drained(low) || is_drained(high)) return {};
  if (model.species_of(low).shape != Shape::ball || model.species_of(high).shape != Shape::ball) {
    return shapes_impact(model, low, high);
  }
  return first_of_images(model, [&](Image image) {
    if (!model.slides_by(image.touch())) return ball_impact(model, low, high, image);
    return image.x == 0 ? sliding_impact(model, low, high, image.y) : Impact{};
  });
}

}  // namespace carom
