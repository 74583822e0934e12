#include "measure/totals.hpp"

namespace carom {
namespace {

/// The balls' energy of translation, in the frame of their centre of mass if the box is fully periodic.
double thermal_energy(const Engine& engine, Vec2 drift) {
  return sum_over_bodies<1>(engine, [drift](auto& sums, const Species& species, const BodyState& body) {
    const Vec2 velocity = body.velocity - drift;
    if (is_ball(species)) sums[0].add(species.mass * dot(velocity, velocity) / 2);
  })[0];
}

}  // namespace

Totals totals_of(const Engine& engine) {
  enum Term { kKinetic, kPotential, kPx, kPy, kBalls, kBallMass, kBallPx, kBallPy, kTermCount };
  const Vec2 gravity = engine.model().gravity;
  const auto sum = sum_over_bodies<kTermCount>(engine, [&](auto& sums, const Species& species, const BodyState& body) {
    if (is_driven(species)) return;
    const Vec2 momentum = body.velocity * species.mass;
    sums[kKinetic].add(kinetic_energy_of(species, body));
    sums[kPotential].add(-species.mass * dot(gravity, body.position));
    sums[is_ball(species) ? kBallPx : kPx].add(momentum.x);
    sums[is_ball(species) ? kBallPy : kPy].add(momentum.y);
    if (!is_ball(species)) return;
    sums[kBalls].add(1);
    sums[kBallMass].add(species.mass);
  });
  const Vec2 ball_momentum{sum[kBallPx], sum[kBallPy]};
  const bool periodic = engine.model().box.is_fully_periodic();
  const double freedom = periodic ? sum[kBalls] - 1 : sum[kBalls];
  return {.balls = static_cast<std::int64_t>(sum[kBalls]),
          .kinetic_energy = sum[kKinetic],
          .potential_energy = sum[kPotential],
          .momentum = ball_momentum + Vec2{sum[kPx], sum[kPy]},
          .temperature =
              freedom > 0 ? thermal_energy(engine, periodic ? ball_momentum / sum[kBallMass] : Vec2{}) / freedom : 0};
}

}  // namespace carom
