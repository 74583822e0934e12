// Looking for jams, at events that the scene alone decides.
#pragma once

#include "exact/tiling.hpp"

namespace carom::exact {

/// The first jam that is there at one of `probes`, which it empties. `near_flights(bounds, key)` gives the flights,
/// once all events up to the time and depth of a key are done, of at least the bodies that touch `bounds`.
/// `flight_of(index, key)` gives that of one body.
template <class FlightOf, class FlightsNear>
std::optional<Halt> first_jam(const Model& model, std::vector<Probe>& probes, const FlightOf& flight_of,
                              const FlightsNear& near_flights) {
  std::ranges::sort(probes, {}, &Probe::key);
  for (const Probe& probe : std::exchange(probes, {})) {
    std::vector<Flight> suspects{flight_of(probe.bodies.first, probe.key)};
    if (birth_key(suspects[0]) != probe.key) continue;  // It has been undone.
    if (probe.bodies.second != probe.bodies.first) suspects.push_back(flight_of(probe.bodies.second, probe.key));
    const auto nearby = [&](const Bounds& bounds) {
      std::vector<Flight> near = near_flights(bounds, probe.key);
      std::erase_if(near, is_drained);
      return near;
    };
    std::vector<Party> jam = find_jam(model, probe.key.time, suspects, nearby);
    if (!jam.empty()) return Halt(Halt::Cause::jam, probe.key.time, std::move(jam));
  }
  return std::nullopt;
}

/// A body's flight once all events up to the time and depth of `key` are done.
const Flight& flight_after(Body body, const EventKey& key);

/// Those of at least the bodies under a node that touch `bounds` then.
std::vector<Flight> flights_near(const Window& window, const Node& node, const Bounds& bounds, const EventKey& key);

/// The first jam, from the grids and the logs of a window that has been solved at least that far.
std::optional<Halt> first_jam(const Window& window, const Tiling& tiling, std::vector<Probe>& probes);

}  // namespace carom::exact
