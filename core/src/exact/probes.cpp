#include "exact/probes.hpp"

namespace carom::exact {

const Flight& flight_after(Body body, const EventKey& key) {
  const Flight* flight = &body.flight();
  while (flight->stamp >= 0 && std::pair{flight->time, flight->depth} > std::pair{key.time, key.depth}) {
    flight = body.tile->previous(*flight);
  }
  return *flight;
}

std::vector<Flight> flights_near(const Window& window, const Node& node, const Bounds& bounds, const EventKey& key) {
  const Bounds in_frame = window.bounds_in_frame(bounds, key.time).grown(window.frame_slack());
  std::vector<Flight> near;
  window.for_each_image(in_frame, node.bounds(), [&](Vec2 shift) {
    const Bounds image = in_frame.shifted(shift);
    const auto visit = [&](Tile& tile) {
      const auto add = [&](std::uint32_t place) { near.push_back(flight_after({&tile, place}, key)); };
      if (image.overlaps(tile.cell_bounds)) tile.grid.for_each_in(tile.to_box(image).grown(tile.margin), add);
      if (image.overlaps(tile.loose_bounds)) tile.for_each_loose(add);
    };
    node.for_each_tile_touching(image, visit);
  });
  return near;
}

std::optional<Halt> first_jam(const Window& window, const Tiling& tiling, std::vector<Probe>& probes) {
  const auto flight_of = [&](std::uint32_t index, const EventKey& key) {
    return flight_after(tiling.body_at(index), key);
  };
  return first_jam(window.model, probes, flight_of, [&](const Bounds& bounds, const EventKey& key) {
    return flights_near(window, tiling.root(), bounds, key);
  });
}

}  // namespace carom::exact
