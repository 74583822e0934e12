// Making room for bodies that have been added, moved or grown where others are.
#pragma once

#include "world/engine.hpp"

namespace carom {

/// Finds places at which `intruders` and the launched bodies around them are clear of each other, and changes nothing.
/// An intruder stands in for the body of its id, if there is one. `before` is what a single one was before it grew.
/// `is_soft` says that bodies may be left to overlap as they do at rest in the contact solver.
///
/// Returns the intruders, and then the other bodies that must move. Throws DefinitionError if there is no room.
std::vector<BodyState> make_room(const Engine& engine, bool is_soft, std::span<const BodyState> intruders,
                                 const BodyState* before = nullptr);

}  // namespace carom
