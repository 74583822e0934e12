#include "collision/ball_collision.hpp"
#include "collision/events.hpp"
#include "collision/impulse.hpp"
#include "collision/moving_impact.hpp"
#include "collision/pursuit.hpp"
#include "collision/warm_wall.hpp"

namespace carom {
namespace {

/// A bounce lower than this share of a body's width is lasting contact, even with no loss.
constexpr double kLowestBounce = 1e-12;

/// What the guards against collapse know of the flights that a hit ends. Driven blocks do not count: like walls, they
/// take no part in a collapse, however often they are hit.
struct History {
  double age = kInfinity;            ///< Of the youngest flight.
  double collision_age = kInfinity;  ///< Of the youngest that began with a collision.
  int tight_hits = 0;

  void include(const Model& model, const Flight& flight, double time) {
    if (model.species_of(flight).mobility == Vec2{}) return;
    age = std::min(age, time - flight.time);
    if (flight.partner != kNobody && !model.is_crossing(flight.partner)) {
      collision_age = std::min(collision_age, time - flight.time);
    }
    tight_hits = std::max<int>(tight_hits, flight.tight_hits);
  }
};

/// A hit, as the first party sees it.
struct Hit {
  Touching touching;
  Vec2 velocity;  ///< Relative to the second party, like the next two.
  Vec2 acceleration;
  double rim_speed = 0;
  double turning = 0;  ///< See SurfaceMotion.
  InverseMass inverse_mass;
  HitLaw law;
  History history;
  double width = 0;  ///< Of the smaller body.
  double slack = 0;  ///< How far rounding may have moved them.
  double time = 0;
  bool lossy_body = false;
  bool repeated = false;  ///< The same hit began these flights, at this same time.
};

struct Response {
  Impulse impulse;
  double restitution = 1;  ///< As the guards left it.
  std::uint16_t tight_hits = 0;
  bool guarded = false;
  Fault fault = Fault::none;
};

/// Whether the parties, leaving at `rebound` with `sliding` along the surface, are drawn together again before they
/// have parted. Gravity draws them, and so do the bend of a ring and Coriolis's force on a wall that turns.
bool stays_in_contact(const Hit& hit, double rebound, double sliding, bool collapsed) {
  const double pull = acceleration_along(hit.acceleration, hit.touching.normal) -
                      hit.touching.curvature * sliding * sliding + 2 * hit.turning * sliding;
  if (pull <= 0) return false;
  const double lowest = kLowestBounce * hit.width + hit.slack;
  return collapsed || rebound * rebound <= 2 * pull * lowest || rebound <= 4 * pull * kRounding * std::abs(hit.time);
}

Response respond(const Model& model, const Hit& hit) {
  const Vec2 normal = hit.touching.normal;
  const Vec2 tangent = perpendicular(normal);
  // The time of a graze may round to just after it.
  const double approach = std::max(dot(hit.velocity, normal), 0.0);
  const GuardVerdict guard = guard_collapse(hit.history.tight_hits, is_tight(approach, hit.history.age, hit.width));
  const bool lossy = hit.law.restitution < 1 || hit.law.friction > 0;
  const bool guarded = lossy && (guard.elastic || hit.history.collision_age < model.contact_duration);
  const HitLaw law = guarded ? HitLaw{} : hit.law;
  Response response{.restitution = law.restitution, .tight_hits = guard.tight_hits, .guarded = guarded};
  if (hit.inverse_mass.between(normal, normal) == 0) {
    response.fault = Fault::immovables_meet;
    return response;
  }
  if (approach > 0) {
    response.impulse =
        impulse_of_hit(hit.inverse_mass, normal, approach, dot(hit.velocity, tangent) + hit.rim_speed, law);
  }
  if (model.hands_over && guard.elastic) response.fault = Fault::lasting_contact;
  if (hit.acceleration != Vec2{} || hit.touching.curvature < 0 || hit.turning != 0) {
    const double sliding =
        dot(hit.velocity, tangent) + hit.inverse_mass.between(response.impulse.vector(normal), tangent);
    const bool slides = std::abs(sliding) > kRoundingApproach * taxicab_length(hit.velocity);
    const bool collapsed = guard.elastic && (lossy || hit.lossy_body);
    if ((hit.repeated && approach == 0) ||
        stays_in_contact(hit, law.restitution * approach, slides ? sliding : 0, collapsed)) {
      response.fault = Fault::lasting_contact;
    }
  }
  return response;
}

void add_spin(double& spin, const Species& species, const InverseMass& inverse_mass, double tangent_impulse) {
  spin += inverse_mass.rim * tangent_impulse / species.radius;
}

double rim_speed_of(const Species& species, double spin) {
  return species.shape == Shape::ball ? spin * species.radius : 0;
}

Touching touching_fixed(const Model& model, const Flight& flight, const Species& species, FixedImpact impact) {
  const Outline body = Outline::of(species);
  if (is_side(impact.party)) {
    const Vec2 normal = BoxSide::of(impact.party).outward_normal();
    return {normal, scaled(normal, half_extent(species)), 0};
  }
  const Feature& feature = model.fixtures.feature_of(impact.party);
  const Vec2 offset = feature.centre - flight.position;
  const Part part = Part::of(impact.touch);
  if (feature.kind != Feature::Kind::face) return touching_at(body, Outline::of(feature), offset, part);
  const Vec2 normal = perpendicular(feature.direction) * part.x;
  return {normal, lever_towards(body, normal, offset, feature.half_extent()), 0};
}

/// A ball that grows is met as if by a surface that came towards it.
std::pair<Touching, SurfaceMotion> meeting_with(const Model& model, const Flight& flight, const Species& species,
                                                const Surface& surface, FixedImpact impact) {
  const auto at_rest = [&] {
    const Touching touching = touching_fixed(model, flight, species, impact);
    if (surface.belt_speed == 0 && surface.spin == 0) return std::pair{touching, SurfaceMotion{}};
    const Feature piece = is_side(impact.party) ? Feature{.direction = belt_direction(BoxSide::of(impact.party))}
                                                : model.fixtures.feature_of(impact.party);
    return std::pair{touching, surface_motion({.pivot = piece.centre, .spin = surface.spin}, piece.centre, false,
                                              flight.position + touching.lever, touching.normal,
                                              piece.direction * surface.belt_speed)};
  };
  auto meeting = is_pursued(model, impact.party) ? Pursuit::meeting(model, flight, impact) : at_rest();
  if (model.grows()) meeting.second.velocity -= meeting.first.normal * (species.first_radius * model.growth_rate);
  return meeting;
}

HitLaw law_against(const Model& model, const Species& species, const Surface& surface, bool rough) {
  return {surface.restitution.value_or(species.restitution), rough ? surface.friction.value_or(species.friction) : 0,
          model.tangential_restitution};
}

/// Put together from its parts along the normal and the surface. Adding the impulse instead would leave an approach of
/// rounding size, and a second wall at the same place would take that for a hit.
Vec2 velocity_after_bounce(const Hit& hit, const Response& response, const Species& species) {
  if (response.impulse.normal == 0 && response.impulse.tangent == 0) return hit.velocity;
  if (species.mobility != Vec2{1, 1}) return hit.velocity * -response.restitution;
  const Vec2 normal = hit.touching.normal;
  double sliding = cross(normal, hit.velocity) + response.impulse.tangent * hit.inverse_mass.per_axis.x;
  // A ball that a ring stops dead must not creep along it.
  const bool square_on = std::abs(sliding) <= kRoundingApproach * taxicab_length(hit.velocity);
  if (hit.touching.curvature < 0 && square_on) sliding = 0;
  return perpendicular(normal) * sliding - normal * (response.restitution * dot(hit.velocity, normal)) + Vec2{};
}

/// At one instant. A jam is found long before.
constexpr std::uint32_t kDrawsInAWedge = 1 << 16;

/// Sets the velocity of a ball that has hit a warm surface.
Outcome leave_warm(const Model& model, Flight& flight, const Hit& hit, const SurfaceMotion& surface,
                   double temperature) {
  const double mass = model.species_of(flight).mass;
  const Vec2 normal = hit.touching.normal;
  const Vec2 rebound = warm_rebound(temperature, mass, normal, flight.id, flight.time, flight.depth);
  const Vec2 before = std::exchange(flight.velocity, surface.skin_velocity(normal) + rebound);
  const GuardVerdict guard =
      guard_collapse(hit.history.tight_hits, is_tight(dot(hit.velocity, normal), hit.history.age, hit.width));
  flight.tight_hits = guard.tight_hits;
  // One slow draw is no lasting contact, so it is the typical speed that decides.
  // A belt can hold a ball in a wedge, from which no likely draw gets it out.
  const bool is_wedged = guard.elastic && flight.depth > kDrawsInAWedge;
  const bool lasting = (model.hands_over && guard.elastic) || is_wedged ||
                       stays_in_contact(hit, std::sqrt(temperature / mass), surface.skin_speed, false);
  const Vec2 impulse = (flight.velocity - before) * mass;
  return {.point = flight.position + hit.touching.lever,
          .normal = normal,
          .impulse = impulse,
          .fault = lasting ? Fault::lasting_contact : Fault::none,
          .work = dot(impulse, flight.velocity + before) / 2,
          .apart = -hit.touching.lever};
}

/// Takes a ball that has crossed the top or the bottom into the row of images beyond. Returns the work that is done.
double change_row(const Model& model, Flight& flight, BoxSide side) {
  const Box& box = model.box;
  const double row = side.is_low() ? -1 : 1;
  const double place = flight.position.x - row * box.skew_at(flight.time);
  flight.position.x = place < 0 ? place + box.size->x : place > box.size->x ? place - box.size->x : place;
  const double before = flight.velocity.x;
  flight.velocity.x -= row * box.shear_speed();
  return model.species_of(flight).mass * (flight.velocity.x - before) * (flight.velocity.x + before) / 2;
}

Outcome cross_side(const Model& model, Flight& flight, BoxSide side) {
  const int axis = side.axis();
  along(flight.position, axis) = side.is_low() ? along(*model.box.size, axis) : 0;
  // At the top of an arc the time may round to when the body moves the other way. It would cross back and forth.
  double& speed = along(flight.velocity, axis);
  if (side.is_low() ? speed > 0 : speed < 0) speed = 0;
  const double work = axis == 1 && model.box.shears() ? change_row(model, flight, side) : 0;
  return {.point = flight.position, .work = work};
}

}  // namespace

Outcome collide(const Model& model, Flight& low, Flight& high, Impact impact, std::array<double, 2>* spins) {
  CAROM_ASSERT(low.id < high.id && impact.time >= std::max(low.time, high.time));
  const bool slides_by = model.slides_by(impact.touch);
  if (model.are_smooth_balls(model.species_of(low), model.species_of(high)) && !slides_by) {
    return collide_smooth_balls(model, low, high, impact);
  }

  const Species a = model.species_at(low, impact.time);
  const Species b = model.species_at(high, impact.time);
  const bool balls = a.shape == Shape::ball && b.shape == Shape::ball;
  const bool per_axis = balls && model.per_axis_law;
  const bool rough = spins != nullptr && !per_axis;
  const InverseMass low_inverse_mass = InverseMass::of(a);
  const InverseMass high_inverse_mass = InverseMass::of(b);
  History history;
  history.include(model, low, impact.time);
  history.include(model, high, impact.time);
  const bool repeated = low.time == impact.time && just_collided(low, high, impact.touch);
  const EventKey key = pair_key(low, high, impact.time);
  begin_flight(model, low, key, impact.touch);
  begin_flight(model, high, key, impact.touch);

  const Image image = Image::of(impact.touch);
  Vec2 apart = model.box.separation(low.position, high.position, image);
  Vec2 drive;  // What shear and growth take from the velocity at which the surfaces part.
  if (slides_by) {
    apart.x = std::remainder(apart.x + image.y * model.box.skew_at(impact.time), model.box.size->x);
    drive.x = -image.y * model.box.shear_speed();
  }
  if (model.grows()) drive += apart * model.expansion_at(impact.time);
  const Hit hit{.touching = touching_at(Outline::of(a), Outline::of(b), -apart, Part::of(impact.touch)),
                .velocity = low.velocity - high.velocity - drive,
                .acceleration = model.acceleration_of(low) - model.acceleration_of(high),
                .rim_speed = rough ? rim_speed_of(a, (*spins)[0]) + rim_speed_of(b, (*spins)[1]) : 0,
                .inverse_mass = low_inverse_mass + high_inverse_mass,
                .law = {std::min(a.restitution, b.restitution), rough ? std::min(a.friction, b.friction) : 0,
                        model.tangential_restitution},
                .history = history,
                .width = std::min(width_of(a), width_of(b)),
                .slack = rounding_at(low.position, a.radius + b.radius),
                .time = impact.time,
                .repeated = repeated};
  if (balls && history.age == 0) undo_rounded_overlap(low, high, apart, a.radius + b.radius, hit.width);
  const Response response = respond(model, hit);
  const Vec2 impulse = per_axis ? hit.velocity * (-(1 + response.restitution) / hit.inverse_mass.per_axis.x)
                                : response.impulse.vector(hit.touching.normal);
  low.velocity += scaled(low_inverse_mass.per_axis, impulse);
  high.velocity -= scaled(high_inverse_mass.per_axis, impulse);
  low.tight_hits = high.tight_hits = response.tight_hits;
  if (rough) {
    add_spin((*spins)[0], a, low_inverse_mass, response.impulse.tangent);
    add_spin((*spins)[1], b, high_inverse_mass, response.impulse.tangent);
  }
  if (a.mass == kInfinity) drive -= low.velocity;
  if (b.mass == kInfinity) drive += high.velocity;
  return {.point = low.position + hit.touching.lever,
          .normal = hit.touching.normal,
          .impulse = impulse,
          .virial = dot(impulse, apart),
          .guarded = response.guarded,
          .fault = response.fault,
          .work = dot(impulse, drive),
          .apart = apart};
}

Outcome collide(const Model& model, Flight& flight, FixedImpact impact, double* spin) {
  CAROM_ASSERT(impact.time >= flight.time);
  History history;
  history.include(model, flight, impact.time);
  const bool repeated = flight.time == impact.time && flight.partner == impact.party && flight.touch == impact.touch;
  begin_flight(model, flight, fixed_key(flight, impact.party, impact.time), impact.touch);
  if (impact.party == kDrain) return {.point = flight.position};
  if (model.is_crossing(impact.party)) return cross_side(model, flight, BoxSide::of(impact.party));

  const Species species = model.species_at(flight, impact.time);
  const Surface surface = model.surface_of(impact.party);
  const auto [touching, moving] = meeting_with(model, flight, species, surface, impact);
  const Hit hit{.touching = touching,
                .velocity = flight.velocity - moving.velocity,
                .acceleration = model.acceleration_of(flight) - moving.acceleration,
                .rim_speed = (spin != nullptr ? rim_speed_of(species, *spin) : 0) - moving.skin_speed,
                .turning = moving.turning,
                .inverse_mass = InverseMass::of(species),
                .law = law_against(model, species, surface, spin != nullptr),
                .history = history,
                .width = width_of(species),
                .slack = rounding_at(flight.position, species.radius),
                .time = impact.time,
                .lossy_body = species.restitution < 1,
                .repeated = repeated};
  if (surface.temperature && species.shape == Shape::ball)
    return leave_warm(model, flight, hit, moving, *surface.temperature);
  const Response response = respond(model, hit);
  const Vec2 impulse = response.impulse.vector(touching.normal);
  if (moving.velocity == Vec2{}) {
    flight.velocity = velocity_after_bounce(hit, response, species);
  } else if (species.mobility == Vec2{1, 1}) {
    flight.velocity = velocity_after_bounce(hit, response, species) + moving.velocity;
  } else {
    flight.velocity += scaled(hit.inverse_mass.per_axis, impulse);
  }
  flight.tight_hits = response.tight_hits;
  if (spin != nullptr) add_spin(*spin, species, hit.inverse_mass, response.impulse.tangent);
  return {.point = flight.position + hit.touching.lever,
          .normal = hit.touching.normal,
          .impulse = impulse,
          .guarded = response.guarded,
          .fault = response.fault,
          .work = dot(impulse, moving.skin_velocity(touching.normal)),
          .apart = -hit.touching.lever};
}

}  // namespace carom
