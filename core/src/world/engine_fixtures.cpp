// Adding and removing walls, pegs and rings. Everything is checked before anything is changed.
#include <fmt/format.h>

#include "collision/overlap.hpp"
#include "model/validation.hpp"
#include "world/engine.hpp"

namespace carom {
namespace {

/// `trial` holds the new fixed geometry alone.
void check_clear_of_bodies(const Engine& engine, const Model& trial) {
  const Model& model = engine.model();
  const auto deepest = [&](const BodyState& body) { return deepest_fixed_overlap(trial, placed(model, body)); };
  const std::vector<BodyState> in_the_way = engine.bodies_where([&](const BodyState& body) {
    const FixedOverlap overlap = deepest(body);
    return !is_side(overlap.party) && overlap.depth > touch_depth(body.position, width_of(model.species[body.species]));
  });
  if (in_the_way.empty()) return;
  const BodyState body = std::ranges::min(in_the_way, {}, &BodyState::id);
  const FixedOverlap overlap = deepest(body);
  const Feature& feature = trial.fixtures.feature_of(overlap.party);
  throw DefinitionError(feature.of_wall ? "points" : "position",
                        fmt::format("it would overlap {} by {:.6g}",
                                    engine.describe(body.id, model.species[body.species].shape), overlap.depth),
                        feature.owner, body.id);
}

}  // namespace

template <class Definition>
FixtureId Engine::add_fixtures(std::span<const Definition> definitions, Rebuild rebuild) {
  const auto first = FixtureId{model_.fixtures.issued().ids};
  if (definitions.empty()) return first;
  std::vector<FixtureShape> shapes;
  validate_each(definitions, [&](const Definition& definition) {
    validate_rolling(settings(), definition.rolling_friction);
    validate_among(model_, shapes.emplace_back(definition));
  });
  Model trial{.box = model_.box, .now = time()};
  try {
    trial.fixtures = Fixtures(std::move(shapes), model_.box.period(), time(), model_.grows());
    model_.fixtures.check_room_for(trial.fixtures);
  } catch (const std::length_error& error) {
    throw DefinitionError("", error.what());
  }
  check_clear_of_bodies(*this, trial);

  if (solver_kind() == SolverKind::contact && !bodies_.arrivals.trees().empty()) launch_arrivals();
  execute([&] { solver_->before_model_changes(model_); });
  model_.fixtures.append(std::move(trial.fixtures));
  hand_over_due_ = true;
  if (rebuild == Rebuild::now) rebuild_fixtures();
  return first;
}

FixtureId Engine::add(std::span<const Wall> walls, Rebuild rebuild) { return add_fixtures(walls, rebuild); }
FixtureId Engine::add(std::span<const Peg> pegs, Rebuild rebuild) { return add_fixtures(pegs, rebuild); }
FixtureId Engine::add(std::span<const Ring> rings, Rebuild rebuild) { return add_fixtures(rings, rebuild); }

void Engine::remove(FixtureId id) {
  if (!model_.fixtures.contains(id))
    refuse_absent("fixture", static_cast<std::int32_t>(id), model_.fixtures.issued().ids);
  launch_arrivals();
  execute([&] { solver_->before_model_changes(model_); });
  model_.fixtures.remove(id);
  hand_over_due_ = true;
  rebuild_fixtures();
}

}  // namespace carom
