// Meetings: when two parties next touch, and whether they then bounce or begin a lasting contact.
#include "collision/collapse_guard.hpp"
#include "collision/impulse.hpp"
#include "collision/outline_impact.hpp"
#include "contact/slice.hpp"
#include "jam/jam.hpp"

namespace carom::contact {
namespace {

/// In widths: a gap that has closed.
constexpr double kClosedGap = 0x1p-42;
/// A hit carries on its bodies' chain of hits if they have closed by less than this share of the knee since the last.
constexpr double kChainTravel = 1.0 / 16;
/// A pair that is hit again, with less than this share of the energy of the chain's greatest hit, has done bouncing.
/// Its square root is about the error in velocities; a smaller share costs more hits.
constexpr double kSpentShare = 0x1p-18;
/// A meeting at this share of the slowest hit is a fall through a gap that rounding left.
constexpr double kNoApproach = 0x1p-14;
/// In radians. A ball that meets a ring at a smaller angle slides along it.
constexpr double kLeastSkim = 0x1p-9;
/// Lossy chains end by themselves, but for that of a ball which is heavier than this by far.
constexpr std::uint32_t kLongestLossyChain = 1 << 20;
/// Fewer are predicted in less time than it takes to hand out tasks.
constexpr std::size_t kLanesWorthSharing = 64;

}  // namespace

struct Slice::Chain {
  double energy = 0;
  std::uint32_t length = 0;
  double mass = 0;
  double since_hit = kInfinity;  ///< Of either body, in this slice or before.
};

[[gnu::noinline]] double Slice::meeting_delay(const Barrier& barrier, const Motion& motion, double width) const {
  const double slack = kClosedGap * width + rounding_at(motion.displacement, barrier.radius) +
                       kRounding * taxicab_length(motion.velocity) * now_;
  return barrier.closing_time({.position = motion.displacement,
                               .velocity = motion.velocity,
                               .acceleration = motion.acceleration,
                               .least_speed = least_approach(motion.speeds),
                               .slack = slack},
                              substep_end_ - now_);
}

double Slice::meeting_delay(const ScalarContact& contact, const Motion& motion) const {
  return contact.other_is_posed ? pursuit_delay(contact)
                                : meeting_delay(contact.barrier, motion, 1 / contact.spring.per_knee);
}

Slice::Event Slice::meeting_of(LinkId link, std::uint32_t first, std::uint32_t second, Party other,
                               double delay) const {
  const double time = now_ + delay;
  const Party id = bodies_[first].id;
  return {.time = time,
          .depth = time == now_ ? depth_ : 0,
          .low = std::min(id, other),
          .high = std::max(id, other),
          .subject = link,
          .stamps = histories_[first].stamp + (second == kNoPlace ? 0 : histories_[second].stamp),
          .is_passed_on = is_lasting(link)};
}

[[gnu::noinline]] void Slice::schedule_meeting(LinkId link, const ScalarContact& contact, double delay) {
  events_.push(meeting_of(link, contact.first, contact.second, contact.other, delay));
}

// Of a lane that is open.
std::optional<Slice::Event> Slice::next_meeting(LinkId lane) const {
  const std::uint32_t first = batches_[lane / kLanes].first[lane % kLanes];
  const std::uint32_t second = batches_[lane / kLanes].second[lane % kLanes];
  const SolverBody& a = solver_bodies_[first];
  const SolverBody& b = solver_bodies_[second];
  const Barrier barrier{.centre = first_offset(first, second) + lane_shift(lane), .radius = a.radius + b.radius};
  const Motion motion = relative_motion(first, second);
  // Most are too far apart for their speed, which needs no root to see.
  const Vec2 apart = barrier.centre - motion.displacement;
  const double left = substep_end_ - now_;
  const double closing =
      std::max(dot(motion.velocity, apart), 0.0) + std::max(dot(motion.acceleration, apart), 0.0) * left / 2;
  if (dot(apart, apart) - 2 * closing * left > barrier.radius * barrier.radius * (1 + kTouch)) return std::nullopt;
  const double delay = meeting_delay(barrier, motion, std::min(a.radius, b.radius));
  if (!(delay < kInfinity)) return std::nullopt;
  return meeting_of(lane, first, second, bodies_[second].id, delay);
}

// The queue's order is total, so it does not matter in which order it is given them.
void Slice::predict_unsettled() {
  const auto patches = std::span(patches_).subspan(kRoot);
  const auto predict_patch = [&](std::size_t index) {
    const InStage stage(Stage::impacts);
    Patch& patch = patches[index];
    patch.meetings.clear();
    for (const LinkId lane : patch.unsettled) {
      if (is_dropped(lane)) continue;
      if (const auto meeting = next_meeting(lane)) patch.meetings.push_back(*meeting);
    }
  };
  std::size_t count = 0;
  for (const Patch& patch : patches) count += patch.unsettled.size();
  if (count >= kLanesWorthSharing) {
    for_each_index(patches.size(), predict_patch);
  } else {
    for (std::size_t index = 0; index < patches.size(); ++index) predict_patch(index);
  }
  for (const Patch& patch : patches) {
    for (const Event& meeting : patch.meetings) events_.push(meeting);
  }
}

// Of a link that is open.
void Slice::predict(LinkId link) {
  if (is_lane(link)) {
    if (const auto meeting = next_meeting(link)) events_.push(*meeting);
    return;
  }
  const ScalarContact& contact = contact_of(link);
  const Motion motion = relative_motion(contact);
  const double delay = meeting_delay(contact, motion);
  if (delay < kInfinity && !is_shadowed(link)) schedule_meeting(link, contact, delay);
}

void Slice::predict_open_links(std::uint32_t place) {
  for (const LinkId edge : edges_.of(place)) {
    if (!is_lasting(edge) && !is_dropped(edge)) predict(edge);
  }
}

// When the body may leave its sweep.
void Slice::predict_exit(std::uint32_t place) {
  const std::uint16_t stamp = ++histories_[place].exit_stamp;
  const Motion motion = motion_at(solver_bodies_[place], now_);
  if (is_held_by_leash(place, motion)) return;
  const Sweep sweep = sweep_of(place);
  const Vec2 off_line = (bodies_[place].position - sweep.at(now_)) + (motion.displacement - plan_.frame_at(now_));
  const double room = std::max(Plan::kUsableSkin * sweep.skin - length(off_line), 0.0);
  const double speed = length(motion.velocity - plan_.frame_velocity_at(now_) - sweep.velocity);
  const double delay = closing_delay({room, -speed, -length(motion.acceleration - plan_.frame_acceleration)}, 0);
  const double due = std::min(room > 0 ? std::max(now_ + delay, std::nextafter(now_, kInfinity)) : now_, sweep.expiry);
  if (due < substep_end_) events_.push({.time = due, .kind = Event::Kind::sweep, .subject = place, .stamps = stamp});
}

// The slowest approach that bounces. It follows from what presses this pair together, so gravity across the normal
// ends no bouncing.
double Slice::least_hit(const ScalarContact& contact, const Motion& motion, Vec2 normal) {
  const double sliding = cross(normal, motion.velocity);
  const double borne = contact.force[3] / contact.mass;
  const double whirl = contact.barrier.bend() * sliding * sliding;
  const double pressing = borne + std::max(acceleration_along(motion.acceleration, normal) + whirl, 0.0);
  double least = contact_law::least_bounce(contact.spring, pressing);
  // A ring presses a fast ball so hard that it would swallow bounces at a plain angle.
  if (whirl > 0) {
    least = std::max(contact_law::least_bounce(contact.spring, std::max(pressing - whirl, 0.0)),
                     std::min(least, kLeastSkim * std::abs(sliding)));
  }
  return std::max(least, least_approach(motion.speeds));
}

// Of a contact that lasts, and whose approach may have jumped.
void Slice::meet_if_struck(LinkId link, const ScalarContact& contact) {
  const Motion motion = relative_motion(contact);
  const auto [gap, normal] = contact.barrier.at(motion.displacement);
  const double approach = dot(motion.velocity, normal);
  if (approach <= 0 || approach <= least_hit(contact, motion, normal)) return;
  // One that has been knocked open is found so once this instant is over.
  if (gap + contact.dent > kClosedGap * plan_.width + approach * kRounding * now_) return;
  schedule_meeting(link, contact, 0);
}

// A body's velocity has jumped. It now meets what it lies against just as it would across a small gap.
[[gnu::flatten]] void Slice::pass_on_hit(std::uint32_t place, LinkId from) {
  disturb(place);
  for (const LinkId edge : edges_.of(place)) {
    if (!is_lasting(edge)) {
      if (!is_dropped(edge)) predict(edge);
      continue;
    }
    if (edge == from) continue;
    if (is_lane(edge)) {
      const LaneGlance glance = glance_at(edge);
      const double surely_gentle = 0.95 * contact_law::least_bounce(glance.spring, glance.borne);
      if (glance.approach <= surely_gentle) continue;
    }
    is_lane(edge) ? meet_if_struck(edge, read_lane(edge)) : meet_if_struck(edge, contact_of(edge));
  }
}

Slice::Chain Slice::chain_of(const ScalarContact& contact, double approach, double energy) const {
  Chain chain;
  double age = kInfinity;
  for (const std::uint32_t place : {contact.first, contact.second}) {
    // Driven blocks, like walls, take no part in a chain, however often they are hit.
    if (!can_move(place)) continue;
    const Incidents& last = incidents_of(place);
    age = std::min(age, now_ - last.hit_time);
    const double before = context_->state.progress.clock.until(bodies_[place].last_hit);
    chain = {std::max(chain.energy, last.chain_energy), std::max(chain.length, last.chain),
             std::max({chain.mass, last.chain_mass, species(place).mass}),
             std::min({chain.since_hit, age, now_ - before})};
  }
  const double knee = 1 / contact.spring.per_knee;
  chain.energy = approach * age < kChainTravel * knee ? std::max(chain.energy, energy) : energy;
  chain.length =
      is_tight(approach, age, knee / (contact_law::kKneeShare * plan_.settings.overlap)) ? chain.length + 1 : 0;
  return chain;
}

// A drive that closes on elastic bodies makes them rattle ever faster, and no spring could hold them at that speed.
// Returns the parties to such a jam, if the body is in one.
std::vector<Party> Slice::crush_around(std::uint32_t place) const {
  const double time = context_->state.progress.clock.after(now_);
  bool has_drive = model().top_surface_speed() > 0;
  std::vector<Flight> flights;
  for (std::uint32_t each = 0; each < bodies_.size(); ++each) {
    const BodyState body = state_at(each, now_);
    flights.push_back({model().box.wrapped(body.position), body.velocity, time, body.id, body.species, kNobody});
    has_drive |= !can_move(each) && body.velocity != Vec2{};
  }
  if (!has_drive) return {};
  return find_jam(model(), time, std::span(flights).subspan(place, 1), [&](const Bounds&) { return flights; });
}

bool Slice::is_outdated(const Event& event) const {
  const LinkId link = event.subject;
  if (is_dropped(link) || (is_lasting(link) && !event.is_passed_on)) return true;
  const auto stamp_of = [&](std::uint32_t place) { return place == kNoPlace ? 0 : histories_[place].stamp; };
  if (!is_lane(link)) return stamp_of(contact_of(link).first) + stamp_of(contact_of(link).second) != event.stamps;
  const ContactBatch& batch = batches_[link / kLanes];
  return stamp_of(batch.first[link % kLanes]) + stamp_of(batch.second[link % kLanes]) != event.stamps;
}

// A chain of tight hits that goes on and on is a crush, or a light body that is pinched. Returns whether that has been
// dealt with, in place of the hit.
bool Slice::ends_collapse(const ScalarContact& contact, const Chain& chain) {
  if (law_of(contact).restitution == 1) {
    if (chain.length != kTightHitsAllowed) return false;
    std::vector<Party> jam = crush_around(can_move(contact.first) ? contact.first : contact.second);
    if (jam.empty()) return false;
    halt_.emplace(Halt::Cause::jam, 0, std::move(jam));
    ending_ = true;
    return true;
  }
  if (chain.length == kTightHitsAllowed) return false;
  for (const std::uint32_t place : {contact.first, contact.second}) {
    if (!can_move(place) || !give_inertia(place, chain.mass / kMostMassRatio, {})) continue;
    ++histories_[place].stamp;
    pass_on_hit(place, kNoPlace);
    return true;
  }
  return false;
}

// Forces may have changed a little since a meeting was predicted, or a flush piece have come to bear. Returns whether
// it still falls now, and schedules it again if it falls later.
bool Slice::confirm_meeting(LinkId link, const ScalarContact& contact, const Motion& motion) {
  const double delay = meeting_delay(contact, motion);
  if (delay == kInfinity || (!is_lane(link) && is_shadowed(link))) return false;
  if (!(now_ + delay > now_)) return true;
  schedule_meeting(link, contact, delay);
  return false;
}

void Slice::meet(const Event& event) {
  if (is_outdated(event)) return;
  const LinkId link = event.subject;
  const ScalarContact contact = is_lane(link) ? read_lane(link) : contact_of(link);
  const Motion motion = relative_motion(contact);
  if (!contact.lasting && !confirm_meeting(link, contact, motion)) return;

  const auto [gap, normal] = contact.barrier.at(motion.displacement);
  const double approach = dot(motion.velocity, normal);
  if (contact.is_with_sleeper()) {
    if (!wakes_sleeper(contact, -gap, approach) && !contact.lasting) begin_contact(link, -gap);
    return;
  }
  Vec2 inverse_mass = solver_bodies_[contact.first].inverse_mass;
  if (contact.second != kNoPlace) inverse_mass += solver_bodies_[contact.second].inverse_mass;
  const double give = dot(scaled(inverse_mass, normal), normal);
  if (give == 0) {
    if (!(approach > least_approach(motion.speeds))) return;
    halt_.emplace(Halt::Cause::jam, 0, std::vector{bodies_[contact.first].id, contact.other});
    ending_ = true;
    return;
  }

  const double energy = approach * approach / give;
  const Chain chain = chain_of(contact, approach, energy);
  if (chain.length >= kTightHitsAllowed && ends_collapse(contact, chain)) return;
  const bool spent = ((contact.lasting || contact.was_hit) && energy < kSpentShare * chain.energy) ||
                     chain.length > (law_of(contact).restitution < 1 ? kLongestLossyChain : kTightHitsAllowed);
  const double least = least_hit(contact, motion, normal);
  const bool bounces = contact.other_is_warm ? chain.length <= kTightHitsAllowed && thermal_speed(contact) > least
                                             : !spent && approach > least;
  if (!bounces && contact.lasting) return;
  const bool is_kicked = bounces && contact.other_is_warm;
  // Parties that only lie against each other have not collided, nor have those that a hit has just left so.
  if ((approach <= least_approach(motion.speeds) + kNoApproach * least && !is_kicked) ||
      (!bounces && contact.was_hit && chain.since_hit == 0)) {
    return begin_contact(link, -gap);
  }
  collide(link, contact, motion, {gap, normal}, bounces ? &chain : nullptr);
}

// Counts and reports a meeting. It is a hit in `chain` or, with none, the beginning of a lasting contact.
void Slice::collide(LinkId link, const ScalarContact& contact, const Motion& motion, Contact touch,
                    const Chain* chain) {
  const auto [gap, normal] = touch;
  std::array<Vec2, 2> velocities;
  if (context_->report.wants_events) {
    velocities[0] = state_at(contact.first, now_).velocity;
    if (contact.second != kNoPlace) velocities[1] = state_at(contact.second, now_).velocity;
  }
  ++(contact.second != kNoPlace ? pair_meetings_ : wall_meetings_);
  if (chain == nullptr) {
    report_meeting(contact, normal, {}, velocities);
    return begin_contact(link, -gap);
  }
  const Vec2 impulse = bounce(contact, motion, normal, *chain);
  report_meeting(contact, normal, impulse, velocities);
  if (is_lane(link)) {
    extras_[link / kLanes].was_hit |= bit_of(link);
  } else {
    contact_of(link).was_hit = true;
    contact_of(link).impulse += impulse;
  }
  for (const std::uint32_t place : {contact.first, contact.second}) {
    if (can_move(place)) pass_on_hit(place, link);
  }
}

void Slice::begin_contact(LinkId link, double overlap) {
  if (is_lane(link)) {
    ContactBatch& batch = batches_[link / kLanes];
    const std::uint32_t lane = link % kLanes;
    extras_[link / kLanes].dent[lane] = static_cast<float>(overlap / plan_.width);
    const ScalarContact contact = read_lane(link);
    const double step = longest_step(contact) / plan_.length;
    batch.compression[lane] = static_cast<float>((-contact.barrier.at({}).gap - contact.dent) / plan_.width);
    batch.longest_step[lane] = lane_step(step);
  } else {
    ScalarContact& contact = contact_of(link);
    contact.lasting = true;
    contact.longest_step = longest_step(contact);
    contact.dent = overlap;
    contact.memory_time = now_;
  }
  update_force(link, true);
}

HitLaw Slice::law_of(const ScalarContact& contact) const {
  const Species& own = species(contact.first);
  // A block with a motor stops dead against what cannot give way.
  if (!steered_.empty() && is_driven(given_species(contact.first)) &&
      (contact.second == kNoPlace || is_driven(given_species(contact.second)))) {
    return {0, 0, 0};
  }
  if (contact.second == kNoPlace) {
    const Surface surface = model().surface_of(contact.other);
    return {surface.restitution.value_or(own.restitution), surface.friction.value_or(own.friction),
            model().tangential_restitution};
  }
  const Species& other = species(contact.second);
  return {std::min(own.restitution, other.restitution), std::min(own.friction, other.friction),
          model().tangential_restitution};
}

// By the exact solver's law. Returns the impulse on the first body.
Vec2 Slice::bounce(const ScalarContact& contact, const Motion& motion, Vec2 normal, const Chain& chain) {
  const auto inverse_mass_of = [&](std::uint32_t place) {
    if (place == kNoPlace) return InverseMass{};
    const SolverBody& body = solver_bodies_[place];
    return InverseMass{body.inverse_mass, body.rim_inverse_mass()};
  };
  const InverseMass both = inverse_mass_of(contact.first) + inverse_mass_of(contact.second);
  HitLaw law = law_of(contact);
  if (chain.since_hit < model().contact_duration && (law.restitution < 1 || law.friction > 0)) {
    law = {};
    ++guarded_hits_;
  }
  const bool per_axis = model().per_axis_law && is_between_balls(contact);
  const double slip = cross(normal, motion.velocity) + motion.rim_speed;
  const Impulse parts = per_axis || contact.other_is_warm
                            ? Impulse{}
                            : impulse_of_hit(both, normal, dot(motion.velocity, normal), slip, law);
  Vec2 impulse = per_axis ? motion.velocity * (-(1 + law.restitution) / both.per_axis.x) : parts.vector(normal);
  if (contact.other_is_warm) impulse = warm_impulse(contact, normal);
  if (contact.other_moves || contact.other_is_warm) book_surface_hit(contact, impulse, normal);
  for (const std::uint32_t place : {contact.first, contact.second}) {
    if (!can_move(place)) continue;
    move_up(place);
    SolverBody& body = solver_bodies_[place];
    body.velocity += scaled(body.inverse_mass, place == contact.first ? impulse : -impulse);
    body.rim_speed += inverse_mass_of(place).rim * parts.tangent;
    if (has_drag_) renew_drag(place);
    histories_[place].swerve = 0;
    ++histories_[place].stamp;
    Incidents& last = note_incident(place);
    last.hit_time = now_;
    last.chain_energy = chain.energy;
    last.chain = chain.length;
    last.chain_mass = chain.length > 0 ? chain.mass : 0;
  }
  begin_round();
  ++context_->statistics.hits;
  virial_ += virial_of(contact, impulse, normal);
  return impulse;
}

// `velocities` are those from before the meeting.
void Slice::report_meeting(const ScalarContact& contact, Vec2 normal, Vec2 impulse, std::array<Vec2, 2> velocities) {
  const bool paired = contact.second != kNoPlace;
  if (!context_->report.wants_events || (paired && !context_->report.wants_pairs)) return;
  const double time = context_->state.progress.clock.after(now_);
  EventRecord record{.kind = model().kind_of(contact.other)};
  const std::array places{contact.first, paired ? contact.second : contact.first};
  for (int which = 0; which < 2; ++which) {
    const BodyState body = state_at(places[which], now_);
    const Party partner = which == 0 ? contact.other : bodies_[contact.first].id;
    record.after[which] = {model().box.wrapped(body.position), body.velocity, time, body.id, body.species, partner};
    record.before[which] = record.after[which];
    record.before[which].velocity = velocities[which];
  }
  const Vec2 apart = apart_of(contact, normal);
  record.outcome = {.point = record.after[0].position + lever_of(contact, normal),
                    .normal = normal,
                    .impulse = impulse,
                    .virial = paired ? dot(impulse, apart) : 0,
                    .apart = apart};
  if (paired && record.after[0].id > record.after[1].id) {
    std::swap(record.before[0], record.before[1]);
    std::swap(record.after[0], record.after[1]);
    record.outcome.normal = -normal;
    record.outcome.impulse = -impulse;
    record.outcome.apart = -apart;
  }
  context_->report.events.push_back(record);
}

}  // namespace carom::contact
