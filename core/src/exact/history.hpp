// Reading events back out of the tiles' logs.
#pragma once

#include "collision/record.hpp"
#include "exact/tiling.hpp"

namespace carom::exact {

/// The outcome of the event that began the flights `after` of `bodies`, in either order. For an event of one body,
/// both elements are the same.
Outcome replay(const Model& model, std::array<Body, 2> bodies, std::array<const Flight*, 2> after);

/// Gives `sink` the events of the window just solved, in order. Those between two bodies come only `with_pairs`.
/// Leaves out those whose body of lower id is a copy.
void report_events(const Model& model, const Tiling& tiling, bool with_pairs, const EventSink& sink);

}  // namespace carom::exact
