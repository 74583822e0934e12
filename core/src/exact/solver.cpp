#include "exact/solver.hpp"

#include "exact/few_bodies.hpp"
#include "exact/history.hpp"
#include "exact/pace.hpp"
#include "exact/pass.hpp"
#include "jam/jam.hpp"
#include "parallel/per_thread.hpp"
#include "parallel/tasks.hpp"

namespace carom::exact {

namespace {

constexpr int kTriesBeforeStrict = 2;
/// One or two hits with no play are common. This many in a window are worth a look for a jam.
constexpr std::size_t kRattlesOfAJam = 16;

BodyState state_of(const Model& model, Body body, double time) {
  return state_at(model, body.flight(), body.tile->spin(body.place), time);
}

}  // namespace

struct Solver::State {
  /// What a copy of the solver takes with it, beside the flights.
  struct Progress {
    double time = 0;
    Tuning tuning;
    Tally tally;
    Statistics statistics;
    bool model_is_new = true;  ///< It may have gained friction since the last window.
  } progress;

  Tiling tiling;
  bool only_smooth_balls = false;
  double window_length = 0;  ///< For the next try; 0 if unknown.
  std::vector<FirstColour::Mark> marks;
  PerThread<Pass> passes;

  [[nodiscard]] bool has_few_bodies() const {
    return tiling.body_count() <= kFewBodies && tiling.tiles().size() == 1 && progress.tuning.tile_bodies == 0;
  }
  [[nodiscard]] std::int64_t bodies() const { return static_cast<std::int64_t>(tiling.body_count()); }

  [[nodiscard]] Window window_of(const Model& model, double length, double until) const {
    const double time = progress.time;
    // Two even windows are better than a full one and a sliver.
    const double left = until - time;
    const double end = left <= 1.1 * length ? until : time + std::min(length, 0.5 * left);
    return {model, time, std::max(end, std::nextafter(time, until)), common_drift(model, tiling, time)};
  }

  void solve(Attempt& attempt, Node& node) {
    if (node.tile) return passes.local().solve_tile(attempt, node);
    fork_join([&] { solve(attempt, *node.halves[0]); }, [&] { solve(attempt, *node.halves[1]); });
    passes.local().join_halves(attempt, node);
  }

  Totals collect_totals() {
    Totals sum;
    for (Pass& pass : passes) {
      const Totals totals = pass.take_totals();
      sum.tally += totals.tally;
      sum.statistics += totals.statistics;
      sum.rattling.insert(sum.rattling.end(), totals.rattling.begin(), totals.rattling.end());
    }
    progress.statistics += sum.statistics;
    return sum;
  }

  /// Returns whether the window was finished within its budget. If not, it leaves no trace.
  bool speculate(const Window& window, const EventSink& sink) {
    const std::int64_t budget = progress.tuning.budget > 0 ? progress.tuning.budget : 8 * bodies() + 200;
    Attempt attempt{window, tiling, marks, budget, only_smooth_balls};
    solve(attempt, tiling.root());
    const Totals totals = collect_totals();
    if (attempt.failed()) {
      tiling.for_each_tile([&](Tile& tile) { tile.roll_back(); });
      ++progress.statistics.abandoned_windows;
      return false;
    }
    const double next = next_window(window.length, totals.statistics, tiling);
    // A window cut short by the caller's `until` is no reason to shorten the next.
    window_length = next >= window.length && window.length < 0.5 * window_length ? window_length : next;
    commit(window, {window.end}, totals, from_logs(window, sink));
    return true;
  }

  [[nodiscard]] std::int64_t strict_budget() const {
    return progress.tuning.budget > 0 ? progress.tuning.budget : 2 * bodies() + 4096;
  }

  void go_with_few(const Window& window, const EventSink& sink) {
    const InStage stage(Stage::small_rounds);
    Totals totals;
    std::vector<EventRecord> records;
    const StrictEnd end = solve_few(window, *tiling.tiles()[0], strict_budget(), totals, sink ? &records : nullptr);
    progress.statistics += totals.statistics;
    ++progress.statistics.strict_windows;
    commit(window, end, totals, [&] {
      if (!records.empty()) sink(records);
    });
  }

  [[nodiscard]] std::function<void()> from_logs(const Window& window, const EventSink& sink) const {
    if (!sink) return {};
    return [&] { report_events(window.model, tiling, sink); };
  }

  void go_strictly(const Window& window, const EventSink& sink) {
    tiling.for_each_tile([&](Tile& tile) { passes.local().sort_tile(window, tile); });
    Attempt attempt{window, tiling, marks, strict_budget(), only_smooth_balls};
    const StrictEnd end = passes.local().solve_strictly(attempt);
    ++progress.statistics.strict_windows;
    window_length = std::max(2 * (end.time - window.start), window.length / 16);
    commit(window, end, collect_totals(), from_logs(window, sink));
  }

  // Whatever is thrown here, the window stands.
  void commit(const Window& window, const StrictEnd& end, const Totals& totals, const std::function<void()>& report) {
    CAROM_ASSERT(end.time >= window.start && end.time <= window.end);
    progress.time = end.time;
    progress.tally += totals.tally;
    ++progress.statistics.windows;
    if (report) {
      const InStage stage(Stage::outputs);
      report();
    }
    std::vector<Flight> suspects;
    for (const Address address : totals.rattling) suspects.push_back(tiling.body_at(address).flight());
    tiling.migrate(window, end.time);
    if (end.halt) throw Halt(*end.halt);
    if (suspects.size() >= kRattlesOfAJam && !window.model.hands_over)
      halt_if_jammed(window.model, std::move(suspects));
  }

  void halt_if_jammed(const Model& model, std::vector<Flight> suspects) {
    std::ranges::sort(suspects, {}, &Flight::id);
    const auto same_body = [](const Flight& a, const Flight& b) { return a.id == b.id; };
    suspects.erase(std::unique(suspects.begin(), suspects.end(), same_body), suspects.end());
    const auto nearby = [&](const Bounds& bounds) {
      std::vector<Flight> flights;
      for (const Body body : tiling.bodies_near(model, progress.time, bounds)) flights.push_back(body.flight());
      return flights;
    };
    std::vector<Party> jam = find_jam(model, progress.time, suspects, nearby);
    if (!jam.empty()) throw Halt(Halt::Cause::jam, progress.time, std::move(jam));
  }
};

Solver::Solver(double time, const Tuning& tuning, const Tally& tally) : state_(std::make_unique<State>()) {
  state_->progress = {.time = time, .tuning = tuning, .tally = tally};
}

Solver::Solver(const Solver& other) : state_(std::make_unique<State>()) {
  state_->progress = other.state_->progress;
  state_->only_smooth_balls = other.state_->only_smooth_balls;
  state_->window_length = other.state_->window_length;
  state_->tiling.copy_bodies(other.state_->tiling);
}

Solver::~Solver() = default;

void Solver::add_flights(const Model& model, std::span<const Flight> flights, std::span<const double> spins) {
  state_->tiling.add(model, time(), flights, spins);
  state_->progress.model_is_new = true;
}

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
  Flight& flight = state_->tiling.find(id).flight();
  flight = {model.box.wrapped(model.position_at(flight, time())), velocity, time(), id, flight.species};
}

void Solver::remove(const Model& /*model*/, std::span<const Party> ids) { state_->tiling.remove(ids); }

void Solver::renumber_species(const Model& /*model*/, std::span<const std::uint32_t> renumbered) {
  state_->tiling.for_each_tile([&](Tile& tile) {
    for (Flight& flight : tile.flights) flight.species = renumbered[flight.species];
  });
}

void Solver::before_model_changes(const Model& /*model*/) { state_->progress.model_is_new = true; }

void Solver::prepare(const Model& model) {
  const InStage stage(Stage::tiling);
  if (std::exchange(state_->progress.model_is_new, false)) {
    if (model.has_friction()) state_->tiling.keep_spins();
    state_->only_smooth_balls =
        std::ranges::all_of(model.species, [&](const Species& one) { return model.are_smooth_balls(one, one); });
  }
  state_->tiling.rebalance(model, time(), state_->progress.tuning.tile_bodies);
  state_->marks.resize(state_->tiling.body_count());
}

void Solver::advance_window(const Model& model, double until, const Sinks& sinks) {
  State& state = *state_;
  const EventSink& sink = sinks.events;
  if (!(until > time())) return;
  if (state.bodies() == 0) {
    state.progress.time = until;
    return;
  }
  const InStage stage(Stage::other, "window");
  prepare(model);
  double length = state.progress.tuning.window;
  if (state.has_few_bodies())
    return state.go_with_few(state.window_of(model, length > 0 ? length : kInfinity, until), sink);

  if (length == 0) length = state.window_length > 0 ? state.window_length : guess_window(model, state.tiling, time());
  state.window_length = length = std::min({length, longest_window(model), std::numeric_limits<double>::max()});
  for (int tries = 0; tries < kTriesBeforeStrict; ++tries) {
    const Window window = state.window_of(model, length, until);
    if (state.speculate(window, sink)) return;
    state.window_length = length = 0.5 * window.length;
  }
  length = std::min(length, guess_window(model, state.tiling, time()));
  state.go_strictly(state.window_of(model, length, until), sink);
}

void Solver::visit_flights(const std::function<void(std::span<const Flight>, std::span<const double>)>& visit) const {
  state_->tiling.for_each_tile([&](const Tile& tile) { visit(tile.flights, tile.spins); });
}

void Solver::visit_bodies(const Model& model, const BodyVisitor& visit) const {
  state_->tiling.for_each_tile([&, now = time()](Tile& tile) {
    visit_in_runs(
        tile.size(),
        [&](std::uint32_t place) {
          return state_of(model, {&tile, place}, now);
        },
        visit);
  });
}

std::vector<BodyState> Solver::bodies_near(const Model& model, const Bounds& bounds) const {
  std::vector<BodyState> near;
  for (const Body body : state_->tiling.bodies_near(model, time(), bounds))
    near.push_back(state_of(model, body, time()));
  return near;
}

double Solver::time() const { return state_->progress.time; }
const Tally& Solver::tally() const { return state_->progress.tally; }
const Statistics& Solver::statistics() const { return state_->progress.statistics; }

}  // namespace carom::exact
