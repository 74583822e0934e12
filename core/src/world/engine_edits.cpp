// Finding, changing and removing single bodies between two windows.
#include <fmt/format.h>

#include "contact/solver.hpp"
#include "model/validation.hpp"
#include "world/engine.hpp"

namespace carom {
namespace {

/// Brings the middle of a region into the box on each periodic axis, so that images one period away are enough.
Bounds brought_home(const Model& model, Bounds region) {
  for (int axis = 0; axis < 2; ++axis) {
    if (!model.box.periodic[axis]) continue;
    const double period = along(*model.box.size, axis);
    double& low = along(region.low, axis);
    double& high = along(region.high, axis);
    const bool whole = !(high - low < period);
    const double shift = whole ? 0 : period * std::floor((low + high) / 2 / period);
    low = whole ? 0 : low - shift;
    high = whole ? period : high - shift;
  }
  return region;
}

bool touches(const Model& model, const BodyState& body, const Bounds& region) {
  const Species& species = model.species[body.species];
  const Bounds own = bounds_of(species, body.position);
  if (!own.overlaps(region)) return false;
  if (species.shape == Shape::frame) {
    return region.low.x <= own.low.x || region.low.y <= own.low.y || region.high.x >= own.high.x ||
           region.high.y >= own.high.y;
  }
  const Vec2 nearest{std::clamp(body.position.x, region.low.x, region.high.x),
                     std::clamp(body.position.y, region.low.y, region.high.y)};
  return !is_ball(species) || length(nearest - body.position) <= species.radius;
}

}  // namespace

BodyState Engine::body(BodyId id) {
  bodies_.check_present(id);
  if (!bodies_.arrivals.trees().empty()) launch_arrivals();
  return wrapped(model_, solver_->body(model_, id));
}

void Engine::set_velocity(BodyId id, Vec2 velocity) {
  const BodyState now = body(id);
  validate_velocity(model_.species[now.species], velocity);
  // A block that has stalled is not at the velocity that it was given.
  const bool has_motor = is_driven(model_.species[now.species]) && solver_kind() == SolverKind::contact &&
                         contact_solver().steering_of(id) != nullptr;
  if (velocity == now.velocity && !has_motor) return;
  // The exact solver wraps the body without a word.
  if (solver_kind() == SolverKind::exact) laps_.add(model_.box, id, solver_->body(model_, id).position - now.position);
  execute([&] { solver_->set_velocity(model_, id, velocity); });
}

void Engine::remove(std::span<const BodyId> ids) {
  if (ids.empty()) return;
  std::vector<BodyId> sorted(ids.begin(), ids.end());
  std::ranges::sort(sorted);
  for (const BodyId id : sorted) bodies_.check_present(id);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    throw InputError(fmt::format("body {} is listed twice", *twice));
  }
  launch_arrivals();
  if (!places_.empty()) {
    for (const BodyId id : sorted) places_.erase(PlaceGrid::Entry::of(model_, solver_->body(model_, id)));
  }
  execute([&] { solver_->remove(model_, sorted); });
  bodies_.strike_off(sorted);
  drop_unused_species();
}

/// If there are many. Else a fountain of balls that all differ would grow, and slow down, for ever.
void Engine::drop_unused_species() {
  constexpr std::int64_t kSpareSpecies = 256;
  if (std::ssize(model_.species) <= 2 * body_count() + kSpareSpecies) return;
  hand_over_due_ = true;
  std::vector<Species> kept;
  std::vector<std::uint8_t> kept_own;
  constexpr std::uint32_t kUnused = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> renumbered(model_.species.size(), kUnused);
  std::vector<std::uint32_t> used;
  visit_in_id_order([&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) {
      if (std::exchange(renumbered[body.species], 0) == kUnused) used.push_back(body.species);
    }
  });
  for (const std::uint32_t species : ranks_.joined(std::move(used))) {
    renumbered[species] = kept.size();
    kept.push_back(model_.species[species]);
    kept_own.push_back(bodies_.has_own_restitution[species]);
  }
  execute([&] { solver_->renumber_species(model_, renumbered); });
  model_.species = std::move(kept);
  bodies_.has_own_restitution = std::move(kept_own);
}

std::vector<BodyId> Engine::bodies_in(Bounds region) const {
  region = brought_home(model_, region);
  std::vector<BodyId> ids;
  const auto test = [&](const BodyState& body) {
    model_.box.for_each_image(region, [&](const Bounds& image) {
      if (touches(model_, body, image)) ids.push_back(body.id);
    });
  };
  for (const BodyState& body : launched_bodies_near(region)) test(body);
  for (const BodyTree& tree : bodies_.arrivals.trees()) tree.near(model_, region, test);
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace carom
