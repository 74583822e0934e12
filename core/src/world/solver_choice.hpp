// The choice between the solvers. Bodies start in the exact one, and move to the contact solver once and for good.
#pragma once

#include "world/engine.hpp"

namespace carom {

/// Whether a world uses the contact solver wherever its bodies are.
bool is_bound_for_contact(const WorldSettings& settings, const Model& model);

/// Whether a world needs the contact solver as it stands. May read all bodies.
bool needs_contact_solver(const Engine& engine);

/// A contact solver that carries on with the bodies, the time and the tally of another.
std::unique_ptr<Solver> contact_solver_after(const Solver& solver, const WorldSettings& settings, const Model& model);

}  // namespace carom
