// The choice between the solvers. Under "auto", bodies fly exactly until the first lasting contact, and then move to
// the contact solver for good.
#pragma once

#include "collision/solver.hpp"

namespace carom {

/// Whether the contact solver may come to be used.
bool may_need_contact_solver(const WorldSettings& settings, const Model& model);

/// For Model::hands_over. Reads every species.
bool is_bound_to_pile(const WorldSettings& settings, const Model& model);

/// A contact solver that carries on with the bodies, the time and the tally of another.
std::unique_ptr<Solver> contact_solver_after(const Solver& solver, const WorldSettings& settings, const Model& model);

}  // namespace carom
