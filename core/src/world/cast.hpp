#pragma once

#include "world/engine.hpp"

namespace carom {

/// See World::cast(). Throws InputError for a bad argument.
std::optional<CastHit> cast(Engine& engine, Vec2 origin, Vec2 direction, double radius, double max_distance);

}  // namespace carom
