#include "checkpoint/world_sections.hpp"

#include "checkpoint/records.hpp"
#include "model/limits.hpp"

namespace carom::checkpoint {
namespace {

constexpr std::int64_t kRecordsAtOnce = 1 << 20;

/// In order of id, so that the file is the same for any threads, and a part at a time, so that it costs little memory.
void write_flights(SectionWriter& file, const Engine& engine) {
  std::vector<Flight> part;
  for (std::int64_t first = 0; first < engine.next_id(); first += kRecordsAtOnce) {
    part.assign(std::min(kRecordsAtOnce, engine.next_id() - first), {.id = kNobody});
    engine.execute([&] {
      engine.solver().visit_flights([&](std::span<const Flight> flights) {
        for (const Flight& flight : flights) {
          if (flight.id >= first && flight.id < first + kRecordsAtOnce) part[flight.id - first] = flight;
        }
      });
    });
    std::erase_if(part, [](const Flight& flight) { return flight.id == kNobody; });
    file.section("flights", part);
  }
}

void write_contact(SectionWriter& file, const contact::Snapshot& snapshot) {
  file.section("contact", snapshot.time, snapshot.progress, snapshot.spins);
  file.section("bodies", snapshot.bodies);
  std::vector<GripRecord> grips;
  grips.reserve(snapshot.grips.size());
  for (const auto& [key, grip] : snapshot.grips) grips.push_back({key, grip});
  file.section("grips", grips);
}

/// Checks that the bodies of a file refer only to what it has, and counts them.
class BodyCensus {
 public:
  explicit BodyCensus(const Engine& engine) : engine_(engine) {}

  void add(const auto& body) {
    require(body.id > last_ && body.id < engine_.next_id(), "the ids of its bodies are out of order");
    require(body.species < engine_.model().species.size(), "a body has no species");
    require(std::isfinite(taxicab_length(body.position) + taxicab_length(body.velocity)), "a body is not finite");
    last_ = body.id;
    ++count_;
  }

  void check_party(Party party) const {
    require(party < engine_.next_id() && party > feature_party(engine_.model().fixtures.feature_count()),
            "a body touches something that is not there");
  }

  void check_spins(std::span<const double> spins) const { require(std::ssize(spins) > last_, "a body has no spin"); }

  [[nodiscard]] std::int64_t count() const { return count_; }

 private:
  const Engine& engine_;
  Party last_ = -1;
  std::int64_t count_ = 0;
};

}  // namespace

void WorldSections::transfer_setting(auto& file, auto& engine) {
  file.section("species", engine.next_id_, engine.model_.species, engine.has_own_restitution_);
  file.section("fixtures", engine.shapes_.walls, engine.shapes_.pegs, engine.shapes_.rings, engine.fixture_names_);
}

void WorldSections::write(SectionWriter& file, const Engine& engine) {
  file.section("world", engine.settings_);
  transfer_setting(file, engine);
  std::vector<LabelRecord> labels;
  engine.labels_.for_each([&](BodyRange bodies, const Label& label) { labels.push_back({bodies, label}); });
  file.section("labels", labels);
  if (engine.contact_) return write_contact(file, engine.contact_->snapshot());
  file.section("exact", engine.time(), engine.tally(), engine.solver_.spins());
  write_flights(file, engine);
}

WorldSettings WorldSections::read_settings(const SectionReader& file) {
  WorldSettings settings;
  file.section("world", settings);
  require(settings.law <= Law::per_axis && settings.solver <= SolverKind::contact, "its law or solver is unknown");
  return settings;
}

void WorldSections::read_setting(const SectionReader& file, Engine& engine) {
  transfer_setting(file, engine);
  const FixedShapes& shapes = engine.shapes_;
  const auto& names = engine.fixture_names_;
  require(engine.next_id_ >= 0 && engine.next_id_ <= kMaxBodies &&
              engine.has_own_restitution_.size() == engine.model_.species.size() &&
              names[0].size() == shapes.walls.size() && names[1].size() == shapes.pegs.size() &&
              names[2].size() == shapes.rings.size(),
          "the lengths of its lists disagree");
  for (const Species& species : engine.model_.species) {
    require(species.shape <= Shape::frame && species.radius > 0 && species.mass > 0, "a species is malformed");
  }
  for (std::size_t kind = 0; kind < names.size(); ++kind) {
    engine.fixture_ids_[kind].resize(names[kind].size());
    for (FixtureId& id : engine.fixture_ids_[kind]) id = FixtureId{engine.next_fixture_id_++};
  }
  engine.model_.fixtures = Fixtures(shapes, engine.model_.period());
  engine.feature_count_ = engine.model_.fixtures.feature_count();
  file.lists<LabelRecord>("labels", [&](const std::vector<LabelRecord>& labels) {
    for (const LabelRecord& record : labels) engine.labels_.assign(record.bodies, record.label);
  });
}

void WorldSections::read_exact(const SectionReader& file, Engine& engine) {
  double time = 0;
  Tally tally;
  std::vector<double> spins;
  file.section("exact", time, tally, spins);
  engine.solver_ = exact::Solver(time, {}, tally);
  BodyCensus census(engine);
  file.lists<Flight>("flights", [&](const std::vector<Flight>& flights) {
    for (const Flight& flight : flights) {
      census.add(flight);
      if (flight.partner != kNobody) census.check_party(flight.partner);
    }
    engine.solver_.add(engine.model_, flights);
  });
  if (!spins.empty()) census.check_spins(spins);
  engine.solver_.spins() = std::move(spins);
  engine.body_count_ = census.count();
}

void WorldSections::read_contact(const SectionReader& file, Engine& engine) {
  contact::Snapshot snapshot;
  file.section("contact", snapshot.time, snapshot.progress, snapshot.spins);
  file.section("bodies", snapshot.bodies);
  BodyCensus census(engine);
  for (const contact::Body& body : snapshot.bodies) census.add(body);
  census.check_spins(snapshot.spins);
  file.lists<GripRecord>("grips", [&](const std::vector<GripRecord>& grips) {
    for (const GripRecord& record : grips) {
      census.check_party(record.key.low);
      census.check_party(record.key.high);
      snapshot.grips.emplace_back(record.key, record.grip);
    }
  });
  engine.contact_.emplace(engine.model_, std::move(snapshot));
  engine.body_count_ = census.count();
}

Engine WorldSections::read(const SectionReader& file, const WorldSettings& settings) {
  const WorldSettings saved = read_settings(file);
  Engine engine(settings);
  // The contact solver takes its unfinished slice again, and must take it by the old rules.
  engine.model_.side_restitution = saved.wall_restitution;
  engine.execute([&] {
    read_setting(file, engine);
    file.has("contact") ? read_contact(file, engine) : read_exact(file, engine);
  });
  const bool changed = settings.restitution != saved.restitution || settings.wall_restitution != saved.wall_restitution;
  if (changed && engine.contact_) engine.execute([&] { engine.contact_->end_slice_here(engine.model_); });
  engine.model_.side_restitution = settings.wall_restitution;
  for (std::size_t index = 0; index < engine.model_.species.size(); ++index) {
    if (!engine.has_own_restitution_[index]) engine.model_.species[index].restitution = settings.restitution;
  }
  engine.choice_due_ = changed;
  engine.prepare();
  return engine;
}

}  // namespace carom::checkpoint
