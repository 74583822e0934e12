// The control: the simulator that everybody writes first. It does tunnel, which shows that the judge can tell.
#pragma once

#include "verify/verdict.hpp"
#include "world/engine.hpp"

namespace carom::stress {

inline constexpr double kControlStep = 1.0 / 60;

/// Moves the bodies of a world at time 0 by fixed steps, and after each step bounces those that overlap and approach.
/// Returns whether the judge sees anything pass through or escape. Steps begin at `first_step`, before which nothing
/// may meet.
bool control_tunnels(const Engine& engine, double first_step, double until);

}  // namespace carom::stress
