// The search for overlaps: every leg against every other leg and every obstacle that it comes near.
#pragma once

#include "verify/court.hpp"

namespace carom::verify {

/// Each item is the index of an obstacle.
BoxTree obstacle_tree(const Court& court);

/// Judges the parts of `legs` that lie between two times, on the threads of the caller's arena.
Verdict survey(const Court& court, const BoxTree& obstacles, std::span<const Leg> legs, double from, double until);

}  // namespace carom::verify
