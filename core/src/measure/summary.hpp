#pragma once

#include <carom/summary.hpp>

#include "world/engine.hpp"

namespace carom {

Summary summarize(const Engine& engine);

/// XXH3 of each body's position, velocity and spin, in order of id.
std::uint64_t state_hash(const Engine& engine);

/// The worst overlap of a body with anything, as a share of the smaller body's width.
double max_overlap(const Engine& engine);

}  // namespace carom
