#include "measure/totals.hpp"

namespace carom {
namespace {

enum Term : std::uint8_t {
  kKinetic,
  kPotential,
  kPx,
  kPy,
  kBalls,
  kBallMass,
  kBallPx,
  kBallPy,
  kTranslation,
  kTermCount
};
using Sums = std::array<ExactSum, kTermCount>;

double translation_energy(double mass, Vec2 velocity) { return mass * dot(velocity, velocity) / 2; }

/// The balls' energy of translation in a frame that moves at `drift`.
double thermal_energy(const Engine& engine, Vec2 drift) {
  const Species* const all_species = engine.model().species.data();
  return sum_over_runs<1>(
             engine,
             [&](auto& sums, std::span<const BodyState> bodies) {
               std::array<double, kTermsAtOnce> terms;  // NOLINT(*-member-init)
               for (std::size_t index = 0; index < bodies.size(); ++index) {
                 const Species& species = all_species[bodies[index].species];
                 terms[index] = is_ball(species) ? translation_energy(species.mass, bodies[index].velocity - drift) : 0;
               }
               sums[0].add(std::span(terms).first(bodies.size()));
             })[0]
      .value();
}

void add_block(Sums& sums, const Model& model, const Species& species, const BodyState& body) {
  if (is_driven(species)) return;
  sums[kKinetic].add(kinetic_energy_of(species, body));
  sums[kPotential].add(-species.mass * dot(model.gravity, body.position));
  sums[kPx].add(body.velocity.x * species.mass);
  sums[kPy].add(body.velocity.y * species.mass);
}

/// kKinetic leaves out the balls' kTranslation, and kBallMass is for a fully periodic box only.
void add_run(Sums& sums, const Model& model, std::span<const BodyState> bodies) {
  std::array<double, kTermsAtOnce> mass, energy, px, py, potential;  // NOLINT(*-member-init,*-isolate-declaration)
  const Species* const all_species = model.species.data();
  const bool has_gravity = model.has_gravity();
  std::size_t count = 0;
  for (const BodyState& body : bodies) {
    const Species& species = all_species[body.species];
    if (!is_ball(species)) [[unlikely]] {
      add_block(sums, model, species, body);
      continue;
    }
    mass[count] = species.mass;
    energy[count] = translation_energy(species.mass, body.velocity);
    px[count] = body.velocity.x * species.mass;
    py[count] = body.velocity.y * species.mass;
    if (has_gravity) potential[count] = -species.mass * dot(model.gravity, body.position);
    if (body.spin != 0) [[unlikely]] {
      sums[kKinetic].add(kinetic_energy_of(species, body));
      sums[kKinetic].add(-energy[count]);
    }
    ++count;
  }
  sums[kBalls].add(static_cast<double>(count));
  sums[kTranslation].add(std::span(energy).first(count));
  sums[kBallPx].add(std::span(px).first(count));
  sums[kBallPy].add(std::span(py).first(count));
  if (has_gravity) sums[kPotential].add(std::span(potential).first(count));
  if (model.box.is_fully_periodic()) sums[kBallMass].add(std::span(mass).first(count));
}

}  // namespace

Totals totals_of(const Engine& engine) {
  Sums sums = sum_over_runs<kTermCount>(
      engine, [&](Sums& part, std::span<const BodyState> bodies) { add_run(part, engine.model(), bodies); });
  sums[kKinetic] += sums[kTranslation];
  std::array<double, kTermCount> sum{};
  std::ranges::transform(sums, sum.begin(), &ExactSum::value);
  const Vec2 ball_momentum{sum[kBallPx], sum[kBallPy]};
  const bool periodic = engine.model().box.is_fully_periodic();
  const double freedom = periodic ? sum[kBalls] - 1 : sum[kBalls];
  // In a fully periodic box, it is that in the frame of the balls' centre of mass.
  const auto thermal = [&] {
    return periodic ? thermal_energy(engine, ball_momentum / sum[kBallMass]) : sum[kTranslation];
  };
  return {.balls = static_cast<std::int64_t>(sum[kBalls]),
          .kinetic_energy = sum[kKinetic],
          .potential_energy = sum[kPotential],
          .momentum = ball_momentum + Vec2{sum[kPx], sum[kPy]},
          .temperature = freedom > 0 ? thermal() / freedom : 0};
}

}  // namespace carom
