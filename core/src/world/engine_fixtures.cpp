// Adding walls, pegs and rings. Everything is checked before anything is changed.
#include <fmt/core.h>

#include "model/validation.hpp"
#include "world/engine.hpp"

namespace carom {
namespace {

void append(FixedShapes& shapes, const Wall& wall) {
  shapes.walls.push_back({wall.points, wall.thickness, wall.closed, {wall.restitution, wall.friction}});
}

void append(FixedShapes& shapes, const Peg& peg) {
  shapes.pegs.push_back({peg.position, peg.radius, {peg.restitution, peg.friction}});
}

void append(FixedShapes& shapes, const Ring& ring) {
  shapes.rings.push_back({ring.position, ring.radius, {ring.restitution, ring.friction}});
}

[[noreturn]] void refuse_too_many_features() {
  throw DefinitionError("", fmt::format("fixed geometry would be past the limit of {} pieces, periodic images included",
                                        Fixtures::kMostFeatures));
}

}  // namespace

/// `trial` holds the new fixed geometry alone.
void Engine::check_clear_of_bodies(const Model& trial) const {
  const auto deepest = [&](const BodyState& body) { return deepest_fixed_overlap(trial, placed(model_, body)); };
  const std::vector<BodyState> in_the_way = bodies_where([&](const BodyState& body) {
    const FixedOverlap overlap = deepest(body);
    return !is_side(overlap.party) &&
           overlap.depth > touch_depth(body.position, width_of(model_.species[body.species]));
  });
  if (in_the_way.empty()) return;
  const BodyState body = std::ranges::min(in_the_way, {}, &BodyState::id);
  const FixedOverlap overlap = deepest(body);
  const Origin origin = trial.fixtures.feature(feature_of(overlap.party)).origin;
  throw DefinitionError(origin.kind == Origin::Kind::wall ? "points" : "position",
                        fmt::format("it would overlap {} by {:.6g}",
                                    describe(body.id, model_.species[body.species].shape), overlap.depth),
                        origin.index, body.id);
}

template <class Definition>
FixtureId Engine::add_fixtures(std::span<const Definition> definitions, Origin::Kind kind, Rebuild rebuild) {
  const auto first = FixtureId{next_fixture_id_};
  if (definitions.empty()) return first;
  FixedShapes added;
  validate_each(definitions, [&](const Definition& definition) { append(added, definition); });
  Model trial{.size = model_.size, .periodic = model_.periodic};
  try {
    trial.fixtures = Fixtures(added, model_.period());
  } catch (const std::length_error&) {
    refuse_too_many_features();
  }
  if (feature_count_ + trial.fixtures.feature_count() > Fixtures::kMostFeatures) refuse_too_many_features();
  check_clear_of_bodies(trial);

  if (contact_) contact_->release_fixtures(model_);
  choice_due_ = true;
  feature_count_ += trial.fixtures.feature_count();
  for (const Definition& definition : definitions) {
    append(shapes_, definition);
    fixture_names_[static_cast<std::size_t>(kind)].push_back(definition.name);
    fixture_ids_[static_cast<std::size_t>(kind)].push_back(FixtureId{next_fixture_id_++});
  }
  fixtures_stale_ = first != FixtureId{};
  if (!fixtures_stale_) model_.fixtures = std::move(trial.fixtures);
  if (rebuild == Rebuild::now) rebuild_fixtures();
  return first;
}

FixtureId Engine::add(std::span<const Wall> walls, Rebuild rebuild) {
  return add_fixtures(walls, Origin::Kind::wall, rebuild);
}

FixtureId Engine::add(std::span<const Peg> pegs, Rebuild rebuild) {
  return add_fixtures(pegs, Origin::Kind::peg, rebuild);
}

FixtureId Engine::add(std::span<const Ring> rings, Rebuild rebuild) {
  return add_fixtures(rings, Origin::Kind::ring, rebuild);
}

void Engine::remove(FixtureId id) {
  for (std::size_t kind = 0; kind < fixture_ids_.size(); ++kind) {
    const auto index = std::ranges::find(fixture_ids_[kind], id) - fixture_ids_[kind].begin();
    if (index == std::ssize(fixture_ids_[kind])) continue;
    if (contact_) execute([&] { contact_->release_fixtures(model_); });
    const auto erase = [index](auto& list) { list.erase(list.begin() + index); };
    erase(fixture_ids_[kind]);
    erase(fixture_names_[kind]);
    if (static_cast<Origin::Kind>(kind) == Origin::Kind::wall) {
      erase(shapes_.walls);
    } else {
      erase(static_cast<Origin::Kind>(kind) == Origin::Kind::peg ? shapes_.pegs : shapes_.rings);
    }
    fixtures_stale_ = true;
    rebuild_fixtures();
    feature_count_ = model_.fixtures.feature_count();
    return;
  }
  const auto number = static_cast<std::int32_t>(id);
  throw InputError(fmt::format("fixture {} {}", number,
                               number >= 0 && number < next_fixture_id_ ? "has been removed" : "has never been added"));
}

FixtureId Engine::fixture_of(Party feature) const {
  const Origin origin = model_.fixtures.feature(feature_of(feature)).origin;
  return fixture_ids_[static_cast<std::size_t>(origin.kind)][origin.index];
}

void Engine::rebuild_fixtures() {
  if (fixtures_stale_) model_.fixtures = Fixtures(shapes_, model_.period());
  fixtures_stale_ = false;
}

}  // namespace carom
