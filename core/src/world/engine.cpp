// Advancing a world, looking at it, and naming what is in it.
#include "world/engine.hpp"

#include <fmt/format.h>

#include <mutex>

#include "model/halt.hpp"
#include "model/validation.hpp"

namespace carom {
namespace {

constexpr std::array<std::string_view, kSideCount> kSideNames{"left", "right", "bottom", "top"};
constexpr std::array<std::string_view, 3> kFixtureKinds{"wall", "peg", "ring"};

const WorldSettings& validated(const WorldSettings& settings) {
  validate(settings);
  return settings;
}

/// "a, b and c", with the middle of a long chain left out.
std::string list_parties(const Engine& engine, std::vector<Party> parties) {
  std::ranges::sort(parties);
  const auto involved = [&](const BodyState& body) { return std::ranges::binary_search(parties, body.id); };
  std::map<Party, Shape> shapes;
  for (const BodyState& body : engine.bodies_where(involved))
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

std::string word_halt(const Engine& engine, const Halt& halt) {
  const std::string parties = list_parties(engine, halt.parties);
  if (halt.cause == Halt::Cause::jam) {
    return fmt::format("jam at time {}: there is no room left to move between {}", halt.time, parties);
  }
  if (halt.cause == Halt::Cause::lasting_contact) {
    return fmt::format(
        "lasting contact at time {} between {}: exact collisions would never end. Bodies that lie on something need "
        "solver = \"contact\"",
        halt.time, parties);
  }
  return fmt::format(
      "double precision runs out at time {} for {}: one rounding of the time or the position is near the size of a "
      "body",
      halt.time, parties);
}

}  // namespace

Engine::Engine(const WorldSettings& settings, const exact::Tuning& tuning)
    : arena_(arena_for(validated(settings).threads)),
      model_{.size = settings.size,
             .periodic = settings.periodic,
             .gravity = settings.gravity,
             .side_restitution = settings.wall_restitution,
             .per_axis_law = settings.law == Law::per_axis,
             .tangential_restitution = settings.tangential_restitution,
             .contact_duration = settings.contact_duration},
      settings_(settings),
      solver_(0, tuning) {}

void Engine::prepare() {
  execute([&] {
    hand_over();
    contact_ ? contact_->prepare(model_) : solver_.prepare(model_);
  });
}

void Engine::advance_window(double until, const EventSink& sink, const contact::PathSink& paths) {
  try {
    execute([&] {
      hand_over();
      contact_ ? contact_->advance_window(model_, until, sink, paths) : solver_.advance_window(model_, until, sink);
    });
  } catch (const Halt& halt) {
    throw MotionError(word_halt(*this, halt));
  }
}

void Engine::report_unfinished(const EventSink& sink, const contact::PathSink& paths) const {
  if (contact_) execute([&] { contact_->report_unfinished(model_, sink, paths); });
}

void Engine::advance_to(double until, const EventSink& sink) {
  validate_time("time", until, time());
  while (time() < until) advance_window(until, sink);
}

BodyState Engine::state_of(const Flight& flight, double now) const {
  const std::vector<double>& spins = contact_ ? contact_->spins() : solver_.spins();
  return {.position = wrapped(model_, model_.position_at(flight, now)),
          .velocity = model_.velocity_at(flight, now),
          .spin = spins.empty() ? 0 : spins[flight.id],
          .id = flight.id,
          .species = flight.species};
}

void Engine::visit_bodies(const BodyVisitor& visit) const {
  const double now = time();
  const auto visit_run = [&](std::span<const Flight> flights) {
    std::array<BodyState, 128> bodies;
    for (std::size_t done = 0; done < flights.size(); done += bodies.size()) {
      const auto run = flights.subspan(done, std::min(bodies.size(), flights.size() - done));
      std::ranges::transform(run, bodies.begin(), [&](const Flight& flight) { return state_of(flight, now); });
      visit(std::span(bodies).first(run.size()));
    }
  };
  execute([&] { contact_ ? contact_->visit_flights(visit_run) : solver_.visit_flights(visit_run); });
  for (const BodyTree& tree : arrivals_.trees()) visit(tree.bodies());
}

void Engine::visit_in_id_order(const BodyVisitor& visit) const {
  constexpr std::int64_t kMostPasses = 24;
  const std::int64_t rows = row_of(next_id_);
  const std::int64_t stride = std::max<std::int64_t>(1 << 18, rows / kMostPasses + 1);
  std::vector<BodyState> run;
  for (std::int64_t first = 0; first < rows; first += stride) {
    run.assign(std::min(stride, rows - first), {});
    visit_bodies([&](std::span<const BodyState> bodies) {
      for (const BodyState& body : bodies) {
        if (const BodyId row = row_of(body.id); row >= first && row < first + stride) run[row - first] = body;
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

std::vector<BodyState> Engine::solver_bodies_near(const Bounds& box) const {
  std::vector<BodyState> found;
  const auto flights = contact_ ? contact_->flights_near(model_, box) : solver_.flights_near(model_, box);
  found.reserve(flights.size());
  for (const Flight& flight : flights) found.push_back(state_of(flight, time()));
  return found;
}

std::string Engine::describe(Party party, Shape shape) const {
  if (is_side(party)) return fmt::format("the {} side", kSideNames[side_of(party)]);
  const auto titled = [](std::string_view kind, std::int64_t number, const std::string& name) {
    return name.empty() ? fmt::format("{} {}", kind, number) : fmt::format("{} {} {:?}", kind, number, name);
  };
  if (party >= 0) return titled(kind_name(shape), party, labels_.of(party).name);
  const Origin origin = model_.fixtures.feature(feature_of(party)).origin;
  const auto kind = static_cast<std::size_t>(origin.kind);
  return titled(kFixtureKinds[kind], origin.index, fixture_names_[kind][origin.index]);
}

std::string Engine::name_of(Party party) const {
  if (party >= 0) return labels_.of(party).name;
  if (is_side(party)) return std::string(kSideNames[side_of(party)]);
  const Origin origin = model_.fixtures.feature(feature_of(party)).origin;
  const auto kind = static_cast<std::size_t>(origin.kind);
  const std::string& name = fixture_names_[kind][origin.index];
  return name.empty() ? fmt::format("{}.{}", kFixtureKinds[kind], origin.index) : name;
}

}  // namespace carom
