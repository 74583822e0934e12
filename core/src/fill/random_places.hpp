// layout = "random": each ball in turn, the largest first, goes to a place drawn uniformly from those still free. Where
// that runs out of room, all are drawn regardless of each other and then pushed apart.
#pragma once

#include "fill/dense_places.hpp"

namespace carom {

/// Sets the position of each ball, whose room is the region of one of the fills. Throws DefinitionError.
void place_at_random(const Model& model, std::span<const Fill> fills, std::span<LooseBall> balls,
                     const Surroundings& surroundings);

}  // namespace carom
