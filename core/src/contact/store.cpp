// The end of a slice: back to bodies, cached contacts and books. And the paths on the way there.
#include "collision/rolling_law.hpp"
#include "contact/slice.hpp"

namespace carom::contact {
namespace {

/// A path is reported so finely that its chords are within this share of the smallest width.
constexpr double kChordError = 0x1p-10;
/// Islands are looked at for rest once in this many fall times, which is most of the period at which a pile rings.
constexpr double kFallsBetweenLooks = 2;

/// The feature's image that a body lies on after it has been moved by whole periods.
Party image_of(const Fixtures& fixtures, Party party, Vec2 shift) {
  const Feature& feature = fixtures.feature_of(party);
  const Vec2 centre = feature.centre + shift;
  const double blur = 4 * rounding_at(centre, taxicab_length(shift));
  fixtures.grid().visit(feature.bounds().shifted(shift), [&](int index) {
    const Feature& other = fixtures.feature(index);
    if (other.fixture == feature.fixture && other.kind == feature.kind && other.direction == feature.direction &&
        taxicab_length(other.centre - centre) <= blur) {
      party = other.party;
    }
  });
  return party;
}

double shrunk(double to, double from) { return std::clamp(to, std::min(from, 0.0), std::max(from, 0.0)); }

/// A contact's memory is that of its step's middle. This undoes the last `elapsed` of it, at the middle's
/// `compression`, since the rates of that place brought it there. Limits have no inverse, so it may only shrink.
contact_law::Memory<double> memory_before(const ScalarContact& contact, double compression, double approach,
                                          double slip, double elapsed) {
  const auto after = [&](contact_law::Memory<double> memory, double time) {
    contact_law::force_at(contact.spring, compression, approach, slip, time, memory);
    return memory;
  };
  const contact_law::Memory<double> held = contact.memory;
  const contact_law::Memory<double> guess = after(held, -elapsed);
  // Euler's rule for the decay is not its own inverse.
  const double miss = held.relaxing - after(guess, elapsed).relaxing;
  return {shrunk(guess.relaxing + miss, held.relaxing), shrunk(guess.shear, held.shear)};
}

}  // namespace

void Slice::trace(std::uint32_t place, double time) {
  if (traced_.empty()) {
    traced_.resize(bodies_.size(), -kInfinity);
    chord_error_ = kChordError * width_of(std::ranges::min(model().species, {}, width_of));
  }
  const Clock& clock = context_->state.progress.clock;
  const SolverBody& body = solver_bodies_[place];
  if (!(time > traced_[place]) || is_drained(place)) return;
  const double from = std::max(std::exchange(traced_[place], time), body.time);
  const double sag = length(acceleration_of(body)) * (time - from) * (time - from) / 8;
  const auto chords = static_cast<std::int64_t>(std::sqrt(sag / chord_error_)) + 1;
  for (std::int64_t chord = 1; chord <= chords; ++chord) {
    const double then =
        chord == chords ? time : from + (time - from) * static_cast<double>(chord) / static_cast<double>(chords);
    const BodyState state = state_at(place, then);
    context_->report.waypoints.push_back({state.id, clock.after(then), state.position, length(state.velocity)});
  }
}

void Slice::trace_all(Context& context, double time) {
  context_.emplace(Context(context));
  for (std::uint32_t place = 0; place < bodies_.size() && context.report.wants_paths; ++place) trace(place, time);
}

void Slice::book(const Model& model, double time, Books& books) const {
  books.tally.pair_collisions += pair_meetings_;
  books.tally.wall_collisions += wall_meetings_;
  books.tally.guarded_collisions += guarded_hits_;
  if (!steered_.empty()) books.tally.work.add(steering_work(time));
  books.tally.add(virial_ + virial_rate_ * (time - virial_time_));
  for (const ScalarContact& contact : contacts_) {
    const Vec2 impulse = contact.impulse_until(time);
    if (contact.other < 0 && impulse != Vec2{}) books.add_impulse(model, {contact.other, -impulse});
    if (contact.other_moves) books.tally.work.add(contact.work_until(time));
    if (contact.second == kNoPlace) continue;
    if (!can_move(contact.first)) books.tally.work.add(-dot(impulse, solver_bodies_[contact.first].velocity));
    if (!can_move(contact.second)) books.tally.work.add(dot(impulse, solver_bodies_[contact.second].velocity));
  }
  books.tally.work.add(hit_work_);
}

// Adds what the contact stores to `energy`.
KeyedContact Slice::cached(const ScalarContact& contact, double& energy) const {
  const Motion motion = relative_motion(contact);
  const auto [gap, normal] = contact.barrier.at(motion.displacement);
  const double approach = dot(motion.velocity, normal);
  const double slip = cross(normal, motion.velocity) + motion.rim_speed;
  const double ahead = std::max(contact.memory_time - now_, 0.0);
  CachedContact kept{-gap - contact.dent, contact.memory};
  if (ahead > 0) kept.memory = memory_before(contact, kept.compression + approach * ahead, approach, slip, ahead);
  const contact_law::Force<double> force = contact_law::force_at(
      contact.spring, kept.compression, approach, slip, std::max(now_ - contact.memory_time, 0.0), kept.memory);
  energy += contact.mass * contact_law::stored_energy(contact.spring, kept.compression, kept.memory);
  if (contact.rolling_friction > 0) {
    double memory = contact.rolling_memory;
    rolling_force(contact, force.normal * contact.mass, now_, memory);
    if (ahead > 0) memory = shrunk(memory, contact.rolling_memory);
    energy += contact.mass * contact_law::rolling_energy(memory);
    kept.rolling_memory = turned_for_cache(contact.first, contact.other, memory);
  }

  const Body& body = bodies_[contact.first];
  Party other = contact.other;
  Vec2 apart;
  if (contact.second != kNoPlace) {
    apart = bodies_[contact.second].position - body.position + contact.shift - motion.displacement;
  } else if (contact.other_is_posed) {
    apart = is_side(other) ? Vec2{} : motion.displacement - contact.barrier.centre;
  } else if (!is_side(other)) {
    const Vec2 position = body.position + motion.displacement;
    const Vec2 shift = model().box.wrapped(position) - position;
    if (shift != Vec2{}) other = image_of(model().fixtures, other, shift);
  }
  kept.part = part_of(model().box, body.id < other ? apart : -apart, contact.number);
  return {{std::min(body.id, other), std::max(body.id, other)}, kept};
}

// All of a body but its motion, since what is stored after it still goes by where the slice began.
void Slice::store_history(std::uint32_t place, Node tile, Patch& patch) {
  const BodyState now = state_at(place, now_);
  Body& body = bodies_[place];
  body.tile = tile;
  body.inertia = incidents_of(place).inertia;
  // A slice that has only woken something has not yet taken up what was done to its bodies.
  body.struck = body.struck && now_ == 0;
  body.arrived = body.moved = false;
  if (const double hit = incidents_of(place).hit_time; hit >= 0)
    body.last_hit = context_->state.progress.clock.after(hit);
  const double rim_speed = now.spin * solver_bodies_[place].radius;
  const double speed_squared = dot(now.velocity, now.velocity) + rim_speed * rim_speed / 2;
  body.unrest.peak =
      std::max(body.unrest.peak, static_cast<float>(std::min(speed_squared / (plan_.weight * plan_.width), 1e30)));
  if (is_drained(place)) body.unrest = {};  // So that it cannot fall asleep.
  if (can_move(place)) patch.kinetic_energy += species(place).mass * speed_squared / 2;
}

void Slice::store_motions() {
  for_each_run(bodies_.size(), [&](Run run) {
    for (std::uint32_t place = run.begin; place < run.end; ++place) {
      const BodyState now = state_at(place, now_);
      bodies_[place].position = model().box.wrapped(now.position);
      bodies_[place].velocity = now.velocity;
      bodies_[place].spin = now.spin;
    }
  });
}

[[gnu::flatten]] void Slice::store_node(Node node) {
  Patch& patch = patches_[node];
  patch.stored_energy = patch.kinetic_energy = 0;
  if (tiling_.is_tile(node)) {
    const Run places = tiling_.tile(node).places;
    for (std::uint32_t place = places.begin; place < places.end; ++place) store_history(place, node, patch);
  }
  std::size_t count = patch.pairs.size();
  for (std::uint32_t batch = patch.batches.begin; batch < patch.batches.end; ++batch) {
    count += std::ranges::count_if(batches_[batch].longest_step, [](float step) { return step > 0; });
  }
  ContactShard& shard = context_->state.cache[node];
  shard.clear_for(count);
  for (LinkId lane = patch.batches.begin * kLanes; lane < patch.batches.end * kLanes; ++lane) {
    if (is_lasting(lane)) shard.add(cached(read_lane(lane), patch.stored_energy));
  }
}

// A body that is brought back into a periodic box has crossed a side for each period.
void Slice::report_wraps() {
  Report& report = context_->report;
  const Vec2 period = model().box.period();
  if (period == Vec2{} || (!report.wants_events && !report.wants_paths)) return;
  const double time = context_->state.progress.clock.after(now_);
  for (std::uint32_t place = 0; place < bodies_.size(); ++place) {
    const BodyState unwrapped = state_at(place, now_);
    const BodyState body = wrapped(model(), unwrapped);
    const Vec2 beyond = unwrapped.position - body.position;
    if (beyond == Vec2{} || is_drained(place)) continue;
    if (report.wants_paths) report.waypoints.push_back({body.id, time, body.position});
    for (int axis = 0; axis < 2 && report.wants_events; ++axis) {
      if (along(beyond, axis) == 0) continue;
      const std::int64_t laps = std::llround(along(beyond, axis) / along(period, axis));
      const Party side = BoxSide{2 * axis + (laps > 0 ? 1 : 0)}.party();
      const Flight flight{body.position, body.velocity, time, body.id, body.species, side};
      report.events.insert(report.events.end(), std::abs(laps),
                           {{flight, flight}, {flight, flight}, {.point = body.position}, EventKind::crossing});
    }
  }
}

// As long as can be without many bodies leaving their sweeps, since listing all is most of the cost of a short one.
double Slice::next_length() const {
  const double affordable = 16 + static_cast<double>(bodies_.size()) / 16;
  const double listed = static_cast<double>(lane_count() + contacts_.size());
  constexpr double kMostPairsPerBody = 8;
  const bool crowded = listed > kMostPairsPerBody * (static_cast<double>(bodies_.size()) + 2 * kLanes);
  if (listing_work_ > affordable) return std::max(now_ * 0.75, plan_.length / 16);
  if (now_ == 0) return plan_.length;
  // One that was cut short is likely to be again, as by an edit in every frame.
  if (now_ < plan_.length / 2 || crowded) return plan_.length * 0.75;
  return plan_.length * (listing_work_ < affordable / 16 ? 2 : listing_work_ < affordable / 2 ? 1.25 : 1);
}

void Slice::finish(Context& context, double time) {
  context_.emplace(Context(context));
  const InStage stage(Stage::pair_set, "storing");
  State& state = context.state;
  Progress& progress = state.progress;
  now_ = time;
  trace_all(context, now_);
  follow_watched(context, now_);
  state.cache.resize(tiling_.node_count());
  tiling_.upwards([&](Node node) { store_node(node); });
  mark(Stage::other);
  progress.stored_energy = 0;
  progress.is_supported = false;
  for (const ScalarContact& contact : contacts_) {
    // A touch on a sleeper begins anew in each slice, and so a steady one soon wakes it.
    if (!contact.lasting || contact.is_with_sleeper()) continue;
    const KeyedContact kept = cached(contact, progress.stored_energy);
    const Node tile = bodies_[contact.first].tile;
    const bool paired = contact.second != kNoPlace;
    state.cache[paired ? common_node(tile, bodies_[contact.second].tile) : tile].add(kept);
    progress.is_supported =
        progress.is_supported || !paired || species(contact.first).mobility != species(contact.second).mobility;
  }
  double kinetic_energy = 0;
  for (const Patch& patch : std::span(patches_).subspan(kRoot)) {
    progress.stored_energy += patch.stored_energy;
    kinetic_energy += patch.kinetic_energy;
  }
  progress.has_contacts = std::ranges::any_of(state.cache, [](const auto& shard) { return shard.size() > 0; });
  progress.most_energy = std::max(progress.most_energy, kinetic_energy);
  progress.slice_length = next_length();
  progress.weight = plan_.weight;
  report_wraps();
  book(model(), now_, progress.books);
  state.sleepers.book(model(), now_, progress.books);
  progress.clock.advance(now_);

  Rest rest;
  progress.since_look += now_;
  if (progress.since_look >= kFallsBetweenLooks * plan_.fall_time() && to_wake_.empty()) {
    progress.since_look = 0;
    rest = look_for_rest();
  }
  store_motions();
  store_steering();
  const auto count = static_cast<double>(bodies_.size());
  state.bodies = std::exchange(bodies_, {});
  if (!rest.islands.empty()) put_to_sleep(std::move(rest));
  if (has_drained()) {
    std::ranges::sort(drained_);
    std::erase_if(state.bodies, [&](const Body& body) { return std::ranges::binary_search(drained_, body.id); });
  }
  // Each waking costs a new list, so it takes in enough of the surroundings to pay for that.
  std::vector<const Body*> near;
  for (const Party id : to_wake_) {
    const Body* sleeper = state.sleepers.find(id);
    if (sleeper == nullptr) continue;
    const double reach = plan_.width * std::sqrt(count);
    state.sleepers.find_near(model(), Bounds{sleeper->position, sleeper->position}.grown(reach), near);
    std::vector<Party> ids;
    std::ranges::transform(near, std::back_inserter(ids), &Body::id);
    for (const Party other : ids) state.wake(model(), other);
  }
  if (halt_) throw Halt(halt_->cause, progress.clock.coarse, halt_->parties);
}

}  // namespace carom::contact
