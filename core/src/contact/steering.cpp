// Steering by a bounded force. A motor has a velocity to keep, and a grab takes one from the way to its point. Either
// applies the force that would reach that velocity within one step, cut down to its limit.
//
// No finite force could stop an infinite mass. So a block with a motor is given an inertia along the axes that it moves
// on, and gravity on it is cancelled. Across them it stays immovable.
#include "contact/steering.hpp"

#include "contact/slice.hpp"
#include "model/limits.hpp"

namespace carom::contact {
namespace {

/// In widths: a motor's force stops its block within this. More lets it hit harder, and overshoot further as it stalls.
constexpr double kBrakingDistance = 1.0 / 8;
/// In masses of the mean body. A block this heavy already hits as an immovable one does, to a tenth of a per cent.
/// Nor is it lighter by more than this, which would only cost steps.
constexpr double kMostInertia = 1024;
/// A block that outweighs a body by this may become heavier still, and their contact will hardly stiffen.
constexpr double kFarHeavier = 256;
/// A motor's force is renewed at most this often in a sub-step, hits aside.
constexpr double kMostMotorSteps = 16;
/// The load that steering should come to, in weights. It is well below the knee.
constexpr double kSteeringLoad = 16;

/// A grab closes in on its point exponentially, with this time constant: that of a fall by an eighth of a width.
double closing_time(double width, double acceleration) { return std::sqrt(width / acceleration) / 2; }

/// As fast as it can still brake from with half of the force that gravity leaves it.
Vec2 grab_velocity(Vec2 way, double width, double acceleration, double gravity) {
  const double distance = length(way);
  if (distance == 0) return {};
  const double braking = std::max(acceleration - gravity, acceleration / 16);
  return way * std::min(std::sqrt(braking / distance), 1 / closing_time(width, acceleration));
}

}  // namespace

Steering begin_steering(const Model& model, Steering steering, const Steering* old, Body& body) {
  const Species& species = model.species[body.species];
  body.unrest = {};
  if (steering.kind == Steering::Kind::grab) {
    steering.weight = steering.max_force / (kSteeringLoad * species.mass);
    return steering;
  }
  steering.weight = dot(steering.goal, steering.goal) / (2 * kBrakingDistance * width_of(species) * kSteeringLoad);
  bool is_held_back = false;
  for (int axis = 0; axis < 2 && old != nullptr; ++axis) {
    const double last = along(old->goal, axis);
    const double next = along(steering.goal, axis);
    double& speed = along(body.velocity, axis);
    // Else a program that steers in every frame would ram what it has stalled on in every frame.
    const bool lags = last * next > 0 && speed / last < 1 - kTouch && speed / next < 1;
    is_held_back = is_held_back || lags;
    if (!lags) speed = next;
  }
  body.struck = true;
  if (old == nullptr) return steering;
  steering.pressed = old->pressed;
  if (is_held_back || old->pressed != Vec2{}) {
    steering.inertia = old->inertia;
    // Each time that the law were softened and stiffened again, the block would sink in further.
    steering.weight = std::max(steering.weight, old->weight);
  }
  return steering;
}

void Slice::take_up_steering() {
  steered_.clear();
  const std::map<Party, Steering>& steerings = context_->state.steerings;
  if (steerings.empty()) return;
  double count = 0;
  double masses = 0;
  double widths = 0;
  for (std::uint32_t place = 0; place < bodies_.size(); ++place) {
    const Species& given = given_species(place);
    if (const auto found = steerings.find(bodies_[place].id); found != steerings.end()) {
      const Steering& steering = found->second;
      const bool stands = is_driven(given) && steering.goal == Vec2{} && steering.pressed == Vec2{};
      if (!stands) steered_.push_back({steering, place, given});
    }
    if (is_driven(given)) continue;
    ++count;
    masses += given.mass;
    widths += width_of(given);
  }
  for (Steered& steered : steered_) {
    const Steering& motor = steered.steering;
    if (motor.kind != Steering::Kind::motor) continue;
    const double width = std::min(width_of(steered.species), count > 0 ? widths / count : kInfinity);
    double inertia = 2 * motor.max_force * kBrakingDistance * width / dot(motor.goal, motor.goal);
    // Contacts bear in proportion to mass, so more of it would make those that it has stalled on spring open.
    if (motor.inertia > 0) inertia = std::min(inertia, motor.inertia);
    if (count > 0) inertia = std::clamp(inertia, masses / count / kMostInertia, masses / count * kMostInertia);
    steered.species.mass = std::clamp(inertia, kMinMagnitude, kMaxMagnitude);
    // Two immovables have no contact, and the next would begin from the overlap that this one had left.
    const auto is_mobile = [&](int axis) { return along(motor.goal, axis) != 0 || along(motor.pressed, axis) != 0; };
    steered.species.mobility = {is_mobile(0) ? 1.0 : 0.0, is_mobile(1) ? 1.0 : 0.0};
  }
}

const Slice::Steered* Slice::steered_at(std::uint32_t place) const {
  const auto found = std::ranges::lower_bound(steered_, place, {}, &Steered::place);
  return found != steered_.end() && found->place == place ? &*found : nullptr;
}

// The body has been moved up to now, and has the forces of its contacts alone.
void Slice::steer(std::uint32_t place) {
  Steered& steered = *std::ranges::lower_bound(steered_, place, {}, &Steered::place);
  const Steering& steering = steered.steering;
  SolverBody& body = solver_bodies_[place];
  const Vec2 mobility = steered.species.mobility;
  const double mass = 1 / std::max(body.inverse_mass.x, body.inverse_mass.y);
  const double acceleration = steering.max_force / mass;
  const double left = substep_end_ - now_;
  if (left == 0) return;  // The next sub-step begins at once.
  const bool is_motor = steering.kind == Steering::Kind::motor;

  // The inertia is no mass for drag to act on.
  for (int part = 0; part < 2 && is_motor && has_drag_; ++part)
    body.force[part] -= std::exchange(drags_[place][part], 0);

  Vec2 wanted = steering.goal;
  double step = left;
  if (is_motor) {
    const double needed = length(wanted - body.velocity) / acceleration;
    if (needed > kTouch * substep_) step = std::max(needed, substep_ / kMostMotorSteps);
  } else {
    const Box& box = model().box;
    const Vec2 way = box.shortest_offset(steering.goal - box.wrapped(bodies_[place].position + body.displacement));
    wanted = grab_velocity(scaled(way, mobility), width_of(steered.species), acceleration, length(gravity_));
    step = closing_time(width_of(steered.species), acceleration) / 2;
  }
  steered.due = kInfinity;
  if (step < left) {
    steered.due = std::max(now_ + step, std::nextafter(now_, kInfinity));
    events_.push({.time = steered.due, .kind = Event::Kind::steering, .subject = place});
    end_unless_resolved(step);
  }

  const Vec2 weight = gravity_ * mass;
  const Vec2 load = Vec2{body.force[0], body.force[1]} + (is_motor ? Vec2{} : weight);
  Vec2 force = scaled((wanted - body.velocity) * (mass / (is_motor ? std::min(step, left) : step)) - load, mobility);
  if (const double size = length(force); size > steering.max_force) force = force * (steering.max_force / size);
  steered.work += dot(std::exchange(steered.force, force), body.displacement - steered.displacement);
  steered.displacement = body.displacement;
  if (is_motor) force -= scaled(weight, mobility);
  body.force[0] += force.x;
  body.force[1] += force.y;
}

// A driven block's own energy is not counted as the world's, so what a motor has put into that is no work.
double Slice::steering_work(double time) const {
  double work = 0;
  for (const Steered& steered : steered_) {
    const Motion now = motion_at(solver_bodies_[steered.place], time);
    work += steered.work + dot(steered.force, now.displacement - steered.displacement);
    if (steered.steering.kind != Steering::Kind::motor) continue;
    const Vec2 first = bodies_[steered.place].velocity;
    work -= steered.species.mass * dot(now.velocity - first, now.velocity + first) / 2;
  }
  return work;
}

void Slice::store_steering() {
  for (const Steered& steered : steered_) {
    Steering& steering = context_->state.steerings.at(steered.steering.id);
    if (is_drained(steered.place)) context_->state.steerings.erase(steered.steering.id);
    if (steered.steering.kind != Steering::Kind::motor) continue;
    const bool is_pressed = std::ranges::any_of(edges_.of(steered.place), [&](LinkId edge) {
      if (!is_lasting(edge)) return false;
      const std::uint32_t other = other_end(edge, steered.place);
      return other == kNoPlace || given_species(other).mass * kFarHeavier > steered.species.mass;
    });
    steering.inertia = steered.species.mass;
    steering.pressed = is_pressed ? steered.species.mobility : Vec2{};
    // An axis that is about to become immovable must not keep what speed it has been left with.
    for (int axis = 0; axis < 2 && !is_pressed; ++axis) {
      if (along(steering.goal, axis) == 0) along(bodies_[steered.place].velocity, axis) = 0;
    }
  }
}

}  // namespace carom::contact
