// Casting a ray or a disk. Its centre is a point that meets the other shape grown by the radius. It goes in steps that
// lengthen in empty space, and tests what is near each.
#include "world/cast.hpp"

#include <fmt/format.h>

#include "collision/nesting.hpp"
#include "model/limits.hpp"
#include "model/validation.hpp"

namespace carom {
namespace {

/// A lane of a periodic box may be empty for ever, so a cast ends after this many laps.
constexpr double kMostCastLaps = 64;

struct Strike {
  double distance = kInfinity;
  Vec2 normal;
};

/// The cast as seen from the centre of a shape.
struct Ray {
  Vec2 from;
  Vec2 way;  ///< Unit.
  double radius;
  double slack;  ///< How far rounding may have moved it.

  /// The distance to where its line is nearest to a point, and half the chord that a circle around that cuts out.
  [[nodiscard]] std::array<double, 2> chord(Vec2 centre, double reach) const {
    const double miss = std::abs(cross(centre - from, way));
    return {dot(centre - from, way), miss < reach ? std::sqrt((reach - miss) * (reach + miss)) : -1};
  }
};

Vec2 unit_or(Vec2 vector, Vec2 otherwise) { return length(vector) > 0 ? vector / length(vector) : otherwise; }

/// On a box whose corners are rounded by `rounding`. It has none if it begins within that.
Strike strike_solid(const Ray& ray, Vec2 half, double rounding) {
  const double reach = rounding + ray.radius;
  const Vec2 beyond = ray.from - Vec2{std::clamp(ray.from.x, -half.x, half.x), std::clamp(ray.from.y, -half.y, half.y)};
  if (const double distance = length(beyond); distance <= reach + ray.slack) {
    const bool is_within = distance <= ray.slack || distance < rounding - ray.slack;
    return is_within || dot(beyond, ray.way) >= 0 ? Strike{} : Strike{0, beyond / distance};
  }
  Strike first;
  for (int axis = 0; axis < 2; ++axis) {
    const Vec2 normal = on_axis(axis, along(ray.from, axis) < 0 ? -1 : 1);
    const double distance = (dot(ray.from, normal) - along(half, axis) - reach) / -dot(ray.way, normal);
    if (!(dot(ray.way, normal) < 0 && distance >= 0 && distance < first.distance)) continue;
    const double aside = std::abs(along(ray.from + ray.way * distance, 1 - axis));
    if (aside <= along(half, 1 - axis) + ray.slack) first = {distance, normal};
  }
  for (const Vec2 signs : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{1, 1}}) {
    const auto [middle, half_chord] = ray.chord(scaled(half, signs), reach);
    const double distance = middle - half_chord;
    if (half_chord < 0 || distance < 0 || distance >= first.distance) continue;
    first = {distance, unit_or(ray.from + ray.way * distance - scaled(half, signs), -ray.way)};
  }
  return first;
}

Strike strike_frame(const Ray& ray, Vec2 half) {
  if (distance_to_box(ray.from + ray.way * ray.slack, half) > 0) return strike_solid(ray, half, 0);
  Strike first;
  for (int axis = 0; axis < 2; ++axis) {
    const Vec2 outward = on_axis(axis, along(ray.way, axis) < 0 ? -1 : 1);
    if (along(ray.way, axis) == 0) continue;
    const double distance =
        std::max(along(half, axis) - ray.radius - dot(ray.from, outward), 0.0) / dot(ray.way, outward);
    if (distance < first.distance) first = {distance, -outward + Vec2{}};
  }
  return first;
}

Strike strike_ring(const Ray& ray, double radius) {
  if (length(ray.from + ray.way * ray.slack) > radius) return strike_solid(ray, {}, radius);
  const auto [middle, half_chord] = ray.chord({}, radius - ray.radius);
  const double distance = std::max(middle + std::max(half_chord, 0.0), 0.0);
  return {distance, unit_or(-(ray.from + ray.way * distance), -ray.way)};
}

/// Without its tips. What passes through the gap may meet the far part from within.
Strike strike_arc(const Ray& ray, double radius, const Arc& arc) {
  if (length(ray.from + ray.way * ray.slack) <= radius) {
    const Strike inner = strike_ring(ray, radius);
    return arc.contains(-inner.normal) ? inner : Strike{};
  }
  const Strike outer = strike_solid(ray, {}, radius);
  if (outer.distance == kInfinity || arc.contains(outer.normal)) return outer;
  const auto [middle, half_chord] = ray.chord({}, radius - ray.radius);
  const Vec2 place = ray.from + ray.way * (middle + half_chord);
  return half_chord >= 0 && arc.contains(place) ? Strike{middle + half_chord, unit_or(-place, -ray.way)} : Strike{};
}

Strike strike_feature(const Ray& ray, const Feature& feature) {
  if (feature.kind == Feature::Kind::ring) return strike_ring(ray, feature.radius);
  if (feature.kind == Feature::Kind::disk) return strike_solid(ray, {}, feature.radius);
  const Vec2 axis = feature.direction;
  const Strike strike = strike_solid({turned_back(ray.from, axis), turned_back(ray.way, axis), ray.radius, ray.slack},
                                     {feature.half_length, 0}, feature.radius);
  return {strike.distance, axis * strike.normal.x + perpendicular(axis) * strike.normal.y};
}

class Caster {
 public:
  Caster(const Engine& engine, Vec2 origin, Vec2 way, double radius)
      : engine_(engine), model_(engine.model()), origin_(model_.box.wrapped(origin)), way_(way), radius_(radius) {}

  std::optional<CastHit> first_hit(double max_distance) {
    const Box& box = model_.box;
    double longest_step = kInfinity;
    double reach = std::min(max_distance, 4 * kMaxMagnitude);
    for (const BoxSide side : kBoxSides) {
      if (box.is_walled(side)) test_side(side);
      if (!box.periodic[side.axis()]) continue;
      // A step and the disk together stay within half a period, which is as far as fixed geometry has images.
      const double lap = along(box.period(), side.axis()) / std::abs(along(way_, side.axis()));
      longest_step = std::min(longest_step, lap / 4);
      reach = std::min(reach, kMostCastLaps * lap);
    }
    constexpr int kFew = 32;
    if (!box.is_periodic() && engine_.body_count() <= kFew && model_.fixtures.feature_count() <= kFew &&
        model_.fixtures.carriers().empty()) {
      test_near(0, origin_, kPlane);
    } else {
      march(reach, longest_step);
    }
    return strike_.distance <= reach ? std::optional(hit()) : std::nullopt;
  }

 private:
  void march(double reach, double longest_step) {
    // The first step need only be about right.
    double step = 4 * std::max(radius_, model_.species.empty() ? kMinMagnitude : model_.species.back().radius);
    int empty_steps = 0;
    for (double gone = 0; gone <= std::min(reach, strike_.distance);) {
      step = std::clamp(step, std::min(16 * kRounding * gone, longest_step), longest_step);
      const Vec2 start = model_.box.wrapped(origin_ + way_ * gone);
      const Vec2 end = start + way_ * std::min(step, std::min(reach, strike_.distance) - gone);
      const std::size_t seen = test_near(gone, start, Bounds::spanning(start, end).grown(radius_ + slack_at(start)));
      gone += step;
      empty_steps = seen == 0 ? empty_steps + 1 : 0;
      constexpr int kOutInTheOpen = 8;
      constexpr std::size_t kCrowded = 32;
      step *= empty_steps > kOutInTheOpen ? 16 : seen < 4 ? 2 : seen > kCrowded ? 0.75 : 1;
    }
  }

  [[nodiscard]] double slack_at(Vec2 place) const {
    return 4 * rounding_at(absolute(place) + absolute(origin_), radius_);
  }

  /// Tests all that touches `bounds`, where the cast is at `start` after `gone`. Returns how much that was.
  std::size_t test_near(double gone, Vec2 start, const Bounds& bounds) {
    const auto ray_from = [&](Vec2 centre, double size) {
      return Ray{start - centre - way_ * gone, way_, radius_, slack_at(centre) + 4 * kRounding * (size + gone)};
    };
    const std::vector<BodyState> bodies = engine_.launched_bodies_near(bounds);
    for (const BodyState& body : bodies) {
      const Species& species = model_.species[body.species];
      const Outline outline = Outline::of(species);
      model_.box.for_each_image(Bounds{body.position, body.position}, [&](const Bounds& image) {
        if (!bounds_of(species, image.low).overlaps(bounds)) return;
        const Ray ray = ray_from(image.low, species.radius);
        if (outline.hollow) return keep(body.id, strike_frame(ray, outline.half_size));
        if (gone == 0 && distance_to_box(ray.from, outline.half_size) < outline.radius - ray.slack) {
          covering_.push_back(body.id);
        }
        if (std::ranges::count(covering_, body.id) > 0) return;
        keep(body.id, strike_solid(ray, outline.half_size, outline.radius));
      });
    }
    std::size_t seen = bodies.size();
    model_.fixtures.visit_present(bounds, model_.now, [&](const Feature& feature) {
      // The round ends of a wall's faces stand in for its tips. Those of an arc are carried.
      if (feature.of_wall && feature.kind != Feature::Kind::face && !feature.carried) return;
      const Ray ray = ray_from(feature.centre, feature.half_length + feature.radius);
      keep(feature.party, feature.is_arc() ? strike_arc(ray, feature.radius, model_.fixtures.arc_of(feature))
                                           : strike_feature(ray, feature));
      ++seen;
    });
    return seen;
  }

  /// A side is solid from within only, and ends at the corners.
  void test_side(BoxSide side) {
    const double approach = dot(way_, side.outward_normal());
    const double room = model_.box.distance_to(side, origin_) - model_.inset_of(side, model_.now);
    if (approach <= 0 || room < -slack_at(origin_)) return;
    const double distance = std::max(room - radius_, 0.0) / approach;
    const int axis = 1 - side.axis();
    const Vec2 end = origin_ + way_ * distance;
    const double beyond =
        std::max(model_.inset_of({2 * axis}, engine_.time()) - along(end, axis),
                 model_.inset_of({2 * axis + 1}, engine_.time()) + along(end - *model_.box.size, axis));
    if (model_.box.periodic[axis] || beyond <= slack_at(end)) {
      keep(side.party(), {distance, -side.outward_normal() + Vec2{}});
    }
  }

  void keep(Party party, const Strike& strike) {
    if (std::pair(strike.distance, party) >= std::pair(strike_.distance, party_)) return;
    strike_ = strike;
    party_ = party;
  }

  [[nodiscard]] CastHit hit() const {
    CastHit hit{.distance = strike_.distance,
                .point = model_.box.wrapped(origin_ + way_ * strike_.distance - strike_.normal * radius_),
                .normal = strike_.normal};
    if (is_body(party_)) {
      hit.body = party_;
    } else if (is_side(party_)) {
      hit.side = static_cast<Side>(side_of(party_));
    } else {
      hit.fixture = model_.fixtures.feature_of(party_).fixture;
    }
    return hit;
  }

  const Engine& engine_;
  const Model& model_;
  Vec2 origin_;
  Vec2 way_;
  double radius_;
  std::vector<BodyId> covering_;  ///< The origin. Their periodic images are passed too.
  Strike strike_;
  Party party_ = kNobody;
};

}  // namespace

std::optional<CastHit> cast(Engine& engine, Vec2 origin, Vec2 direction, double radius, double max_distance) {
  apply_rule(rule::finite, "origin", origin);
  apply_rule(rule::finite, "direction", direction);
  rule::not_negative("radius", radius);
  if (max_distance != kInfinity) rule::not_negative("max_distance", max_distance);
  if (direction == Vec2{}) throw InputError("direction must not be zero");
  if (radius > 0) validate_scale(engine.model(), {.radius = radius}, {}, "origin");
  engine.launch_arrivals();
  engine.expect_searches();
  direction = direction / taxicab_length(direction);
  return Caster(engine, origin, direction / length(direction), radius).first_hit(max_distance);
}

}  // namespace carom
