#include "stress/control.hpp"

#include "collision/overlap.hpp"
#include "verify/verifier.hpp"

namespace carom::stress {
namespace {

/// Such a simulator overlaps by its nature. Only a graze deeper than this, in widths, is held against it.
constexpr double kControlOverlap = 0.1;

class NaiveSimulator {
 public:
  explicit NaiveSimulator(const Engine& engine)
      : model_(engine.model()), judge_(verify::court_of(engine, kControlOverlap), 0) {
    engine.visit_in_id_order([&](std::span<const BodyState> bodies) {
      for (const BodyState& body : bodies) {
        judge_.admit(body.id, body.species, body.position, body.velocity);
        bodies_.push_back({.flight = {body.position, body.velocity, 0, body.id, body.species}});
      }
    });
  }

  void step_to(double time) {
    time_ = time;
    for (Body& body : bodies_) move(body);
    // The one shortcut that such simulators take: sort from left to right, and look only as far as a body reaches.
    std::ranges::sort(bodies_, {}, [](const Body& body) { return std::pair(body.bounds.low.x, body.flight.id); });
    const bool periodic = model_.box.is_periodic();
    for (auto body = bodies_.begin(); body != bodies_.end(); ++body) {
      visit_fixed_contacts(model_, placed(*body), 0, time, [&](Party party, const Contact& contact) {
        bounce(*body, contact, shape_velocity(model_, party, body->position, time));
      });
      for (auto other = body + 1; other != bodies_.end(); ++other) {
        if (!periodic && other->bounds.low.x > body->bounds.high.x) break;
        if (!model_.box.touches_in_any_image(body->bounds, other->bounds)) continue;
        visit_contacts(model_, placed(*body), placed(*other), 0,
                       [&](const Contact& contact) { bounce(*body, contact, other->velocity, &*other); });
      }
    }
  }

  bool has_tunnelled() {
    judge_.settle(time_);
    return judge_.verdict().has(verify::Offence::pass_through) || judge_.verdict().has(verify::Offence::escape);
  }

 private:
  struct Body {
    Flight flight;
    Vec2 position;
    Vec2 velocity;
    Bounds bounds;
  };

  [[nodiscard]] Placed placed(const Body& body) const { return {model_.species_of(body.flight), body.position}; }

  void move(Body& body) {
    const Vec2 position = model_.position_at(body.flight, time_);
    body.position = model_.box.wrapped(position);
    body.velocity = model_.velocity_at(body.flight, time_);
    body.bounds = bounds_of(model_.species_of(body.flight), body.position);
    if (body.position != position) change_velocity(body, {});
  }

  /// The change of velocity for each unit of impulse along a normal.
  [[nodiscard]] Vec2 velocity_per_impulse(const Body& body, Vec2 normal) const {
    const Species& species = model_.species_of(body.flight);
    return scaled(normal, species.mobility) / species.mass;
  }

  void bounce(Body& body, const Contact& contact, Vec2 other_velocity, Body* other = nullptr) {
    const Vec2 normal = contact.normal;
    const double approach = dot(normal, body.velocity - other_velocity);
    const double inverse_mass = dot(normal, velocity_per_impulse(body, normal) +
                                                (other != nullptr ? velocity_per_impulse(*other, normal) : Vec2{}));
    if (approach <= 0 || inverse_mass <= 0) return;
    const double impulse = (1 + model_.species_of(body.flight).restitution) * approach / inverse_mass;
    change_velocity(body, velocity_per_impulse(body, normal) * -impulse);
    if (other != nullptr) change_velocity(*other, velocity_per_impulse(*other, normal) * impulse);
  }

  void change_velocity(Body& body, Vec2 change) {
    body.velocity += change;
    body.flight = {body.position, body.velocity, time_, body.flight.id, body.flight.species};
    judge_.turn(body.flight.id, time_, body.position, body.velocity);
  }

  const Model& model_;
  verify::Judge judge_;
  std::vector<Body> bodies_;
  double time_ = 0;
};

}  // namespace

bool control_tunnels(const Engine& engine, double first_step, double until) {
  NaiveSimulator simulator(engine);
  const auto steps = static_cast<std::int64_t>(std::ceil((until - first_step) / kControlStep));
  for (std::int64_t step = 1; step <= steps; ++step) {
    simulator.step_to(std::min(until, first_step + static_cast<double>(step) * kControlStep));
  }
  return simulator.has_tunnelled();
}

}  // namespace carom::stress
