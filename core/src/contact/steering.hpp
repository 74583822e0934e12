#pragma once

#include "contact/state.hpp"

namespace carom::contact {

/// Completes a steering that takes the place of `old`, which may be null. A motor's block gets its new velocity at
/// once, unless it is being held back from the last.
Steering begin_steering(const Model& model, Steering steering, const Steering* old, Body& body);

}  // namespace carom::contact
