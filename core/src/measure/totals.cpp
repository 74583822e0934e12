#include "measure/totals.hpp"

#include "exact/solver.hpp"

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

/// The same, about the flow of a sheared box and their mean velocity beside that.
double thermal_energy_in_flow(const Engine& engine, double mass) {
  const Box& box = engine.model().box;
  const auto [energy, px, py] =
      sum_over_bodies<3>(engine, [&](auto& sums, const Species& species, const BodyState& body) {
        const Vec2 velocity = body.velocity - box.flow_at(body.position);
        sums[0].add(translation_energy(species.mass, velocity));
        sums[1].add(species.mass * velocity.x);
        sums[2].add(species.mass * velocity.y);
      });
  return std::max(energy - translation_energy(1 / mass, {px, py}), 0.0);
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

/// Takes back the terms of the flights that have ended, and adds those of the new ones. There is no gravity or spin.
void add_turns(Sums& sums, const Model& model, std::span<const exact::Turn> turns) {
  std::array<double, 2 * kTermsAtOnce> energy, px, py;  // NOLINT(*-member-init,*-isolate-declaration)
  CAROM_ASSERT(turns.size() <= kTermsAtOnce);
  std::size_t count = 0;
  for (const auto [before, after] : turns) {
    const Species& species = model.species_of(*after);
    if (is_driven(species)) continue;
    for (const auto& [mass, velocity] : {std::pair{-species.mass, before->velocity}, {species.mass, after->velocity}}) {
      energy[count] = translation_energy(mass, velocity);
      px[count] = velocity.x * mass;
      py[count] = velocity.y * mass;
      if (is_ball(species)) [[likely]] {
        ++count;
        continue;
      }
      sums[kKinetic].add(energy[count]);
      sums[kPx].add(px[count]);
      sums[kPy].add(py[count]);
    }
  }
  sums[kTranslation].add(std::span(energy).first(count));
  sums[kBallPx].add(std::span(px).first(count));
  sums[kBallPy].add(std::span(py).first(count));
}

Sums sums_of(const Engine& engine) {
  return sum_over_runs<kTermCount>(
      engine, [&](Sums& part, std::span<const BodyState> bodies) { add_run(part, engine.model(), bodies); });
}

Totals totals_from(const Engine& engine, Sums sums) {
  sums[kKinetic] += sums[kTranslation];
  std::array<double, kTermCount> sum{};
  std::ranges::transform(sums, sum.begin(), &ExactSum::value);
  const Vec2 ball_momentum{sum[kBallPx], sum[kBallPy]};
  const bool periodic = engine.model().box.is_fully_periodic();
  const double freedom = periodic ? sum[kBalls] - 1 : sum[kBalls];
  // In a fully periodic box, it is that in the frame of the balls' centre of mass.
  const auto thermal = [&] {
    if (engine.model().box.shears()) return thermal_energy_in_flow(engine, sum[kBallMass]);
    return periodic ? thermal_energy(engine, ball_momentum / sum[kBallMass]) : sum[kTranslation];
  };
  return {.balls = static_cast<std::int64_t>(sum[kBalls]),
          .kinetic_energy = sum[kKinetic],
          .potential_energy = sum[kPotential],
          .momentum = ball_momentum + Vec2{sum[kPx], sum[kPy]},
          .temperature = freedom > 0 ? thermal() / freedom : 0};
}

}  // namespace

Totals totals_of(const Engine& engine) { return totals_from(engine, sums_of(engine)); }

struct RunningTotals::State {
  Sums sums;
  double time = -kInfinity;
  PerThread<Sums> changes;
};

RunningTotals::RunningTotals() : state_(std::make_unique<State>()) {}
RunningTotals::~RunningTotals() = default;

Totals RunningTotals::read(const Engine& engine) {
  const Model& model = engine.model();
  const auto* solver = engine.solver_as<exact::Solver>();
  const auto add = [&](std::span<const exact::Turn> turns) { add_turns(state_->changes.local(), model, turns); };
  const bool coasts =
      solver != nullptr && !model.has_gravity() && !model.is_strained() && engine.bodies().arrivals.trees().empty();
  if (coasts && engine.execute([&] { return solver->visit_turns(state_->time, add); })) {
    for (Sums& change : state_->changes) {
      for (std::size_t term = 0; term < kTermCount; ++term) state_->sums[term] += std::exchange(change[term], {});
    }
  } else {
    state_->sums = sums_of(engine);
  }
  state_->time = engine.time();
  return totals_from(engine, state_->sums);
}

}  // namespace carom
