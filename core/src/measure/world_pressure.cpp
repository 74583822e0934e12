#include <carom/pressure.hpp>

#include "measure/pressure.hpp"
#include "measure/stress.hpp"
#include "model/validation.hpp"
#include "world/world_state.hpp"

namespace carom {

Pressure measure_pressure(World& world, double duration) {
  WorldState& state = WorldState::of(world);
  validate_time("duration", duration, 0);
  const double until = world.time() + duration;
  if (!state.engine.model().box.size) throw InputError("there is no pressure in open space: give the world a size");
  if (until == world.time()) throw InputError("duration must be positive, to average over it");
  PressureMeter meter(world.time());
  StressMeter stress_meter(world.time());
  state.advance_to(until, {&meter, &stress_meter});
  const PressureEstimate estimate = meter.estimate(state.engine).value();
  const Virial stress = stress_meter.estimate(state.engine, estimate.mean).value();
  return {estimate.mean, estimate.error, {{{stress.xx(), stress.xy()}, {stress.xy(), stress.yy()}}}};
}

}  // namespace carom
