// Sources, and whole runs with sources, sensors and thermostats: before the judge, and across threads and restarts.
#include <fmt/format.h>
#include <unistd.h>

#include "checkpoint/checkpoint.hpp"
#include "contact/heaps.hpp"
#include "measure/summary.hpp"
#include "verify/verifier.hpp"

namespace carom::test {
namespace {

using testing::HasSubstr;

TEST(Sources, KeepToTheirRateAndTheirCount) {
  for (const double rate : {0.75, 10.0, 3000.0}) {
    World world({.threads = 2});
    world.add(Source{
        .region = Region{{0, 0}, {2000, 20}}, .rate = rate, .count = static_cast<int>(6 * rate), .velocity = {0, 9}});
    for (const double time : {0.0, 1.0, 2.0, 4.0, 8.0}) {
      world.advance_to(time);
      EXPECT_EQ(world.body_count(), std::floor(rate * std::min(time, 6.0))) << rate << " at " << time;
    }
  }
}

TEST(Sources, GiveTheirBallsTheKeysOfAFill) {
  World world({.size = Vec2{400, 400}, .threads = 1});
  world.add(Source{.rate = 1e9,
                   .count = 4000,
                   .velocity = {3, 0},
                   .spin = 2,
                   .radius = {0.2, 0.6},
                   .density = 5,
                   .temperature = 7,
                   .name = "grain",
                   .color = 0xff8000});
  world.advance(1e-5);
  ASSERT_EQ(world.body_count(), 4000);
  double radius = 0;
  double energy = 0;
  Vec2 centre;
  for (const BodyId id : world.ids()) {
    const BodyInfo ball = world.body(id);
    ASSERT_EQ(std::tuple(ball.spin, ball.name, ball.color), std::tuple(2, "grain", 0xff8000));
    ASSERT_DOUBLE_EQ(ball.mass, 5 * std::numbers::pi * ball.radius * ball.radius);
    radius += ball.radius / 4000;
    energy += ball.mass * dot(ball.velocity - Vec2{3, 0}, ball.velocity - Vec2{3, 0}) / 2 / 4000;
    centre += ball.position / 4000;
  }
  EXPECT_NEAR(radius, 0.4, 0.01);
  EXPECT_NEAR(energy, 7, 0.4);
  EXPECT_LT(length(centre - Vec2{200, 200}), 8);
  EXPECT_LT(summarize(world).max_overlap, 1e-6);
}

TEST(Sources, WaitWhileThereIsNoRoomAndThenGoOnWithNoBurst) {
  World world({.threads = 1});
  const BodyId plug = world.add(Ball{.radius = 30});
  const SourceId tap =
      world.add(Source{.region = Region{{-20, 0}, {20, 0}}, .rate = 2, .count = 50, .velocity = {0, 4}});
  world.advance(100);
  EXPECT_EQ(world.body_count(), 1);
  world.remove(plug);
  world.advance(5);
  EXPECT_EQ(world.body_count(), 10 + 4);  // It makes up for four turns of the two hundred.
  World stopped = world;
  stopped.remove(tap);
  for (World* one : {&world, &stopped}) one->advance(100);
  EXPECT_EQ(world.body_count(), 50);
  EXPECT_EQ(stopped.body_count(), 10 + 4);
}

TEST(Sources, KeepTheirRateThroughANozzleThatIsOftenBlockedForAMoment) {
  World world({.gravity = {0, -10}, .threads = 1});
  world.add(Source{.region = Region{{0, 0}, {3, 2}}, .rate = 10, .velocity = {0, -3}, .radius = {0.35, 0.5}});
  world.advance(30);
  EXPECT_NEAR(world.body_count(), 300, 3);
}

TEST(Sources, AtAnyRateOnlyKeepTheirRegionFull) {
  for (const double speed : {0.0, 1.0}) {
    World world({.threads = 1});
    world.add(Source{.region = Region{{0, 0}, {10, 3}}, .rate = 1e40, .velocity = {0, speed}});
    world.advance(30);
    EXPECT_NEAR(world.body_count() / (30 + speed * 300), 0.6, 0.2);
  }
}

/// A fountain with everything in it.
constexpr const char* kFountain = R"(
  world = {size = [30, 24], gravity = [0, -5]}
  run.until = 6
  peg = [{position = [15, 10], radius = 2}]
  block = [{position = [4, 8], size = [2, 1], mass = 3}]
  fill = [{count = 60, layout = "random", temperature = 4, spin = 1}]
  source = [{region = [[10, 18], [20, 24]], rate = 80, radius = [0.2, 0.5], velocity = [1, -6], name = "rain"},
            {region = [[1, 20], [1, 20]], rate = 3.3, count = 9, velocity = [9, 0], spin = 4, temperature = 1}]
  sensor = [{region = [[8, 0], [30, 1.5]], remove = true}, {region = [[0, 12], [30, 12]]}, {region = [[0, 0], [9, 24]]}])";

const std::vector<std::vector<std::string>>& variants() {
  static const std::vector<std::vector<std::string>> all{
      {"block=[]"},
      {"block=[]", "world.periodic=[true, true]", "thermostat={kind='andersen', temperature=9}"},
      {"world.gravity=[0, 0]", "world.restitution=0.8", "world.friction=0.2",
       "thermostat={kind='white_noise', heating=3}"},
      {"world.restitution=0.3", "world.friction=0.5", "world.rolling_friction=0.2"},
      {"world.restitution=0.4", "world.friction=0.5", "world.rolling_friction=0.1", "block=[]", "peg.0.spin=3",
       "side.bottom.oscillation={amplitude=[0, 0.1], frequency=2}"},
      {"world.drag=0.3", "world.periodic=[true, false]", "world.restitution=0.5",
       "thermostat={kind='rescale', temperature=3}"}};
  return all;
}

auto outcome_of(const Engine& engine) {
  std::vector<std::int64_t> counts{engine.next_id(), engine.body_count(), collisions_of(engine)};
  for (const SensorCount& count : engine.sensor_counts()) counts.insert(counts.end(), {count.entered, count.left});
  return std::tuple(state_hash(engine), counts, engine.tally().work.value(), engine.body_time(),
                    engine.tally().whole_virial().deviator);
}

// Without the flow, a new ball would be hot. A region across the sliding side is entered by leaps too.
TEST(Turnover, FollowsShearAndGrowth) {
  for (const std::string drive : {"shear_rate=0.5", "growth_rate=0.02"}) {
    Engine engine = scene_from(R"(
      world = {size = [30, 30], periodic = [true, true], restitution = 0.95}
      source = [{rate = 40, count = 200, temperature = 1}]
      sensor = [{region = [[0, 14], [2, 16]], remove = true}, {region = [[5, -3], [20, 3]]}])",
                               {"world." + drive})
                        .engine;
    verify::Verifier verifier(engine);
    run_until(engine, 5, std::array<Observer*, 1>{&verifier});
    EXPECT_THAT(verify::word_findings(engine, verifier.verdict()), testing::IsEmpty()) << drive;
    EXPECT_LT(totals_of(engine).temperature, 4) << drive;
    const auto unexplained = [&] {
      const SensorCount count = engine.sensor_counts()[1];
      return count.entered - count.left - std::ranges::count_if(bodies_of(engine), [](const BodyState& ball) {
               return ball.position.x >= 5 && ball.position.x <= 20 && std::abs(ball.position.y - 15) >= 12;
             });
    };
    engine.advance_to(6);
    const std::int64_t born_inside = unexplained();
    engine.advance_to(25);
    EXPECT_EQ(unexplained(), born_inside) << drive;
    EXPECT_GT(engine.sensor_counts()[1].entered, 50);
  }
}

TEST(Turnover, GivesOneResultForAnyThreadsLooksCopiesAndRestarts) {
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / fmt::format("carom-feed-{}.ckpt", getpid());
  for (const std::vector<std::string>& overrides : variants()) {
    SCOPED_TRACE(testing::PrintToString(overrides));
    const Engine unbroken = finished(load_scene({"fountain", kFountain}, {overrides, 1}));
    EXPECT_GT(unbroken.sensor_counts()[0].entered, 20);
    std::optional<Scene> broken(load_scene({"fountain", kFountain}, {overrides, 2, {.tile_bodies = 16}}));
    for (int stop = 1; stop < 24; ++stop) {
      broken->engine.advance_to(stop % 3 == 0 ? 0.25 * stop : 0.25 * stop - 0.0317);
      if (stop % 4 == 1) broken.emplace(Scene(*broken));
      if (stop < 12 || stop % 2 == 1) continue;
      broken->engine.advance_window(0.25 * stop + 0.1);
      save_checkpoint(path, *broken, {});
      broken.emplace(load_checkpoint(path, {.threads = 1 + stop / 2 % 2}).scene);
    }
    broken->engine.advance_to(6);
    EXPECT_EQ(outcome_of(broken->engine), outcome_of(unbroken));
  }
  std::filesystem::remove(path);
}

TEST(Turnover, PassesTheJudge) {
  for (const std::vector<std::string>& overrides : variants()) {
    Engine engine = scene_from(kFountain, overrides).engine;
    verify::Verifier verifier(engine);
    run_until(engine, 6, std::array<Observer*, 1>{&verifier});
    EXPECT_THAT(verify::word_findings(engine, verifier.verdict()), testing::IsEmpty())
        << testing::PrintToString(overrides);
  }
}

/// Tells the judge that each ball was removed by another sensor, and so somewhere else.
class MisplacedDrain : public verify::Verifier {
 public:
  using Verifier::Verifier;
  void sense(const Engine& engine, std::span<const SensorEvent> events) override {
    std::vector<SensorEvent> told(events.begin(), events.end());
    for (SensorEvent& event : told) event.sensor = SensorId{1};
    Verifier::sense(engine, told);
  }
};

/// Shows the judge a world from before the thermostat's last act, and so work that does not match the energy.
class MisbookedWork : public verify::Verifier {
 public:
  explicit MisbookedWork(const Engine& engine) : Verifier(engine), start_(engine) {}
  void before_actions(const Engine& /*engine*/) override { Verifier::before_actions(start_); }

 private:
  Engine start_;
};

TEST(Turnover, TheJudgeFindsABallThatVanishesOutsideItsDrainAndHeatThatIsNotBooked) {
  for (const std::string solver : {"exact", "contact"}) {
    Engine engine = scene_from(R"(
      world = {size = [20, 20], restitution = 0.9}
      thermostat = {kind = "rescale", temperature = 2}
      fill = [{count = 80, temperature = 1}]
      sensor = [{region = [[0, 0], [3, 3]], remove = true}, {region = [[30, 30], [40, 40]], remove = true}])",
                               {"run.solver=" + solver})
                        .engine;
    verify::Verifier honest(engine);
    MisplacedDrain misplaced(engine);
    MisbookedWork misbooked(engine);
    run_until(engine, 3, std::array<Observer*, 3>{&honest, &misplaced, &misbooked});
    EXPECT_TRUE(honest.verdict().passed());
    EXPECT_TRUE(misplaced.verdict().has(verify::Offence::jump));
    EXPECT_TRUE(misbooked.verdict().has(verify::Offence::energy));
  }
}

TEST(Turnover, BadValuesAreRefusedWithTheirLineAndCause) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"source = [{count = 5}]", "source.0: rate is missing"},
           {"source = [{rate = 0}]", "source.0: rate must be positive"},
           {"source = [{rate = 1, count = -1}]", "source.0: count must not be negative"},
           {"source = [{rate = 1, layout = 'random'}]", "source.0: unknown key \"layout\""},
           {"source = [{rate = 1, mass = 1, density = 1}]", "source.0: density and mass are both given"},
           {"source = [{rate = 1, region = [[5, 5], [4, 6]]}]", "source.0: region must give its lower left"},
           {"source = [{rate = 1, region = [[5, 5], [11, 6]]}]", "source.0: region reaches outside the box"},
           {"source = [{rate = 1, region = [[0, 10], [9, 10]]}]",
            "source.0: region has no room for a ball of radius 0.5 beside the top"},
           {"sensor = [{name = 'a'}]", "sensor.0: region is missing"},
           {"sensor = [{region = [[0, nan], [1, 1]]}]", "sensor.0: region must be a finite number"},
           {"sensor = [{region = [[2, 0], [1, 1]]}]", "sensor.0: region must give its lower left"},
           {"sensor = [{region = [[inf, 0], [inf, 1]]}]", "sensor.0: region lies wholly at infinity"},
           {"thermostat = {temperature = 1}", "thermostat: kind is missing"},
           {"thermostat = {kind = 'anderson'}", "thermostat: kind cannot be \"anderson\"; did you mean \"andersen\""},
           {"thermostat = {kind = 'rescale'}", "thermostat: temperature is missing"},
           {"thermostat = {kind = 'rescale', temperature = -1}", "thermostat: temperature must be positive"},
           {"thermostat = {kind = 'andersen', temperature = 1, heating = 1}", "thermostat: heating cannot go with"},
           {"thermostat = {kind = 'white_noise', temperature = 1}", "thermostat: temperature cannot go with"},
           {"thermostat = {kind = 'white_noise', heating = 1, interval = 0}",
            "thermostat: interval must be positive"}}) {
    const std::string scene = "world.size = [10, 10]\n" + text;
    EXPECT_THAT(message_of<InputError>([&] { scene_from(scene); }), HasSubstr("test.toml:2: " + cause));
  }
  EXPECT_THAT(message_of<InputError>([] { scene_from("source = [{rate = 1}]"); }),
              HasSubstr("a source needs a region"));
}

}  // namespace
}  // namespace carom::test
