// Advancing a world, looking at it, and naming what is in it.
#include "world/engine.hpp"

#include <fmt/ranges.h>

#include <mutex>
#include <set>

#include "exact/solver.hpp"
#include "jam/jam.hpp"
#include "model/halt.hpp"
#include "model/validation.hpp"
#include "world/solver_choice.hpp"

namespace carom {
namespace {

const WorldSettings& validated(const WorldSettings& settings) {
  validate(settings);
  return settings;
}

/// "a, b and c", with the middle of a long chain left out.
std::string list_parties(const Engine& engine, std::vector<Party> parties) {
  std::ranges::sort(parties);
  const auto involved = [&](const BodyState& body) { return std::ranges::binary_search(parties, body.id); };
  std::map<Party, Shape> shapes;
  for (const BodyState& body : engine.ranks().joined(engine.bodies_where(involved)))
    shapes[body.id] = engine.model().species[body.species].shape;
  std::vector<std::string> names;
  for (const Party party : parties) {
    std::string name = engine.describe(party, shapes[party]);
    if (names.empty() || names.back() != name) names.push_back(std::move(name));
  }
  constexpr std::ptrdiff_t kAtEachEnd = 5;
  if (const auto hidden = std::ssize(names) - 2 * kAtEachEnd; hidden > 1) {
    *names.erase(names.begin() + kAtEachEnd, names.end() - kAtEachEnd - 1) = fmt::format("{} more", hidden);
  }
  if (names.size() < 2) return names.empty() ? "the bodies" : names.front();
  return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

/// Whether the balls of a jam are held by friction alone, as one is that a driven block tries to roll along a floor.
bool is_locked_by_friction(const Engine& engine, const std::vector<Party>& parties) {
  const Model& model = engine.model();
  if (!model.has_friction()) return false;
  const auto flights_of = [&](const std::vector<BodyState>& bodies) {
    std::vector<Flight> flights(bodies.size());
    std::ranges::transform(bodies, flights.begin(), [&](const BodyState& body) {
      return Flight{body.position, body.velocity, engine.time(), body.id, body.species};
    });
    return flights;
  };
  const std::set<Party> held(parties.begin(), parties.end());
  const std::vector<Flight> balls = flights_of(engine.ranks().joined(engine.bodies_where(
      [&](const BodyState& body) { return held.contains(body.id) && is_ball(model.species[body.species]); })));
  const auto nearby = [&](const Bounds& bounds) { return flights_of(engine.launched_bodies_near(bounds)); };
  return !balls.empty() && has_room(model, engine.time(), balls, nearby);
}

std::string word_halt(const Engine& engine, const Halt& halt) {
  const std::string parties = list_parties(engine, halt.parties);
  if (halt.cause == Halt::Cause::jam && is_locked_by_friction(engine, halt.parties)) {
    return fmt::format(
        "jam at time {}: friction locks {}. There is room, but the harder they are pushed, the harder they grip: give "
        "less friction",
        halt.time, parties);
  }
  if (halt.cause == Halt::Cause::jam) {
    return fmt::format("jam at time {}: there is no room left to move between {}", halt.time, parties);
  }
  if (halt.cause == Halt::Cause::lasting_contact && engine.model().is_strained()) {
    return fmt::format(
        "lasting contact at time {} between {}: exact collisions would never end, and the contact solver does not take "
        "growth_rate",
        halt.time, parties);
  }
  if (halt.cause == Halt::Cause::lasting_contact && !engine.ranks().is_alone()) {
    return fmt::format(
        "lasting contact at time {} between {}: exact collisions would never end, and the contact solver cannot be "
        "spread over ranks. carom has it",
        halt.time, parties);
  }
  if (halt.cause == Halt::Cause::lasting_contact) {
    return fmt::format(
        "lasting contact at time {} between {}: exact collisions would never end. Bodies that lie on something need "
        "solver = \"contact\" or \"auto\"",
        halt.time, parties);
  }
  return fmt::format(
      "double precision runs out at time {} for {}: one rounding of the time or the position is near the size of a "
      "body",
      halt.time, parties);
}

}  // namespace

Engine::Engine(const WorldSettings& settings, const exact::Tuning& tuning, const Ranks& ranks)
    : arena_(validated(settings).threads),
      ranks_(ranks),
      model_(Model::of(settings)),
      solver_(exact_solver_on(ranks, 0, tuning, {})) {
  if (settings.solver == SolverKind::contact || settings.drag > 0) take_contact_solver();
}

void Engine::take_contact_solver() {
  if (solver_kind() == SolverKind::contact) return;
  if (!ranks_.is_alone()) refuse_to_spread_contacts();
  launch_arrivals();
  execute([&] { solver_.pointer = contact_solver_after(*solver_, settings(), model_); });
}

void Engine::prepare() {
  hand_over();
  if (!ranks_.is_alone() && is_sure_to_pile(settings(), model_, feed_)) refuse_to_spread_a_pile();
  execute([&] { solver_->prepare(model_); });
}

void Engine::advance_solver(double until, const Sinks& sinks) {
  if (model_.sensors.empty()) return execute([&] { solver_->advance_window(model_, until, sinks); });
  std::vector<SensorEvent> sensed;
  Sinks own = sinks;
  own.sensors = [&](std::span<const SensorEvent> events) { sensed.insert(sensed.end(), events.begin(), events.end()); };
  try {
    execute([&] { solver_->advance_window(model_, until, own); });
  } catch (...) {
    book(sensed, sinks);
    throw;
  }
  book(sensed, sinks);
}

void Engine::advance_window(double until, const Sinks& sinks) {
  while (next_action_time() <= time()) act();
  hand_over();
  const double start = time();
  places_.clear();
  Sinks all = sinks;
  if (counts_laps_ && model_.box.is_periodic()) {
    all.needs_pairs = sinks.events && sinks.needs_pairs;
    all.events = [&](std::span<const EventRecord> events) {
      laps_.record(model_, events);
      if (sinks.events) sinks.events(events);
    };
  }
  try {
    advance_solver(std::min(drive_limit(until), next_action_time()), all);
    CAROM_ASSERT(time() <= std::max(until, start));
  } catch (const Halt& halt) {
    model_.move_to(time());
    if (presses_on_after(halt)) return;
    if (halt.cause != Halt::Cause::lasting_contact || settings().solver != SolverKind::automatic ||
        model_.is_strained() || !ranks_.is_alone()) {
      throw MotionError(word_halt(*this, halt));
    }
    take_contact_solver();
  }
  catch_up();
}

void Engine::visit_unwrapped_bodies(const BodyVisitor& visit) const {
  execute([&] { solver_->visit_bodies(model_, visit); });
  if (!ranks_.leads()) return;
  for (const BodyTree& tree : bodies_.arrivals.trees()) visit(tree.bodies());
}

BodyVisitor Engine::wrapping(const BodyVisitor& visit) const {
  if (!model_.box.is_periodic()) return std::cref(visit);
  return [&](std::span<const BodyState> bodies) {
    if (std::ranges::all_of(bodies, [&](const BodyState& body) { return model_.box.is_wrapped(body.position); })) {
      return visit(bodies);
    }
    visit_in_runs(
        bodies.size(), [&](std::size_t index) { return wrapped(model_, bodies[index]); }, visit);
  };
}

void Engine::visit_bodies(const BodyVisitor& visit) const { visit_unwrapped_bodies(wrapping(visit)); }

void Engine::write_positions(std::span<Vec2> positions) const {
  execute([&] { solver_->write_positions(model_, bodies_.removed, positions); });
  for (const BodyTree& tree : bodies_.arrivals.trees()) {
    for (const BodyState& body : tree.bodies()) positions[bodies_.row_of(body.id)] = body.position;
  }
}

void Engine::visit_in_id_order(const BodyVisitor& visit) const {
  if (!ranks_.is_alone()) return visit_all_ranks_in_id_order(visit);
  constexpr std::int64_t kMostPasses = 24;
  const std::int64_t rows = bodies_.row_of(bodies_.next_id);
  const std::int64_t stride = std::max<std::int64_t>(1 << 18, rows / kMostPasses + 1);
  std::vector<BodyState> run;
  for (std::int64_t first = 0; first < rows; first += stride) {
    run.assign(std::min(stride, rows - first), {});
    visit_bodies([&](std::span<const BodyState> bodies) {
      for (const BodyState& body : bodies) {
        if (const BodyId row = bodies_.row_of(body.id); row >= first && row < first + stride) run[row - first] = body;
      }
    });
    std::erase_if(run, [](const BodyState& body) { return body.id == kNobody; });
    visit(run);
  }
}

std::vector<BodyState> Engine::bodies_where(const std::function<bool(const BodyState&)>& wanted) const {
  std::vector<BodyState> found;
  std::mutex mutex;
  visit_bodies([&](std::span<const BodyState> bodies) {
    std::vector<BodyState> kept;
    std::ranges::copy_if(bodies, std::back_inserter(kept), std::cref(wanted));
    if (kept.empty()) return;
    const std::lock_guard lock(mutex);
    found.insert(found.end(), kept.begin(), kept.end());
  });
  return found;
}

Laps Engine::laps() const {
  Laps laps = laps_;
  laps.record(model_, solver_->unreported());
  return laps;
}

std::string Engine::describe(Party party, Shape shape) const {
  if (is_side(party)) return fmt::format("the {} side", kSideNames[side_of(party)]);
  const auto titled = [](std::string_view kind, std::int64_t number, const std::string& name) {
    return name.empty() ? fmt::format("{} {}", kind, number) : fmt::format("{} {} {:?}", kind, number, name);
  };
  if (is_body(party)) return titled(kind_name(shape), party, labels().of(party).name);
  const Fixture& fixture = model_.fixtures.fixture_of(party);
  return titled(fixture.kind(), fixture.number, fixture.name());
}

std::string Engine::name_of(Party party) const {
  if (is_body(party)) return labels().of(party).name;
  if (is_side(party)) return std::string(kSideNames[side_of(party)]);
  const Fixture& fixture = model_.fixtures.fixture_of(party);
  return fixture.name().empty() ? fmt::format("{}.{}", fixture.kind(), fixture.number) : fixture.name();
}

}  // namespace carom
