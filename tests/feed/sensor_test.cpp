// Sensors, against the all-pairs simulator and against dense sampling.
#include <map>
#include <set>

#include "collision/sensing.hpp"
#include "contact/heaps.hpp"
#include "exact/solver.hpp"
#include "support/all_pairs.hpp"
#include "support/random_scene.hpp"

namespace carom::test {
namespace {

constexpr std::array kSolvers{SolverKind::exact, SolverKind::contact};

using Passage = std::tuple<double, BodyId, SensorId, bool>;

void add_passages(std::vector<Passage>& passages, std::span<const SensorEvent> events) {
  for (const SensorEvent& one : events) passages.emplace_back(one.time, one.body, one.sensor, one.entered);
  std::ranges::sort(passages);
}

/// A drain, a gate that drains, and a counting sensor of each shape, among the bodies.
void add_sensors(RandomScene& scene, stress::Dice& dice) {
  const auto some_place = [&] { return scene.flights[dice.below(std::ssize(scene.flights))].position; };
  for (int id = 0; id < 4; ++id) {
    const Bounds span = Bounds::spanning(some_place(), some_place());
    Vec2 size = span.size() * (id < 2 ? 0.4 : 1);
    if (id % 2 == 1) along(size, dice.below(2)) = 0;
    const Sensor sensor{{span.low, span.low + size}, id < 2};
    scene.model.sensors.push_back(zone_of(scene.model.box, SensorId{id}, sensor, 0));
  }
  scene.model.has_drains = true;
}

struct Sensed {
  std::vector<Passage> passages;
  std::map<Party, std::tuple<Vec2, Vec2, double>> flights;
  std::int64_t collisions = 0;
};

Sensed run_solver(const RandomScene& scene, double until, exact::Tuning tuning, int threads, int stops) {
  tuning.window *= until;
  exact::Solver solver(0, tuning);
  solver.add_flights(scene.model, scene.flights, scene.spins);
  Sensed sensed;
  const Sinks sinks{.sensors = [&](std::span<const SensorEvent> events) { add_passages(sensed.passages, events); }};
  Arena(threads).execute([&] {
    for (int stop = 1; stop <= stops; ++stop) {
      const double time = stop == stops ? until : until * stop / stops;
      while (solver.time() < time) solver.advance_window(scene.model, time, sinks);
    }
  });
  Arena(1).execute([&] {
    solver.visit_flights([&](std::span<const Flight> flights, std::span<const double> /*spins*/) {
      for (const Flight& one : flights) sensed.flights[one.id] = {one.position, one.velocity, one.time};
    });
  });
  sensed.collisions = solver.tally().pair_collisions + solver.tally().wall_collisions;
  return sensed;
}

TEST(Sensors, EveryScheduleRemovesWhatAllPairsDoesAndSeesTheSamePassages) {
  std::size_t removals = 0;
  std::size_t passages = 0;
  for (const Family family : {Family::gas, Family::lattice, Family::uneven, Family::narrow, Family::falling,
                              Family::furnished, Family::rough, Family::few}) {
    int seed = 0;
    for_each_seed(4, [&](stress::Dice& dice, const Units& /*units*/) {
      SCOPED_TRACE(name_of(family));
      RandomScene scene = random_scene(family, seed++);
      add_sensors(scene, dice);
      AllPairs probe(scene.model, scene.flights, scene.spins);
      const double until = probe.advance_to(scene.until, 3000) * 0.999;
      AllPairs reference(scene.model, scene.flights, scene.spins);
      reference.advance_to(until, 3000);
      Sensed wanted;
      for (const Flight& one : reference.flights) {
        if (is_drained(one)) wanted.passages.emplace_back(one.time, one.id, SensorId{one.touch}, true);
        if (!is_drained(one)) wanted.flights[one.id] = {one.position, one.velocity, one.time};
      }
      std::ranges::sort(wanted.passages);

      const Sensed plain = run_solver(scene, until, {}, 1, 1);
      std::vector<Passage> removed = plain.passages;
      std::erase_if(removed, [](const Passage& one) { return get<SensorId>(one) > SensorId{1}; });
      EXPECT_EQ(removed, wanted.passages);
      for (const Sensed& other : {plain, run_solver(scene, until, {.tile_bodies = 3, .window = 0.1}, 2, 1),
                                  run_solver(scene, until, {.tile_bodies = 6, .window = 0.2, .budget = 40}, 2, 1),
                                  run_solver(scene, until, {.tile_bodies = 24}, 2, 37)}) {
        EXPECT_TRUE(other.flights == wanted.flights);
        EXPECT_EQ(other.passages, plain.passages);
        EXPECT_EQ(other.collisions, plain.collisions);
      }
      removals += removed.size();
      passages += plain.passages.size() - removed.size();
    });
  }
  EXPECT_GT(removals, 200);
  EXPECT_GT(passages, 1000);
}

World random_world(stress::Dice& dice, const Units& units, SolverKind solver) {
  const bool piles = solver == SolverKind::contact && dice.one_in(2);
  World world({.size = Vec2{12, 10} * units.length,
               .periodic = {dice.one_in(2), !piles && dice.one_in(2)},
               .gravity = piles || dice.one_in(2) ? units.gravity() : Vec2{},
               .restitution = piles ? 0.5 : 1,
               .friction = piles ? 0.3 : 0,
               .solver = solver,
               .threads = 1});
  world.add(Fill{.count = dice.one_in(3) ? 8 : 40,
                 .layout = Layout::random,
                 .radius = units.length / 2,
                 .mass = units.mass,
                 .temperature = 3 * units.energy(),
                 .seed = static_cast<std::uint64_t>(dice.below(1000))});
  return world;
}

bool is_within(const World& world, const Region& region, Vec2 point) {
  return Engine::of(world).model().box.touches_in_any_image({point, point}, {region.low, region.high});
}

TEST(Sensors, AgreeAtEveryLookWithWhereTheBallsAre) {
  for (const SolverKind solver : kSolvers) {
    for_each_seed(8, [&](stress::Dice& dice, const Units& units) {
      World world = random_world(dice, units, solver);
      const Vec2 low = Vec2{dice.one_in(2) ? 0 : dice.between(-3, 8), dice.one_in(2) ? 0.5 : dice.between(-3, 2)};
      const Region region{low * units.length, (low + Vec2{dice.between(4, 7), dice.between(4, 7)}) * units.length};
      world.add(Sensor{region});
      World unwatched = world;
      std::set<BodyId> inside;
      for (const BodyId id : world.ids()) {
        if (is_within(world, region, world.body(id).position)) inside.insert(id);
      }
      std::vector<Passage> passages;
      for (int look = 1; look <= 200; ++look) {
        world.advance_to(0.04 * look * units.time);
        add_passages(passages, world.sensor_events());
        for (const SensorEvent& event : world.sensor_events()) {
          ASSERT_TRUE(event.entered ? inside.insert(event.body).second : inside.erase(event.body) == 1);
        }
        for (const BodyId id : world.ids())
          ASSERT_EQ(is_within(world, region, world.body(id).position), inside.contains(id));
      }
      unwatched.advance_to(world.time());
      std::vector<Passage> at_once;
      add_passages(at_once, unwatched.sensor_events());
      EXPECT_EQ(at_once, passages);
      EXPECT_FALSE(passages.empty());
    });
  }
}

TEST(Sensors, RemoveEachBallWhereItFirstEntersAndChangeNothingBefore) {
  for (const SolverKind solver : kSolvers) {
    for_each_seed(12, [&](stress::Dice& dice, const Units& units) {
      World world = random_world(dice, units, solver);
      const Vec2 low = Vec2{dice.between(1, 9), dice.between(-1, 1)} * units.length;
      const Region region{low, low + Vec2{dice.one_in(2) ? 0.0 : 0.01, 4} * units.length};
      World counted = world;
      counted.add(Sensor{region});
      world.add(Sensor{region, true});
      const std::int64_t count = world.body_count();
      for (World* one : {&world, &counted}) one->advance(12 * units.time);
      ASSERT_EQ(world.sensor_events().empty(), counted.sensor_events().empty());
      EXPECT_EQ(world.body_count(), count - std::ssize(world.sensor_events()));
      EXPECT_EQ(std::ssize(world.positions()), world.body_count());
      if (world.sensor_events().empty() || world.sensor_events()[0].time == 0) return;
      EXPECT_EQ(world.sensor_events()[0].body, counted.sensor_events()[0].body);
      EXPECT_NEAR(world.sensor_events()[0].time, counted.sensor_events()[0].time, 1e-9 * units.time);
    });
  }
}

TEST(Sensors, TakeABulletBeforeItReachesTheBallBehindThem) {
  for (const SolverKind solver : kSolvers) {
    World world({.solver = solver, .threads = 1});
    world.add(Ball{.velocity = {1e9, 0}});
    world.add(Ball{.position = {4.001, 0}});
    world.add(Block{.position = {0, 5}, .velocity = {10, 0}, .size = {1, 1}});
    world.add(Sensor{{{3, -kInfinity}, {3, kInfinity}}, true});
    world.advance(1);
    EXPECT_THAT(std::vector(world.ids().begin(), world.ids().end()), testing::ElementsAre(1, 2));
    EXPECT_EQ(world.body(1).velocity, Vec2{});
    ASSERT_EQ(world.sensor_events().size(), 1);
    EXPECT_NEAR(world.sensor_events()[0].time, 3e-9, 1e-22);
  }
}

// Round numbers put looks, hits and periodic sides exactly on the gates.
TEST(Sensors, CountEachLapOnceAtAGateOnAPeriodicSideOrUnderALook) {
  for (const SolverKind solver : kSolvers) {
    for (const double speed : {1.0, -1.0, 0.1 * 10, -3.0, 7.0}) {
      World world({.size = Vec2{10, 10}, .periodic = {true, false}, .solver = solver, .threads = 1});
      world.add(Ball{.position = {2.5, 5}, .velocity = {speed, 0}});
      for (const double x : {0.0, 10.0, 0.3, 5.0, -25.0}) world.add(Sensor{{{x, 0}, {x, 10}}});
      for (int look = 1; look <= 400; ++look) world.advance_to(look / 10.0);
      for (const SensorCount& count : summarize(world).sensors) {
        EXPECT_EQ(count.entered, 4 * std::abs(speed)) << count.name << " at speed " << speed;
        EXPECT_EQ(count.left, count.entered);
      }
    }
  }
}

TEST(Sensors, SeeAThrowRiseThroughThemAndFallBack) {
  for (const SolverKind solver : kSolvers) {
    World world({.gravity = {0, -2}, .solver = solver, .threads = 1});
    world.add(Ball{.velocity = {0, 4}});
    world.add(Sensor{{{-1, 3}, {1, 3}}, false, "bar"});
    world.add(Sensor{{{-1, 4.001}, {1, 5}}, true, "too high"});
    world.advance(10);
    ASSERT_EQ(world.sensor_events().size(), 4);
    EXPECT_NEAR(world.sensor_events()[0].time, 1, 1e-12);
    EXPECT_NEAR(world.sensor_events()[3].time, 3, 1e-12);
    EXPECT_NEAR(world.sensor_events()[3].velocity.y, -2, 1e-12);
  }
}

TEST(Sensors, ThatComeLaterTakeWhatIsInThemAndNotWhatHasPassed) {
  for (const SolverKind solver : kSolvers) {
    World world({.solver = solver, .threads = 1});
    world.add(Ball{.velocity = {1, 0}});
    world.add(Ball{.position = {2, 2}});
    world.advance(5);
    const SensorId drain = world.add(Sensor{{{1, -3}, {3, 3}}, true});
    world.advance(1);
    EXPECT_TRUE(world.contains(0) && !world.contains(1));
    world.remove(drain);
    world.set_velocity(0, {-1, 0});
    world.advance(10);
    EXPECT_TRUE(world.contains(0));
    EXPECT_EQ(message_of<InputError>([&] { world.remove(drain); }), "sensor 0 has been removed");
  }
}

TEST(Sensors, LetAPileSinkThroughADrainWithNoGainOfEnergy) {
  for_each_seed(4, [](stress::Dice& dice, const Units& units) {
    World world = Heap::random(dice).build(dice, units);
    world.advance(60 * units.time);
    world.add(Sensor{{{-kInfinity, 0}, Vec2{2, 2.5} * units.length}, true});
    const std::int64_t count = world.body_count();
    EXPECT_LT(expect_passive(world, dice, 30 * units.time, 40, 500 * units.energy()), 0.25);
    EXPECT_LT(world.body_count(), count);
  });
}

}  // namespace
}  // namespace carom::test
