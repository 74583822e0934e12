#include "world/solver_choice.hpp"

#include <mutex>

#include "contact/solver.hpp"

namespace carom {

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
  return settings.solver == SolverKind::automatic && model.has_gravity() && model.has_loss() && !model.is_strained();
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
