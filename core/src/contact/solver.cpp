#include "contact/solver.hpp"

#include <numeric>
#include <tuple>

#include "base/assert.hpp"
#include "contact/slice.hpp"
#include "contact/steering.hpp"

namespace carom::contact {
namespace {

/// Finds bodies by id. The first look-up after their list has been sorted anew reads all of it.
class BodyFinder {
 public:
  std::uint32_t find(std::span<const Body> bodies, Party id) {
    if (id >= std::ssize(places_) || places_[id] >= bodies.size() || bodies[places_[id]].id != id) enter(bodies, 0);
    CAROM_ASSERT(bodies[places_[id]].id == id);
    return places_[id];
  }
  /// The bodies from `first` on have new places.
  void note(std::span<const Body> bodies, std::size_t first) {
    if (!places_.empty()) enter(bodies, first);
  }

 private:
  void enter(std::span<const Body> bodies, std::size_t first) {
    for (std::size_t place = first; place < bodies.size(); ++place) {
      if (bodies[place].id >= std::ssize(places_)) places_.resize(bodies[place].id + std::size_t{1});
      places_[bodies[place].id] = static_cast<std::uint32_t>(place);
    }
  }

  std::vector<std::uint32_t> places_;  ///< Empty until the first look-up.
};

}  // namespace

struct Solver::Core {
  State state;
  Slice slice;
  bool in_slice = false;
  double time = 0;
  Books books;  ///< At `time`.
  Report report;
  Statistics statistics;
  BodyFinder finder;

  [[nodiscard]] double into_slice() const {
    return std::max(state.progress.clock.until(time), in_slice ? slice.now() : 0);
  }
  [[nodiscard]] std::span<const Body> awake() const { return in_slice ? slice.bodies() : state.bodies; }
  [[nodiscard]] BodyState state_of(std::uint32_t place, double local_time) const {
    return in_slice ? slice.state_at(place, local_time) : state.bodies[place].state();
  }

  void update_books(const Model& model) {
    books = state.progress.books;
    if (in_slice) slice.book(model, into_slice(), books);
    state.sleepers.book(model, into_slice(), books);
  }

  /// Makes the present the start of the next slice, before something is changed.
  void end_slice(const Model& model) {
    Context context{model, state, report, statistics};
    const double elapsed = into_slice();
    if (std::exchange(in_slice, false)) {
      report.wants_events = true;  // For unreported().
      slice.finish(context, elapsed);
    } else if (elapsed > 0) {
      state.sleepers.book(model, elapsed, state.progress.books);
    }
    state.progress.clock = {time};
    state.has_rolling.reset();
  }

  /// Returns the place of the body, awake.
  std::uint32_t edit(const Model& model, Party id) {
    end_slice(model);
    const std::size_t awake_before = state.bodies.size();
    state.wake(model, id);
    finder.note(state.bodies, awake_before);
    return finder.find(state.bodies, id);
  }

  /// A far stiffer law would turn what contacts hold into a blast. So most of each compression becomes a dent.
  void stiffen(double weight) {
    CAROM_ASSERT(!in_slice && state.sleepers.empty());
    const double share = std::sqrt(state.progress.weight / weight);
    ContactCache relieved(2);
    for (const ContactShard& shard : state.cache) {
      for (std::uint32_t index = 0; index < shard.size(); ++index) {
        KeyedContact one = shard[index];
        one.contact.compression *= share;
        relieved[kRoot].add(one);
      }
    }
    state.cache = std::move(relieved);
    for (Body& body : state.bodies) body.tile = kRoot;
    state.progress.weight = weight;
    state.progress.slice_length = 0;
  }

  /// Runs on to `until`, or to some earlier time once it has worked for a while.
  void run(const Model& model, double until, const Sinks& sinks) {
    Context context{model, state, report, statistics};
    const Clock& clock = state.progress.clock;
    while (in_slice || (!state.bodies.empty() && clock.until(until) > 0)) {
      if (!in_slice) slice.begin(context);
      in_slice = true;
      const Slice::Outcome outcome = slice.advance(context, clock.until(until));
      if (outcome == Slice::Outcome::paused) break;
      if (outcome == Slice::Outcome::ended) {
        in_slice = false;
        slice.finish(context, slice.now());
      }
      send_events(sinks);
      const double reached = in_slice ? slice.now() : 0;
      double stop = std::max(clock.after(reached), std::nextafter(time, until));
      while (!(clock.until(stop) > reached)) stop = std::nextafter(stop, kInfinity);
      until = std::min(until, stop);
    }
    time = until;
    if (!in_slice) return;
    slice.trace_all(context, into_slice());
    slice.follow_watched(context, into_slice());
  }

  void send_events(const Sinks& sinks) {
    if (sinks.events && !report.events.empty()) sinks.events(std::exchange(report.events, {}));
    report.events.clear();
  }

  void end_window(const Model& model, const Sinks& sinks) {
    update_books(model);
    if (sinks.sensors) sinks.sensors(report.sensor_events);
    report.sensor_events.clear();
    send_events(sinks);
    if (sinks.paths && !report.waypoints.empty()) sinks.paths(report.waypoints);
    report.waypoints.clear();
  }
};

Solver::Solver(const Settings& settings, double time, const Tally& tally) : core_(std::make_unique<Core>()) {
  core_->time = time;
  core_->books.tally = tally;
  core_->state.settings = settings;
  core_->state.progress = {.clock = {time}, .books = core_->books};
}

Solver::Solver(const Model& model, const Settings& settings, Snapshot snapshot) : core_(std::make_unique<Core>()) {
  State& state = core_->state;
  state = {settings, std::move(snapshot.progress), std::move(snapshot.bodies)};
  for (const KeyedContact& one : snapshot.contacts) state.cache[kRoot].add(one);
  state.sleepers.add(model, std::move(snapshot.islands));
  for (const Steering& steering : snapshot.steerings) state.steerings[steering.id] = steering;
  core_->time = -kInfinity;
  try {
    while (time() < snapshot.time) core_->run(model, snapshot.time, {});
  } catch (const Halt&) {
    // The run that was saved stood at this halt, and the next window meets it again.
    core_->time = snapshot.time;
  }
  core_->report.sensor_events.clear();
  core_->update_books(model);
}

Solver::Solver(const Solver& other) : core_(std::make_unique<Core>(*other.core_)) {}
Solver::~Solver() = default;

void Solver::add(const Model& model, std::span<const BodyState> bodies) {
  if (bodies.empty()) return;
  core_->end_slice(model);
  grow_snugly(core_->state.bodies, bodies.size());
  for (const BodyState& body : bodies) {
    core_->state.bodies.push_back({.position = body.position,
                                   .velocity = body.velocity,
                                   .spin = body.spin,
                                   .id = body.id,
                                   .species = body.species,
                                   .arrived = model.has_gravity()});
  }
  core_->finder.note(core_->state.bodies, core_->state.bodies.size() - bodies.size());
}

BodyState Solver::body(const Model& /*model*/, Party id) {
  if (const Body* sleeper = core_->state.sleepers.find(id)) return sleeper->state();
  return core_->state_of(core_->finder.find(core_->awake(), id), core_->into_slice());
}

void Solver::set_velocity(const Model& model, Party id, Vec2 velocity) {
  if (const Steering* motor = steering_of(id); motor != nullptr && motor->kind == Steering::Kind::motor) {
    return steer(model, {id, motor->kind, velocity, motor->max_force});
  }
  const std::uint32_t place = core_->edit(model, id);
  Body& body = core_->state.bodies[place];
  body.velocity = velocity;
  body.struck = true;
  body.unrest = {};
}

void Solver::kick_balls(const Model& model, const std::function<Vec2(Party)>& velocity_of, double work) {
  before_model_changes(model);
  State& state = core_->state;
  for (Body& body : state.bodies) {
    if (!is_ball(model.species[body.species])) continue;
    body.velocity = velocity_of(body.id);
    body.struck = true;
    body.unrest = {};
  }
  state.progress.books.tally.work.add(work);
  core_->update_books(model);
}

BodyState Solver::replace(const Model& model, const BodyState& body) {
  const std::uint32_t place = core_->edit(model, body.id);
  Body& own = core_->state.bodies[place];
  const BodyState before = own.state();
  own = {.position = body.position,
         .velocity = body.velocity,
         .spin = body.spin,
         .last_hit = own.last_hit,
         .id = body.id,
         .species = body.species,
         .tile = own.tile,
         .struck = true,
         .moved = true};
  // What lay on it may have been about to fall asleep.
  core_->state.progress.since_look = 0;
  return before;
}

void Solver::steer(const Model& model, Steering steering) {
  const Steering* old = steering_of(steering.id);
  if (old != nullptr && old->goal == steering.goal && old->max_force == steering.max_force) return;
  const std::uint32_t place = core_->edit(model, steering.id);
  State& state = core_->state;
  state.steerings[steering.id] = begin_steering(model, steering, old, state.bodies[place]);
  // The law's hardening bears a lesser excess well enough.
  constexpr double kFarTooSoft = 256;
  const double weight = state.steerings[steering.id].weight;
  if (model.has_gravity() || weight <= kFarTooSoft * state.progress.weight) return;
  before_model_changes(model);
  core_->stiffen(weight);
}

void Solver::release(const Model& model, Party id) {
  const std::uint32_t place = core_->edit(model, id);
  core_->state.bodies[place].unrest = {};
  core_->state.steerings.erase(id);
}

const Steering* Solver::steering_of(Party id) const {
  const auto found = core_->state.steerings.find(id);
  return found == core_->state.steerings.end() ? nullptr : &found->second;
}

void Solver::remove(const Model& model, std::span<const Party> ids) {
  // A removed body's contacts are never looked up again, and the next slice does not cache them.
  std::vector<Body>& bodies = core_->state.bodies;
  for (const Party id : ids) {
    const std::uint32_t place = core_->edit(model, id);
    bodies[place] = bodies.back();
    core_->finder.note(std::span(bodies).first(place + 1), place);
    bodies.pop_back();
    core_->state.steerings.erase(id);
  }
  // What lay on it may have been about to fall asleep.
  core_->state.progress.since_look = 0;
}

void Solver::renumber_species(const Model& model, std::span<const std::uint32_t> renumbered) {
  before_model_changes(model);
  for (Body& body : core_->state.bodies) body.species = renumbered[body.species];
}

void Solver::before_model_changes(const Model& model) {
  core_->end_slice(model);
  State& state = core_->state;
  while (!state.sleepers.empty()) state.wake(model, state.sleepers.islands().begin()->first);
  state.progress.since_look = 0;
}

void Solver::before_gravity_changes(const Model& model, Vec2 gravity) {
  before_model_changes(model);
  // A pile's load grows with its stiffness, so it takes a small rise in its stride.
  if (length(gravity) > 2 * core_->state.progress.weight) core_->stiffen(length(gravity));
}

void Solver::advance_window(const Model& model, double until, const Sinks& sinks) {
  if (!(until > time())) return;
  core_->report.wants_events = static_cast<bool>(sinks.events);
  core_->report.wants_pairs = sinks.needs_pairs;
  core_->report.wants_paths = static_cast<bool>(sinks.paths);
  try {
    core_->run(model, until, sinks);
  } catch (const Halt& halt) {
    core_->time = std::max(time(), halt.time);
    core_->end_window(model, sinks);
    throw;
  }
  core_->end_window(model, sinks);
}

void Solver::visit_bodies(const Model& /*model*/, const BodyVisitor& visit) const {
  const auto visit_runs = [&](std::size_t count, const auto& state_of) {
    for_each_run(count, [&](Run run) {
      visit_in_runs(
          run.end - run.begin, [&](std::size_t index) { return state_of(run.begin + index); }, visit);
    });
  };
  const double time = core_->into_slice();
  if (core_->in_slice && core_->slice.has_drained()) {
    std::vector<std::uint32_t> places;
    for (std::uint32_t place = 0; place < core_->awake().size(); ++place) {
      if (!core_->slice.is_drained(place)) places.push_back(place);
    }
    visit_runs(places.size(), [&](std::uint32_t index) { return core_->state_of(places[index], time); });
  } else {
    visit_runs(core_->awake().size(), [&](std::uint32_t place) { return core_->state_of(place, time); });
  }
  for (const auto& entry : core_->state.sleepers.islands()) {
    const std::vector<Body>& bodies = entry.second.bodies;
    visit_runs(bodies.size(), [&](std::uint32_t place) { return bodies[place].state(); });
  }
}

std::vector<BodyState> Solver::bodies_near(const Model& model, const Bounds& bounds) const {
  const double time = core_->into_slice();
  std::vector<std::uint32_t> places;
  if (core_->in_slice) {
    core_->slice.visit_near(model, bounds, time, [&](std::uint32_t place) {
      if (!core_->slice.is_drained(place)) places.push_back(place);
    });
    std::ranges::sort(places);
    places.erase(std::unique(places.begin(), places.end()), places.end());
  } else {
    places.resize(core_->awake().size());
    std::iota(places.begin(), places.end(), 0);
  }
  std::vector<BodyState> near;
  for (const std::uint32_t place : places) {
    const BodyState body = core_->state_of(place, time);
    const Bounds own = bounds_of(model.species[body.species], model.box.wrapped(body.position));
    if (model.box.touches_in_any_image(own, bounds)) near.push_back(body);
  }
  std::vector<const Body*> sleepers;
  core_->state.sleepers.find_near(model, bounds, sleepers);
  for (const Body* sleeper : sleepers) near.push_back(sleeper->state());
  return near;
}

std::int64_t Solver::search_cost() const { return core_->in_slice ? 0 : std::ssize(core_->awake()); }
std::span<const EventRecord> Solver::unreported() const { return core_->report.events; }
double Solver::time() const { return core_->time; }
const Tally& Solver::tally() const { return core_->books.tally; }
const WallImpulses& Solver::wall_impulses() const { return core_->books.wall_impulses; }
const Statistics& Solver::statistics() const { return core_->statistics; }
std::int64_t Solver::sleeping_count() const { return core_->state.sleepers.count(); }

double Solver::stored_energy(const Model& model) const {
  Solver copy(*this);
  copy.before_model_changes(model);
  return copy.core_->state.progress.stored_energy;
}

std::vector<ContactForce> Solver::contact_forces(const Model& model) const {
  Solver copy(*this);
  copy.before_model_changes(model);
  Core& core = *copy.core_;
  if (core.state.bodies.empty()) return {};
  Context context{model, core.state, core.report, core.statistics};
  try {
    core.slice.begin(context);
  } catch (const Halt&) {  // NOLINT(bugprone-empty-catch): the contacts of a jam have been laid out by then.
  }
  return core.slice.contact_forces();
}

Snapshot Solver::snapshot() const {
  const State& state = core_->state;
  Snapshot snapshot{time(), state.progress, core_->in_slice ? core_->slice.bodies_as_found() : state.bodies};
  for (Body& body : snapshot.bodies) body.tile = kRoot;
  for (const ContactShard& shard : state.cache) {
    for (std::uint32_t index = 0; index < shard.size(); ++index) snapshot.contacts.push_back(shard[index]);
  }
  std::ranges::sort(snapshot.contacts, {},
                    [](const KeyedContact& one) { return std::tuple(one.key.low, one.key.high, one.contact.part); });
  for (const auto& entry : state.sleepers.islands()) snapshot.islands.push_back(entry.second);
  for (const auto& entry : state.steerings) snapshot.steerings.push_back(entry.second);
  return snapshot;
}

}  // namespace carom::contact
