// The engine against the all-pairs simulator, bit for bit. CAROM_TEST_SEEDS sets how many scenes of each family.
#include <gtest/gtest.h>

#include <cstdlib>

#include "exact/solver.hpp"
#include "model/halt.hpp"
#include "parallel/arena.hpp"
#include "support/all_pairs.hpp"
#include "support/random_scene.hpp"

namespace carom::test {
namespace {

struct Schedule {
  exact::Tuning tuning;  ///< With the window as a share of the run.
  int threads;
  int stops;
};

constexpr std::array kSchedules{
    Schedule{{}, 1, 1},
    Schedule{{.tile_bodies = 1000, .window = 0.3}, 1, 1},
    Schedule{{.tile_bodies = 24}, 2, 7},
    Schedule{{.tile_bodies = 3, .window = 0.04}, 5, 1},
    Schedule{{.tile_bodies = 10, .window = 0.05, .budget = 20'000}, 2, 2},
    Schedule{{.tile_bodies = 6, .window = 0.2, .budget = 40}, 2, 1},
    Schedule{{.tile_bodies = 12, .window = 0.06}, 2, 90},
    Schedule{{.tile_bodies = 8, .window = 0.15}, 3, 1},
    Schedule{{.tile_bodies = 2, .window = 0.1, .budget = 1500}, 4, 3},
};

bool same_bits(double a, double b) { return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b); }
bool same_bits(Vec2 a, Vec2 b) { return same_bits(a.x, b.x) && same_bits(a.y, b.y); }
bool same_bits(const Flight& a, const Flight& b) {
  return same_bits(a.position, b.position) && same_bits(a.velocity, b.velocity) && birth_key(a) == birth_key(b) &&
         a.touch == b.touch && a.tight_hits == b.tight_hits;
}

struct Result {
  std::unique_ptr<exact::Solver> solver;
  std::vector<Flight> flights;
  std::vector<double> spins;
  std::vector<EventKey> events;
  std::vector<Vec2> impulses;
};

Result run_engine(const RandomScene& scene, double until, const Schedule& schedule) {
  exact::Tuning tuning = schedule.tuning;
  tuning.window *= until;
  Result result{std::make_unique<exact::Solver>(0, tuning), scene.flights, scene.spins};
  std::unique_ptr<exact::Solver>& solver = result.solver;
  solver->add_flights(scene.model, scene.flights, scene.spins);
  const auto record = [&](std::span<const EventRecord> events) {
    for (const EventRecord& event : events) {
      result.events.push_back(birth_key(event.after[0]));
      result.impulses.push_back(event.outcome.impulse);
    }
  };
  Arena(schedule.threads).execute([&] {
    for (int stop = 1; stop <= schedule.stops; ++stop) {
      const double time = stop == schedule.stops ? until : until * stop / schedule.stops;
      while (solver->time() < time) solver->advance_window(scene.model, time, {record});
      if (stop % 32 == 3) solver = std::make_unique<exact::Solver>(*solver);
    }
    solver->visit_flights([&](std::span<const Flight> flights, std::span<const double> spins) {
      for (const Flight& flight : flights) result.flights[flight.id] = flight;
      for (std::size_t place = 0; place < spins.size(); ++place) result.spins.at(flights[place].id) = spins[place];
    });
  });
  return result;
}

void expect_same_events(const Result& result, const AllPairs& reference) {
  for (std::size_t event = 0; event < std::min(result.events.size(), reference.events.size()); ++event) {
    const EventKey got = result.events[event];
    const EventKey wanted = reference.events[event];
    ASSERT_TRUE(got == wanted && same_bits(result.impulses[event], reference.outcomes[event].impulse))
        << "event " << event << " is " << got.low << "-" << got.high << " at " << got.time << " depth " << got.depth
        << ", not " << wanted.low << "-" << wanted.high << " at " << wanted.time << " depth " << wanted.depth;
  }
  ASSERT_EQ(result.events.size(), reference.events.size());
}

void expect_same_tally(const Model& model, const Tally& got, const AllPairs& reference) {
  Tally wanted;
  for (std::size_t event = 0; event < reference.events.size(); ++event) {
    const EventKey key = reference.events[event];
    wanted.count(model, key.low < 0 ? key.low : key.high, reference.outcomes[event]);
  }
  EXPECT_EQ(got.pair_collisions, wanted.pair_collisions);
  EXPECT_EQ(got.wall_collisions, wanted.wall_collisions);
  EXPECT_EQ(got.guarded_collisions, wanted.guarded_collisions);
  EXPECT_EQ(got.virial.value(), wanted.virial.value());
  EXPECT_EQ(got.whole_virial().deviator, wanted.whole_virial().deviator);
  EXPECT_EQ(got.side_impulse.value(), wanted.side_impulse.value());
  EXPECT_EQ(got.work.value(), wanted.work.value());
}

void expect_agreement(const RandomScene& scene, const Result& result, const AllPairs& reference) {
  ASSERT_NO_FATAL_FAILURE(expect_same_events(result, reference));
  for (std::size_t id = 0; id < scene.flights.size(); ++id) {
    ASSERT_TRUE(same_bits(result.flights[id], reference.flights[id])) << "body " << id;
  }
  EXPECT_EQ(result.spins, reference.spins);
  expect_same_tally(scene.model, result.solver->tally(), reference);
}

class Agreement : public testing::TestWithParam<Family> {
  ThreadAllowance threads_{5};
};

TEST_P(Agreement, EveryScheduleGivesTheBitsOfAllPairs) {
  const char* const asked = std::getenv("CAROM_TEST_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  const bool collapsing = GetParam() == Family::collapsing;
  const int seeds = asked != nullptr ? std::stoi(asked) : collapsing ? 8 : 16;
  exact::Statistics statistics;
  Tally tally;
  for (int seed = 0; seed < seeds; ++seed) {
    RandomScene scene = random_scene(GetParam(), seed);
    if (seed % 3 == 2) add_drift(scene, seed % 2 == 0 ? 4 : 40);
    // A first run finds how far the scene goes in a fair number of events, and without a fault.
    const std::size_t most_events = collapsing ? 20'000 : 2000;
    const double until =
        AllPairs(scene.model, scene.flights, scene.spins, scene.until).advance_to(scene.until, most_events);
    AllPairs reference(scene.model, scene.flights, scene.spins, until);
    reference.advance_to(until, most_events);
    for (const Schedule& schedule : kSchedules) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", schedule " << &schedule - kSchedules.data());
      const Result result = run_engine(scene, until, schedule);
      ASSERT_NO_FATAL_FAILURE(expect_agreement(scene, result, reference));
      statistics += result.solver->statistics();
      tally += result.solver->tally();
    }
  }
  EXPECT_GT(tally.pair_collisions, 100 * seeds);
  EXPECT_GT(statistics.undone_events, 0);
  EXPECT_GT(statistics.handed_over_hits, 0);
  EXPECT_GT(statistics.abandoned_windows, 0);
  EXPECT_GT(statistics.cut_windows, 0);
  EXPECT_GT(statistics.strict_windows, 0);
  EXPECT_GT(statistics.windows_ahead, 0);
  EXPECT_EQ(statistics.kept_sorts > 0, GetParam() != Family::sheared);
  if (GetParam() == Family::gas) {
    EXPECT_GT(statistics.restored_tiles, 0);
  }
  // These have so few hits across seams that one task takes them all.
  if (GetParam() != Family::lattice && GetParam() != Family::rows && GetParam() != Family::few) {
    EXPECT_GT(statistics.shared_joins, 0);
    EXPECT_GT(statistics.blocked_undos, 0);
  }
  if (collapsing) {
    EXPECT_GT(tally.guarded_collisions, 0);
    EXPECT_GT(statistics.rewinds, 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Families, Agreement, testing::ValuesIn(kFamilies),
                         [](const auto& test) { return std::string(name_of(test.param)); });

}  // namespace
}  // namespace carom::test
