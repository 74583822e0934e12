// The choice between the solvers. Under "auto", bodies fly exactly until the first lasting contact, and then move to
// the contact solver for good.
#pragma once

#include "exact/solver.hpp"
#include "exchange/ranks.hpp"
#include "world/feed.hpp"

namespace carom {

/// Whether the contact solver may come to be used.
bool may_need_contact_solver(const WorldSettings& settings, const Model& model);

/// For Model::hands_over. Reads every species.
bool is_bound_to_pile(const WorldSettings& settings, const Model& model);

/// A contact solver that carries on with the bodies, the time and the tally of another.
std::unique_ptr<Solver> contact_solver_after(const Solver& solver, const WorldSettings& settings, const Model& model);

std::unique_ptr<exact::Solver> exact_solver_on(const Ranks& ranks, double time, const exact::Tuning& tuning,
                                               const Tally& tally);

/// is_bound_to_pile(), now or once the sources have made their balls, with something to lie on and nothing that could
/// keep them a gas.
bool is_sure_to_pile(const WorldSettings& settings, const Model& model, const Feed& feed);
/// Each throws CannotSpread.
[[noreturn]] void refuse_to_spread_contacts();
[[noreturn]] void refuse_to_spread_a_pile();

}  // namespace carom
