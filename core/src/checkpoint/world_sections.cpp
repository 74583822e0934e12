#include "checkpoint/world_sections.hpp"

#include "checkpoint/records.hpp"
#include "collision/sensing.hpp"
#include "exact/solver.hpp"
#include "model/limits.hpp"
#include "model/validation.hpp"
#include "world/solver_choice.hpp"

namespace carom::checkpoint {
namespace {

constexpr Party kRecordsAtOnce = 1 << 16;

/// In order of id, so that the file is the same for any threads, and a part at a time, so that it costs little memory.
void write_exact(SectionWriter& file, const Engine& engine, const exact::Solver& solver) {
  file.section("exact", solver.time(), solver.tally());
  engine.execute([&] {
    solver.visit_flights_by_id(kRecordsAtOnce, [&](std::span<const Flight> flights, std::span<const double> spins) {
      const bool any_spins = std::ranges::any_of(spins, [](double spin) { return spin != 0; });
      file.section("flights", flights, any_spins ? spins : spins.first(0));
    });
  });
}

Fixtures read_fixtures(const SectionReader& file, const Box& box) {
  Fixtures::Issued issued;
  std::vector<Fixture> list;
  file.section("fixtures", issued, list);
  require(issued.serials >= 0 && issued.serials <= Fixtures::kMostSerials, "its fixtures are out of order");
  const Fixture* last = nullptr;
  for (const Fixture& fixture : list) {
    const bool follows = last != nullptr ? fixture.id > last->id && fixture.first_piece > last->first_piece
                                         : fixture.id >= FixtureId{} && fixture.first_piece >= 0;
    require(follows && fixture.id < FixtureId{issued.ids} && fixture.first_piece < issued.serials,
            "its fixtures are out of order");
    std::visit([](const auto& shape) { validate(shape); }, fixture.shape);
    require(fixture.since ? *fixture.since >= 0 : !needs_carrier(fixture.shape), "a fixture's motion has no beginning");
    last = &fixture;
  }
  return {std::move(list), issued, box.period()};
}

void transfer_contact(auto& file, auto&& snapshot) {
  file.section("contact", snapshot.time, snapshot.progress);
  file.section("bodies", snapshot.bodies);
  file.section("grips", snapshot.contacts, snapshot.islands);
}

void write_laps(SectionWriter& file, const Engine& engine) {
  const Laps laps = engine.laps();
  std::vector<LapRecord> records;
  for (BodyId id = 0; id < std::ssize(laps.by_id); ++id) {
    if (laps.by_id[id] != Laps::Count{} && engine.bodies().contains(id)) records.push_back({id, laps.by_id[id]});
  }
  if (!records.empty()) file.section("laps", records);
}

/// Checks that the bodies of a file refer only to what it has, and counts them. The ids between them were removed.
class BodyCensus {
 public:
  BodyCensus(const Engine& engine, Bodies& bodies) : engine_(engine), bodies_(bodies) {}

  /// Adds its id to `ids`, which are ranges of those that follow each other.
  void check(const auto& body, std::vector<BodyRange>& ids) const {
    require(body.id >= 0 && body.id < engine_.next_id(), "the ids of its bodies are out of order");
    require(body.species < engine_.model().species.size(), "a body has no species");
    require(std::isfinite(taxicab_length(body.position) + taxicab_length(body.velocity)), "a body is not finite");
    if (ids.empty() || ids.back().first + ids.back().count != body.id) ids.push_back({body.id, 0});
    ++ids.back().count;
  }

  void count(std::span<const BodyRange> ids) {
    for (const BodyRange range : ids) {
      require(range.first > last_, "the ids of its bodies are out of order");
      strike_off_before(range.first);
      last_ = range.first + range.count - 1;
      bodies_.count += range.count;
    }
  }

  /// A flight may have begun at a fixture that has been removed since.
  void check_party(Party party) const {
    require(party < engine_.next_id(), "a body touches something that is not there");
  }

  void finish() {
    strike_off_before(engine_.next_id());
    bodies_.removed.insert(gaps_);
  }

 private:
  void strike_off_before(BodyId end) {
    for (BodyId id = last_ + 1; id < end; ++id) {
      gaps_.push_back(id);
      if (std::ssize(gaps_) == kRecordsAtOnce) bodies_.removed.insert(std::exchange(gaps_, {}));
    }
  }

  const Engine& engine_;
  Bodies& bodies_;
  Party last_ = -1;
  std::vector<BodyId> gaps_;
};

}  // namespace

void WorldSections::write(SectionWriter& file, const Engine& engine) {
  CAROM_ASSERT(engine.bodies().arrivals.trees().empty());
  const Model& model = engine.model();
  file.section("world", engine.settings());
  file.section("species", engine.next_id(), model.species, engine.bodies().has_own_restitution);
  if (model.has_rolling_friction()) {
    std::vector<double> rolling(model.species.size());
    std::ranges::transform(model.species, rolling.begin(), &Species::rolling_friction);
    file.section("rolling", rolling);
  }
  if (model.grows()) {
    std::vector<double> first_radii(model.species.size());
    std::ranges::transform(model.species, first_radii.begin(), &Species::first_radius);
    file.section("growth", first_radii, model.presses_on);
  }
  if (engine.settings().until_pressure) file.section("until_pressure", engine.pressure_stop_);
  file.section("fixtures", model.fixtures.issued(), model.fixtures.all());
  std::vector<LabelRecord> labels;
  engine.labels().for_each([&](BodyRange bodies, const Label& label) { labels.push_back({bodies, label}); });
  file.section("labels", labels);
  file.section("feed", engine.feed(), model.sensors);
  if (engine.counts_laps()) write_laps(file, engine);
  if (const auto* solver = engine.solver_as<exact::Solver>()) return write_exact(file, engine, *solver);
  const contact::Snapshot snapshot = engine.solver_as<contact::Solver>()->snapshot();
  transfer_contact(file, snapshot);
  if (!snapshot.steerings.empty()) file.section("steering", snapshot.steerings);
}

WorldSettings WorldSections::read_settings(const SectionReader& file) {
  WorldSettings settings;
  file.section("world", settings);
  require(settings.law <= Law::per_axis && settings.solver <= SolverKind::contact, "its law or solver is unknown");
  return settings;
}

void WorldSections::read_setting(const SectionReader& file, Engine& engine) {
  Bodies& bodies = engine.bodies_;
  Model& model = engine.model_;
  file.section("species", bodies.next_id, model.species, bodies.has_own_restitution);
  require(
      bodies.next_id >= 0 && bodies.next_id <= kMaxBodies && bodies.has_own_restitution.size() == model.species.size(),
      "the lengths of its lists disagree");
  for (const Species& species : model.species) {
    require(species.shape <= Shape::frame && species.radius > 0 && species.mass > 0, "a species is malformed");
  }
  std::vector<double> rolling;
  if (file.has("rolling")) file.section("rolling", rolling);
  require(rolling.empty() || rolling.size() == model.species.size(), "the lengths of its lists disagree");
  for (std::size_t index = 0; index < rolling.size(); ++index) model.species[index].rolling_friction = rolling[index];
  if (model.grows()) {
    std::vector<double> first_radii;
    file.section("growth", first_radii, model.presses_on);
    require(first_radii.size() == model.species.size(), "the lengths of its lists disagree");
    for (std::size_t index = 0; index < first_radii.size(); ++index)
      model.species[index].first_radius = first_radii[index];
  }
  if (engine.settings().until_pressure) file.section("until_pressure", engine.pressure_stop_);
  model.fixtures = read_fixtures(file, model.box);
  std::vector<LabelRecord> labels;
  file.section("labels", labels);
  for (const LabelRecord& record : labels) bodies.labels.assign(record.bodies, record.label);
  std::vector<LapRecord> laps;
  if (file.has("laps")) file.section("laps", laps);
  for (const LapRecord& record : laps) {
    require(record.id >= 0 && record.id < bodies.next_id, "it counts the laps of a body that is not there");
    for (int axis = 0; axis < 2; ++axis) engine.laps_.add(record.id, axis, record.laps[axis]);
  }
}

void WorldSections::read_feed(const SectionReader& file, Engine& engine) {
  if (!file.has("feed")) return;
  Feed& feed = engine.feed_;
  Model& model = engine.model_;
  file.section("feed", feed, model.sensors);
  require(std::ssize(model.sensors) <= kMaxSensors, "it has too many sensors");
  for (SensorZone& zone : model.sensors) {
    validate(zone.sensor);
    require(static_cast<std::size_t>(zone.id) < feed.counts.size(), "a sensor has no count");
    zone = zone_of(model.box, zone.id, zone.sensor, zone.since);
    model.has_drains = model.has_drains || zone.sensor.remove;
  }
  for (const SourceState& state : feed.sources) {
    validate(state.source);
    require(state.made >= 0 && (state.made < state.source.count.value_or(kMaxBodies) || state.next_time == kInfinity),
            "a source is past its count");
  }
  if (feed.thermostat) validate(feed.thermostat->thermostat);
}

void WorldSections::read_exact(const SectionReader& file, Engine& engine) {
  double time = 0;
  Tally tally;
  file.section("exact", time, tally);
  const Ranks& ranks = engine.ranks();
  std::unique_ptr<exact::Solver> solver = exact_solver_on(ranks, time, {}, tally);
  BodyCensus census(engine, engine.bodies_);
  std::vector<Decoder> sections;
  file.each("flights", [&](Decoder in) { sections.push_back(in); });
  // The ranks take the sections in turn.
  for (std::size_t first = 0; first < sections.size(); first += ranks.size()) {
    std::vector<Flight> flights;
    std::vector<double> spins;
    if (first + ranks.rank() < sections.size()) sections[first + ranks.rank()](flights, spins);
    file.release();
    require(spins.empty() || spins.size() == flights.size(), "a body has no spin");
    std::vector<BodyRange> ids;
    for (const Flight& flight : flights) {
      census.check(flight, ids);
      census.check_party(flight.partner);
    }
    census.count(ranks.joined(std::move(ids)));
    solver->add_flights(engine.model_, flights, spins);
  }
  engine.solver_.pointer = std::move(solver);
  census.finish();
}

void WorldSections::read_contact(const SectionReader& file, Engine& engine) {
  contact::Snapshot snapshot;
  transfer_contact(file, snapshot);
  const contact::Progress& progress = snapshot.progress;
  require(std::isfinite(snapshot.time + progress.clock.after(progress.slice_length) + progress.weight) &&
              progress.slice_length >= 0 && progress.weight >= 0,
          "its clock is malformed");
  std::vector<BodyState> bodies;
  for (const contact::Body& body : snapshot.bodies) bodies.push_back(body.state());
  for (const contact::Island& island : snapshot.islands) {
    require(!island.bodies.empty(), "an island is empty");
    for (const contact::Body& body : island.bodies) bodies.push_back(body.state());
    for (const contact::Load& force : island.forces) {
      require(is_side(force.party) || engine.model_.fixtures.contains(force.party),
              "a body lies on something that is not there");
    }
  }
  std::ranges::sort(bodies, {}, &BodyState::id);
  BodyCensus census(engine, engine.bodies_);
  std::vector<BodyRange> ids;
  for (const BodyState& body : bodies) census.check(body, ids);
  census.count(ids);
  if (file.has("steering")) file.section("steering", snapshot.steerings);
  for (const contact::Steering& steering : snapshot.steerings) {
    const auto body = std::ranges::lower_bound(bodies, steering.id, {}, &BodyState::id);
    require(
        body != bodies.end() && body->id == steering.id && steering.max_force > 0 &&
            std::isfinite(taxicab_length(steering.goal) + steering.max_force + steering.weight + steering.inertia) &&
            is_driven(engine.model_.species[body->species]) == (steering.kind == contact::Steering::Kind::motor),
        "the steering of a body is malformed");
  }
  engine.solver_.pointer =
      std::make_unique<contact::Solver>(engine.model_, contact::Settings::of(engine.settings()), std::move(snapshot));
  census.finish();
}

// The slice that has been taken again may have removed balls.
void WorldSections::strike_off_drained(Engine& engine) {
  std::vector<BodyId> drained;
  BodyId next = 0;
  const auto note_gap_before = [&](BodyId end) {
    for (; next < end; ++next) {
      if (engine.bodies().contains(next)) drained.push_back(next);
    }
    ++next;
  };
  engine.visit_in_id_order([&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) note_gap_before(body.id);
  });
  note_gap_before(engine.next_id());
  engine.bodies_.strike_off(drained);
}

Engine WorldSections::read(const SectionReader& file, const WorldSettings& settings, const Ranks& ranks) {
  const WorldSettings saved = read_settings(file);
  if (file.has("contact") && !ranks.is_alone()) refuse_to_spread_contacts();
  Engine engine(settings, {}, ranks);
  // The contact solver takes its unfinished slice again, and must take it by the old rules.
  engine.model_.side_restitution = saved.wall_restitution;
  engine.execute([&] {
    read_setting(file, engine);
    read_feed(file, engine);
    file.has("contact") ? read_contact(file, engine) : read_exact(file, engine);
    if (file.has("contact") && engine.model_.has_drains) strike_off_drained(engine);
  });
  engine.model_.now = engine.time();
  const bool changed = settings.restitution != saved.restitution || settings.wall_restitution != saved.wall_restitution;
  if (changed) engine.execute([&] { engine.solver_->before_model_changes(engine.model_); });
  engine.model_.side_restitution = settings.wall_restitution;
  for (std::size_t index = 0; index < engine.model_.species.size(); ++index) {
    if (!engine.bodies_.has_own_restitution[index]) engine.model_.species[index].restitution = settings.restitution;
  }
  engine.prepare();
  return engine;
}

}  // namespace carom::checkpoint
