// Changing a body's place, size and mass, steering it, and changing gravity. Everything is checked first.
#include <fmt/format.h>

#include "contact/solver.hpp"
#include "model/validation.hpp"
#include "world/obstacles.hpp"
#include "world/room.hpp"
#include "world/solver_choice.hpp"

namespace carom {
namespace {

void check_ball(const Engine& engine, const BodyState& body, std::string_view what) {
  const Species& species = engine.model().species[body.species];
  if (is_ball(species)) return;
  throw InputError(fmt::format("{} has no {}: only balls do", engine.describe(body.id, species.shape), what));
}

void check_not_driven(const Engine& engine, const BodyState& body, std::string_view advice) {
  const Species& species = engine.model().species[body.species];
  if (is_driven(species))
    throw InputError(fmt::format("{} is driven: {}", engine.describe(body.id, species.shape), advice));
}

}  // namespace

void Engine::replace(const BodyState& body) {
  const BodyState before = execute([&] { return solver_->replace(model_, body); });
  laps_.add(model_.box, body.id, before.position - body.position);
  if (places_.empty()) return;
  places_.erase(PlaceGrid::Entry::of(model_, before));
  places_.insert(PlaceGrid::Entry::of(model_, body));
}

bool Engine::set_position(BodyId id, Vec2 position, OnOverlap overlap) {
  const BodyState before = body(id);
  apply_rule(rule::finite, "position", position);
  if (position == before.position) return true;
  const Species& species = model_.species[before.species];
  validate_scale(model_, species, position, "position");
  BodyState after = before;
  after.position = model_.box.wrapped(position);

  expect_searches();
  const double slack = solver_kind() == SolverKind::contact ? contact::Settings::of(settings()).overlap : 0;
  const Obstacles obstacles(*this, bounds_of(model_, after), nullptr, slack);
  std::vector moved{after};
  if (const auto clash = obstacles.clash(placed(model_, after), kMaxBodies, id)) {
    if (overlap == OnOverlap::skip) return false;
    if (overlap == OnOverlap::refuse) throw InputError(obstacles.word(after, *clash));
    const bool is_soft = slack > 0 || is_bound_to_pile(settings(), model_);
    moved = make_room(*this, is_soft, {&after, 1});
    if (is_soft) take_contact_solver();
  }
  replace(after);
  // Its unwrapped position is the one that was given.
  if (id < std::ssize(laps_.by_id)) laps_.by_id[id] = {};
  for (const EventRecord& event : solver_->unreported()) {
    if (event.after[0].id != id) continue;
    laps_.add(model_.box, id, -scaled(BoxSide::of(event.after[0].partner).outward_normal(), model_.box.period()));
  }
  laps_.add(model_.box, id, position - after.position);
  for (const BodyState& other : moved) {
    if (other.id != id || other.position != after.position) replace(other);
  }
  return true;
}

void Engine::change_species(BodyState body, const Species& species) {
  const BodyState before = body;
  const std::size_t species_before = model_.species.size();
  body.species = bodies_.share_species(model_.species, species, bodies_.has_own_restitution[body.species] != 0);
  std::vector moved{body};
  if (species.radius > model_.species[before.species].radius) {
    expect_searches();
    if (Obstacles(*this, bounds_of(model_, body)).clash(placed(model_, body), kMaxBodies, body.id)) {
      const bool is_soft = solver_kind() == SolverKind::contact || is_bound_to_pile(settings(), model_);
      try {
        moved = make_room(*this, is_soft, {&body, 1}, &before);
      } catch (...) {
        model_.species.resize(species_before);
        bodies_.has_own_restitution.resize(species_before);
        throw;
      }
      if (is_soft) take_contact_solver();
    }
  }
  for (const BodyState& each : moved) replace(each);
  ++revision_;
  if (model_.grows()) hand_over_due_ = true;
  drop_unused_species();
}

void Engine::set_radius(BodyId id, double radius) {
  const BodyState now = body(id);
  check_ball(*this, now, "radius to set");
  rule::positive("radius", radius);
  Species species = model_.species[now.species];
  if (std::exchange(species.radius, radius) == radius) return;
  validate_scale(model_, species, now.position, "position");
  change_species(now, species);
}

void Engine::set_mass(BodyId id, double mass) {
  const BodyState now = body(id);
  check_not_driven(*this, now, "its mass cannot change");
  rule::positive("mass", mass);
  Species species = model_.species[now.species];
  if (std::exchange(species.mass, mass) != mass) change_species(now, species);
}

void Engine::set_spin(BodyId id, double spin) {
  BodyState now = body(id);
  check_ball(*this, now, "spin");
  rule::finite("spin", spin);
  if (std::exchange(now.spin, spin) != spin) replace(now);
}

void Engine::set_color(BodyId id, std::optional<Color> color) {
  bodies_.check_present(id);
  apply_rule(rule::color, "color", color);
  if (color == labels().of(id).color) return;
  bodies_.labels.change(id, {labels().of(id).name, color});
  ++revision_;
}

void Engine::set_gravity(Vec2 gravity) {
  WorldSettings changed = settings();
  changed.gravity = gravity;
  validate(changed);
  if (gravity == model_.gravity) return;
  launch_arrivals();
  execute([&] { solver_->before_gravity_changes(model_, gravity); });
  model_.gravity = model_.settings.gravity = gravity;
  hand_over_due_ = true;
  ++revision_;
}

void Engine::check_contact_solver_for(std::string_view key) const {
  if (model_.is_strained()) {
    throw DefinitionError(key,
                          fmt::format("{} needs the contact solver, which takes no shear_rate or growth_rate", key));
  }
  if (!ranks_.is_alone()) {
    throw DefinitionError(key, fmt::format("{} needs the contact solver, which cannot be spread over ranks", key));
  }
  if (settings().solver != SolverKind::exact) return;
  throw DefinitionError(
      key,
      fmt::format(R"({} pushes with a lasting force, which needs solver = "auto" or "contact", not "exact")", key));
}

contact::Solver& Engine::contact_solver() {
  take_contact_solver();
  return static_cast<contact::Solver&>(*solver_);
}

void Engine::give_motors(std::span<const Block> blocks, BodyRange ids) {
  for (BodyId index = 0; index < ids.count; ++index) {
    const Block& block = blocks[index];
    if (!block.max_force) continue;
    launch_arrivals();
    contact_solver().steer(model_,
                           {ids.first + index, contact::Steering::Kind::motor, block.velocity, *block.max_force});
  }
}

void Engine::grab(BodyId id, Vec2 point, double max_force) {
  check_not_driven(*this, body(id), "set its velocity instead");
  apply_rule(rule::finite, "point", point);
  rule::positive("max_force", max_force);
  check_contact_solver_for("grab");
  contact::Solver& solver = contact_solver();
  execute([&] { solver.steer(model_, {id, contact::Steering::Kind::grab, model_.box.wrapped(point), max_force}); });
}

void Engine::release(BodyId id) {
  const bool is_free = !is_driven(model_.species[body(id).species]);
  if (is_free && solver_kind() == SolverKind::contact && contact_solver().steering_of(id) != nullptr) {
    execute([&] { contact_solver().release(model_, id); });
  }
}

}  // namespace carom
