#include "contact/joint.hpp"

namespace carom::contact {
namespace {

/// Bodies sink into what they lie on, so a box would catch on a corner that is flush with its support. Corners that
/// stand out by less than this many smallest widths do not count.
constexpr double kFlush = 0.01;
/// Deeper than any box sinks at rest.
constexpr double kPastFlush = 4 * kFlush;
/// Takes more from a bounce than the rounding of floats can add.
constexpr double kRoundingLoss = 1 - 0x1p-21;

Contact side_contact(const Model& model, Placed body, int side) {
  const int axis = side / 2;
  const double place = along(body.position, axis);
  const double distance = side % 2 == 0 ? place : along(*model.box.size, axis) - place;
  return {distance - along(half_extent(body.species), axis), on_axis(axis, side % 2 == 0 ? -1 : 1)};
}

/// A sharp corner of `other` must reach `flush` into a box, along both axes, to count.
std::optional<Contact> outline_contact(Placed body, const Outline& other, Vec2 offset, int part,
                                       std::span<const Vec2> shoulders, double flush) {
  const OutlineContacts contacts = outline_contacts(body, other, offset, shoulders);
  if (part >= contacts.count || !is_exposed(shoulders, -contacts.parts[part].normal)) return std::nullopt;
  if (body.species.shape != Shape::ball && other.radius == 0 && contacts.count < 4) {
    const Vec2 beyond = absolute(offset) - body.species.half_size - other.half_size;
    if (std::min(beyond.x, beyond.y) > -flush) return std::nullopt;
  }
  return contacts.parts[part];
}

std::optional<Contact> feature_contact(const Fixtures& fixtures, Placed body, const Joint& joint, double width) {
  const Feature& feature = fixtures.feature_of(joint.other);
  const bool has_skin = body.species.shape == Shape::frame && feature.of_wall;
  const double skin = has_skin ? std::max(0.0, kFrameSkin * width - feature.radius) : 0;
  std::optional<Contact> contact;
  if (feature.kind == Feature::Kind::face) {
    contact = face_contact(feature, body);
    // The ends of a face are its tips' business, unless a box has got past one that was flush with its side.
    const bool at_end = contact && std::abs(dot(contact->normal, feature.direction)) > kTouch;
    if (at_end && contact->gap > -kPastFlush * width) return std::nullopt;
  } else {
    contact = outline_contact(body, Outline::of(feature), feature.centre - body.position, joint.part,
                              fixtures.shoulders(feature), kFlush * width - skin);
  }
  if (contact) contact->gap -= skin;
  return contact;
}

/// One joint within one sub-step.
class Meeting {
 public:
  Meeting(Slice& slice, Patch& patch, Joint& joint)
      : slice_(slice), patch_(patch), joint_(joint), give_(give_of(slice, joint.first) + give_of(slice, joint.second)) {
    for_each_body([&](std::uint32_t place, double sign) {
      const Mover& mover = slice.work.movers[place];
      velocity_ += Vec2{mover.vx, mover.vy} * sign;
      pull_ += pull_on(place) * sign;
      rim_ += mover.rim;
    });
  }

  void solve() {
    const std::optional<Contact> contact = contact_of(slice_, joint_);
    if (!contact) return set_impulse({1, 0}, {});
    const double approach = dot(velocity_, contact->normal);
    const double give = give_.between(contact->normal, contact->normal);
    if (give == 0) {
      if (approach > 0 && !is_fast(*contact) && is_in_time(contact->gap / approach)) {
        patch_.jam = {slice_.state.bodies[joint_.first].id, joint_.other};
      }
      return;
    }
    const double old_push = -dot(joint_.impulse, contact->normal);
    if (approach > contact->gap && approach > slice_.plan.calm_speed + kHitOverLoad * old_push * give) {
      // A second blow in a row is a load, which only the spring can carry.
      if (is_fast(*contact) || (joint_.last_hit != slice_.substep - 1 && take_hit(*contact))) {
        // The impulse stands, and only a pressed body is given it again in the next sub-step.
        return add_pressure(length(joint_.impulse));
      }
    }
    press(*contact, approach, give, old_push);
  }

 private:
  template <class Visit>
  void for_each_body(const Visit& visit) const {
    visit(joint_.first, 1.0);
    if (joint_.second != kNoPlace) visit(joint_.second, -1.0);
  }

  /// What bends a body's path within the sub-step. One that lies on something goes straight.
  [[nodiscard]] Vec2 pull_on(std::uint32_t place) const {
    const auto [pull_x, pull_y] = slice_.pull(place);
    return Vec2{pull_x, pull_y} * slice_.work.coasts[place].airborne;
  }

  /// If so, one of the bodies is fast, and the drift will find the hit. The margin covers the rounding of floats.
  [[nodiscard]] bool is_fast(const Contact& contact) const {
    // Along anything else a body slides clear, but a ring curves into its way.
    const bool slides = contact.gap <= kTouchingGap && !is_ring(slice_.model, joint_.other);
    const double speed = slides ? dot(velocity_, contact.normal) : length(velocity_);
    return speed > 2.1 * kFastTravel;
  }

  bool is_in_time(double share) {
    if (share > slice_.kick_horizon() && share <= 1) patch_.left_out_hit = true;
    return share <= slice_.kick_horizon();
  }

  /// A body that others press on is not yet at its true velocity, and bouncing off the error would add energy.
  [[nodiscard]] double unsure_speed() const {
    double load = 0;
    for_each_body([&](std::uint32_t place, double) {
      const Mover& mover = slice_.work.movers[place];
      const Coast& coast = slice_.work.coasts[place];
      const auto [pull_x, pull_y] = slice_.pull(place);
      const Vec2 warm_start{mover.vx - coast.vx - pull_x, mover.vy - coast.vy - pull_y};
      load += mover.pressed * mover.inverse_mass + (1 - coast.airborne) * length(warm_start);
    });
    return kHitOverLoad * (load + length(scaled(give_.per_axis, joint_.impulse)));
  }

  /// Returns false if the parties meet too gently to call it a hit.
  bool take_hit(Contact contact) {
    constexpr int kMostRefinements = 3;
    const bool begins = !joint_.touching || contact.gap > 0;
    const Vec2 start = velocity_ - pull_;
    double share = 0;
    for (int round = 0; round < kMostRefinements && contact.gap > 0x1p-24; ++round) {
      const double approach = dot(start + pull_ * share, contact.normal);
      const double discriminant = approach * approach + 2 * dot(pull_, contact.normal) * contact.gap;
      const double twice_mean = approach + std::sqrt(std::max(discriminant, 0.0));
      share += discriminant > 0 && twice_mean > 0 ? 2 * contact.gap / twice_mean : kInfinity;
      if (!is_in_time(share)) return joint_.impulse == Vec2{};
      contact =
          contact_of(slice_, joint_, (start + pull_ * (0.5 * share)) * share).value_or(Contact{0, contact.normal});
    }
    const Vec2 velocity = start + pull_ * share;
    const double approach = dot(velocity, contact.normal);
    if (approach <= slice_.plan.calm_speed) return false;

    const Species* second = joint_.second == kNoPlace ? nullptr : &slice_.species(joint_.second);
    HitLaw law = law_between(slice_.model, slice_.species(joint_.first), second, joint_.other);
    const double rebound = law.restitution * (approach - unsure_speed());
    law.restitution = rebound > slice_.plan.calm_speed ? kRoundingLoss * rebound / approach : 0;
    const Impulse hit = impulse_of_hit(give_, contact.normal, approach, cross(contact.normal, velocity) + rim_, law);
    if (begins) begin_contact(contact.normal, hit.vector(contact.normal), share);
    if (second != nullptr) book_virial(hit.vector(contact.normal), (start + pull_ * (0.5 * share)) * share);
    strike(hit.vector(contact.normal), hit.tangent, share);
    return true;
  }

  /// The part of a hit's virial that comes from the bodies' travel since they were listed.
  void book_virial(Vec2 impulse, Vec2 travel) {
    for_each_body([&](std::uint32_t place, double sign) {
      travel += Vec2{slice_.work.movers[place].x, slice_.work.movers[place].y} * sign;
    });
    patch_.virial += dot(impulse, travel) * slice_.plan.scales.width * slice_.plan.impulse_unit();
  }

  /// Applies an impulse that is no part of the next warm start, at `share` of the sub-step.
  void strike(Vec2 impulse, double drag, double share) {
    apply_impulse(slice_, joint_, impulse, drag);
    for_each_body([&](std::uint32_t place, double sign) {
      const InverseMass give = give_of(slice_, place);
      const Vec2 change = scaled(give.per_axis, impulse) * sign;
      Coast& coast = slice_.work.coasts[place];
      coast.vx += static_cast<float>(change.x);
      coast.vy += static_cast<float>(change.y);
      coast.rim += static_cast<float>(give.rim * drag);
      // The drift takes the new velocity for the whole sub-step.
      Mover& mover = slice_.work.movers[place];
      mover.x -= static_cast<float>(change.x * share);
      mover.y -= static_cast<float>(change.y * share);
    });
    joint_.total += impulse;
    joint_.last_hit = static_cast<std::int8_t>(slice_.substep);
  }

  void press(const Contact& contact, double approach, double give, double old_push) {
    const Softness softness = slice_.plan.softness;
    const double allowed = std::max(contact.gap, contact.gap * softness.recovery);
    Impulse next{.normal = std::max(0.0, softness.firmness * (old_push + (approach - allowed) / give))};
    const Vec2 tangent = perpendicular(contact.normal);
    const double slip_give = give_.between(tangent, tangent) + give_.rim;
    if (slip_give > 0) {
      // On a rail, the push changes the slip too.
      const double slip =
          dot(velocity_, tangent) + rim_ - give_.between(contact.normal, tangent) * (next.normal - old_push);
      const double grip = joint_.friction * next.normal;
      next.tangent = std::clamp(joint_.drag - slip / slip_give, -grip, grip);
    }
    if (next.normal > 0 && !joint_.touching) begin_contact(contact.normal, next.vector(contact.normal), 0);
    set_impulse(contact.normal, next);
    patch_.extremes.load = std::max(patch_.extremes.load, static_cast<float>(next.normal * give));
  }

  void set_impulse(Vec2 normal, Impulse next) {
    const Vec2 impulse = next.vector(normal);
    apply_impulse(slice_, joint_, impulse - joint_.impulse, next.tangent - joint_.drag);
    joint_.total += impulse - joint_.impulse;
    joint_.impulse = impulse;
    joint_.drag = next.tangent;
    add_pressure(next.normal);
  }

  void add_pressure(double push) {
    for_each_body([&](std::uint32_t place, double) { slice_.work.movers[place].pressed += static_cast<float>(push); });
  }

  /// Call it before the movers have had the impulse.
  void begin_contact(Vec2 normal, Vec2 impulse, double share) {
    joint_.touching = true;
    ++(joint_.second == kNoPlace ? patch_.wall_contacts : patch_.pair_contacts);
    if (!slice_.report.wants_events) return;
    const bool swapped = joint_.second != kNoPlace && joint_.other < slice_.state.bodies[joint_.first].id;
    EventRecord record;
    for_each_body([&](std::uint32_t place, double sign) {
      const int index = (sign < 0) == swapped ? 0 : 1;
      record.before[index] = record.after[index] = flight_of(place, share);
      record.after[index].velocity +=
          scaled(give_of(slice_, place).per_axis, impulse) * (sign * slice_.plan.speed_unit());
      record.after[index].partner = sign > 0 ? joint_.other : slice_.state.bodies[joint_.first].id;
    });
    const double sign = swapped ? -1 : 1;
    const Outline outline = Outline::of(slice_.model.species_of(record.after[0]));
    const Vec2 lever = normal * (sign * outline.radius) + scaled(normal * sign, outline.half_size);
    record.outcome = {record.after[0].position + lever, normal * sign, impulse * (sign * slice_.plan.impulse_unit())};
    record.kind = slice_.model.kind_of(record.after[0].partner);
    patch_.events.push_back(record);
  }

  [[nodiscard]] Flight flight_of(std::uint32_t place, double share) const {
    const Mover& mover = slice_.work.movers[place];
    const Vec2 pull = pull_on(place);
    const Vec2 start = Vec2{mover.vx, mover.vy} - pull;
    return {.position = slice_.position(place) + (start + pull * (0.5 * share)) * (share * slice_.plan.scales.width),
            .velocity = (start + pull * share) * slice_.plan.speed_unit(),
            .time = slice_.time_at(share),
            .id = slice_.state.bodies[place].id,
            .species = slice_.state.bodies[place].species};
  }

  Slice& slice_;
  Patch& patch_;
  Joint& joint_;
  InverseMass give_;
  Vec2 velocity_;  ///< Of the first party over the second, at the end of the sub-step.
  Vec2 pull_;
  double rim_ = 0;
};

}  // namespace

Vec2 apart_at_start(const Slice& slice, const Joint& joint) {
  return slice.state.bodies[joint.second].position - slice.state.bodies[joint.first].position + joint.shift;
}

std::optional<Contact> contact_of(const Slice& slice, const Joint& joint, Vec2 ahead) {
  const double width = slice.plan.scales.width;
  const Placed body{slice.species(joint.first), slice.position(joint.first) + ahead * width};
  std::optional<Contact> contact;
  if (joint.second != kNoPlace) {
    const Mover& first = slice.work.movers[joint.first];
    const Mover& second = slice.work.movers[joint.second];
    const Vec2 offset =
        apart_at_start(slice, joint) + (Vec2{second.x, second.y} - Vec2{first.x, first.y} - ahead) * width;
    const Species& other = slice.species(joint.second);
    if (body.species.shape == Shape::ball && other.shape == Shape::ball) {
      contact = {length(offset) - (body.species.radius + other.radius), offset / length(offset)};
    } else {
      contact = outline_contact(body, Outline::of(other), offset, joint.part & 3, {}, kFlush * width);
    }
  } else if (is_side(joint.other)) {
    contact = side_contact(slice.model, body, side_of(joint.other));
  } else {
    contact = feature_contact(slice.model.fixtures, body, joint, width);
  }
  if (contact) contact->gap /= width;
  return contact;
}

InverseMass give_of(const Slice& slice, std::uint32_t place) {
  if (place == kNoPlace) return {};
  const Build& build = slice.work.tiling.build(place);
  if (build.is_ball()) return {{build.inverse_mass, build.inverse_mass}, 2 * build.inverse_mass};
  return {slice.species(place).mobility * build.inverse_mass};
}

void apply_impulse(Slice& slice, const Joint& joint, Vec2 impulse, double drag) {
  for (const std::uint32_t place : {joint.first, joint.second}) {
    if (place == kNoPlace) return;
    const InverseMass give = give_of(slice, place);
    Mover& mover = slice.work.movers[place];
    mover.vx += static_cast<float>(give.per_axis.x * impulse.x);
    mover.vy += static_cast<float>(give.per_axis.y * impulse.y);
    mover.rim += static_cast<float>(give.rim * drag);
    impulse = -impulse;
  }
}

void solve_joint(Slice& slice, Patch& patch, Joint& joint) {
  Meeting(slice, patch, joint).solve();
  for (const std::uint32_t place : {joint.first, joint.second}) {
    if (place == kNoPlace) return;
    const Mover& mover = slice.work.movers[place];
    patch.extremes.include({.speed_squared = mover.vx * mover.vx + mover.vy * mover.vy});
  }
}

Joint joint_of(const Slice& slice, const ContactBatch& batch, std::uint32_t lane) {
  Joint joint{.first = batch.first[lane],
              .second = batch.second[lane],
              .other = slice.state.bodies[batch.second[lane]].id,
              .touching = batch.calm_speed[lane] != ContactBatch::kApart,
              .friction = batch.friction[lane],
              .impulse = {batch.impulse_x[lane], batch.impulse_y[lane]},
              .drag = batch.drag[lane],
              .total = {batch.total_x[lane], batch.total_y[lane]}};
  // A batch keeps no shift, but it is the whole number of periods that makes up the listed separation.
  const Vec2 excess =
      Vec2{batch.apart_x[lane], batch.apart_y[lane]} * slice.plan.scales.width - apart_at_start(slice, joint);
  for (int axis = 0; axis < 2; ++axis) {
    const double period = along(slice.model.box.period(), axis);
    if (period > 0) along(joint.shift, axis) = period * std::round(along(excess, axis) / period);
  }
  return joint;
}

void solve_lane(Slice& slice, Patch& patch, std::uint32_t index) {
  ContactBatch& batch = patch.batches[index / ContactBatch::kLanes];
  const std::uint32_t lane = index % ContactBatch::kLanes;
  Joint joint = joint_of(slice, batch, lane);
  joint.last_hit = patch.last_hits[index];
  solve_joint(slice, patch, joint);
  patch.last_hits[index] = joint.last_hit;
  if (joint.touching) batch.calm_speed[lane] = slice.plan.calm_speed;
  batch.impulse_x[lane] = static_cast<float>(joint.impulse.x);
  batch.impulse_y[lane] = static_cast<float>(joint.impulse.y);
  batch.drag[lane] = static_cast<float>(joint.drag);
  batch.total_x[lane] = static_cast<float>(joint.total.x);
  batch.total_y[lane] = static_cast<float>(joint.total.y);
}

}  // namespace carom::contact
