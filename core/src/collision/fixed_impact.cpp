#include <array>

#include "collision/events.hpp"
#include "collision/moving_impact.hpp"
#include "collision/outline_impact.hpp"
#include "collision/sensing.hpp"

namespace carom {
namespace {

double side_time(const Model& model, const Flight& flight, BoxSide side) {
  const int axis = side.axis();
  const double inward = side.is_low() ? 1 : -1;
  double rate = inward * along(flight.velocity, axis);
  double extent = along(half_extent(model.species_of(flight)), axis);
  double speeds = taxicab_length(flight.velocity);
  if (model.grows() && !model.box.periodic[axis]) {
    const double first_radius = model.species_of(flight).first_radius;
    extent = first_radius * model.swell_at(flight.time);
    rate -= first_radius * model.growth_rate;
    speeds += first_radius * model.growth_rate;
  }
  const double acceleration = inward * along(model.acceleration_of(flight), axis);
  if (rate >= 0 && acceleration >= 0) return kInfinity;
  const double distance = model.box.distance_to(side, flight.position);
  if (model.box.periodic[axis]) return flight.time + closing_delay({distance, rate, acceleration}, 0);
  return flight.time + closing_delay({distance - extent, rate, acceleration}, least_approach(speeds));
}

double skin_of_frame(const Path& path, const Species& frame, double time) {
  const double distance = taxicab_length(path.position);
  const double fall = taxicab_length(path.acceleration) * (distance + frame.radius);
  const double speed = taxicab_length(path.velocity) + std::sqrt(2 * fall);
  return frame_skin(frame, path.slack / kRounding + distance + speed * std::abs(time));
}

Impact wall_face_impact(const Path& path, const Outline& body, const Feature& face, double thickness) {
  const double radius = body.radius + thickness;
  Impact first;
  for (const int side : {-1, 1}) {
    const Vec2 outward = perpendicular(face.direction) * -side;
    if (path.keeps_moving(outward)) continue;
    // A block leads with a corner, or with a whole side if the wall lies along that.
    const Vec2 lever = body.is_round() ? Vec2{} : lever_towards(body, -outward, {}, {});
    const Vec2 flat_side = body.half_size - absolute(lever);
    const double delay =
        face_delay(path.seen_from(-lever), {outward, radius, face.half_length + flat_side.x + flat_side.y, radius,
                                            std::min(body.half_size.x, body.half_size.y)});
    if (delay >= first.time) continue;
    if (body.is_round() || !slides_past(path, delay, body.half_size + face.half_extent())) {
      first = {delay, Part{side, 0}.touch()};
    }
  }
  return first;
}

FixedImpact feature_impact(const Model& model, const Flight& flight, const Feature& feature) {
  const Species& species = model.species_of(flight);
  const bool box_and_wall = species.shape != Shape::ball && feature.of_wall;
  const double slack = rounding_at(feature.centre, feature.half_length + feature.radius + species.radius);
  Path path{.position = flight.position - feature.centre,
            .velocity = flight.velocity,
            .acceleration = model.acceleration_of(flight),
            .least_speed = least_approach(taxicab_length(flight.velocity)),
            .slack = slack,
            .flush = slack + (box_and_wall ? kTouch * width_of(species) : 0),
            .width = width_of(species)};
  double radius = feature.radius;
  if (box_and_wall && species.shape == Shape::frame) {
    radius = std::max(radius, skin_of_frame(path, species, flight.time));
    // Nor may it slide so far over a wall that the wall would seem to be within it.
    path.flush = std::min(path.flush, radius + 0.75 * side_band(species.half_size, slack));
  }

  Impact impact;
  if (feature.kind != Feature::Kind::face) {
    const Outline circle{{}, radius, feature.kind == Feature::Kind::ring};
    impact = outline_impact({path, Outline::of(species), circle, model.fixtures.shoulders(feature)});
  } else if (!is_within_frame(feature, species, flight.position)) {
    impact = wall_face_impact(path, Outline::of(species), feature, radius);
  }
  if (impact.time == kInfinity) return {};
  return {flight.time + impact.time, feature.party, impact.touch};
}

/// Follows a flight through the grid in steps that lengthen in empty space and shorten in crowds.
class FeatureSearch {
 public:
  FeatureSearch(const Model& model, const Flight& flight, FixedImpact best)
      : model_(model),
        flight_(flight),
        grid_(model.fixtures.grid()),
        acceleration_(model.acceleration_of(flight)),
        extent_(half_extent(model.species_of(flight))),
        place_(taxicab_length(flight.position) + taxicab_length(grid_.bounds().low) +
               taxicab_length(grid_.bounds().high) + taxicab_length(extent_)),
        speed_(taxicab_length(flight.velocity) + std::sqrt(taxicab_length(acceleration_) * place_)),
        best_(best) {
    tested_.fill(-1);
  }

  FixedImpact first_impact(double from, double until) {
    if (flight_.velocity == Vec2{} && acceleration_ == Vec2{}) return best_;
    until = std::min(until, best_.time);
    if (until == kInfinity) until = time_gone();
    double step = until - from;
    double growth = 4;
    bool in_the_open = false;
    while (true) {
      const double last = std::min(until, best_.time);
      const double end = std::min(from + std::max(step, 0.5 * kRounding * std::abs(from)), last);
      if (end < from) break;
      const double crossed = sweep(from, end);
      if (crossed > FeatureGrid::kLongestSweep) {
        // From empty space, bisect towards the crowd. Within it, go straight to steps that fit its cells.
        step = (end - from) * (in_the_open ? 0.5 : std::min(0.5, 0.75 * FeatureGrid::kLongestSweep / crossed));
        growth = in_the_open ? 1 : 4;
        continue;
      }
      if (end == last) break;
      from = end;
      in_the_open = crossed == 0;
      if (2 * crossed < FeatureGrid::kLongestSweep) step *= in_the_open ? growth : 2;
      growth = std::max(growth, 2.0);
    }
    return best_;
  }

 private:
  /// A time after which the body is clear of the grid for ever.
  [[nodiscard]] double time_gone() const {
    const double distance = 2 * (taxicab_length(flight_.position - grid_.bounds().centre()) +
                                 taxicab_length(grid_.bounds().size()) + taxicab_length(extent_));
    const double speed = length(flight_.velocity);
    const double pull = length(acceleration_);
    return flight_.time + (pull == 0 ? distance / speed : closing_delay({distance, speed, -pull}, 0));
  }

  /// Tests the features near the path between two times. Returns what FeatureGrid::sweep() does.
  double sweep(double from, double until) {
    const double duration = until - from;
    Bounds path = Bounds::spanning(model_.position_at(flight_, from), model_.position_at(flight_, until));
    // A parabola strays from its chord against the acceleration, by at most this.
    if (model_.has_gravity()) path.include(path.shifted(acceleration_ * (-0.125 * duration * duration)));
    const Bounds box = path.grown(extent_).grown(margin(until));
    // Parts of a step that is shorter than the body would only cover the same cells again.
    const Vec2 size = path.size();
    const bool worth_dividing = (size.x > extent_.x || size.y > extent_.y) &&
                                duration > 2 * kRounding * std::max(std::abs(from), std::abs(until));
    const auto test = [&](int index) {
      int& slot = tested_[index % tested_.size()];
      if (slot == index || !model_.fixtures.feature(index).may_touch(box)) return;
      slot = index;
      best_ = std::min(best_, feature_impact(model_, flight_, model_.fixtures.feature(index)));
    };
    return grid_.sweep(box, worth_dividing ? size : Vec2{}, test);
  }

  /// More than all the slack that an impact at this time can have been given.
  [[nodiscard]] double margin(double time) const {
    const double age = time - flight_.time;
    return 32 * kRounding * (place_ + (speed_ + taxicab_length(acceleration_) * age) * (std::abs(time) + age));
  }

  const Model& model_;
  const Flight& flight_;
  const FeatureGrid& grid_;
  Vec2 acceleration_;
  Vec2 extent_;
  double place_;  ///< Bounds every coordinate that an impact is computed from,
  double speed_;  ///< and every speed but what gravity has added since the flight began.
  FixedImpact best_;
  std::array<int, 16> tested_{};  ///< Saves most repeats for features that lie in several cells.
};

}  // namespace

FixedImpact fixed_impact(const Model& model, const Flight& flight, Party fixed, double until) {
  if (is_drained(flight)) return {};
  if (fixed == kDrain) return drain_impact(model, flight);
  if (is_pursued(model, fixed)) return moving_impact(model, flight, fixed, until);
  if (!is_side(fixed)) return feature_impact(model, flight, model.fixtures.feature_of(fixed));
  const double time = model.box.size ? side_time(model, flight, BoxSide::of(fixed)) : kInfinity;
  return time < kInfinity ? FixedImpact{time, fixed} : FixedImpact{};
}

FixedImpact first_fixed_impact(const Model& model, const Flight& flight, double from, double until) {
  FixedImpact first;
  bool is_shaken = false;
  if (model.box.size) {
    // A later side has the lower party, so it wins a tie.
    for (int side = kSideCount - 1; side >= 0; --side) {
      const double time = model.side_motions[side].oscillates() ? kInfinity : side_time(model, flight, {side});
      is_shaken = is_shaken || model.side_motions[side].oscillates();
      if (time < first.time) first = {time, side_party(side)};
    }
  }
  if (!model.fixtures.empty()) {
    first = FeatureSearch(model, flight, first).first_impact(std::max(from, flight.time), until);
  }
  if (is_shaken || !model.fixtures.carriers().empty()) {
    first = first_moving_impact(model, flight, std::max(from, flight.time), until, first);
  }
  if (model.has_drains) first = is_drained(flight) ? FixedImpact{} : std::min(first, drain_impact(model, flight));
  return first.time < until ? first : FixedImpact{};
}

}  // namespace carom
