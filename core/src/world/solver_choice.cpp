#include "world/solver_choice.hpp"

#include <mutex>

#include "contact/solver.hpp"
#include "ranks/solver.hpp"
#include "world/engine.hpp"

namespace carom {
namespace {

/// Whether there is gravity, and the world is free to take the contact solver.
bool falls_by_choice(const WorldSettings& settings, const Model& model) {
  return settings.solver == SolverKind::automatic && model.has_gravity() && !model.is_strained();
}

}  // namespace

// Only gravity, what moves, or going round the inside of a ring, can press one thing against another for any length of
// time.
bool may_need_contact_solver(const WorldSettings& settings, const Model& model) {
  if (settings.solver != SolverKind::automatic) return settings.solver == SolverKind::contact;
  if (model.is_strained()) return false;
  const auto is_ring = [](const Fixture& fixture) { return std::holds_alternative<Ring>(fixture.shape); };
  return model.has_gravity() || settings.drag > 0 || model.top_surface_speed() > 0 ||
         std::ranges::any_of(model.fixtures.all(), is_ring);
}

bool is_bound_to_pile(const WorldSettings& settings, const Model& model) {
  return falls_by_choice(settings, model) && model.has_loss();
}

bool is_sure_to_pile(const WorldSettings& settings, const Model& model, const Feed& feed) {
  const auto makes_lossy_balls = [&](const SourceState& state) {
    return state.source.restitution.value_or(settings.restitution) < 1 ||
           state.source.friction.value_or(settings.friction) > 0;
  };
  const bool has_loss = model.has_loss() || std::ranges::any_of(feed.sources, makes_lossy_balls);
  const bool has_floor = !model.fixtures.all().empty() || std::ranges::any_of(kBoxSides, [&](BoxSide side) {
    return model.box.is_walled(side) && dot(model.gravity, side.outward_normal()) > 0;
  });
  const auto is_shaken = [](const Fixture& fixture) {
    return std::visit([](const auto& shape) { return unless_idle(shape.oscillation).frequency != 0; }, fixture.shape);
  };
  const bool is_heated = feed.thermostat || model.has_surface([](const Surface& one) { return one.temperature > 0; }) ||
                         std::ranges::any_of(model.side_motions, &RigidMotion::oscillates) ||
                         std::ranges::any_of(model.fixtures.all(), is_shaken);
  return falls_by_choice(settings, model) && has_loss && has_floor && !is_heated;
}

void refuse_to_spread_contacts() {
  throw CannotSpread("needs the contact solver, which cannot be spread over ranks: run it with carom");
}

void refuse_to_spread_a_pile() {
  throw CannotSpread(
      "has gravity and loss, and so is bound for the contact solver, which cannot be spread over ranks: run it with "
      "carom or, if nothing will come to rest, give --set run.solver=exact");
}

std::unique_ptr<exact::Solver> exact_solver_on(const Ranks& ranks, double time, const exact::Tuning& tuning,
                                               const Tally& tally) {
  if (ranks.is_alone()) return std::make_unique<exact::Solver>(time, tuning, tally);
  return std::make_unique<ranks::Solver>(ranks, time, tuning, tally);
}

std::unique_ptr<Solver> contact_solver_after(const Solver& solver, const WorldSettings& settings, const Model& model) {
  std::vector<BodyState> all;
  std::mutex mutex;
  solver.visit_bodies(model, [&](std::span<const BodyState> bodies) {
    const std::lock_guard lock(mutex);
    all.insert(all.end(), bodies.begin(), bodies.end());
  });
  std::ranges::sort(all, {}, &BodyState::id);
  auto next = std::make_unique<contact::Solver>(contact::Settings::of(settings), solver.time(), solver.tally());
  next->add(model, all);
  return next;
}

}  // namespace carom
