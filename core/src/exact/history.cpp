#include "exact/history.hpp"

#include "parallel/sort.hpp"

namespace carom::exact {

Outcome replay(const Model& model, std::array<Body, 2> bodies, std::array<const Flight*, 2> after) {
  if (after[0]->id > after[1]->id) {
    std::swap(bodies[0], bodies[1]);
    std::swap(after[0], after[1]);
  }
  std::array<Flight, 2> flights{*bodies[0].tile->previous(*after[0]), *bodies[1].tile->previous(*after[1])};
  const Impact impact{after[0]->time, after[0]->touch};
  if (bodies[0].tile->log_spins.empty()) return take_event(model, flights, after[0]->partner, impact, nullptr);
  std::array spins{bodies[0].tile->log_spins[after[0]->stamp], bodies[1].tile->log_spins[after[1]->stamp]};
  return take_event(model, flights, after[0]->partner, impact, &spins);
}

void report_events(const Model& model, const Tiling& tiling, bool with_pairs, const EventSink& sink) {
  struct Birth {
    EventKey key;
    Body body;
    const Flight* flight;
  };
  std::vector<Birth> births;
  for (Tile* tile : tiling.tiles()) {
    const auto add_births = [&](std::uint32_t place) {
      for (const Flight* flight = &tile->flights[place]; flight->stamp >= 0; flight = tile->previous(*flight)) {
        if (is_drained(*flight)) continue;
        if (with_pairs || !is_body(flight->partner)) births.push_back({birth_key(*flight), {tile, place}, flight});
      }
    };
    if (with_pairs) {
      for (std::uint32_t place = 0; place < tile->size(); ++place) add_births(place);
      continue;
    }
    std::vector<std::uint32_t>& places = tile->fixed_hitters;
    std::ranges::sort(places);
    std::for_each(places.begin(), std::unique(places.begin(), places.end()), add_births);
    places.clear();
  }
  // The two flights that one hit began end up side by side.
  sort_in_parallel(births, [](const Birth& a, const Birth& b) {
    return a.key != b.key ? a.key < b.key : a.flight->id < b.flight->id;
  });

  constexpr std::size_t kBatch = 256;
  std::vector<EventRecord> records;
  for (auto birth = births.begin(); birth != births.end(); ++birth) {
    const Birth& first = *birth;
    const EventKind kind = model.kind_of(first.flight->partner);
    const Birth& second = kind == EventKind::pair ? *++birth : first;
    CAROM_ASSERT(second.key == first.key);
    if (first.body.tile->is_copy) continue;
    records.push_back({{*first.body.tile->previous(*first.flight), *second.body.tile->previous(*second.flight)},
                       {*first.flight, *second.flight},
                       replay(model, {first.body, second.body}, {first.flight, second.flight}),
                       kind});
    if (records.size() < kBatch) continue;
    sink(records);
    records.clear();
  }
  if (!records.empty()) sink(records);
}

}  // namespace carom::exact
