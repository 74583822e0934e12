// One benchmark for each stage, on one tile of the gas, at the sizes that a window brings. The tile stays in the
// cache and the branch predictor learns the data, so these show the best that a stage can do.
#include <benchmark/benchmark.h>
#include <tsl/robin_map.h>

#include "batch/ball_batch.hpp"
#include "colouring/first_colour.hpp"
#include "exact/calendar.hpp"
#include "exact/fresh_flights.hpp"
#include "exact/neighbours.hpp"
#include "exact/solver.hpp"
#include "scenes.hpp"

namespace carom::bench {
namespace {

constexpr std::size_t kRound = 32;

/// A sorted tile, and the pairs that touch in its window.
struct GasTile {
  GasTile() {
    scene.engine.advance_to(window.start);
    scene.engine.execute([&] {
      scene.engine.solver_as<exact::Solver>()->visit_flights([&](std::span<const Flight> flights, auto /*spins*/) {
        tile.flights.insert(tile.flights.end(), flights.begin(), flights.end());
      });
    });
    tile.sort(window, {}, scratch);
    const std::span<const Candidate> found = filter.find_pairs(tile.grid, tile.proxies, tile.margin);
    pairs.assign(found.begin(), found.end());
  }

  Scene scene = load("gas", {with_count(4096)}, 1);
  const Model& model = scene.engine.model();
  exact::Window window{model, 5, 5.35, {}};
  exact::Tile tile;
  exact::SortScratch scratch;
  Filter filter;
  std::vector<Candidate> pairs;
};

void count_items(benchmark::State& state, std::size_t items) {
  state.counters["per_item"] = {static_cast<double>(items),
                                benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

void count_vectors(benchmark::State& state, const Filter& filter, std::size_t items) {
  count_items(state, items);
  state.counters["vectors_per_item"] = {static_cast<double>(filter.vectors_tested()) / static_cast<double>(items),
                                        benchmark::Counter::kAvgIterations};
}

void broadphase_sort(benchmark::State& state) {
  GasTile gas;
  while (state.KeepRunning()) gas.tile.sort(gas.window, {}, gas.scratch);
  count_items(state, gas.tile.size());
}

void narrowphase_first_pairs(benchmark::State& state) {
  GasTile gas;
  const exact::Tile& tile = gas.tile;
  while (state.KeepRunning()) benchmark::DoNotOptimize(gas.filter.find_pairs(tile.grid, tile.proxies, tile.margin));
  count_vectors(state, gas.filter, tile.size());
}

void narrowphase_new_flights(benchmark::State& state) {
  GasTile gas;
  exact::Tile& tile = gas.tile;
  for (Flight& flight : tile.flights) begin_flight(gas.model, flight, {gas.window.start, 0, kNobody, flight.id}, 0);
  exact::FreshFlights fresh;
  QueryBatch batch;
  batch.make_room(2 * kRound);
  const std::size_t rounds = tile.grid.size() / (2 * kRound);
  while (state.KeepRunning()) {
    for (std::uint32_t round = 0, n = 0; round < rounds; ++round) {
      // An odd stride visits places all over the tile, as hits do.
      for (batch.size = 0; batch.size < 2 * kRound; ++n) batch.add(n * 997 % tile.grid.size(), Query::kNoPlace);
      fresh.publish(gas.window, tile, batch);
      gas.filter.add_batch(tile.grid, tile.proxies, tile.margin, batch);
      benchmark::DoNotOptimize(gas.filter.answer_queries(tile.proxies));
    }
  }
  count_vectors(state, gas.filter, rounds * 2 * kRound);
}

void narrowphase_impacts(benchmark::State& state) {
  const GasTile gas;
  exact::Neighbours neighbours;
  while (state.KeepRunning()) {
    neighbours.time(gas.model, gas.tile.flights, gas.pairs, gas.window.end);
    benchmark::DoNotOptimize(neighbours.hits());
  }
  count_items(state, gas.pairs.size());
}

PairKey key_of(Candidate pair) { return {static_cast<Party>(pair.first), static_cast<Party>(pair.second)}; }

// Each hit is looked up, entered, read through the calendar and erased.
void pair_set(benchmark::State& state) {
  const GasTile gas;
  PairSet<exact::Calendar::State> hits;
  std::vector<PairSet<exact::Calendar::State>::Handle> calendar;
  while (state.KeepRunning()) {
    calendar.clear();
    for (const Candidate pair : gas.pairs) {
      if (hits.find(key_of(pair), [](const exact::Calendar::State&) { return true; }) ==
          PairSet<exact::Calendar::State>::kNone) {
        calendar.push_back(hits.insert(key_of(pair), {}));
      }
    }
    for (const auto handle : calendar) {
      benchmark::DoNotOptimize(hits[handle].time);
      hits.erase(handle);
    }
  }
  count_items(state, gas.pairs.size());
}

// The same on a proven flat table, whose entries move, so that the calendar has to hold keys.
void pair_set_as_robin_map(benchmark::State& state) {
  const GasTile gas;
  struct Hash {
    std::size_t operator()(std::uint64_t key) const { return key * 0x9e3779b97f4a7c15 >> 32; }
  };
  tsl::robin_map<std::uint64_t, exact::Calendar::State, Hash> hits;
  std::vector<std::uint64_t> calendar;
  while (state.KeepRunning()) {
    calendar.clear();
    for (const Candidate pair : gas.pairs) {
      const auto key = std::bit_cast<std::uint64_t>(pair);
      if (hits.try_emplace(key).second) calendar.push_back(key);
    }
    for (const std::uint64_t key : calendar) {
      const auto hit = hits.find(key);
      benchmark::DoNotOptimize(hit->second.time);
      hits.erase(hit);
    }
  }
  count_items(state, gas.pairs.size());
}

void colouring(benchmark::State& state) {
  const GasTile gas;
  std::vector<Link> links;
  for (std::size_t n = 0; n < gas.pairs.size() / kRound * kRound; ++n) {
    const Candidate pair = gas.pairs[n * 997 % gas.pairs.size()];
    links.push_back({pair.first, pair.second});
  }
  std::vector<FirstColour::Mark> marks(gas.tile.size());
  FirstColour colours;
  while (state.KeepRunning()) {
    for (std::size_t first = 0; first < links.size(); first += kRound) {
      benchmark::DoNotOptimize(colours.choose(std::span(links).subspan(first, kRound), marks, std::less<>()));
    }
  }
  count_items(state, links.size());
}

void batch_update(benchmark::State& state) {
  GasTile gas;
  std::vector<Flight>& flights = gas.tile.flights;
  BallBatch batch;
  Tally tally;
  while (state.KeepRunning()) {
    for (std::size_t first = 0; first + 1 < flights.size(); first += 2) {
      batch.add(gas.model, flights[first], flights[first + 1], {gas.window.end, 0}, tally);
    }
    batch.flush(gas.model, tally);
  }
  count_items(state, flights.size() / 2);
}

BENCHMARK(broadphase_sort);
BENCHMARK(narrowphase_first_pairs);
BENCHMARK(narrowphase_new_flights);
BENCHMARK(narrowphase_impacts);
BENCHMARK(pair_set);
BENCHMARK(pair_set_as_robin_map);
BENCHMARK(colouring);
BENCHMARK(batch_update);

}  // namespace
}  // namespace carom::bench
