#include "contact/solver.hpp"

#include <mutex>
#include <tuple>

#include "contact/slice.hpp"

namespace carom::contact {
namespace {

/// Steps can be counted, and told apart in time, up to here.
constexpr double kMostSteps = 0x1p48;

Report report_for(const Sinks& sinks) {
  return {.wants_events = static_cast<bool>(sinks.events), .wants_paths = static_cast<bool>(sinks.paths)};
}

void send(const Report& report, const Sinks& sinks) {
  if (!report.events.empty()) sinks.events(report.events);
  if (!report.waypoints.empty()) sinks.paths(report.waypoints);
}

}  // namespace

struct Solver::Core {
  /// What a copy of the solver takes with it.
  struct Kept {
    double time = 0;
    Scales scales;
    State whole;  ///< After the last whole slice.
    Grips grips = Grips(2);
    bool within_slice = false;
    std::optional<Halt> halt;
  } kept;
  State next;  ///< Where each slice is computed. It is the present while `within_slice`.
  Workspace work;
  std::vector<std::uint32_t> places;  ///< By id: where place_of() last saw each body.

  [[nodiscard]] const State& present() const { return kept.within_slice ? next : kept.whole; }
  [[nodiscard]] Progress& progress() { return kept.whole.progress; }
  [[nodiscard]] double into_step(double time) const { return time - kept.whole.progress.step_start(); }

  std::uint32_t place_of(Party id) {
    const std::vector<Body>& bodies = present().bodies;
    places.resize(present().spins.size());
    if (places[id] >= bodies.size() || bodies[places[id]].id != id) {
      for (std::uint32_t place = 0; place < bodies.size(); ++place) places[bodies[place].id] = place;
    }
    return places[id];
  }

  void start_clock(double time_step) {
    progress().time_step = time_step;
    progress().steps = static_cast<std::int64_t>(std::min(kept.time / time_step, kMostSteps));
    progress().into_step = std::clamp(into_step(kept.time), 0.0, time_step * (1 - kRounding));
  }

  void include_in_scales(const Species& species) {
    // Where all bodies are driven, any finite unit of mass will do.
    kept.scales = {std::min(kept.scales.width, width_of(species)), std::min({kept.scales.mass, species.mass, 0x1p300})};
  }

  /// Returns whether the slice was whole.
  bool take(const Model& model, Report& report, Request request) {
    kept.within_slice = false;
    try {
      SliceEnd end = take_slice(model, kept.scales, kept.whole, next, kept.grips, work, report, request);
      if (end.reach == Reach::doubtful) {
        report.events.clear();
        report.waypoints.clear();
        return take(model, report, {.most = request.most, .whole_kick = true});
      }
      kept.within_slice = end.reach == Reach::part;
      if (!kept.within_slice) std::swap(kept.whole, next);
      kept.halt = std::move(end.halt);
    } catch (const Halt& halt) {
      kept.halt = halt;
    }
    return !kept.within_slice;
  }

  /// Makes the present the start of the next slice, before something is changed.
  void end_slice_here(const Model& model) {
    Report unwanted;
    if (kept.within_slice) take(model, unwanted, {.most = into_step(kept.time), .ends_there = true});
  }
};

Solver::Solver(double time, double time_step, const Tally& tally) : core_(std::make_unique<Core>()) {
  core_->kept.time = time;
  core_->progress().tally = tally;
  if (time_step > 0) core_->start_clock(time_step);
}

Solver::Solver(const Model& model, Snapshot snapshot) : core_(std::make_unique<Core>()) {
  Core::Kept& kept = core_->kept;
  kept.time = snapshot.progress.time_step > 0 ? std::min(snapshot.time, snapshot.progress.time()) : snapshot.time;
  kept.whole = {std::move(snapshot.progress), std::move(snapshot.bodies), std::move(snapshot.spins)};
  for (Body& body : kept.whole.bodies) {
    body.tile = kRoot;
    core_->include_in_scales(model.species[body.species]);
  }
  for (const auto& [key, grip] : snapshot.grips) kept.grips[kRoot].insert(key, grip);
  while (time() < snapshot.time) advance_window(model, snapshot.time, {});
}

Solver::Solver(const Solver& other) : core_(std::make_unique<Core>()) {
  core_->kept = other.core_->kept;
  if (core_->kept.within_slice) core_->next = other.core_->next;
}

Solver::~Solver() = default;

void Solver::add(const Model& model, std::span<const BodyState> bodies) {
  if (bodies.empty()) return;
  core_->end_slice_here(model);
  State& state = core_->kept.whole;
  if (state.bodies.empty() && time_step() > 0) core_->start_clock(time_step());
  for (const BodyState& body : bodies) {
    state.bodies.push_back({model.box.wrapped(body.position), body.velocity, body.id, body.species});
    if (std::ssize(state.spins) <= body.id) state.spins.resize(body.id + std::size_t{1});
    state.spins[body.id] = body.spin;
    core_->include_in_scales(model.species[body.species]);
  }
}

BodyState Solver::state_of(const Model& model, const Body& body) const {
  return state_at(model, {body.position, body.velocity, time(), body.id, body.species}, spins()[body.id], time());
}

BodyState Solver::body(const Model& model, Party id) {
  return state_of(model, core_->present().bodies[core_->place_of(id)]);
}

void Solver::set_velocity(const Model& model, Party id, Vec2 velocity) { edit(model, id).velocity = velocity; }

void Solver::renumber_species(const Model& model, std::span<const std::uint32_t> renumbered) {
  core_->end_slice_here(model);
  for (Body& body : core_->kept.whole.bodies) body.species = renumbered[body.species];
}

Body& Solver::edit(const Model& model, Party id) {
  core_->end_slice_here(model);
  core_->kept.halt.reset();  // The change may clear a jam.
  return core_->kept.whole.bodies[core_->place_of(id)];
}

void Solver::remove(const Model& model, std::span<const Party> ids) {
  // A removed body's grips are never looked up again, and the next slice does not store them.
  for (const Party id : ids) {
    Body& body = edit(model, id);
    body = core_->kept.whole.bodies.back();
    core_->places[body.id] = core_->places[id];
    core_->kept.whole.bodies.pop_back();
  }
}

double Solver::slice_start() const { return core_->progress().time(); }

void Solver::before_model_changes(const Model& model) {
  core_->end_slice_here(model);
  core_->kept.halt.reset();
  for (PairSet<Grip>& shard : core_->kept.grips) {
    PairSet<Grip> kept;
    shard.for_each([&](PairKey key, const Grip& grip) {
      if (key.low >= 0 || is_side(key.low)) kept.insert(key, grip);
    });
    shard = std::move(kept);
  }
}

void Solver::prepare(const Model& model) {
  std::vector<Body>& bodies = core_->kept.whole.bodies;
  if (core_->next.bodies.empty()) bodies.shrink_to_fit();
  if (time_step() > 0 || bodies.empty()) return;
  const double step = default_time_step(model, core_->kept.scales, bodies);
  if (step > 0) core_->start_clock(std::max(step, 256 * time() / kMostSteps));
}

void Solver::advance_window(const Model& model, double until, const Sinks& sinks) {
  Core::Kept& kept = core_->kept;
  if (kept.halt) throw Halt(*kept.halt);
  if (!(until > kept.time)) return;
  prepare(model);
  // A time that only rounding keeps from the end of a slice is that end.
  const Progress& progress = core_->progress();
  const auto reached = [&] { return until - progress.time() <= kRounding * until; };
  if (time_step() == 0 || kept.whole.bodies.empty() || (!kept.within_slice && reached())) {
    kept.time = until;
    return;
  }
  if (static_cast<double>(progress.steps) >= kMostSteps) throw Halt(Halt::Cause::precision, kept.time, {});
  const bool within_step = static_cast<double>(progress.steps + 1) * time_step() - until > kRounding * until;
  Report report = report_for(sinks);
  const bool whole = core_->take(model, report, {.most = within_step ? core_->into_step(until) : kInfinity});
  kept.time = !whole || reached() ? until : progress.time();
  if (whole) send(report, sinks);
  if (kept.halt) throw Halt(*kept.halt);
}

void Solver::report_unfinished(const Model& model, const Sinks& sinks) const {
  if (!core_->kept.within_slice || (!sinks.events && !sinks.paths)) return;
  Report report = report_for(sinks);
  Solver(*this).core_->take(model, report, {.most = core_->into_step(time())});
  send(report, sinks);
}

void Solver::visit_bodies(const Model& model, const BodyVisitor& visit) const {
  const std::span<const Body> bodies = core_->present().bodies;
  for_each_run(bodies.size(), [&](Run run) {
    visit_in_runs(
        run.end - run.begin, [&](std::size_t index) { return state_of(model, bodies[run.begin + index]); }, visit);
  });
}

std::vector<BodyState> Solver::bodies_near(const Model& model, const Bounds& bounds) const {
  std::vector<BodyState> near;
  std::mutex mutex;
  visit_bodies(model, [&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) {
      if (!model.box.touches_in_any_image(bounds_of(model, body), bounds)) continue;
      const std::lock_guard lock(mutex);
      near.push_back(body);
    }
  });
  return near;
}

const std::vector<double>& Solver::spins() const { return core_->present().spins; }
double Solver::time() const { return core_->kept.time; }
double Solver::time_step() const { return core_->progress().time_step; }
const Tally& Solver::tally() const { return core_->present().progress.tally; }
const WallImpulses& Solver::wall_impulses() const { return core_->present().progress.wall_impulses; }
const Statistics& Solver::statistics() const { return core_->work.statistics; }

Snapshot Solver::snapshot() const {
  const Core::Kept& kept = core_->kept;
  Snapshot snapshot{kept.time, kept.whole.progress, kept.whole.bodies, kept.whole.spins};
  std::ranges::sort(snapshot.bodies, {}, &Body::id);
  for (Body& body : snapshot.bodies) body.tile = kRoot;
  for (const PairSet<Grip>& shard : kept.grips) {
    shard.for_each([&](PairKey key, const Grip& grip) { snapshot.grips.emplace_back(key, grip); });
  }
  std::ranges::sort(snapshot.grips, {},
                    [](const auto& one) { return std::tuple(one.first.low, one.first.high, one.second.part); });
  return snapshot;
}

}  // namespace carom::contact
