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
  return first_of_images(model, [&](Image image) { return ball_impact(model, low, high, image); });
}

}  // namespace carom
