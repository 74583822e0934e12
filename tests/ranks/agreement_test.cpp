// The solver on several ranks against one process, bit for bit. CAROM_TEST_SEEDS sets how many scenes of each family.
#include <gtest/gtest.h>

#include <cstdlib>

#include "exchange/in_process.hpp"
#include "model/halt.hpp"
#include "parallel/arena.hpp"
#include "ranks/solver.hpp"
#include "support/all_pairs.hpp"
#include "support/random_scene.hpp"

namespace carom::test {
namespace {

struct Spread {
  int ranks;
  exact::Tuning schedule;  ///< With the window as a share of the run.
  ranks::Tuning tuning;
  int stops = 1;
  int threads = 1;  ///< In each rank.
};

constexpr double kThin = 1e-3;
constexpr std::array kSpreads{
    Spread{1, {}, {}},
    Spread{2, {.tile_bodies = 12}, {.halo = kThin, .most_repairs = 0}, 3},
    Spread{2, {.tile_bodies = 4, .window = 0.15}, {.halo = kThin}, 1, 3},
    Spread{3, {.tile_bodies = 6, .window = 0.05}, {.halo = kThin}},
    Spread{5, {.tile_bodies = 100, .budget = 400}, {.halo = kThin}},
    Spread{16, {}, {.halo = kThin}},
};

/// All that a run has done, as bytes.
struct Story {
  Message events;
  Message flights;
  Message tally;
  std::vector<Party> halted;
  double time = 0;
};

void put_flight(Message& bytes, Flight flight) {
  flight.stamp = 0;
  bytes.put(flight);
}

Story run_to(exact::Solver& solver, const Model& model, double until, int stops, int threads = 1) {
  Story story;
  const auto record = [&](std::span<const EventRecord> events) {
    for (const EventRecord& event : events) {
      put_flight(story.events, event.after[0]);
      story.events.put(event.outcome.impulse);
    }
  };
  Arena(threads).execute([&] {
    try {
      for (int stop = 1; stop <= stops; ++stop) {
        const double time = stop == stops ? until : until * stop / stops;
        while (solver.time() < time) solver.advance_window(model, time, {record});
      }
    } catch (const Halt& halt) {
      story.halted = halt.parties;
    }
    solver.visit_flights_by_id(50, [&](std::span<const Flight> flights, std::span<const double> spins) {
      for (std::size_t index = 0; index < flights.size(); ++index) {
        put_flight(story.flights, flights[index]);
        story.flights.put(spins.empty() ? 0 : spins[index]);
      }
    });
  });
  const Tally& tally = solver.tally();
  story.tally.put(std::array{tally.pair_collisions, tally.wall_collisions, tally.guarded_collisions});
  story.tally.put(tally.whole_virial()).put(tally.side_impulse.value()).put(tally.work.value());
  story.time = solver.time();
  return story;
}

struct Happenings {
  std::int64_t repairs = 0;
  std::int64_t roll_backs = 0;
  std::int64_t strict_windows = 0;
  std::int64_t collisions = 0;
};

/// Returns the leader's story. The last rank begins with all bodies.
Story run_spread(const RandomScene& scene, double until, Spread spread, Happenings& happenings) {
  spread.schedule.window *= until;
  Story told;
  InProcessExchange::run(spread.ranks, [&](const Ranks& ranks) {
    ranks::Solver solver(ranks, 0, spread.schedule, {}, spread.tuning);
    if (ranks.rank() + 1 == ranks.size()) solver.add_flights(scene.model, scene.flights, scene.spins);
    Story story = run_to(solver, scene.model, until, spread.stops, spread.threads);
    if (!ranks.leads()) return;
    told = std::move(story);
    happenings.repairs += solver.rank_statistics().repairs;
    happenings.roll_backs += solver.rank_statistics().roll_backs;
    happenings.strict_windows += solver.statistics().strict_windows;
    happenings.collisions += solver.tally().pair_collisions;
  });
  return told;
}

void shoot_bullets(RandomScene& scene) {
  for (Flight& flight : scene.flights) {
    if (flight.id % 17 == 0 && scene.model.species_of(flight).shape == Shape::ball)
      flight.velocity = flight.velocity * 30;
  }
}

class RankAgreement : public testing::TestWithParam<Family> {};

TEST_P(RankAgreement, AnyRanksGiveTheBitsOfOneProcess) {
  const char* const asked = std::getenv("CAROM_TEST_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  const int seeds = asked != nullptr ? std::stoi(asked) : 4;
  Happenings happenings;
  for (int seed = 0; seed < seeds; ++seed) {
    RandomScene scene = random_scene(GetParam(), seed);
    if (seed % 4 == 1) shoot_bullets(scene);
    if (seed % 4 == 2) add_drift(scene, 4);
    // For a fair number of events, or to just past a fault.
    AllPairs scout(scene.model, scene.flights, scene.spins, scene.until);
    double until = scout.advance_to(scene.until, 1000);
    if (scout.fault != Fault::none) until = std::nextafter(until, kInfinity);
    exact::Solver alone(0, {.tile_bodies = 1000});
    alone.add_flights(scene.model, scene.flights, scene.spins);
    const Story wanted = run_to(alone, scene.model, until, 1);
    for (const Spread& spread : kSpreads) {
      if (spread.ranks > 5 && seed % 4 != 1) continue;  // So many threads mostly wait for each other.
      SCOPED_TRACE(testing::Message() << "seed " << seed << " on " << spread.ranks << " ranks");
      const Story got = run_spread(scene, until, spread, happenings);
      ASSERT_EQ(got.time, wanted.time);
      ASSERT_EQ(got.halted, wanted.halted);
      ASSERT_TRUE(got.events.bytes == wanted.events.bytes);
      ASSERT_TRUE(got.flights.bytes == wanted.flights.bytes);
      ASSERT_TRUE(got.tally.bytes == wanted.tally.bytes);
    }
  }
  EXPECT_GT(happenings.collisions, 100 * seeds);
  EXPECT_GT(happenings.repairs, 0);
  EXPECT_GT(happenings.roll_backs, 0);
  EXPECT_GT(happenings.strict_windows, 0);
}

INSTANTIATE_TEST_SUITE_P(Families, RankAgreement, testing::ValuesIn(kFamilies),
                         [](const auto& test) { return std::string(name_of(test.param)); });

}  // namespace
}  // namespace carom::test
