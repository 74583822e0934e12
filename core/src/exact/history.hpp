// Reading events back out of the tiles' logs.
#pragma once

#include "exact/tiling.hpp"
#include "geometry/record.hpp"

namespace carom::exact {

/// Takes an event between `flights[0]` and `other`, which is `flights[1]` if it is a body.
inline Outcome take_event(const Model& model, std::array<Flight, 2>& flights, Party other, Impact impact,
                          std::array<double, 2>* spins) {
  if (other >= 0) return collide(model, flights[0], flights[1], impact, spins);
  return collide(model, flights[0], {impact.time, other, impact.touch}, spins != nullptr ? spins->data() : nullptr);
}

/// The outcome of the event that began the flights `after` of `bodies`, in either order. For an event of one body,
/// both elements are the same.
Outcome replay(const Model& model, std::array<Body, 2> bodies, std::array<const Flight*, 2> after);

/// Gives `sink` the events of the window just solved, in order.
void report_events(const Model& model, const Tiling& tiling, const EventSink& sink);

}  // namespace carom::exact
