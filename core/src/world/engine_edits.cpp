// Finding, changing and removing single bodies between two windows.
#include <fmt/core.h>

#include "model/validation.hpp"
#include "world/engine.hpp"

namespace carom {
namespace {

/// Brings the middle of a region into the box on each periodic axis, so that images one period away are enough.
Bounds brought_home(const Model& model, Bounds region) {
  for (int axis = 0; axis < 2; ++axis) {
    if (!model.periodic[axis]) continue;
    const double period = along(*model.size, axis);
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

void Engine::check_present(BodyId id) const {
  if (contains(id)) return;
  throw InputError(
      fmt::format("body {} {}", id, id >= 0 && id < next_id_ ? "has been removed" : "has never been added"));
}

BodyState Engine::body(BodyId id) {
  check_present(id);
  if (!arrivals_.trees().empty()) execute([&] { launch_arrivals(); });
  return state_of(contact_ ? contact_->flight_of(id) : solver_.flight_of(id), time());
}

void Engine::set_velocity(BodyId id, Vec2 velocity) {
  const BodyState now = body(id);
  validate_velocity(model_.species[now.species], velocity);
  if (velocity == now.velocity) return;
  choice_due_ = true;
  if (contact_) {
    execute([&] { contact_->edit(model_, id).velocity = velocity; });
  } else {
    solver_.flight_of(id) = {now.position, velocity, time(), id, now.species};
  }
}

void Engine::remove(std::span<const BodyId> ids) {
  if (ids.empty()) return;
  std::vector<BodyId> sorted(ids.begin(), ids.end());
  std::ranges::sort(sorted);
  for (const BodyId id : sorted) check_present(id);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    throw InputError(fmt::format("body {} is listed twice", *twice));
  }
  execute([&] {
    launch_arrivals();
    contact_ ? contact_->remove(model_, sorted) : solver_.remove(sorted);
  });
  removed_.insert(sorted);
  body_count_ -= std::ssize(sorted);
  for (const BodyId id : sorted) labels_.forget(id);
  constexpr std::int64_t kSpareSpecies = 256;
  if (std::ssize(model_.species) > 2 * body_count_ + kSpareSpecies) drop_unused_species();
}

/// Else a fountain of balls that all differ would grow, and slow down, for ever.
void Engine::drop_unused_species() {
  std::vector<Species> kept;
  std::vector<std::uint8_t> kept_own;
  std::map<std::uint32_t, std::uint32_t> renumbered;
  for (const BodyState& body : bodies_where([](const BodyState&) { return true; })) {
    const auto [entry, is_new] = renumbered.try_emplace(body.species, kept.size());
    if (is_new) {
      kept.push_back(model_.species[body.species]);
      kept_own.push_back(has_own_restitution_[body.species]);
    }
    (contact_ ? contact_->edit(model_, body.id).species : solver_.flight_of(body.id).species) = entry->second;
  }
  model_.species = std::move(kept);
  has_own_restitution_ = std::move(kept_own);
}

std::vector<BodyId> Engine::bodies_in(Bounds region) const {
  region = brought_home(model_, region);
  std::vector<BodyId> ids;
  const auto test = [&](const BodyState& body) {
    for_each_image(model_, region, [&](const Bounds& image) {
      if (touches(model_, body, image)) ids.push_back(body.id);
    });
  };
  for (const BodyState& body : solver_bodies_near(region)) test(body);
  for (const BodyTree& tree : arrivals_.trees()) tree.near(model_, region, test);
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace carom
