// Drag. It is held to the end of the sub-step, like any force, at its value for the body's mean velocity until then:
// the implicit midpoint rule. So it only ever takes energy, and a fall ends at just the terminal speed.
#include "contact/slice.hpp"

namespace carom::contact {

// For a body whose parabola begins now, and whose force has no drag in it.
void Slice::add_drag(std::uint32_t place) {
  SolverBody& body = solver_bodies_[place];
  const double drag = model().settings.drag;
  const double half = (substep_end_ - now_) / 2;
  // What is left to go would be lost in rounding, and the speed would decay on into slow, subnormal numbers.
  const double spent = 0x1p-64 * drag * plan_.width;
  const auto force_against = [&](double& speed, double acceleration, double inverse_mass) {
    if (inverse_mass == 0) return 0.0;
    if (acceleration == 0 && std::abs(speed) < spent) speed = 0;
    return -drag * (speed + acceleration * half) / ((1 + drag * half) * inverse_mass);
  };
  const Vec2 acceleration = acceleration_of(body);
  drags_[place] = {force_against(body.velocity.x, acceleration.x, body.inverse_mass.x),
                   force_against(body.velocity.y, acceleration.y, body.inverse_mass.y),
                   force_against(body.rim_speed, body.force[2] * body.rim_inverse_mass(), body.rim_inverse_mass())};
  for (int part = 0; part < 3; ++part) body.force[part] += drags_[place][part];
}

// After a hit, the old drag might push the body on.
void Slice::renew_drag(std::uint32_t place) {
  for (int part = 0; part < 3; ++part) solver_bodies_[place].force[part] -= drags_[place][part];
  add_drag(place);
}

}  // namespace carom::contact
