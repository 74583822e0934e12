#include "exact/lookout.hpp"

#include <utility>

#include "collision/sensing.hpp"
#include "model/body_state.hpp"

namespace carom::exact {
namespace {

/// The part of a flight within the window. `next` is the flight after it, if that began in the window.
Stretch stretch_of(const Window& window, double end, const Flight& flight, const Flight* next) {
  const Model& model = window.model;
  const Parabola path = Parabola::of(model, flight);
  const double from = std::max(flight.time, window.start);
  const double until = next != nullptr ? next->time : end;
  Stretch stretch{path, from, until, path.at(from), path.at(until), next != nullptr};
  if (next != nullptr && model.is_crossing(next->partner)) {
    const BoxSide side = BoxSide::of(next->partner);
    along(stretch.end, side.axis()) = side.is_low() ? 0 : along(*model.box.size, side.axis());
  }
  return stretch;
}

/// Visits each flight of a ball in the window, with the one that follows it, if any.
template <class Visit>
void visit_flights(const Model& model, const Tile& tile, const std::vector<EventRecord>* records, const Visit& visit) {
  const auto take = [&](const Flight& flight, const Flight* next) {
    if (is_ball(model.species_of(flight)) && !is_drained(flight)) visit(flight, next);
  };
  for (const EventRecord& record : records != nullptr ? std::span(*records) : std::span<const EventRecord>()) {
    take(record.before[0], record.after.data());
    if (record.kind == EventKind::pair) take(record.before[1], &record.after[1]);
  }
  std::vector<const Flight*> later;
  for (const Flight& last : tile.flights) {
    const Flight* flight = &last;
    for (; records == nullptr && flight->stamp >= 0; flight = tile.previous(*flight)) later.push_back(flight);
    for (; !later.empty(); later.pop_back()) take(*std::exchange(flight, later.back()), later.back());
    take(last, nullptr);
  }
}

void sense_tile(const Window& window, double end, const Tile& tile, const std::vector<EventRecord>* records,
                std::vector<SensorEvent>& events) {
  const Model& model = window.model;
  const auto for_each_flight = [&](const auto& visit) { visit_flights(model, tile, records, visit); };

  for (const Flight& flight : tile.flights) {
    if (!is_drained(flight)) continue;
    events.push_back({flight.time, model.sensors[flight.touch].id, flight.id, true, true,
                      model.box.wrapped(flight.position), flight.velocity});
  }
  if (std::ranges::all_of(model.sensors, [](const SensorZone& zone) { return zone.sensor.remove; })) return;

  Bounds all;
  for_each_flight(
      [&](const Flight& flight, const Flight* next) { all.include(stretch_of(window, end, flight, next).bounds()); });
  std::vector<const SensorZone*> near;
  for (const SensorZone& zone : model.sensors) {
    if (!zone.sensor.remove && !all.empty() && may_sense(model.box, zone, all)) near.push_back(&zone);
  }
  if (near.empty()) return;
  for_each_flight([&](const Flight& flight, const Flight* next) {
    const Stretch stretch = stretch_of(window, end, flight, next);
    const Bounds bounds = stretch.bounds();
    const bool leaps = next != nullptr && next->position != stretch.end;
    for (const SensorZone* zone : near) {
      if (may_sense(model.box, *zone, bounds)) add_passages(model.box, *zone, flight.id, stretch, events);
      if (leaps) add_leap(model.box, *zone, flight.id, stretch.end, Parabola::of(model, *next), events);
    }
  });
}

}  // namespace

std::vector<SensorEvent> sense_window(const Window& window, double end, const Tiling& tiling,
                                      const std::vector<EventRecord>* records) {
  std::vector<std::vector<SensorEvent>> by_tile(tiling.tiles().size());
  tiling.for_each_tile([&](const Tile& tile) { sense_tile(window, end, tile, records, by_tile[tile.number]); });
  std::vector<SensorEvent> events;
  for (const std::vector<SensorEvent>& part : by_tile) events.insert(events.end(), part.begin(), part.end());
  return events;
}

}  // namespace carom::exact
