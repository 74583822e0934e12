// The forces in lasting contacts. Each is found where the parties will be in the middle of its step, and held for that
// step: the position form of Verlet's rule, with a step for each contact.
#include "contact/slice.hpp"

namespace carom::contact {
namespace {

/// In widths. What was predicted of a body stands until changes of force could have moved it this far.
constexpr double kAllowedSwerve = 0x1p-13;
/// In radians for each step along a ring. Holding the force meanwhile is wrong by a quarter of its square in energy.
constexpr double kMostTurn = 0x1p-10;
/// A short step costs this share of a new sweep.
constexpr double kStepWork = 0.25;

float bounded(double value, double most) { return static_cast<float>(std::min(std::max(value, -most), most)); }

}  // namespace

void Slice::update_patch(Node node, const BatchStep& step) {
  if (tiling_.is_tile(node)) probe_bodies(node);
  Patch& patch = patches_[node];
  patch.unsettled.clear();
  update_contacts(std::span(batches_).subspan(patch.batches.begin, patch.batches.end - patch.batches.begin),
                  patch.batches.begin * kLanes, probes_.data(), solver_bodies_.data(), step, patch.unsettled);
  if (has_rolling_) {
    const auto own = [&](auto& all) { return std::span(all).first(patch.batches.end).subspan(patch.batches.begin); };
    update_rolling(own(batches_), own(rolling_), probes_.data(), solver_bodies_.data(), step);
  }
  patch.too_stiff.clear();
  std::ranges::copy_if(patch.unsettled, std::back_inserter(patch.too_stiff),
                       [&](LinkId lane) { return is_lasting(lane); });
  patch.fixed_virial = {};
  if (tiling_.is_tile(node) && !has_rolling_) update_fixed_forces(node);
  patch.left_over.clear();
  for (LinkId link = kScalar + patch.contacts.begin; link < kScalar + patch.contacts.end; ++link) {
    if (!contact_of(link).lasting || contact_of(link).round != round_) patch.left_over.push_back(link);
  }
  if (reads_virial()) patch.virial = virial_of(node);
}

void Slice::begin_substep() {
  // A velocity that has been set is a hit, and is passed on in a sub-step of no length, before any spring feels it.
  const bool strikes = std::exchange(has_struck_, false);
  if (!strikes) ++substeps_;
  ++context_->statistics.substeps;
  trace_all(*context_, now_);
  for (const std::uint32_t place : watched_) note_new_parabola(place);
  substep_end_ = substeps_ == most_substeps_ ? end_ : static_cast<double>(substeps_) * substep_;
  const double middle = now_ + (substep_end_ - now_) / 2;
  const BatchStep step{static_cast<float>((substep_end_ - now_) / plan_.length),
                       static_cast<float>((middle - lane_memory_time_) / plan_.length), force_unit()};
  events_ = {};
  gathering_forces_ = true;
  mark(Stage::update);
  tiling_.upwards([&](Node node) { update_patch(node, step); });
  mark(Stage::impacts);
  virial_ += virial_rate_ * (now_ - virial_time_);
  virial_time_ = now_;
  virial_rate_ = {};
  left_over_.clear();
  for (const Patch& patch : std::span(patches_).subspan(kRoot)) {
    virial_rate_ += patch.virial + patch.fixed_virial;
    left_over_.insert(left_over_.end(), patch.left_over.begin(), patch.left_over.end());
    // The batches have left these as they were.
    for (const LinkId lane : patch.too_stiff) promote(lane, read_lane(lane));
  }
  lane_memory_time_ = middle;

  for (LinkId link = kScalar + patches_.back().contacts.end; link < kScalar + contacts_.size(); ++link) {
    left_over_.push_back(link);
  }
  for (const LinkId link : left_over_) {
    ScalarContact& contact = contact_of(link);
    if (contact.round == round_) continue;
    contact.book_until(now_);
    contact.force = {};
    contact.rolling_force = 0;
  }
  for (const LinkId link : left_over_) {
    if (contact_of(link).lasting && contact_of(link).round != round_) update_force(link);
  }
  gathering_forces_ = false;
  for (const std::uint32_t place : pinched_) add_lift(place);
  if (has_drag_) {
    for_each_run(bodies_.size(), [&](Run run) {
      for (std::uint32_t place = run.begin; place < run.end; ++place) add_drag(place);
    });
  }
  predict_substep(strikes);
}

// Once all forces are in.
void Slice::predict_substep(bool strikes) {
  for (const LinkId link : left_over_) {
    if (!contact_of(link).lasting && !contact_of(link).dropped) predict(link);
  }
  predict_unsettled();
  for (const Patch& patch : std::span(patches_).subspan(kRoot)) {
    for (const std::uint32_t place : patch.straying) {
      histories_[place].swerve = 1;
      disturb(place);
    }
    for (const std::uint32_t place : patch.unusual) {
      if (strikes && bodies_[place].struck) pass_on_hit(place, kNoPlace);
    }
  }
  for (const Steered& steered : steered_) disturb(steered.place);
}

// Most scalar contacts are of a body that lies plainly on fixed geometry. These concern no other tile, and so tiles
// find them at once. The rest are left to update_force().
[[gnu::flatten]] void Slice::update_fixed_forces(Node tile) {
  Patch& patch = patches_[tile];
  for (LinkId index = patch.contacts.begin; index < patch.contacts.end; ++index) {
    ScalarContact& contact = contacts_[index];
    if (!contact.lasting || is_body(contact.other) || contact.other_moves || contact.other_is_posed) continue;
    const Motion motion = relative_motion(contact.first, kNoPlace);
    const Midpoint middle = choose_step(contact, motion);
    if (middle.step != substep_end_ - now_ || successor_of(kScalar + index, middle.step / 2)) continue;
    find_force(contact, motion, middle, false);
    for (int part = 0; part < 3; ++part) solver_bodies_[contact.first].force[part] += contact.force[part];
    patch.fixed_virial += virial_of(contact, {contact.force[0], contact.force[1]}, contact.normal);
  }
}

// The longest step, up to the end of the sub-step, for which the contact is stable at its deepest.
Slice::Midpoint Slice::choose_step(const ScalarContact& contact, const Motion& motion) const {
  const double left = substep_end_ - now_;
  const double longest = contact.longest_step;
  const double bend = std::max(contact.barrier.bend(), 0.0);
  const double turning = bend * std::abs(cross(contact.normal, motion.velocity));
  // A surface may accelerate into a body far harder than the weight that the law is scaled by.
  const Vec2 thrust =
      contact.other_is_posed ? motion.acceleration - acceleration_of(solver_bodies_[contact.first]) : Vec2{};
  for (double step = std::min({longest, 2 * contact.step, kMostTurn / turning, time_to_lie_flat(contact)});;) {
    // Two even steps are better than a full one and a sliver.
    step = step >= left ? left : std::min(step, left / 2);
    const auto [gap, normal] = contact.barrier.at(motion.displacement + motion.velocity * (step / 2));
    const Midpoint middle{step, normal, -gap - contact.dent, dot(motion.velocity, normal)};
    const double sliding = cross(normal, motion.velocity) * step;
    double deepest = middle.compression + std::abs(middle.approach) * step / 2 + bend * sliding * sliding / 8 +
                     std::max(dot(thrust, normal), 0.0) * step * step / 2;
    if (contact.other_is_posed) deepest = std::max(deepest, coasting_compression(contact, step));
    const double stiffening = contact_law::stiffening(contact.spring, deepest);
    if (stiffening * step * step <= longest * longest || !(now_ + step > now_)) return middle;
    step = std::clamp(0.9 * longest / std::sqrt(stiffening), step / 8, 0.9 * step);
  }
}

void Slice::find_force(ScalarContact& contact, const Motion& motion, const Midpoint& middle, bool is_new) {
  contact.book_until(now_);
  contact.round = round_;
  contact.step = contact.due = kInfinity;
  if (!is_new && middle.compression < middle.approach * middle.step / 2) {
    contact.lasting = false;
    contact.force = {};
    contact.memory = {};
    contact.rolling_memory = 0;
    if (contact.rolling_force != 0) set_rolling_force(contact, 0);
    return;
  }
  const double time = now_ + middle.step / 2;
  const double sliding = cross(middle.normal, motion.velocity);
  // The velocity is that of the step's start, and so must be the normal that it is measured along. But parties that
  // have slid apart by the middle are not to be pushed for how they approached at the start.
  const double bend = middle.compression > 0 ? contact.barrier.bend() : std::max(contact.barrier.bend(), 0.0);
  const double approach = middle.approach - bend * sliding * sliding * middle.step / 2;
  contact_law::Spring<double> spring = contact.spring;
  spring.dashpot *= static_cast<float>(slowing_of(contact));
  const auto [normal, tangent] = contact_law::force_at(spring, middle.compression, approach, sliding + motion.rim_speed,
                                                       time - contact.memory_time, contact.memory);
  const Vec2 force = (middle.normal * normal + perpendicular(middle.normal) * tangent) * -contact.mass;
  contact.force = {force.x, force.y, -tangent * contact.mass, normal * contact.mass};
  contact.normal = middle.normal;
  if (contact.rolling_friction > 0) {
    set_rolling_force(contact, rolling_force(contact, contact.force[3], time, contact.rolling_memory));
  }
  contact.memory_time = time;
  if (middle.step == substep_end_ - now_) return;
  contact.step = middle.step;
  contact.due = std::max(now_ + middle.step, std::nextafter(now_, kInfinity));
  end_unless_resolved(middle.step);
  stepping_work_ += kStepWork;
  ++context_->statistics.local_steps;
}

// `is_new` says that the contact has just begun, or been handed on, and so cannot have parted.
[[gnu::noinline]] void Slice::update_force(LinkId link, bool is_new) {
  std::optional<ScalarContact> from_lane;
  ScalarContact& contact = is_lane(link) ? from_lane.emplace(read_lane(link)) : contact_of(link);
  if (is_new && is_lane(link)) contact.memory_time = now_;
  const std::array<double, 4> old = contact.force;
  const Motion motion = relative_motion(contact);
  Midpoint middle = choose_step(contact, motion);
  if (contact.is_with_sleeper()) wakes_sleeper(contact, middle.compression + contact.dent, 0);
  while (const auto next = is_between_balls(contact) ? std::nullopt : successor_of(link, middle.step / 2)) {
    ScalarContact& heir = contact_of(*next);
    if (heir.is_with_sleeper()) {
      to_wake_.push_back(heir.other);
      ending_ = true;
      return;
    }
    // The heir must take the very step in whose middle it was chosen.
    heir.longest_step = longest_step(heir);
    if (heir.longest_step < middle.step) {
      contact.step = heir.longest_step / 2;
      middle = choose_step(contact, motion);
      continue;
    }
    heir.step = middle.step / 2;
    hand_on(contact, heir, middle.step / 2);
    find_force(contact, motion, {.compression = -kInfinity}, false);
    change_force(contact, old);
    return update_force(*next, true);
  }

  if (contact.other_moves) follow_surface(contact, middle);
  find_force(contact, motion, middle, is_new);
  if (is_lane(link) && contact.due < kInfinity) {
    link = promote(link, contact);
  } else if (is_lane(link)) {
    // The lane's memory stays at the middle of the sub-step, with that of all the others.
    ContactBatch& batch = batches_[link / kLanes];
    const std::uint32_t lane = link % kLanes;
    const double unit = force_unit();
    for (int part = 0; part < 4; ++part) {
      contact.force[part] = unit * (batch.force[lane][part] = static_cast<float>(contact.force[part] / unit));
    }
    extras_[link / kLanes].is_fresh |= bit_of(link);
    fresh_lanes_.push_back(link);
    if (has_rolling_) store_rolling_force(link, contact);
    if (!contact.lasting) batch.longest_step[lane] = batch.relaxing[lane] = batch.shear[lane] = 0;
  }
  if (contact.due < kInfinity) events_.push({.time = contact.due, .kind = Event::Kind::force, .subject = link});
  change_force(contact, old);
  if (contact.lasting && !is_new && time_to_lie_flat(contact) < kInfinity) meet_if_struck(link, contact);
  if (contact.lasting || gathering_forces_) return;
  if (is_between_balls(contact)) return predict(link);
  // It may have hidden others.
  for (const std::uint32_t place : {contact.first, contact.second}) {
    if (place != kNoPlace) predict_open_links(place);
  }
}

// Gives the bodies of a contact its new force in place of `old`.
void Slice::change_force(const ScalarContact& contact, const std::array<double, 4>& old) {
  if (contact.force == old) return;
  const Vec2 change{contact.force[0] - old[0], contact.force[1] - old[1]};
  const double left = substep_end_ - now_;
  // Forces that hold for the whole sub-step are all in before anything is predicted.
  const bool swerves = !gathering_forces_ || contact.due < kInfinity;
  const double swerve = taxicab_length(change) * left * left / (2 * kAllowedSwerve);
  for (const std::uint32_t place : {contact.first, contact.second}) {
    if (!can_move(place)) continue;
    move_up(place);
    SolverBody& body = solver_bodies_[place];
    const double sign = place == contact.first ? 1 : -1;
    body.force[0] += sign * change.x;
    body.force[1] += sign * change.y;
    body.force[2] += contact.force[2] - old[2];
    if (!swerves) continue;
    const double width = body.radius > 0 ? 2 * body.radius : width_of(species(place));
    histories_[place].swerve += bounded(swerve * std::max(body.inverse_mass.x, body.inverse_mass.y) / width, 1);
    if (histories_[place].swerve >= 1) disturb(place);
  }
  virial_ += virial_rate_ * (now_ - virial_time_);
  virial_time_ = now_;
  virial_rate_ += virial_of(contact, change, contact.normal);
}

// Begins a body's next parabola now.
void Slice::move_up(std::uint32_t place) {
  if (!watched_.empty()) note_new_parabola(place);
  SolverBody& body = solver_bodies_[place];
  if (body.time == now_) return;
  if (context_->report.wants_paths) trace(place, now_);
  const Motion motion = motion_at(body, now_);
  body.displacement = motion.displacement;
  body.velocity = motion.velocity;
  body.rim_speed = motion.rim_speed;
  body.time = now_;
}

void Slice::disturb(std::uint32_t place) {
  if (histories_[place].disturbed) return;
  histories_[place].disturbed = true;
  disturbed_.push_back(place);
}

// Whether a lane that lasts is below the knee, and its force would change by less than half in what is left of the
// sub-step.
bool Slice::holds_its_force(LinkId lane) const {
  if ((extras_[lane / kLanes].is_fresh & bit_of(lane)) != 0) return true;
  const LaneGlance glance = glance_at(lane);
  const double change =
      std::abs(glance.approach) * (substep_end_ - now_) * glance.spring.frequency * glance.spring.frequency;
  return 2 * change < glance.borne && glance.borne < 0.75 * contact_law::kKneeLoad * plan_.weight;
}

// After a hit or a great change of force, the forces that a body's contacts hold are out of date, and so may be what
// was predicted of it.
[[gnu::flatten]] void Slice::settle(std::uint32_t place) {
  for (const LinkId& edge : edges_.of(place)) {
    if (!is_lasting(edge)) continue;
    if (is_lane(edge) ? !holds_its_force(edge) : contact_of(edge).round != round_) update_force(edge);
  }
  histories_[place].disturbed = false;
  SolverBody& body = solver_bodies_[place];
  const bool is_steered = !steered_.empty() && steered_at(place) != nullptr && can_move(place);
  if (histories_[place].swerve >= 1 || is_steered) {
    // Summed afresh, or the rounding of a huge force would outlast it.
    move_up(place);
    body.force = {};
    const auto add = [&](const auto& force, std::uint32_t first, double unit) {
      const double sign = first == place ? unit : -unit;
      body.force = {body.force[0] + sign * force[0], body.force[1] + sign * force[1], body.force[2] + unit * force[2]};
    };
    for (const LinkId edge : edges_.of(place)) {
      if (is_lane(edge)) {
        const ContactBatch& batch = batches_[edge / kLanes];
        add(batch.force[edge % kLanes], batch.first[edge % kLanes], force_unit());
      } else {
        add(contact_of(edge).force, contact_of(edge).first, 1);
      }
    }
    if (has_rolling_) body.force[2] += rolling_forces_on(place);
    add_lift(place);
    if (has_drag_) add_drag(place);
    if (is_steered) steer(place);
    histories_[place].swerve = 0;
    ++histories_[place].stamp;
    predict_open_links(place);
  }
  predict_exit(place);
}

}  // namespace carom::contact
