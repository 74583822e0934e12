// Density, velocity, temperature and stress in the cells of a grid over the box, averaged over time.
#pragma once

#include "measure/run_state.hpp"
#include "world/engine.hpp"

namespace carom {

FieldSums blank_fields(std::array<std::int32_t, 2> grid);

/// Adds the balls and the lasting contacts as they are now. A ball counts in the cell of its centre.
void sample_fields(const Engine& engine, FieldSums& sums);
void add_hits(const Model& model, std::span<const EventRecord> events, FieldSums& sums);

/// The means in one cell. Velocity and temperature are not numbers where no ball has been.
struct FieldValues {
  Vec2 centre;
  double density = 0;  ///< Balls per area.
  double mass_density = 0;
  double area_fraction = 0;
  Vec2 velocity;
  double temperature = 0;  ///< About that velocity.
  Virial stress;
};

/// Up to the engine's time. There must have been a sample.
FieldValues field_values(const Engine& engine, const FieldSums& sums, std::size_t cell);

}  // namespace carom
