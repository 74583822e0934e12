#include "measure/summary.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <numbers>

#include "measure/totals.hpp"

namespace carom {
namespace {

std::int64_t count_escaped(const Engine& engine) {
  const Model& model = engine.model();
  if (!model.box.size) return 0;
  const auto inset = [&](int side) { return model.inset_of({side}, model.now); };
  const Bounds box{{inset(0), inset(2)}, *model.box.size - Vec2{inset(1), inset(3)}};
  return engine.ranks().sum(std::ssize(engine.bodies_where([&](const BodyState& body) {
    return is_ball(model.species[body.species]) && !box.contains({body.position, body.position});
  })));
}

std::optional<double> area_fraction(const Engine& engine) {
  const std::optional<Vec2>& size = engine.model().box.size;
  if (!size) return std::nullopt;
  const auto [squares] = sum_over_bodies<1>(engine, [](auto& sums, const Species& species, const BodyState& /*body*/) {
    if (is_ball(species)) sums[0].add(species.radius * species.radius);
  });
  return std::numbers::pi * squares / (size->x * size->y);
}

}  // namespace

std::uint64_t state_hash(const Engine& engine) {
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  std::vector<std::array<double, 5>> values;
  engine.visit_in_id_order([&](std::span<const BodyState> bodies) {
    values.resize(bodies.size());
    std::ranges::transform(bodies, values.begin(), [](const BodyState& body) {
      // Adding zero turns -0 into 0, so that equal states have one hash.
      return std::array{body.position.x + 0.0, body.position.y + 0.0, body.velocity.x + 0.0, body.velocity.y + 0.0,
                        body.spin + 0.0};
    });
    XXH3_64bits_update(&state, values.data(), std::span(values).size_bytes());
  });
  return engine.ranks().of_leader(XXH3_64bits_digest(&state));
}

Summary summarize(const Engine& engine) {
  const Totals totals = totals_of(engine);
  const Tally& tally = engine.tally();
  return {.time = engine.time(),
          .solver = engine.solver_kind(),
          .balls = totals.balls,
          .pair_collisions = tally.pair_collisions,
          .wall_collisions = tally.wall_collisions,
          .guarded_collisions = tally.guarded_collisions,
          .kinetic_energy = totals.kinetic_energy,
          .potential_energy = totals.potential_energy,
          .momentum = totals.momentum,
          .temperature = totals.temperature,
          .max_overlap = max_overlap(engine),
          .escaped = count_escaped(engine),
          .state_hash = state_hash(engine),
          .work = tally.work.value(),
          .area_fraction = area_fraction(engine),
          .sensors = engine.sensor_counts()};
}

Summary summarize(const World& world) { return summarize(Engine::of(world)); }

}  // namespace carom
