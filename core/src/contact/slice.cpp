// The course of a slice: its beginning, its sub-step, and the order of its events.
#include "contact/slice.hpp"

#include <cstring>
#include <numeric>

namespace carom::contact {
namespace {

/// What a short step of one contact costs, and a scalar contact's share of a sub-step, in lanes of a batch.
constexpr double kLocalStepCost = 150;
constexpr double kScalarCost = 12;
constexpr double kMostSubsteps = 256;
/// In the time in which drag takes a speed to 1 / e. That is then off by a twelfth of the inverse square of this.
constexpr double kSubstepsPerDecay = 32;
/// advance() returns after this many events or sub-steps, so that a run can be watched and stopped.
constexpr int kEventsAtOnce = 1 << 14;
constexpr int kSubstepsAtOnce = 32;
/// What happens in less than this share of the time since a slice began gets a new slice, and so a finer clock.
constexpr double kFinestShare = 0x1p-28;
/// In widths. Any deeper, and a centre could be pushed through a thin wall.
constexpr double kDeepestOverlap = 0.45;

/// The most sub-steps that a class of StepCounts stands for.
double substeps_of_class(std::size_t index) {
  return std::ldexp(1 + static_cast<double>(index % 8) / 8, static_cast<int>(index / 8));
}

}  // namespace

void State::wake(const Model& model, Party id) {
  if (sleepers.find(id) == nullptr) return;
  const Island island = sleepers.wake(model, id);
  grow_snugly(bodies, island.bodies.size());
  for (Body body : island.bodies) {
    body.tile = kRoot;
    body.unrest = {.peak = 0};
    body.calm_looks = 0;
    bodies.push_back(body);
  }
  for (const KeyedContact& one : island.contacts) cache[kRoot].add(one);
  progress.stored_energy += island.energy;
  if (!island.contacts.empty()) progress.has_contacts = progress.is_supported = true;
}

void Slice::begin(Context& context) {
  context_.emplace(Context(context));
  const State& state = context.state;
  const InStage stage(Stage::tiling, "listing");
  double least_weight = 0;
  for (const auto& [id, steering] : state.steerings) least_weight = std::max(least_weight, steering.weight);
  plan_ = plan_slice(model(), state.settings, state.progress, state.bodies, !state.sleepers.empty(), least_weight);
  gravity_ = model().gravity;
  if (!state.has_rolling) context.state.has_rolling = model().has_rolling_friction();
  has_rolling_ = *state.has_rolling;
  has_drag_ = model().settings.drag > 0;
  per_width_ = 1 / plan_.width;
  per_length_ = 1 / plan_.length;
  acceleration_unit_ = speed_unit() * per_length_;
  now_ = substep_end_ = lane_memory_time_ = listing_work_ = stepping_work_ = virial_time_ = hit_work_ = 0;
  virial_ = virial_rate_ = {};
  substeps_ = pair_meetings_ = wall_meetings_ = guarded_hits_ = 0;
  round_ = 0;
  ending_ = false;
  pinched_.clear();
  halt_.reset();
  to_wake_.clear();
  release(disturbed_, fresh_lanes_);
  traced_.clear();
  watches_.clear();
  watched_.clear();
  unpredicted_.clear();
  drained_.clear();
  events_ = {};
  release(incidents_);
  incidents_.emplace_back();

  take_bodies();
  try {
    set_out();
  } catch (...) {
    context.state.bodies = bodies_as_found();
    throw;
  }
}

// Sorts them by way of the memory of the solver's bodies, which is yet to be used.
void Slice::take_bodies() {
  static_assert(sizeof(Body) <= sizeof(SolverBody) && std::is_trivially_copyable_v<Body>);
  std::vector<Body>& bodies = context_->state.bodies;
  if (bodies.capacity() > 2 * bodies.size()) bodies.shrink_to_fit();
  tiling_.sort(model(), plan_, bodies);
  renew_snugly(bodies.size() + tiling_.node_count(), solver_bodies_, probes_);
  for_each_run(bodies.size(), [&](Run run) {
    for (std::uint32_t place = run.begin; place < run.end; ++place) {
      std::memcpy(static_cast<void*>(&solver_bodies_[place]), &bodies[tiling_.sources()[place]], sizeof(Body));
    }
  });
  for_each_run(bodies.size(), [&](Run run) {
    for (std::uint32_t place = run.begin; place < run.end; ++place) {
      std::memcpy(static_cast<void*>(&bodies[place]), &solver_bodies_[place], sizeof(Body));
    }
  });
  bodies_ = std::exchange(bodies, {});
}

std::vector<Body> Slice::bodies_as_found() const {
  std::vector<Body> bodies(bodies_.size());
  for (std::uint32_t place = 0; place < bodies.size(); ++place) bodies[tiling_.sources()[place]] = bodies_[place];
  return bodies;
}

void Slice::set_out() {
  take_up_steering();
  renew_snugly(bodies_.size(), histories_, marks_);
  leashes_.reset(bodies_.size());
  edges_.reset(bodies_.size());
  if (has_drag_) drags_.resize(bodies_.size());
  std::fill(solver_bodies_.begin() + std::ssize(bodies_), solver_bodies_.end(), SolverBody{});
  std::fill(probes_.begin() + std::ssize(bodies_), probes_.end(), Probe{});
  patches_.resize(tiling_.node_count());
  tiling_.upwards([&](Node node) { find_pairs(node); });
  release(marks_);
  lay_out_links();
  mark(Stage::other);
  has_struck_ = std::ranges::any_of(std::span(patches_).subspan(kRoot), [&](const Patch& patch) {
    return std::ranges::any_of(patch.unusual, [&](std::uint32_t place) { return bodies_[place].struck; });
  });
  check_continuation();
  weigh_down_pinched();
  choose_substep();
  begin_watching();
  ++context_->statistics.slices;
  context_->statistics.listed_contacts += static_cast<std::int64_t>(lane_count() + contacts_.size());
}

void Slice::load_bodies(Node tile, std::vector<Sweep>& sweeps) {
  sweeps.clear();
  Patch& patch = patches_[tile];
  const Run places = tiling_.tile(tile).places;
  const double time = context_->state.progress.clock.coarse;
  for (std::uint32_t place = places.begin; place < places.end; ++place) {
    const Body& body = bodies_[place];
    const Species& kind = species(place);
    const double radius = is_ball(kind) ? kind.radius : 0;
    solver_bodies_[place] = {.velocity = body.velocity,
                             .inverse_mass = kind.mobility / kind.mass,
                             .rim_speed = body.spin * radius,
                             .radius = radius};
    histories_[place] = {};
    marks_[place] = 0;
    edges_.clear(place);
    set_leash(place, sweeps.emplace_back(plan_.first_sweep(model(), body)));
    const auto spring = plan_.spring(width_of(kind), kind.friction);
    probes_[place] = {
        .frequency = static_cast<float>(std::clamp(spring.frequency * plan_.length, kLeastFrequency, kMostFrequency)),
        .per_knee = static_cast<float>(spring.per_knee * plan_.width),
        .friction = static_cast<float>(std::min(kind.friction, 0x1p40))};
    if (body.struck || is_driven(kind) || !is_within_precision(kind, body.position, body.velocity, time)) {
      patch.unusual.push_back(place);
    }
  }
}

// The cheapest sub-step: a shorter one costs more for all, and a longer one leaves more contacts to their own steps.
void Slice::choose_substep() {
  StepCounts counts{};
  for (const Patch& patch : std::span(patches_).subspan(kRoot)) {
    std::ranges::transform(counts, patch.step_counts, counts.begin(), std::plus{});
  }
  context_->statistics.lasting_contacts += std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
  const double substep_cost =
      static_cast<double>(bodies_.size() + lane_count()) + kScalarCost * static_cast<double>(contacts_.size() + 1);
  double best = 1;
  double least_cost = kInfinity;
  double local_steps = 0;
  for (std::size_t index = counts.size(); index-- > 0;) {
    if (counts[index] == 0 && index > 0) continue;
    const double substeps = std::ceil(substeps_of_class(index));
    if (const double cost = substeps * substep_cost + kLocalStepCost * local_steps; cost < least_cost) {
      least_cost = cost;
      best = substeps;
    }
    local_steps += substeps * counts[index];
  }
  best = std::max(best, std::ceil(plan_.length * model().settings.drag * kSubstepsPerDecay));
  substep_ = plan_.length / best;
  most_substeps_ = static_cast<std::int64_t>(std::min(best, kMostSubsteps));
  end_ = best > kMostSubsteps ? kMostSubsteps * substep_ : plan_.length;
}

// Drives crush bodies that have no room once the greatest force is past the knee, and far more than the weight
// or the blow of all bodies together could explain.
void Slice::check_continuation() const {
  const Progress& progress = context_->state.progress;
  const double time = progress.clock.coarse;
  std::vector<Party> parties;
  double drive = 0;
  double deepest = 0;
  for (const Patch& patch : std::span(patches_).subspan(kRoot)) {
    deepest = std::max(deepest, patch.deepest);
    for (const std::uint32_t place : patch.unusual) {
      const Body& body = bodies_[place];
      if (!is_within_precision(species(place), body.position, body.velocity, time)) {
        throw Halt(Halt::Cause::precision, time, {body.id});
      }
      if (can_move(place) || body.velocity == Vec2{}) continue;
      parties.push_back(body.id);
      drive = std::max(drive, length(body.velocity));
    }
  }
  for (const ScalarContact& contact : contacts_) {
    if (contact.lasting && contact.other_moves) drive = std::max(drive, model().top_surface_speed());
  }
  constexpr double kPastTheKnee = 1 + contact_law::kStop;
  const bool too_deep = deepest * contact_law::kKneeShare * plan_.settings.overlap > kDeepestOverlap;
  if (!too_deep && (drive == 0 || deepest < kPastTheKnee)) return;

  const auto compression = [](const ScalarContact& one) { return std::max(-one.barrier.at({}).gap - one.dent, 0.0); };
  const auto force_in = [&](const ScalarContact& one) {
    return one.mass * contact_law::resting_force(one.spring, compression(one));
  };
  double greatest = 0;
  double energy = 0;
  for_each_lasting([&](const ScalarContact& one) {
    greatest = std::max(greatest, force_in(one));
    energy = std::max(energy, one.mass * contact_law::stored_energy(one.spring, compression(one), {}));
  });
  double mass = 0;
  for (std::uint32_t place = 0; place < bodies_.size(); ++place) mass += can_move(place) ? species(place).mass : 0;
  constexpr double kFarMore = 32;
  const bool crushed = drive > 0 && greatest > kFarMore * mass * plan_.weight &&
                       energy > kFarMore * (progress.most_energy + mass * drive * drive / 2);
  if (!crushed && !too_deep) return;
  for_each_lasting([&](const ScalarContact& one) {
    if (force_in(one) > greatest / 4) parties.insert(parties.end(), {bodies_[one.first].id, one.other});
  });
  std::ranges::sort(parties);
  parties.erase(std::unique(parties.begin(), parties.end()), parties.end());
  throw Halt(drive > 0 ? Halt::Cause::jam : Halt::Cause::precision, time, std::move(parties));
}

void Slice::end_unless_resolved(double duration) {
  if (duration < kFinestShare * now_) ending_ = true;
}

// Good until it is next called.
Slice::Incidents& Slice::note_incident(std::uint32_t place) {
  History& history = histories_[place];
  if (history.incidents == 0) {
    history.incidents = static_cast<std::uint32_t>(incidents_.size());
    grow_snugly(incidents_, 1);
    incidents_.emplace_back();
  }
  return incidents_[history.incidents];
}

void Slice::begin_round() {
  ++round_;
  for (const LinkId lane : fresh_lanes_) extras_[lane / kLanes].is_fresh = 0;
  fresh_lanes_.clear();
}

void Slice::take(const Event& event) {
  switch (event.kind) {
    case Event::Kind::meeting:
      depth_ = event.depth + 1;
      if (!halt_) meet(event);
      break;
    case Event::Kind::force:
      if (!ending_ && contact_of(event.subject).due == event.time) update_force(event.subject);
      break;
    case Event::Kind::sweep:
      if (!ending_ && histories_[event.subject].exit_stamp == event.stamps) renew_sweep(event.subject);
      break;
    case Event::Kind::drain:
      if (!is_drained(event.subject) && watches_[event.subject].drain.time == event.time) drain(event.subject);
      break;
    case Event::Kind::steering:
      if (steered_at(event.subject)->due == event.time) disturb(event.subject);
  }
}

Slice::Outcome Slice::advance(Context& context, double until) {
  context_.emplace(Context(context));
  const InStage stage(Stage::impacts, "slice");
  // Once the odd bodies have cost as much as a new list would, it is likely to serve them better.
  const double budget = 64 + static_cast<double>(bodies_.size()) / 4;
  for (int work = 0;; ++work) {
    if (!events_.empty() && events_.top().time <= now_) {
      const Event event = events_.top();
      events_.pop();
      take(event);
      if (context.report.events.size() >= kEventsAtOnce) return Outcome::busy;
      continue;
    }
    if (ending_ || (listing_work_ + stepping_work_ > budget && now_ > 0)) return Outcome::ended;
    if (!disturbed_.empty()) {
      const std::uint32_t place = disturbed_.back();
      disturbed_.pop_back();
      settle(place);
      continue;
    }
    if (!unpredicted_.empty() && substeps_ > 0) {
      predict_drains();
      continue;
    }
    if (work >= kEventsAtOnce) return Outcome::busy;
    const double next = events_.empty() ? substep_end_ : std::min(events_.top().time, substep_end_);
    if (next >= until) return Outcome::paused;
    now_ = next;
    depth_ = 0;
    begin_round();
    if (now_ < substep_end_) continue;
    if (substeps_ == most_substeps_) return Outcome::ended;
    begin_substep();
    work += kEventsAtOnce / kSubstepsAtOnce;
  }
}

BodyState Slice::state_at(std::uint32_t place, double time) const {
  const SolverBody& body = solver_bodies_[place];
  const Motion motion = motion_at(body, time);
  BodyState state = bodies_[place].state();
  state.position += motion.displacement;
  state.velocity = motion.velocity;
  if (motion.rim_speed != state.spin * body.radius) state.spin = motion.rim_speed / body.radius;
  return state;
}

void Slice::visit_near(const Model& model, const Bounds& box, double time,
                       const std::function<void(std::uint32_t)>& visit) const {
  // Bodies lie within a period of the box in the frame, wherever the frame has got to.
  Bounds seen = box.shifted(-plan_.frame_at(time));
  if (const Vec2 middle = seen.centre(); std::isfinite(taxicab_length(middle))) {
    seen = seen.shifted(model.box.wrapped(middle) - middle).grown(rounding_at(middle, 0));
    model.box.for_each_image(seen, [&](const Bounds& image) {
      tiling_.visit_near(
          kRoot, image, time, [&](std::uint32_t place) { return sweep_of(model, place); },
          [&](std::uint32_t place, const Sweep&) { visit(place); });
    });
    return;
  }
  for (std::uint32_t place = 0; place < bodies_.size(); ++place) visit(place);
}

}  // namespace carom::contact
