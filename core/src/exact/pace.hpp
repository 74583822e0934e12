// How long a window should be. Each costs a sort of all bodies, and a long one costs wide searches and wrong guesses.
#pragma once

#include "exact/tiling.hpp"
#include "exact/tuning.hpp"

namespace carom::exact {

/// A velocity that most bodies share, or zero if they share none.
Vec2 common_drift(const Model& model, const Tiling& tiling, double time);

/// A first guess from the bodies' typical speed, size and spacing. Infinite if nothing moves.
double guess_window(const Model& model, const Tiling& tiling, double time);

/// How many flights a window should end for each body.
double flights_per_body(const Tiling& tiling);

/// The length to follow a window of `length` that took `work`.
double next_window(double length, const Statistics& work, const Tiling& tiling);

/// Where a window of about this length ends, on the way to `until`.
double window_end(double time, double length, double until);

/// No window may be longer than this,
double longest_search(const Model& model);
/// and none of the grid longer than this.
double longest_window(const Model& model);

}  // namespace carom::exact
