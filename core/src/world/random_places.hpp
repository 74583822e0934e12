// layout = "random": each ball in turn, the largest first, goes to a place drawn uniformly from those still free.
#pragma once

#include <span>

#include "world/fill.hpp"

namespace carom {

/// A place for each radius. Throws DefinitionError, saying how far it got, where the region runs out of room.
std::vector<Vec2> random_places(const Model& model, const Fill& fill, std::span<const double> radii,
                                const IsClear& is_clear);

}  // namespace carom
