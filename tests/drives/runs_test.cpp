// Whole driven runs: one hash however they are taken, books that balance, a judge who can object, and refusals.
#include <fmt/format.h>

#include <filesystem>

#include "checkpoint/checkpoint.hpp"
#include "drives/helpers.hpp"
#include "frames/gsd_reader.hpp"
#include "frames/gsd_writer.hpp"
#include "frames/sampler.hpp"
#include "scene/definitions.hpp"
#include "scene/writer.hpp"

namespace carom::test {
namespace {

using testing::HasSubstr;

const std::string kMachine = R"(
  world = {size = [40, 40], periodic = [true, false], gravity = [0, -1]}
  side.bottom = {oscillation = {amplitude = [0.2, 0.3], frequency = 0.7, phase = 1}, belt_speed = 1}
  side.top.temperature = 2
  run.until = 8
  wall = [{points = [[10, 12], [16, 12], [17, 14]], spin = 0.8, pivot = [13, 12], velocity = [1, 0], thickness = 0.2}]
  peg = [{position = [5, 22], radius = 1, oscillation = {amplitude = [2, 0], frequency = 0.3}}]
  ring = [{position = [25, 29], radius = 6, arc = [0.5, 5.5], spin = -0.6}]
  fill = [{count = 300, temperature = 1, radius = [0.3, 0.5]}])";
const std::string kSheared = R"(
  world = {periodic = [true, true], shear_rate = 0.3, restitution = 0.9}
  run.until = 8
  fill = [{count = 1500, area_fraction = 0.3, temperature = 1}])";
const std::string kGrowing = R"(
  world = {periodic = [true, true], growth_rate = 0.02, restitution = 0.98}
  run = {until = 100, until_pressure = 300}
  fill = [{count = 300, area_fraction = 0.4, temperature = 1, radius = [0.4, 0.6]}])";

struct Driven {
  const char* name;
  const std::string& text;
  std::vector<std::string> overrides;
};

class DrivenRun : public testing::TestWithParam<Driven> {
 protected:
  static Scene scene(int threads) {
    return load_scene(
        {"test.toml", GetParam().text},
        {.overrides = GetParam().overrides, .threads = threads, .tuning = {.tile_bodies = threads > 1 ? 50 : 0}});
  }
  ThreadAllowance threads_{3};
};

TEST_P(DrivenRun, PassesTheJudgeAndHasOneHashForAnyThreadsSamplingAndRestart) {
  Scene whole = scene(1);
  ASSERT_EQ(run_judged(whole), "");
  EXPECT_GT(std::abs(work_of(whole.engine)), 10);
  const double end = whole.engine.time();

  Scene part = scene(3);
  for (int stop = 1; stop <= 37; ++stop) part.engine.advance_to(end * stop / 61);
  const std::filesystem::path path = testing::TempDir() + "driven.ckpt";
  save_checkpoint(path, part, {});
  const Engine resumed = finished(load_checkpoint(path, {.threads = 2}).scene);
  std::filesystem::remove(path);
  EXPECT_EQ(resumed.time(), end);
  EXPECT_EQ(state_hash(resumed), state_hash(whole.engine));
  EXPECT_EQ(work_of(resumed), work_of(whole.engine));
}

INSTANTIATE_TEST_SUITE_P(
    Drives, DrivenRun,
    testing::Values(Driven{"exact", kMachine, {"run.solver='exact'"}},
                    Driven{"contact",
                           kMachine,
                           {"run.solver='contact'", "world.restitution=0.2", "world.friction=0.4",
                            "world.gravity=[0,-10]", "run.until=4"}},
                    Driven{"sheared", kSheared, {}}, Driven{"growing", kGrowing, {}},
                    Driven{"sheared_and_growing", kSheared, {"world.growth_rate=0.03", "world.friction=0.3"}}),
    [](const auto& test) { return test.param.name; });

TEST(UntilPressure, StopsNearThatPressureAndOnlyOnce) {
  Engine engine = finished(scene_from(kGrowing));
  ASSERT_TRUE(engine.is_at_until_pressure());
  const double time = engine.time();
  const double before = collisional_pressure(engine.model(), engine.tally());
  engine.advance_to(time + 0.01);
  EXPECT_EQ(engine.time(), time + 0.01);
  EXPECT_NEAR((collisional_pressure(engine.model(), engine.tally()) - before) / 0.01, 330, 70);
}

TEST(UntilPressure, StopsAPistonInEitherSolver) {
  for (const char* solver : kBothSolvers) {
    const Engine engine = finished(scene_from(R"(
      world.size = [40, 10]
      run = {until = 390, until_pressure = 2}
      wall = [{points = [[0, 0], [0, 10]], velocity = [0.1, 0]}]
      fill = [{count = 60, temperature = 1}])",
                                              {solver}));
    EXPECT_TRUE(engine.is_at_until_pressure()) << solver;
    EXPECT_GT(engine.time(), 150) << solver;
  }
}

TEST(UntilPressure, IsReachedEvenFromALatticeAtRest) {
  const Engine engine = finished(scene_from(R"(
    world = {size = [8, 8], periodic = [true, true], growth_rate = 0.1, restitution = 0.9}
    run.until_pressure = 1e7
    fill = [{count = 16, jitter = 0.001}])"));
  EXPECT_TRUE(engine.is_at_until_pressure());
}

/// The offences that the judge finds in a run of one scene, if he has been told of another.
verify::Verdict verdict_on(const std::string& text, const std::vector<std::string>& told,
                           const std::vector<std::string>& real) {
  verify::Verifier verifier(scene_from(text, told).engine);
  Scene scene = scene_from(text, real);
  run_until(scene.engine, *scene.run.until, std::array<Observer*, 1>{&verifier});
  return verifier.verdict();
}

TEST(TheJudgeOfDrives, SeesABatThatTheEngineDidNot) {
  const std::string text =
      "run.until = 2e-6\nball = [{position = [0, 5]}]\nwall = [{points = [[0, 0], [10, 0]], spin = 1e6}]";
  for (const char* solver : kBothSolvers) {
    EXPECT_TRUE(verdict_on(text, {solver}, {solver, "wall.0.spin=1"}).has(verify::Offence::pass_through));
  }
  EXPECT_TRUE(verdict_on(text, {"wall.0.spin=1"}, {}).has(verify::Offence::phantom_hit));
}

TEST(TheJudgeOfDrives, SeesAGapASideAGrowthOrAShearThatIsSlightlyOff) {
  const std::string exact = "run.solver='exact'";
  EXPECT_FALSE(verdict_on(kMachine, {exact, "ring.0.spin=-0.601"}, {exact}).passed());
  EXPECT_FALSE(verdict_on(kMachine, {exact, "side.bottom.oscillation.frequency=0.7001"}, {exact}).passed());
  EXPECT_TRUE(verdict_on(kGrowing, {"world.growth_rate=0.02001"}, {"run.until=2"}).has(verify::Offence::overlap));
  EXPECT_TRUE(verdict_on(kSheared, {"world.shear_rate=0.3001"}, {"run.until=2"}).has(verify::Offence::overlap));
}

TEST(TheJudgeOfDrives, SeesEnergyThatNoDriveHasPutIn) {
  for (const char* solver : kBothSolvers) {
    for (const char* drive : {"block = [{position = [0, 0], size = [1, 4], velocity = [1, 0], mass = inf}]",
                              "wall = [{points = [[0, -2], [0, 2]], velocity = [1, 0]}]"}) {
      for (const double cheat : {1.0, 1.001}) {
        Engine engine = scene_from(std::string("ball = [{position = [2, 0]}]\n") + drive, {solver}).engine;
        verify::Verifier verifier(engine);
        struct Cheat : Action {
          explicit Cheat(double by) : factor(by) {}
          [[nodiscard]] double next_time() const override { return due; }
          void act(Engine& world) override {
            world.set_velocity(0, world.body(0).velocity * factor);
            due = kInfinity;
          }
          double factor;
          double due = 4;
        } action(cheat);
        run_until(engine, 4, std::array<Observer*, 1>{&verifier}, {}, std::array<Action*, 1>{&action});
        EXPECT_EQ(verifier.verdict().has(verify::Offence::energy), cheat > 1) << solver << " " << drive;
      }
    }
  }
}

TEST(DrivenFrames, HoldEachFixtureAndRadiusAsItStands) {
  Engine engine = scene_from(R"(
    world = {size = [40, 40], growth_rate = 0.5}
    side.bottom.oscillation = {amplitude = [0, 1], frequency = 0.125}
    ball = [{position = [30, 30]}]
    wall = [{points = [[10, 10], [14, 10]], spin = 0.7853981633974483}]
    ring = [{position = [10, 25], radius = 3, arc = [0, 1], velocity = [1, 0]}])")
                      .engine;
  const std::filesystem::path path = testing::TempDir() + "driven.gsd";
  frames::GsdWriter writer(OutputTarget{path});
  frames::Sampler sampler("test");
  for (frames::Frame frame; frame.number < 3; ++frame.number) {
    engine.advance_to(static_cast<double>(frame.number));
    sampler.sample(engine, frame);
    writer.write(frame);
  }
  writer.finish();
  const frames::Frame last = frames::GsdReader(path).frame(2);
  std::filesystem::remove(path);
  EXPECT_EQ(last.cast().radii[0], 1);
  EXPECT_EQ(last.scenery().walls.front().to, (Vec2{10, 14}));
  EXPECT_EQ(last.scenery().walls[1].from, (Vec2{15, 25}));
  EXPECT_EQ(last.scenery().walls.back().to, (Vec2{40, 1}));
}

TEST(DrivenScenes, AreWrittenAsTheyWereRead) {
  const toml::table document = parse_document({"test.toml", kMachine}, {});
  const SceneDefinitions read(document);
  const std::string text = scene_text({.world = read.world,
                                       .run = read.run,
                                       .fills = read.fills.items,
                                       .walls = read.walls.items,
                                       .pegs = read.pegs.items,
                                       .rings = read.rings.items});
  EXPECT_EQ(state_hash(finished(scene_from(text))), state_hash(finished(scene_from(kMachine))));
}

TEST(DrivenScenes, BadValuesAndSenselessCombinationsAreRefusedWithTheirLine) {
  const std::string box = "world.size = [9, 9]\n";
  const std::string torus = "world.size = [9, 9]\nworld.periodic = [true, true]\n";
  const std::string wall = "[[wall]]\npoints = [[0, 0], [1, 0]]\n";
  const std::string ring = "[[ring]]\nposition = [0, 0]\nradius = 1\n";
  const std::string block = "[[block]]\nposition = [5, 5]\nsize = [1, 1]\n";
  struct Refusal {
    std::string text;
    int line;
    std::string cause;
  };
  for (const Refusal& refusal : std::vector<Refusal>{
           {box + "world.shear_rate = 1", 2, "shear_rate needs a box that is periodic"},
           {torus + "world.shear_rate = 1\nworld.gravity = [0, -1]", 3, "cannot go with gravity"},
           {torus + "world.shear_rate = 1\nrun.solver = 'contact'", 3, "shear_rate is for hard disks"},
           {fmt::format("{}world.shear_rate = 1\n{}", torus, wall), 4, "a fixture cannot go with shear_rate"},
           {"run.solver = 'contact'\nworld.growth_rate = 1", 2, "growth_rate is for hard disks"},
           {"\nworld.growth_rate = -1", 2, "must not be negative"},
           {"world.growth_rate = 1\n" + block, 2, "a block cannot go with growth_rate"},
           {"\nrun.until_pressure = 5", 2, "until_pressure needs a world with a size"},
           {box + "run.until_pressure = 0", 2, "must be positive"},
           {"\nside.left.friction = 1", 2, "side.left is a side of the box"},
           {torus + "[side.top]\ntemperature = 1", 3, "side.top is periodic"},
           {box + "[side.top]\ntemperature = -1", 3, "side.top.temperature must be positive"},
           {box + "[side.up]", 2, "unknown key \"up\""},
           {box + "[side.top]\nspin = 1", 3, "unknown key \"spin\""},
           {wall + "oscillation = 3", 3, "oscillation needs a table"},
           {wall + "oscillation = {amplitude = [0, 1]}", 3, "frequency is missing"},
           {wall + "oscillation.amplitude = [0, 1]\noscillation.frequency = -2", 4,
            "oscillation.frequency must be positive"},
           {wall + "spin = nan", 3, "spin must be a finite number"},
           {wall + "arc = [0, 1]", 3, "unknown key \"arc\""},
           {ring + "belt_speed = 1", 4, "unknown key \"belt_speed\""},
           {ring + "arc = [2, 1]", 4, "arc must rise"},
           {ring + "arc = [0, 180]", 4, "in radians"},
           {fmt::format("{}arc = [0, 1]\n{}", ring, block), 5, "an arc meets balls only"},
           {fmt::format("{}spin = 1\n{}hollow = true", wall, block), 4, "hollow block"},
           {box + "side.bottom.oscillation = {amplitude = [0, 1], frequency = 1, phase = 1.5}\nball = "
                  "[{position = [4, 1]}]",
            3, "past the bottom side"}}) {
    EXPECT_THAT(message_of<InputError>([&] { scene_from(refusal.text); }),
                testing::AllOf(HasSubstr(fmt::format("test.toml:{}:", refusal.line)), HasSubstr(refusal.cause)));
  }
  Scene frantic = scene_from("ball = [{position = [5, 5]}]\n" + wall + "spin = 1e40");
  EXPECT_THAT(message_of<InputError>([&] { frantic.engine.advance_to(1); }), HasSubstr("doubles cannot follow"));
}

TEST(WarmWall, OnABeltHoldsABallInAWedgeAsALastingContact) {
  const std::string wedge = R"(
    world = {size = [20, 10]}
    side.bottom = {temperature = 0.2, belt_speed = 5}
    wall = [{points = [[2, 4], [15, 0]]}]
    ball = [{position = [4, 1], velocity = [1, -1]}]
    run = {until = 20}
  )";
  const std::string stop = message_of<MotionError>([&] { finished(scene_from(wedge, {"run.solver=exact"})); });
  EXPECT_TRUE(stop.starts_with("lasting contact")) << stop;
  EXPECT_EQ(finished(scene_from(wedge)).time(), 20);
}

}  // namespace
}  // namespace carom::test
