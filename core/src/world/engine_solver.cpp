// The choice between the solvers. Bodies start in the exact one, and move to the contact solver once and for good.
#include <mutex>

#include "world/engine.hpp"

namespace carom {
namespace {

template <class Test>
bool any_surface(const FixedShapes& shapes, const Test& test) {
  return std::ranges::any_of(shapes.walls, test, &WallShape::surface) ||
         std::ranges::any_of(shapes.pegs, test, &CircleShape::surface) ||
         std::ranges::any_of(shapes.rings, test, &CircleShape::surface);
}

bool has_friction(const Model& model, const FixedShapes& shapes) {
  return std::ranges::any_of(model.species, [](const Species& species) { return species.friction > 0; }) ||
         any_surface(shapes, [](const Surface& surface) { return surface.friction > 0; });
}

bool has_loss(const Model& model, const FixedShapes& shapes) {
  return has_friction(model, shapes) || model.side_restitution.value_or(1) < 1 ||
         std::ranges::any_of(model.species, [](const Species& species) { return species.restitution < 1; }) ||
         any_surface(shapes, [](const Surface& surface) { return surface.restitution.value_or(1) < 1; });
}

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
      const Feature& feature = model.fixtures.feature(feature_of(party));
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

}  // namespace

bool Engine::has_pressed_body() const {
  if (!model_.has_gravity() && shapes_.rings.empty()) return false;
  // Gravity pulls all free bodies alike, so they can only lie on what is fixed, driven or on a rail.
  const BodyTree held(model_, bodies_where([&](const BodyState& body) {
                        return model_.species[body.species].mobility != Vec2{1, 1};
                      }));
  return !bodies_where([&](const BodyState& body) {
            bool pressed = lies_on_fixed(model_, body);
            if (held.bodies().empty()) return pressed;
            const Bounds around =
                bounds_of(model_, body).grown(touch_depth(body.position, width_of(model_.species[body.species])));
            held.near(model_, around,
                      [&](const BodyState& other) { pressed = pressed || lies_on(model_, body, other); });
            return pressed;
          }).empty();
}

SolverKind Engine::solver_kind() const {
  if (settings_.solver != SolverKind::automatic) return settings_.solver;
  if (contact_) return SolverKind::contact;
  if (!choice_due_ || model_.per_axis_law || model_.contact_duration > 0) return SolverKind::exact;
  const bool can_come_to_lie = (model_.has_gravity() && has_loss(model_, shapes_)) || has_pressed_body();
  return can_come_to_lie ? SolverKind::contact : SolverKind::exact;
}

void Engine::choose_solver() {
  const bool changes = !contact_ && solver_kind() == SolverKind::contact;
  choice_due_ = false;
  if (!changes) {
    // Without spins the exact solver takes every hit as smooth, at no cost.
    if (!contact_ && has_friction(model_, shapes_)) solver_.spins().resize(next_id_);
    return;
  }
  contact::Solver contact(solver_.time(), settings_.time_step.value_or(0), solver_.tally());
  std::mutex mutex;
  solver_.visit_flights([&](std::span<const Flight> flights) {
    std::vector<double> spins;
    if (!solver_.spins().empty()) {
      for (const Flight& flight : flights) spins.push_back(solver_.spins()[flight.id]);
    }
    const std::lock_guard lock(mutex);
    contact.add(model_, flights, spins);
  });
  contact_ = std::move(contact);
  solver_ = exact::Solver();
}

void Engine::add_to_solver(std::span<const Flight> flights, std::span<const double> spins) {
  if (contact_) return contact_->add(model_, flights, spins);
  solver_.add(model_, flights);
  std::vector<double>& by_id = solver_.spins();
  if (by_id.empty() && std::ranges::all_of(spins, [](double spin) { return spin == 0; })) return;
  const BodyId last = std::ranges::max(flights, {}, &Flight::id).id;
  by_id.resize(std::max<std::size_t>({by_id.size(), static_cast<std::size_t>(next_id_), last + std::size_t{1}}));
  for (std::size_t index = 0; index < flights.size(); ++index) by_id[flights[index].id] = spins[index];
}

}  // namespace carom
