// One physics: which solver runs, a floor underneath, or a common drift or fall, does not change the answer.
#include "contact/heaps.hpp"

namespace carom::test {
namespace {

/// The greatest difference between the velocities of two worlds, less a common one, over `speed`.
double disagreement(const World& one, const World& other, double speed, Vec2 drift = {}) {
  double worst = 0;
  for (std::size_t row = 0; row < one.velocities().size(); ++row) {
    worst = std::max(worst, length(one.velocities()[row] - other.velocities()[row] - drift) / speed);
  }
  return worst;
}

TEST(Agreement, VelocitiesAreTheExactSolversUntilChaosPartsThem) {
  for_each_seed(60, [](stress::Dice& dice, const Units& units) {
    const double speed = units.speed() * dice.octaves(1, 12);
    WorldSettings settings{.size = Vec2{12, 12} * units.length,
                           .periodic = {dice.one_in(2), false},
                           .gravity = dice.one_in(4) ? Vec2{} : units.gravity(),
                           .restitution = dice.one_in(3) ? 1 : dice.between(0.6, 1),
                           .friction = dice.one_in(2) ? 0 : dice.between(0, 1),
                           .tangential_restitution = dice.between(0, 1),
                           .contact_duration = dice.one_in(4) ? 0.1 * units.length / speed : 0,
                           .law = dice.one_in(8) ? Law::per_axis : Law::normal};
    // In the exact solver, the TC rule forgets a ball's last hit when it crosses a periodic side.
    if (settings.periodic[0]) settings.contact_duration = 0;
    const double heavier = dice.octaves(0, 6);
    const auto seed = static_cast<std::uint64_t>(dice.below(1 << 30));
    const auto run = [&](SolverKind solver) {
      settings.solver = solver;
      World world(settings);
      world.add(Wall{.points = {Vec2{2, 2} * units.length, Vec2{5, 3} * units.length}});
      world.add(Ring{.position = Vec2{9, 9} * units.length, .radius = 2 * units.length});
      world.add(
          Block{.position = Vec2{3, 8} * units.length, .size = Vec2{2, 1} * units.length, .mass = 3 * units.mass});
      for (const double mass : {units.mass, heavier * units.mass}) {
        world.add(Fill{.count = 12,
                       .layout = Layout::random,
                       .radius = {0.3 * units.length, 0.5 * units.length},
                       .mass = mass,
                       .temperature = mass * speed * speed,
                       .seed = seed + world.body_count()});
      }
      world.advance(2 * units.length / speed);
      return world;
    };
    std::optional<World> exact;
    try {
      exact = run(SolverKind::exact);
    } catch (const MotionError&) {
      return;
    }
    // Some balls have collapsed, which each solver ends in its own way.
    if (summarize(*exact).collisions() > 200) return;
    EXPECT_GT(summarize(*exact).collisions(), 10);
    EXPECT_EQ(summarize(run(SolverKind::automatic)).state_hash, summarize(*exact).state_hash);
    EXPECT_LT(disagreement(run(SolverKind::contact), *exact, speed), 0.005);
  });
}

TEST(Agreement, EnergyDecaysAsInTheExactSolver) {
  for_each_seed(4, [](stress::Dice& dice, const Units& units) {
    const double restitution = 1 - dice.octaves(-13, -7);
    const auto seed = static_cast<std::uint64_t>(dice.below(1 << 30));
    const auto loss = [&](SolverKind solver) {
      World world({.size = Vec2{60, 100} * units.length,
                   .gravity = units.gravity(),
                   .restitution = restitution,
                   .solver = solver});
      world.add(Fill{.count = 600,
                     .region = {{{}, Vec2{60, 22} * units.length}},
                     .layout = Layout::random,
                     .radius = units.length / 2,
                     .mass = units.mass,
                     .temperature = 3 * units.energy(),
                     .seed = seed});
      const double before = energy_of(world);
      world.advance(60 * units.time);
      return before - energy_of(world);
    };
    EXPECT_NEAR(loss(SolverKind::contact) / loss(SolverKind::exact), 1, 0.03) << restitution;
  });
}

TEST(Agreement, BallsInALineOnASmoothFloorMeetAsWithNoGravity) {
  for_each_seed(60, [](stress::Dice& dice, const Units& units) {
    const double speed = units.speed() * dice.octaves(-8, 20);
    const double restitution = dice.one_in(2) ? 1 : dice.between(0.5, 1);
    std::vector<Ball> balls;
    // Where unequal balls touch, rounding decides the order of their hits, and with that the result.
    const bool is_cradle = dice.one_in(2);
    double x = 20;
    for (int count = 2 + dice.below(4); count > 0; --count) {
      x += is_cradle ? 1 : 1 + dice.octaves(-12, -2);
      balls.push_back({.position = Vec2{x, 0.5} * units.length,
                       .radius = units.length / 2,
                       .mass = units.mass * (is_cradle ? 1 : dice.octaves(0, 2))});
    }
    balls[0].position.x -= units.length / 4;
    balls[0].velocity.x = speed;
    const auto run = [&](Vec2 gravity) {
      World world({.size = Vec2{50, 5} * units.length, .gravity = gravity, .restitution = restitution});
      world.add(balls);
      world.advance(2 * units.length / speed);
      return world;
    };
    const World on_floor = run(units.gravity());
    const World free = run({});
    ASSERT_EQ(summarize(on_floor).solver, SolverKind::contact);
    for (std::size_t id = 0; id < balls.size(); ++id) {
      EXPECT_NEAR(on_floor.velocities()[id].x / speed, free.velocities()[id].x / speed, 0.005) << id;
    }
  });
}

TEST(Agreement, RestingIsTheLimitOfASmallGap) {
  for_each_seed(40, [](stress::Dice& dice, const Units& units) {
    const double restitution = dice.one_in(2) ? 1 : dice.between(0, 0.95);
    const double mass = dice.one_in(2) ? 1 : dice.octaves(-3, 1);
    const double drop = dice.between(2, 20);
    const auto rebound = [&](double lift) {
      World world({.size = Vec2{4, 40} * units.length, .gravity = units.gravity(), .restitution = restitution});
      world.add(Ball{.position = Vec2{2, 0.5 + lift} * units.length, .radius = units.length / 2, .mass = units.mass});
      world.add(
          Ball{.position = Vec2{2, 1.5 + drop} * units.length, .radius = units.length / 2, .mass = mass * units.mass});
      world.advance((std::sqrt(2 * drop) + 0.05) * units.time);
      return world.velocities()[1].y / units.speed() / std::sqrt(2 * drop);
    };
    // The lifted ball may still be moving, at up to this share of the other's speed.
    const double stir = std::sqrt(0.001 / drop);
    EXPECT_NEAR(rebound(0), rebound(0.001), 0.005 + 2 * stir);
    if (restitution == 1 && mass == 1) {
      EXPECT_NEAR(rebound(0), 1 - 0.05 / std::sqrt(2 * drop), 0.005);
    }
  });
}

std::int64_t work_of(const World& world) {
  const contact::Statistics& work = contact_solver_of(world)->statistics();
  return work.substeps * world.body_count() + work.listed_contacts +
         100 * (work.hits + work.relistings + work.local_steps);
}

TEST(Agreement, ACommonDriftOrFallChangesNeitherTheMotionNorTheCost) {
  for_each_seed(8, [](stress::Dice& dice, const Units& units) {
    const bool on_floor = dice.one_in(2);
    const Vec2 drift{units.speed() * dice.octaves(3, 10), 0};
    const auto seed = static_cast<std::uint64_t>(dice.below(1 << 30));
    const auto start = [&](Vec2 velocity, Vec2 gravity) {
      World world({.size = on_floor ? std::optional(Vec2{24, 30} * units.length) : std::nullopt,
                   .periodic = {on_floor, false},
                   .gravity = gravity,
                   .restitution = 0.5,
                   .solver = SolverKind::contact});
      world.add(Fill{.count = 200,
                     .region = {{{}, Vec2{24, 14} * units.length}},
                     .layout = Layout::random,
                     .velocity = velocity,
                     .radius = units.length / 2,
                     .mass = units.mass,
                     .temperature = units.energy(),
                     .seed = seed});
      return world;
    };
    World still = start({}, on_floor ? units.gravity() : Vec2{});
    World moving = start(drift, units.gravity());
    for (World* world : {&still, &moving}) world->advance(0.3 * units.time);
    const Vec2 fall = on_floor ? Vec2{} : units.gravity() * moving.time();
    EXPECT_LT(disagreement(moving, still, units.speed(), drift + fall), 0.005);
    for (World* world : {&still, &moving}) world->advance(10 * units.time);
    EXPECT_LT(work_of(moving), 1.5 * work_of(still)) << on_floor;
  });
}

TEST(Agreement, FlushPiecesAreOneSurface) {
  for_each_seed(40, [](stress::Dice& dice, const Units& units) {
    const double speed = units.speed() * dice.octaves(-9, 10);
    const bool is_block = dice.one_in(2);
    World world({.gravity = units.gravity(), .restitution = dice.between(0, 1)});
    for (double x = -1, width = 0; x < 5; x += width) {
      width = dice.between(0.3, 2);
      if (dice.one_in(2)) {
        world.add(Wall{.points = {Vec2{x, 0} * units.length, Vec2{x + width, 0} * units.length}});
      } else {
        world.add(Block{.position = Vec2{x + width / 2, -0.5} * units.length,
                        .size = Vec2{width, 1} * units.length,
                        .mass = kInfinity});
      }
    }
    const Vec2 start = Vec2{0, 0.5} * units.length;
    const BodyId id =
        is_block ? world.add(Block{.position = start, .velocity = {speed, 0}, .size = Vec2{1, 1} * units.length})
                 : world.add(Ball{.position = start, .velocity = {speed, 0}, .radius = units.length / 2});
    world.advance(4 * units.length / speed);
    EXPECT_NEAR(world.body(id).velocity.x / speed, 1, 0.001);
    EXPECT_NEAR(world.body(id).position.y / units.length, 0.5, 0.001);
  });
}

}  // namespace
}  // namespace carom::test
