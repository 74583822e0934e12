#include "exact/probes.hpp"

namespace carom::exact {

namespace {

/// A body's flight once all events up to the time and depth of `key` are done.
const Flight& flight_after(Body body, const EventKey& key) {
  const Flight* flight = &body.flight();
  while (flight->stamp >= 0 && std::pair{flight->time, flight->depth} > std::pair{key.time, key.depth}) {
    flight = body.tile->previous(*flight);
  }
  return *flight;
}

}  // namespace

std::optional<Halt> first_jam(const Window& window, const Tiling& tiling, std::vector<Probe>& probes) {
  const auto flight_of = [&](std::uint32_t index, const EventKey& key) {
    return flight_after(tiling.body_at(index), key);
  };
  const auto flights_near = [&](const Bounds& bounds, const EventKey& key) {
    const Bounds in_frame = window.bounds_in_frame(bounds, key.time).grown(window.frame_slack());
    std::vector<Flight> near;
    window.for_each_image(in_frame, tiling.root().bounds(), [&](Vec2 shift) {
      const Bounds image = in_frame.shifted(shift);
      const auto visit = [&](Tile& tile) {
        const auto add = [&](std::uint32_t place) { near.push_back(flight_after({&tile, place}, key)); };
        if (image.overlaps(tile.cell_bounds)) tile.grid.for_each_in(tile.to_box(image).grown(tile.margin), add);
        if (image.overlaps(tile.loose_bounds)) tile.for_each_loose(add);
      };
      tiling.root().for_each_tile_touching(image, visit);
    });
    return near;
  };
  return first_jam(window.model, probes, flight_of, flights_near);
}

}  // namespace carom::exact
