#include "measure/fields.hpp"

#include <numbers>

namespace carom {
namespace {

Vec2 cell_size(const Box& box, const FieldSums& sums) {
  return {box.size->x / sums.grid[0], box.size->y / sums.grid[1]};
}

FieldCell& cell_at(const Box& box, FieldSums& sums, Vec2 point) {
  point = box.wrapped(point);
  const auto index = [&](int axis) {
    const double count = sums.grid[axis];
    return static_cast<std::size_t>(std::clamp(along(point, axis) / along(*box.size, axis) * count, 0.0, count - 1));
  };
  return sums.cells[index(1) * sums.grid[0] + index(0)];
}

/// Momentum flows along the line from one centre to the other, so each cell gets the share of the line that lies in it
/// (Irving and Kirkwood). The stress then balances the weight above it even in cells thinner than a ball.
void spread(const Box& box, FieldSums& sums, Virial FieldCell::*part, Vec2 centre, Vec2 apart, Vec2 force) {
  const Virial whole = Virial::of(force, apart);
  const Vec2 size = cell_size(box, sums);
  // On each axis, the share of the line at which it next changes cell, and the share between two changes.
  Vec2 next{kInfinity, kInfinity};
  Vec2 stride;
  for (int axis = 0; axis < 2; ++axis) {
    const double cells = -along(apart, axis) / along(size, axis);
    if (cells == 0) continue;
    const double place = along(centre, axis) / along(size, axis);
    along(stride, axis) = 1 / std::abs(cells);
    along(next, axis) = (cells > 0 ? std::floor(place) + 1 - place : place - std::floor(place)) / std::abs(cells);
  }
  for (double done = 0; done < 1;) {
    const int axis = next.y < next.x ? 1 : 0;
    const double until = std::min(along(next, axis), 1.0);
    cell_at(box, sums, centre - apart * ((done + until) / 2)).*part += whole * (until - done);
    along(next, axis) += along(stride, axis);
    done = until;
  }
}

}  // namespace

FieldSums blank_fields(std::array<std::int32_t, 2> grid) {
  return {.grid = grid, .cells = std::vector<FieldCell>(static_cast<std::size_t>(grid[0]) * grid[1])};
}

// Bodies, contacts and events all come in one order on any threads, so plain sums are repeatable.
void sample_fields(const Engine& engine, FieldSums& sums) {
  const Model& model = engine.model();
  if (sums.samples++ == 0) sums.from = engine.time();
  engine.visit_in_id_order([&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) {
      const Species& species = model.species[body.species];
      if (!is_ball(species)) continue;
      FieldCell& cell = cell_at(model.box, sums, body.position);
      cell.balls += 1;
      cell.area += std::numbers::pi * species.radius * species.radius;
      cell.mass += species.mass;
      // The shear flow is left out, or its rise across a cell would count as heat.
      const Vec2 velocity = body.velocity - model.box.flow_at(body.position);
      cell.momentum += velocity * species.mass;
      cell.kinetic += Virial::of(velocity * species.mass, velocity);
    }
  });
  if (engine.solver_kind() != SolverKind::contact) return;
  for (const ContactForce& one : engine.contacts())
    spread(model.box, sums, &FieldCell::lasting, one.centre, one.apart, one.force);
}

void add_hits(const Model& model, std::span<const EventRecord> events, FieldSums& sums) {
  for (const EventRecord& event : events) {
    if (event.kind == EventKind::crossing) continue;
    spread(model.box, sums, &FieldCell::hits, event.after[0].position, event.outcome.apart, event.outcome.impulse);
  }
}

FieldValues field_values(const Engine& engine, const FieldSums& sums, std::size_t cell) {
  const FieldCell& sum = sums.cells[cell];
  const Vec2 size = cell_size(engine.model().box, sums);
  const std::size_t row = cell / sums.grid[0];
  const double per_area = 1 / (size.x * size.y);
  const double per_sample = per_area / static_cast<double>(sums.samples);
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  const Vec2 velocity = sum.balls > 0 ? sum.momentum / sum.mass : Vec2{kNone, kNone};
  const Virial thermal = sum.balls > 0 ? sum.kinetic - Virial::of(sum.momentum, velocity) : Virial{};
  const double duration = engine.time() - sums.from;
  const Vec2 centre = scaled(size, {static_cast<double>(cell % sums.grid[0]) + 0.5, static_cast<double>(row) + 0.5});
  return {.centre = centre,
          .density = sum.balls * per_sample,
          .mass_density = sum.mass * per_sample,
          .area_fraction = sum.area * per_sample,
          .velocity = velocity + engine.model().box.flow_at(centre),
          .temperature = sum.balls > 0 ? std::max(thermal.trace, 0.0) / (2 * sum.balls) : kNone,
          .stress = (thermal + sum.lasting) * per_sample + sum.hits * (duration > 0 ? per_area / duration : 0)};
}

}  // namespace carom
