#include "measure/stress.hpp"

#include "measure/pressure.hpp"
#include "measure/totals.hpp"

namespace carom {
namespace {

/// Samples are thinned by half whenever there are this many. At rest or in equilibrium the kinetic part has no shear
/// and needs few; under a drive it can be half of a shear stress that is far smaller than its own noise.
std::int64_t most_intervals(const Engine& engine) { return engine.tally().work.value() != 0 ? 4096 : 32; }

/// The sum of m v v over all bodies that are not driven, less the common drift along each periodic axis.
Virial kinetic_stress(const Engine& engine) {
  enum Term : std::uint8_t { kMass, kPx, kPy, kXx, kXy, kYy, kTermCount };
  const Model& model = engine.model();
  const auto sums = sum_over_runs<kTermCount>(engine, [&](auto& part, std::span<const BodyState> bodies) {
    std::array<std::array<double, kTermsAtOnce>, kTermCount> terms;  // NOLINT(*-member-init)
    for (std::size_t index = 0; index < bodies.size(); ++index) {
      const Species& species = model.species[bodies[index].species];
      const double mass = is_driven(species) ? 0 : species.mass;
      const Vec2 velocity = bodies[index].velocity - model.box.flow_at(bodies[index].position);
      terms[kMass][index] = mass;
      terms[kPx][index] = mass * velocity.x;
      terms[kPy][index] = mass * velocity.y;
      terms[kXx][index] = mass * velocity.x * velocity.x;
      terms[kXy][index] = mass * velocity.x * velocity.y;
      terms[kYy][index] = mass * velocity.y * velocity.y;
    }
    for (std::size_t term = 0; term < kTermCount; ++term) part[term].add(std::span(terms[term]).first(bodies.size()));
  });
  const double mass = sums[kMass].value();
  if (mass == 0) return {};
  const Vec2 momentum{sums[kPx].value(), sums[kPy].value()};
  const Vec2 drift = Vec2{model.box.periodic[0] ? momentum.x : 0, model.box.periodic[1] ? momentum.y : 0} / mass;
  const Virial whole{sums[kXx].value() + sums[kYy].value(),
                     {sums[kXx].value() - sums[kYy].value(), 2 * sums[kXy].value()}};
  return whole - Virial::of(drift, momentum * 2 - drift * mass);
}

}  // namespace

double StressMeter::next_sample_time() const { return state_.from ? time_of(state_.intervals + 1) : from_; }

void StressMeter::sample(const Engine& engine) {
  if (!engine.model().box.size) {
    from_ = kInfinity;
    return;
  }
  const Virial kinetic = kinetic_stress(engine);
  if (!state_.from) {
    state_ = {engine.time(), engine.tally().whole_virial(), first_block_length(engine), 0, kinetic};
    return;
  }
  state_.kinetic_integral += (std::exchange(state_.last_kinetic, kinetic) + kinetic) * (state_.interval / 2);
  if (++state_.intervals < most_intervals(engine) || state_.intervals % 2 == 1) return;
  state_.intervals /= 2;
  state_.interval *= 2;
}

std::optional<Virial> StressMeter::estimate(const Engine& engine, double pressure) const {
  if (!state_.from || engine.time() == *state_.from) return std::nullopt;
  const Box& box = engine.model().box;
  const Virial rest =
      (state_.last_kinetic + kinetic_stress(engine)) * ((engine.time() - time_of(state_.intervals)) / 2);
  const Virial integral = engine.tally().whole_virial() - state_.first_virial + state_.kinetic_integral + rest;
  Virial stress = integral * (1 / ((engine.time() - *state_.from) * box.size->x * box.size->y));
  if (box.is_fully_periodic()) stress.trace = 2 * pressure;
  return stress;
}

}  // namespace carom
