#include "exact/solver.hpp"

#include "collision/ball_pair.hpp"
#include "exact/crew.hpp"
#include "exact/few_bodies.hpp"
#include "exact/future.hpp"
#include "exact/history.hpp"
#include "exact/lookout.hpp"
#include "exact/pace.hpp"
#include "exact/probes.hpp"
#include "parallel/loops.hpp"

namespace carom::exact {

namespace {

/// A window costs a sort however short it is. For a step under this share of one, it pays to run ahead.
constexpr double kShortStep = 0.5;
/// Windows that keep ending before this share of their length may be closing in on one time.
constexpr double kFairProgress = 0.25;

/// The caller's last two steps. One short step alone is only the end of a run, or two samples that fall together.
class Steps {
 public:
  void note(double time, double until) {
    if (until != std::exchange(until_, until)) lengths_ = {lengths_[1], until - time};
  }
  [[nodiscard]] double longest() const { return std::max(lengths_[0], lengths_[1]); }

 private:
  double until_ = 0;
  std::array<double, 2> lengths_{};
};

BodyState state_of(const Model& model, Body body, double time) {
  return state_at(model, body.flight(), body.tile->spin(body.place), time);
}

}  // namespace

struct Solver::State {
  Progress progress;
  Tiling tiling;
  Future future;
  Steps steps;
  std::optional<double> all_began;  ///< A time at which every flight was begun anew.
  Crew crew;
  int setbacks = 0;  ///< Windows in a row that were taken back, or made no fair progress.

  [[nodiscard]] bool has_few_bodies() const {
    return tiling.body_count() <= kFewBodies && tiling.tiles().size() == 1 && progress.tuning.tile_bodies == 0;
  }
  [[nodiscard]] std::int64_t bodies() const { return static_cast<std::int64_t>(tiling.body_count()); }

  [[nodiscard]] Window window_of(const Model& model, double length, double until) const {
    const double time = progress.time;
    return {model, time, window_end(time, length, until), common_drift(model, tiling, time)};
  }

  Totals collect_totals() {
    Totals sum = crew.take_totals();
    progress.statistics += sum.statistics;
    return sum;
  }

  /// A part that meets a fault or spends the budget ends the window there, unless that runs ahead.
  [[nodiscard]] Attempt attempt_at(const Window& window, bool runs_ahead) {
    return {window, tiling, progress.tuning.budget_for(bodies()), runs_ahead, !runs_ahead};
  }

  /// Returns the tally up to the attempt's end. One that fails, or holds a jam, leaves no trace.
  std::optional<Tally> speculate(Attempt& attempt) {
    const Window& window = attempt.window;
    crew.solve(attempt);
    const bool is_cut = !attempt.failed() && attempt.end() < window.end;
    if (is_cut) crew.cut_back(attempt);
    Totals totals = collect_totals();
    if (attempt.failed() || first_jam(window, tiling, totals.probes)) {
      tiling.for_each_tile([&](Tile& tile) { tile.roll_back(); });
      ++progress.statistics.abandoned_windows;
      return std::nullopt;
    }
    if (is_cut) {
      ++progress.statistics.cut_windows;
      progress.follow_strict(window.length, attempt.end() - window.start);
    } else {
      progress.follow(window.length, next_window(window.length, totals.statistics, tiling));
    }
    return totals.tally;
  }

  /// Solves a window past the caller's step if that is likely to pay, and returns whether it did. It goes no further
  /// ahead than the world has been left alone, so that an edit never wastes more than has been gained.
  bool run_ahead(const Model& model, double length, const Sinks& sinks) {
    const double time = progress.time;
    const double end = time + std::min(length, time - progress.undisturbed_since);
    if (!(steps.longest() < kShortStep * (end - time)) || std::isinf(end) || !model.sensors.empty()) return false;
    const Window window{model, time, end, common_drift(model, tiling, time)};
    if (Attempt attempt = attempt_at(window, true); !speculate(attempt)) {
      progress.undisturbed_since = time;
      return false;
    }
    ++progress.statistics.windows;
    ++progress.statistics.windows_ahead;
    future.keep(window, tiling, sinks);
    return true;
  }

  // Whatever the sink throws, the events stand.
  void take_from_future(const Model& model, double until, const EventSink& sink) {
    progress.time = std::min(until, future.end());
    const std::span<const EventRecord> events = future.take(model, tiling, progress.time, progress.tally);
    if (progress.time == future.end()) future.drop(model, tiling, progress.time);
    if (!sink || events.empty()) return;
    const InStage stage(Stage::outputs);
    sink(events);
  }

  /// Comes before every change to the bodies or the model.
  void disturb(const Model& model) {
    future.drop(model, tiling, progress.time);
    progress.undisturbed_since = progress.time;
  }

  [[nodiscard]] std::int64_t strict_budget() const { return progress.tuning.strict_budget_for(bodies()); }

  void go_with_few(const Window& window, const Sinks& sinks) {
    const InStage stage(Stage::small_rounds);
    Totals totals;
    std::vector<EventRecord> records;
    const bool keeps_records = sinks.events || !window.model.sensors.empty();
    const StrictEnd end =
        solve_few(window, *tiling.tiles()[0], strict_budget(), totals, keeps_records ? &records : nullptr);
    progress.statistics += totals.statistics;
    ++progress.statistics.strict_windows;
    commit(window, end, totals.tally, sinks, &records);
  }

  /// From the logs, unless there are `records`.
  void report(const Model& model, const Sinks& sinks, std::vector<EventRecord>* records) const {
    const InStage stage(Stage::outputs);
    if (records == nullptr) return report_events(model, tiling, sinks.needs_pairs, sinks.events);
    std::erase_if(*records, [](const EventRecord& record) { return record.kind == EventKind::drain; });
    if (!records->empty()) sinks.events(*records);
  }

  /// Returns the balls that have been removed.
  std::vector<Party> sense(const Window& window, double end, const Sinks& sinks,
                           const std::vector<EventRecord>* records) const {
    std::vector<Party> drained;
    if (window.model.sensors.empty()) return drained;
    const InStage stage(Stage::outputs, "sensors");
    const std::vector<SensorEvent> events = sense_window(window, end, tiling, records);
    for (const SensorEvent& event : events) {
      if (event.removed) drained.push_back(event.body);
    }
    if (sinks.sensors) sinks.sensors(events);
    return drained;
  }

  void go_strictly(const Window& window, const Sinks& sinks) {
    Attempt attempt{window, tiling, strict_budget()};
    const StrictEnd end = crew.solve_strictly(attempt);
    ++progress.statistics.strict_windows;
    progress.follow_strict(window.length, end.time - window.start);
    commit(window, end, collect_totals().tally, sinks);
  }

  // Whatever is thrown here, the window stands.
  void commit(const Window& window, const StrictEnd& end, const Tally& tally, const Sinks& sinks,
              std::vector<EventRecord>* records = nullptr) {
    CAROM_ASSERT(end.time >= window.start && end.time <= window.end);
    progress.time = end.time;
    progress.tally += tally;
    ++progress.statistics.windows;
    const std::vector<Party> drained = sense(window, end.time, sinks, records);
    std::exception_ptr failure;
    try {
      if (sinks.events) report(window.model, sinks, records);
    } catch (...) {
      failure = std::current_exception();
    }
    tiling.migrate(window, end.time);
    if (!drained.empty()) tiling.remove(drained);
    if (failure) std::rethrow_exception(failure);
    if (end.halt) throw Halt(*end.halt);
  }
};

Solver::Solver(double time, const Tuning& tuning, const Tally& tally) : state_(std::make_unique<State>()) {
  state_->progress = {.time = time, .tuning = tuning, .tally = tally, .undisturbed_since = time};
}

Solver::Solver(const Solver& other) : state_(std::make_unique<State>()) {
  state_->progress = other.state_->progress;
  state_->progress.model_is_new = true;
  state_->tiling.copy_bodies(other.state_->tiling);
}

Solver::~Solver() = default;

void Solver::add_flights(const Model& model, std::span<const Flight> flights, std::span<const double> spins) {
  state_->disturb(model);
  state_->tiling.add(model, time(), flights, spins);
  state_->progress.model_is_new = true;
}

void Solver::expect(std::int64_t count) { state_->tiling.expect(count); }

void Solver::add(const Model& model, std::span<const BodyState> bodies) {
  std::vector<Flight> flights;
  std::vector<double> spins;
  flights.reserve(bodies.size());
  spins.reserve(bodies.size());
  for (const BodyState& body : bodies) {
    flights.push_back({body.position, body.velocity, time(), body.id, body.species});
    spins.push_back(body.spin);
  }
  add_flights(model, flights, spins);
}

BodyState Solver::body(const Model& model, Party id) { return state_of(model, state_->tiling.find(id), time()); }

void Solver::set_velocity(const Model& model, Party id, Vec2 velocity) {
  state_->disturb(model);
  Flight& flight = state_->tiling.find(id).flight();
  flight = {model.box.wrapped(model.position_at(flight, time())), velocity, time(), id, flight.species};
}

void Solver::kick_balls(const Model& model, const std::function<Vec2(Party)>& velocity_of, double work) {
  state_->disturb(model);
  state_->progress.tally.work.add(work);
  state_->tiling.for_each_tile([&, now = time()](Tile& tile) {
    for (Flight& flight : tile.flights) {
      if (!is_ball(model.species_of(flight))) continue;
      flight = {model.box.wrapped(model.position_at(flight, now)), velocity_of(flight.id), now, flight.id,
                flight.species};
    }
  });
}

BodyState Solver::replace(const Model& model, const BodyState& body) {
  const BodyState before = this->body(model, body.id);
  before_model_changes(model);
  state_->tiling.replace(model, {body.position, body.velocity, time(), body.id, body.species}, body.spin);
  return before;
}

void Solver::remove(const Model& model, std::span<const Party> ids) {
  state_->disturb(model);
  state_->tiling.remove(ids);
}

void Solver::renumber_species(const Model& model, std::span<const std::uint32_t> renumbered) {
  state_->disturb(model);
  state_->tiling.for_each_tile([&](Tile& tile) {
    for (Flight& flight : tile.flights) flight.species = renumbered[flight.species];
  });
}

void Solver::before_model_changes(const Model& model) {
  state_->disturb(model);
  state_->progress.model_is_new = true;
}

// A flight is a parabola from where it began, so each must begin again here.
void Solver::before_gravity_changes(const Model& model, Vec2 /*gravity*/) {
  before_model_changes(model);
  const double now = time();
  if (std::exchange(state_->all_began, now) == now) return;
  state_->tiling.for_each_tile([&](Tile& tile) {
    for (Flight& flight : tile.flights) {
      flight = {model.position_at(flight, now), model.velocity_at(flight, now), now, flight.id, flight.species};
    }
  });
}

void Solver::prepare(const Model& model) {
  if (state_->future.is_kept()) return;
  const InStage stage(Stage::tiling);
  if (std::exchange(state_->progress.model_is_new, false)) {
    if (model.has_friction()) state_->tiling.keep_spins();
    state_->crew.learn(model);
  }
  state_->tiling.rebalance(model, time(), state_->progress.tuning.tile_bodies);
}

void Solver::advance_window(const Model& model, double until, const Sinks& sinks) {
  State& state = *state_;
  if (!(until > time())) return;
  state.all_began.reset();
  if (state.bodies() == 0) {
    state.progress.time = until;
    return;
  }
  const InStage stage(Stage::other, "window");
  state.steps.note(time(), until);
  if (state.future.is_kept() && state.future.serves(sinks)) return state.take_from_future(model, until, sinks.events);
  state.future.drop(model, state.tiling, time());
  prepare(model);
  double& window_length = state.progress.window_length;
  double length = state.progress.tuning.window;
  if (state.has_few_bodies())
    return state.go_with_few(state.window_of(model, length > 0 ? length : longest_search(model), until), sinks);

  if (length == 0) length = window_length > 0 ? window_length : guess_window(model, state.tiling, time());
  window_length = length = std::min({length, longest_window(model), std::numeric_limits<double>::max()});
  if (state.run_ahead(model, length, sinks)) return state.take_from_future(model, until, sinks.events);
  for (; state.setbacks < kTriesBeforeStrict; ++state.setbacks) {
    const Window window = state.window_of(model, length, until);
    Attempt attempt = state.attempt_at(window, false);
    if (const std::optional<Tally> tally = state.speculate(attempt)) {
      state.setbacks = attempt.end() - window.start < kFairProgress * window.length ? state.setbacks + 1 : 0;
      return state.commit(window, {attempt.end()}, *tally, sinks);
    }
    window_length = length = 0.5 * window.length;
  }
  state.setbacks = 0;
  length = std::min(length, guess_window(model, state.tiling, time()));
  state.go_strictly(state.window_of(model, length, until), sinks);
}

void Solver::visit_flights(const FlightVisitor& visit) const {
  state_->tiling.for_each_tile([&](const Tile& tile) { visit(tile.flights, tile.spins); });
}

void Solver::visit_flights_by_id(Party ids_at_once, const FlightVisitor& visit) const {
  const Tiling& tiling = state_->tiling;
  std::vector<Party> ends(tiling.tiles().size());
  tiling.for_each_tile([&](const Tile& tile) {
    if (tile.size() > 0) ends[tile.number] = std::ranges::max(tile.flights, {}, &Flight::id).id + 1;
  });
  constexpr std::uint32_t kAbsent = ~0U;
  std::vector<std::uint32_t> indices(std::ranges::max(ends), kAbsent);
  tiling.for_each_tile([&](const Tile& tile) {
    for (std::uint32_t place = 0; place < tile.size(); ++place)
      indices[tile.flights[place].id] = tile.first_body + place;
  });
  std::vector<Flight> flights;
  std::vector<double> spins;
  for (std::span rest = std::span(indices); !rest.empty();) {
    const std::span part = rest.first(std::min<std::size_t>(rest.size(), ids_at_once));
    rest = rest.subspan(part.size());
    flights.resize(std::remove(part.begin(), part.end(), kAbsent) - part.begin());
    spins.resize(tiling.keeps_spins() ? flights.size() : 0);
    for_each_in_runs(std::ssize(flights), [&](std::int64_t row) {
      const Body body = tiling.body_at(part[row]);
      flights[row] = body.flight();
      if (!spins.empty()) spins[row] = *body.spin();
    });
    visit(flights, spins);
  }
}

// No window runs ahead from the time of an edit, and an edit ends one that has.
bool Solver::visit_turns(double since, const TurnVisitor& visit) const {
  if (!state_->future.holds(since) || state_->tiling.keeps_spins()) return false;
  state_->tiling.for_each_tile([&](const Tile& tile) { state_->future.visit_turns(tile, since, visit); });
  return true;
}

void Solver::visit_bodies(const Model& model, const BodyVisitor& visit) const {
  state_->tiling.for_each_tile([&](const Tile& tile) {
    with_motion(model, [&, now = time(), flights = tile.flights.data()](const auto& motion) {
      const auto state_at = [&](std::uint32_t place) {
        const Flight& flight = flights[place];
        return BodyState{motion.position_at(flight, now), motion.velocity_at(flight, now), tile.spin(place), flight.id,
                         flight.species};
      };
      visit_in_runs(tile.size(), state_at, visit);
    });
  });
}

void Solver::write_positions(const Model& model, const IdSet& removed, std::span<Vec2> positions) const {
  state_->tiling.for_each_tile([&](const Tile& tile) {
    with_motion(model, [&](const auto& motion) {
      const double now = time();
      const Box box = model.box;
      const bool has_gaps = removed.count_below(std::numeric_limits<Party>::max()) > 0;
      for (const Flight& flight : tile.flights) {
        const Vec2 position = motion.position_at(flight, now);
        positions[has_gaps ? flight.id - removed.count_below(flight.id) : flight.id] =
            box.is_wrapped(position) ? position : box.wrapped(position);
      }
    });
  });
}

std::vector<BodyState> Solver::bodies_near(const Model& model, const Bounds& bounds) const {
  std::vector<BodyState> near;
  for (const Body body : state_->tiling.bodies_near(model, time(), bounds))
    near.push_back(state_of(model, body, time()));
  return near;
}

std::int64_t Solver::search_cost() const { return state_->bodies(); }
double Solver::time() const { return state_->progress.time; }
const Tally& Solver::tally() const { return state_->progress.tally; }
const Statistics& Solver::statistics() const { return state_->progress.statistics; }
Solver::Progress& Solver::progress() { return state_->progress; }
Tiling& Solver::tiling() const { return state_->tiling; }
Crew& Solver::crew() { return state_->crew; }

}  // namespace carom::exact
