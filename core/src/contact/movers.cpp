// Sides and features that move, and warm ones. A contact's barrier is posed afresh for each instant at which it is
// looked at, and the body's motion is taken relative to the surface there. The rest of the solver then needs no more.
#include "collision/moving_impact.hpp"
#include "collision/warm_wall.hpp"
#include "contact/slice.hpp"

namespace carom::contact {
namespace {

/// In widths: a graze that may be missed. It is far below any overlap that matters here.
constexpr double kSoftGraze = 0x1p-20;
/// In widths. Where the nearest point of a piece can jump, one step of a search may go this far past it.
constexpr double kLongestLeap = 0x1p-7;
/// In knees: about how far a block's next corner sinks into a turning wall before it is struck.
constexpr double kPastFlat = 0x1p-8;

/// What a ball must stay out of beside an arc: the nearest part of it, or else its further tip.
Barrier barrier_of_arc(const Feature& ring, const Arc& arc, double radius, Vec2 position, bool is_further_tip) {
  const Vec2 offset = position - ring.centre;
  if (is_further_tip || !arc.contains(offset)) {
    const bool is_nearer_the_last = cross(arc.middle, offset) > 0;
    return {.centre = ring.centre + arc.end(is_nearer_the_last != is_further_tip ? 1 : -1) * ring.radius,
            .radius = radius};
  }
  if (length(offset) >= ring.radius) return {.centre = ring.centre, .radius = ring.radius + radius};
  return {
      .kind = Barrier::Kind::ring, .centre = ring.centre, .radius = std::max(ring.radius - radius, kTouch * radius)};
}

}  // namespace

/// A side or a feature at one instant, as one body sees it.
struct Slice::View {
  Barrier barrier;
  Contact contact;
  SurfaceMotion surface;
  Pose pose;
  Vec2 anchor;  ///< The point whose motion is `surface`'s.
};

void Slice::note_drives(ScalarContact& contact) const {
  const Surface surface = model().surface_of(contact.other);
  contact.other_is_posed = is_pursued(model(), contact.other);
  contact.other_moves = surface.belt_speed != 0 || surface.spin != 0 || !motion_of(contact.other).is_still();
  contact.other_is_warm = surface.temperature && is_ball(species(contact.first));
  contact.skin_turning = (surface.spin + motion_of(contact.other).spin) * solver_bodies_[contact.first].radius;
}

const RigidMotion& Slice::motion_of(Party fixed) const {
  static constexpr RigidMotion kAtRest;
  if (is_side(fixed)) return model().side_motions[side_of(fixed)];
  const Feature& feature = model().fixtures.feature_of(fixed);
  return feature.carried ? model().fixtures.carrier_of(feature).motion() : kAtRest;
}

Feature Slice::present_feature(const Pair& pair) const {
  const Feature& feature = model().fixtures.feature_of(pair.other);
  if (!feature.carried) return feature;
  Feature present = posed(feature, motion_of(pair.other).at(context_->state.progress.clock.after(now_)));
  present.centre += pair.shift;
  return present;
}

Slice::View Slice::view_of(const ScalarContact& contact, Vec2 displacement, double time) const {
  const Species& own = species(contact.first);
  const Vec2 origin = bodies_[contact.first].position;
  const Surface surface = model().surface_of(contact.other);
  View view{.barrier = contact.barrier,
            .pose = motion_of(contact.other).at(context_->state.progress.clock.after(time))};
  view.pose.shift += contact.shift;
  Feature piece{.kind = Feature::Kind::face};
  if (is_side(contact.other)) {
    const BoxSide side = BoxSide::of(contact.other);
    piece.direction = belt_direction(side);
    view.barrier.radius =
        model().box.distance_to(side, origin - view.pose.shift) - along(half_extent(own), side.axis());
  } else if (piece = posed(model().fixtures.feature_of(contact.other), view.pose); piece.is_arc()) {
    view.barrier =
        barrier_of_arc(piece, model().fixtures.arc_of(piece), own.radius, origin + displacement, contact.number == 1);
    piece.centre = view.barrier.centre;
    view.barrier.centre -= origin;
  } else if (piece.carried) {
    const bool by_corner = view.barrier.kind == Barrier::Kind::ring;
    view.barrier.centre =
        piece.centre - origin - (by_corner ? scaled(Barriers::corner_of(contact.number), own.half_size) : Vec2{});
    view.barrier.half_segment = piece.direction * piece.half_length;
  } else {
    view.pose = {.pivot = piece.centre, .spin = surface.spin};
  }
  view.contact = view.barrier.at(displacement);
  const Vec2 normal = view.contact.normal;
  const Vec2 position = origin + displacement;
  // A wall that is aslant touches a block's side with its tip, whose speed along the normal is not that of its middle.
  const double slant = dot(view.barrier.half_segment, normal);
  const Vec2 tip = slant == 0 ? Vec2{} : view.barrier.half_segment * std::copysign(1.0, -slant);
  const Vec2 point = position + lever_towards(Outline::of(own), normal, piece.centre + tip - position,
                                              slant == 0 ? piece.half_extent() : Vec2{});
  const bool is_flat = piece.kind == Feature::Kind::face;
  view.anchor = !is_flat ? piece.centre : is_ball(own) ? position : point;
  const Vec2 belt = piece.kind == Feature::Kind::ring ? Vec2{} : piece.direction * surface.belt_speed;
  view.surface = surface_motion(view.pose, view.anchor, is_flat, point, normal, belt);
  return view;
}

Slice::Motion Slice::against_surface(const ScalarContact& contact) const {
  Motion motion = motion_at(solver_bodies_[contact.first], now_);
  const View view = view_of(contact, motion.displacement, now_);
  const Vec2 normal = view.contact.normal;
  contact.barrier = view.barrier;
  motion.velocity -= view.surface.velocity;
  // Coriolis's term is for what slides along a turning wall.
  motion.acceleration +=
      normal * (2 * view.surface.turning * cross(normal, motion.velocity)) - view.surface.acceleration;
  motion.rim_speed -= view.surface.skin_speed;
  motion.speeds += taxicab_length(view.surface.velocity);
  return motion;
}

// The force acts along the normal of the middle of its step, and works at the skin's velocity then.
void Slice::follow_surface(ScalarContact& contact, Midpoint& middle) const {
  const Motion own = motion_at(solver_bodies_[contact.first], now_);
  const View view = view_of(contact, own.displacement + own.velocity * (middle.step / 2), now_ + middle.step / 2);
  if (view.surface.turning != 0) middle.normal = view.contact.normal;
  contact.skin_velocity = view.surface.skin_velocity(middle.normal);
}

// If no force acted on the body for a while. A surface whose acceleration is growing sinks in further than a parabola.
double Slice::coasting_compression(const ScalarContact& contact, double delay) const {
  const Motion own = motion_at(solver_bodies_[contact.first], now_);
  return -view_of(contact, own.displacement + own.velocity * delay, now_ + delay).contact.gap - contact.dent;
}

// A wall that turns against a block comes to lie along one of its sides, and then strikes with another corner. This is
// no later than just after that, and infinite for other parties.
double Slice::time_to_lie_flat(const ScalarContact& contact) const {
  const Vec2 wall = contact.barrier.half_segment;
  const Vec2 box = contact.barrier.half_box;
  if (!contact.other_is_posed || wall == Vec2{} || box == Vec2{}) return kInfinity;
  const double spin = motion_of(contact.other).spin;
  const double sense = wall.x * wall.y * spin;
  const double sine = sense == 0 ? 0 : std::abs(sense > 0 ? wall.x : wall.y) / length(wall);
  return (sine + kPastFlat / (contact.spring.per_knee * taxicab_length(box))) / std::abs(spin);
}

// meeting_delay() for a barrier that is posed.
double Slice::pursuit_delay(const ScalarContact& contact) const {
  const RigidMotion& rigid = motion_of(contact.other);
  const Species& own = species(contact.first);
  const double width = width_of(own);
  const Feature* feature = is_side(contact.other) ? nullptr : &model().fixtures.feature_of(contact.other);
  const bool is_arc = feature != nullptr && feature->is_arc();
  const auto read = [&](double time) {
    const double clock = context_->state.progress.clock.after(time);
    const Motion body = motion_at(solver_bodies_[contact.first], time);
    const View view = view_of(contact, body.displacement, time);
    const auto [gap, normal] = view.contact;
    const Vec2 velocity = body.velocity - view.surface.velocity;
    const Vec2 arm = rigid.spin == 0 ? Vec2{} : view.pose.arm_to(view.anchor);
    const double whirl = rigid.spin * rigid.spin * length(arm);
    const double pull = length(body.acceleration) + length(rigid.peak_acceleration());
    const double speeds = body.speeds + rigid.top_speed(length(arm));
    Reading reading{.gap = {gap, -dot(velocity, normal)},
                    .slack = rounding_at(bodies_[contact.first].position,
                                         view.barrier.radius + length(view.barrier.half_segment) + length(arm) +
                                             256 * width + body.speeds * time + rigid.top_speed(length(arm)) * clock),
                    .least_speed = least_approach(speeds)};
    if (view.barrier.kind == Barrier::Kind::ring) {
      reading.gap =
          inside_circle(body.displacement - view.barrier.centre, velocity, pull + whirl, view.barrier.radius, 0);
    } else if (view.surface.turning != 0) {
      reading.gap.horizon = rigid.beat({});
      reading.gap.bend =
          bend_in_turning(arm, body.velocity - view.pose.velocity, pull, rigid.spin, reading.gap.horizon);
    } else {
      reading.gap.bend =
          std::max(acceleration_along(body.acceleration, normal) + std::abs(dot(rigid.peak_acceleration(), normal)),
                   0.0) +
          whirl;
    }
    if (is_arc || (!is_ball(own) && view.surface.turning != 0)) {
      const double room = std::max(gap, 0.0) + kLongestLeap * width;
      const double speed = length(velocity) + 2 * std::abs(rigid.spin) * (is_arc ? feature->radius : own.radius + room);
      reading.gap.horizon = std::min(reading.gap.horizon, closing_delay({room, -speed, -(pull + whirl)}, 0));
    }
    return reading;
  };
  return first_hit(read, now_, substep_end_, substep_end_, kSoftGraze * width) - now_;
}

void Slice::find_carried(std::uint32_t place, const Bounds& path, std::vector<Pair>& pairs) const {
  const Clock& clock = context_->state.progress.clock;
  const double until = clock.after(sweep_of(place).expiry);
  const std::ptrdiff_t before = std::ssize(pairs);
  model().fixtures.visit_carriers(path, [&](const Carrier& carrier) {
    carrier.visit_near(path, clock.after(now_), until, [&](const Feature& feature, Vec2 laps) {
      // Faces and arcs have their tips with them.
      if (feature.of_wall && feature.kind != Feature::Kind::face) return;
      const Pair pair{place, kNoPlace, feature.party, scaled(laps, model().box.period())};
      const auto is_same = [&](const Pair& other) { return other.other == pair.other && other.shift == pair.shift; };
      if (std::none_of(pairs.begin() + before, pairs.end(), is_same)) pairs.push_back(pair);
    });
  });
}

// Whether a body that stays where it is would be touched by something that moves, now or ever. It then stays awake.
bool Slice::may_be_stirred(std::uint32_t place) const {
  const auto is_driving = [&](LinkId edge) {
    return !is_lane(edge) && is_lasting(edge) && contact_of(edge).other_moves;
  };
  if (std::ranges::any_of(edges_.of(place), is_driving)) return true;
  const Bounds own = bounds_of(species(place), wrapped_position(place));
  const auto is_within_swing = [&](BoxSide side) {
    const double inset = model().deepest_inset_of(side);
    return inset > 0 && model().box.distance_to(side, side.is_low() ? own.low : own.high) <= inset;
  };
  bool is_in_the_way = std::ranges::any_of(kBoxSides, is_within_swing);
  model().fixtures.visit_carriers(own, [&](const Carrier& carrier) {
    is_in_the_way = is_in_the_way || carrier.may_sweep(own, context_->state.progress.clock.coarse);
  });
  return is_in_the_way;
}

double Slice::thermal_speed(const ScalarContact& contact) const {
  return std::sqrt(*model().surface_of(contact.other).temperature * solver_bodies_[contact.first].inverse_mass.x);
}

Vec2 Slice::warm_impulse(const ScalarContact& contact, Vec2 normal) const {
  const Motion own = motion_at(solver_bodies_[contact.first], now_);
  const double mass = 1 / solver_bodies_[contact.first].inverse_mass.x;
  const Vec2 rebound =
      warm_rebound(*model().surface_of(contact.other).temperature, mass, normal, bodies_[contact.first].id,
                   context_->state.progress.clock.after(now_), histories_[contact.first].stamp);
  return (view_of(contact, own.displacement, now_).surface.skin_velocity(normal) + rebound - own.velocity) * mass;
}

// Before the body has taken the impulse.
void Slice::book_surface_hit(const ScalarContact& contact, Vec2 impulse, Vec2 normal) {
  const SolverBody& body = solver_bodies_[contact.first];
  const Motion own = motion_at(body, now_);
  hit_work_ +=
      dot(impulse, contact.other_is_warm ? own.velocity + scaled(body.inverse_mass, impulse) / 2
                                         : view_of(contact, own.displacement, now_).surface.skin_velocity(normal));
}

}  // namespace carom::contact
