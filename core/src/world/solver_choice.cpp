#include "world/solver_choice.hpp"

#include <mutex>

#include "collision/overlap.hpp"
#include "contact/solver.hpp"

namespace carom {
namespace {

/// Whether `pull` holds a contact shut, in which the parties neither close nor part by more than a touch.
bool holds_shut(const Contact& contact, Vec2 velocity, double pull, double touch) {
  const double approach = dot(velocity, contact.normal);
  return pull > 0 && approach * approach <= 2 * pull * touch;
}

bool lies_on_fixed(const Model& model, const BodyState& body) {
  const Species& species = model.species[body.species];
  if (is_driven(species)) return false;
  const double touch = touch_depth(body.position, width_of(species));
  bool lies = false;
  visit_fixed_contacts(model, placed(model, body), touch, [&](Party party, const Contact& contact) {
    double pull = dot(scaled(model.gravity, species.mobility), contact.normal);
    if (!is_side(party)) {
      // Going round the inside of a ring presses a body against it.
      const Feature& feature = model.fixtures.feature_of(party);
      const double outwards = dot(body.position - feature.centre, contact.normal);
      const double sliding = cross(contact.normal, body.velocity);
      if (feature.kind == Feature::Kind::ring && outwards > 0) pull += sliding * sliding / outwards;
    }
    lies = lies || holds_shut(contact, body.velocity, pull, touch);
  });
  return lies;
}

bool lies_on(const Model& model, const BodyState& body, const BodyState& other) {
  const Species& species = model.species[body.species];
  const Vec2 pull = scaled(model.gravity, species.mobility - model.species[other.species].mobility);
  const double touch = touch_depth(body.position, width_of(species));
  bool lies = false;
  visit_contacts(model, placed(model, body), placed(model, other), touch, [&](const Contact& contact) {
    lies = lies || holds_shut(contact, body.velocity - other.velocity, dot(pull, contact.normal), touch);
  });
  return lies;
}

bool has_pressed_body(const Engine& engine) {
  const Model& model = engine.model();
  const auto is_ring = [](const Fixture& fixture) { return std::holds_alternative<Ring>(fixture.shape); };
  if (!model.has_gravity() && std::ranges::none_of(model.fixtures.all(), is_ring)) return false;
  // Gravity pulls all free bodies alike, so they can only lie on what is fixed, driven or on a rail.
  const auto is_held = [&](const BodyState& body) { return model.species[body.species].mobility != Vec2{1, 1}; };
  const BodyTree held(model, engine.bodies_where(is_held));
  const auto is_pressed = [&](const BodyState& body) {
    bool pressed = lies_on_fixed(model, body);
    if (held.bodies().empty()) return pressed;
    const Bounds around =
        bounds_of(model, body).grown(touch_depth(body.position, width_of(model.species[body.species])));
    held.near(model, around, [&](const BodyState& other) { pressed = pressed || lies_on(model, body, other); });
    return pressed;
  };
  return !engine.bodies_where(is_pressed).empty();
}

bool may_choose(const WorldSettings& settings) {
  return settings.solver == SolverKind::automatic && settings.law == Law::normal && settings.contact_duration == 0;
}

}  // namespace

bool is_bound_for_contact(const WorldSettings& settings, const Model& model) {
  return settings.solver == SolverKind::contact || (may_choose(settings) && model.has_gravity() && model.has_loss());
}

bool needs_contact_solver(const Engine& engine) {
  return is_bound_for_contact(engine.settings(), engine.model()) ||
         (may_choose(engine.settings()) && has_pressed_body(engine));
}

std::unique_ptr<Solver> contact_solver_after(const Solver& solver, const WorldSettings& settings, const Model& model) {
  auto next = std::make_unique<contact::Solver>(solver.time(), settings.time_step.value_or(0), solver.tally());
  std::mutex mutex;
  solver.visit_bodies(model, [&](std::span<const BodyState> bodies) {
    const std::lock_guard lock(mutex);
    next->add(model, bodies);
  });
  return next;
}

}  // namespace carom
