#include "checkpoint/checkpoint.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "checkpoint/container.hpp"
#include "checkpoint/records.hpp"
#include "measure/pressure.hpp"
#include "measure/rates.hpp"
#include "measure/summary.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string bytes_of(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

class Checkpoint : public testing::Test {
 protected:
  void TearDown() override { fs::remove(path_); }

  [[nodiscard]] const fs::path& path() const { return path_; }

  [[nodiscard]] std::string saved(const Scene& scene) const {
    save_checkpoint(path_, scene, {});
    return bytes_of(path_);
  }

  [[nodiscard]] Scene reloaded(const Scene& scene, const SceneOptions& options = {}) const {
    save_checkpoint(path_, scene, {});
    return load_checkpoint(path_, options).scene;
  }

  [[nodiscard]] std::string refusal_of(const std::string& bytes) const {
    std::ofstream(path_, std::ios::binary) << bytes;
    return message_of<InputError>([&] { load_checkpoint(path_); });
  }

 private:
  fs::path path_ = fs::temp_directory_path() / fmt::format("carom-test-{}.ckpt", getpid());
};

constexpr const char* kFurnished = R"(
  world.size = [40, 30]
  wall = [{ points = [[5, 5], [12, 8], [15, 4]], thickness = 0.2, name = "roof" }]
  peg = [{ position = [30, 8], radius = 1, restitution = 1 }]
  ring = [{ position = [20, 22], radius = 3 }]
  ball = [{ position = [35, 25], velocity = [-40, 3], radius = 1, name = "bullet", color = "#ff0000" }]
  block = [{ position = [8, 22], size = [5, 4], hollow = true, mass = 9 },
           { position = [25, 14], size = [2, 1], axis = "x", velocity = [1, 0] }]
  fill = [{ count = 250, radius = [0.3, 0.5], layout = "random", temperature = 2 }])";

using Overrides = std::vector<std::string>;

const std::vector<Overrides>& features() {
  static const std::vector<Overrides> all{
      {},
      {"world.periodic=[true, true]", "world.restitution=0.7"},
      {"world.periodic=[true, false]", "world.gravity=[0, -1]"},
      {"world.friction=0.4", "world.tangential_restitution=0.5", "fill.0.spin=1"},
      {"world.wall_restitution=0.8", "block.1.mass=inf", "block.1.velocity=[0.2, 0]"},
      {"run.solver=exact", "world.restitution=0.2", "world.contact_duration=0.01"},
      {"run.solver=exact", "world.law=per_axis"},
      {"run.solver=contact", "world.gravity=[0, -10]", "world.restitution=0.2", "world.friction=0.5"}};
  return all;
}

TEST_F(Checkpoint, ARunStoppedAnywhereEndsInTheSameBytes) {
  constexpr double kEnd = 2.7;
  for (const std::string solver : {"exact", "contact"}) {
    for (Overrides overrides : features()) {
      if (!overrides.empty() && overrides[0].starts_with("run.solver") && !overrides[0].ends_with(solver)) continue;
      overrides.push_back("run.solver=" + solver);
      SCOPED_TRACE(testing::PrintToString(overrides));
      Scene unbroken = scene_from(kFurnished, overrides);
      std::optional<Scene> broken(reloaded(unbroken));
      unbroken.engine.advance_to(kEnd);
      for (int stop = 1; stop <= 6; ++stop) {
        broken->engine.advance_to(0.37 * stop);
        if (stop % 2 == 0) broken->engine.advance_window(0.37 * (stop + 1));  // As a signal would stop it.
        broken.emplace(reloaded(*broken, {.threads = 1 + stop / 2 % 2}));
      }
      broken->engine.advance_to(kEnd);
      EXPECT_GT(collisions_of(broken->engine), 100);
      EXPECT_EQ(state_hash(broken->engine), state_hash(unbroken.engine));
      EXPECT_TRUE(saved(*broken) == saved(unbroken));
    }
  }
}

TEST_F(Checkpoint, APileOfManyTilesKeepsItsWarmStarts) {
  Scene pile = scene_from(R"(
    world = { size = [200, 40], gravity = [0, -10], restitution = 0, friction = 0.5 }
    fill = [{ count = 4000, layout = "hexagonal", spacing = 1 }])");
  pile.engine.advance_to(0.13);
  Scene resumed = reloaded(pile, {.threads = 1});
  for (Scene* scene : {&pile, &resumed}) scene->engine.advance_to(0.25);
  EXPECT_EQ(state_hash(resumed.engine), state_hash(pile.engine));
}

TEST_F(Checkpoint, ARunCanStopWithinAnInstant) {
  Scene unbroken = example("cradle");
  Scene broken = load_scene(find_scene("cradle"), {.tuning = {.budget = 2}});
  while (collisions_of(broken.engine) < 3) broken.engine.advance_window(*broken.run.until);
  const Engine end = finished(std::move(unbroken));
  ASSERT_LT(collisions_of(broken.engine), collisions_of(end));
  const Engine resumed = finished(reloaded(broken));
  EXPECT_EQ(collisions_of(resumed), collisions_of(end));
  EXPECT_EQ(state_hash(resumed), state_hash(end));
}

TEST_F(Checkpoint, IdsMayHaveGaps) {
  Scene scene = scene_from("world.size = [9, 9]\nball = [{ position = [1, 1] }]");
  scene.engine.reserve_ids(Fill{.count = 3'000'000});
  scene.engine.add(std::vector{Ball{.position = {5, 5}, .name = "last"}});
  scene.engine.prepare();
  const Engine engine = reloaded(scene).engine;
  EXPECT_EQ(engine.body_count(), 2);
  EXPECT_EQ(bodies_of(engine).back().id, 3'000'001);
  EXPECT_EQ(engine.name_of(3'000'001), "last");
}

TEST_F(Checkpoint, FixturesKeepTheirIdsAndNumbers) {
  Scene scene = scene_from(kFurnished, {"world.friction=0.3"});
  scene.engine.advance_to(1);
  scene.engine.remove(FixtureId{1});
  scene.engine.add(std::vector{Peg{.position = {30, 8}}});
  scene.engine.prepare();
  Scene resumed = reloaded(scene);
  for (Scene* each : {&scene, &resumed}) {
    EXPECT_EQ(each->engine.model().fixtures.all().back().number, 1);
    each->engine.remove(FixtureId{2});
    EXPECT_EQ(each->engine.add(std::vector{Peg{.position = {-9, -9}}}), FixtureId{4});
    each->engine.advance_to(3);
  }
  EXPECT_TRUE(saved(resumed) == saved(scene));
}

TEST(Keys, OneThatIsAbsentKeepsItsDefaultAndOneThatIsUnknownIsRefused) {
  const auto read = [](const std::string& key) {
    const std::string bytes =
        checkpoint::bytes_of(std::vector{checkpoint::KeyRecord{key, checkpoint::bytes_of(std::optional(0.25))}});
    return checkpoint::Decoder(bytes).next<Peg>();
  };
  EXPECT_EQ(read("friction").friction, 0.25);
  EXPECT_EQ(read("friction").radius, 0.5);
  EXPECT_THAT(message_of<checkpoint::Unreadable>([&] { read("later"); }), HasSubstr(R"(does not know: "later")"));
}

TEST_F(Checkpoint, ANewRestitutionSparesBodiesThatHaveTheirOwn) {
  const Scene scene = scene_from(R"(
    world.size = [9, 9]
    run.until = 1
    ball = [{ position = [1, 1], velocity = [-1, 0] }, { position = [1, 5], velocity = [-1, 0], restitution = 1 }])");
  const auto bodies = bodies_of(finished(reloaded(scene, {.overrides = {"world.restitution=0.5"}})));
  EXPECT_EQ(bodies[0].velocity.x, 0.5);
  EXPECT_EQ(bodies[1].velocity.x, 1);
  const auto refusal = [&](const std::string& change) {
    return message_of<InputError>([&] { load_checkpoint(path(), {.overrides = {change}}); });
  };
  EXPECT_THAT(refusal("world.restitution=2"), HasSubstr("from 0 to 1"));
  EXPECT_THAT(refusal("world.gravity=[0, 1]"), HasSubstr("can change only"));
}

TEST_F(Checkpoint, LossUnderGravityBringsInTheContactSolver) {
  const Scene scene = example("atmosphere");
  Scene lossy = reloaded(scene, {.overrides = {"world.restitution=0.2"}});
  while (lossy.engine.solver_kind() == SolverKind::exact && lossy.engine.time() < 100) lossy.engine.advance_window(100);
  EXPECT_EQ(lossy.engine.solver_kind(), SolverKind::contact);
}

TEST_F(Checkpoint, EveryCutAndEveryAlteredByteIsRefused) {
  const std::string whole = saved(example("two-balls"));
  for (std::size_t at = 0; at < whole.size(); ++at) {
    EXPECT_THAT(refusal_of(whole.substr(0, at)), HasSubstr("cut short")) << at;
    std::string altered = whole;
    altered[at] = static_cast<char>(altered[at] ^ 4);
    EXPECT_THAT(refusal_of(altered), HasSubstr(at < 8    ? "not a checkpoint"
                                               : at < 12 ? "newer format"
                                                         : "altered"))
        << at;
  }
  EXPECT_THAT(refusal_of(whole + "\n"), HasSubstr("altered"));
}

TEST_F(Checkpoint, AnUnknownSectionIsSkipped) {
  const std::string whole = saved(example("two-balls"));
  checkpoint::Encoder section;
  section(std::string("news"), std::string("of a later version"));
  const std::string longer = whole.substr(0, 12) + std::string(section.bytes()) + whole.substr(12, whole.size() - 20);
  checkpoint::Encoder checksum;
  checksum(checkpoint::checksum_of(longer));
  EXPECT_EQ(refusal_of(longer + std::string(checksum.bytes())), "no error");
}

/// The figures are those that the run which wrote the files printed.
TEST(Format1, AnExactRunOpensAndGoesOn) {
  auto [scene, state] = load_checkpoint(CAROM_FORMAT_1 "/exact.ckpt");
  EXPECT_EQ(state_hash(scene.engine), 0xb25f02bae35351b8);
  EXPECT_EQ(scene.engine.name_of(0), "bullet");
  EXPECT_EQ(state.initial_energy, 478.4310482480154);
  EXPECT_EQ(state.distances.value().samples, 4);
  EXPECT_EQ(state.displacements.value().tracks.size(), 62U);
  PressureMeter pressure(scene.run.measure_from, state.pressure);
  RateMeter rates(scene.engine, scene.run.measure_from, scene.run.side_forces, state.rates);
  run_until(scene.engine, *scene.run.until, std::array<Observer*, 2>{&pressure, &rates});
  EXPECT_EQ(collisions_of(scene.engine), 147);
  EXPECT_NEAR(summarize(scene.engine).kinetic_energy, 150.664838091, 1e-6);
  EXPECT_NEAR(pressure.estimate(scene.engine).value().mean, 1.215941844, 1e-6);
  EXPECT_NEAR(rates.estimate(scene.engine).value().forces.at(2).y, -9.755017132, 1e-6);
}

/// The first release wrote it from pile.toml beside it, within a step.
TEST(Format1, APileAtRestStaysAtRest) {
  Engine engine = load_checkpoint(CAROM_FORMAT_1 "/pile.ckpt").scene.engine;
  const std::vector<BodyState> before = bodies_of(engine);
  for (int look = 0; look < 100; ++look) {
    engine.advance_to(engine.time() + 0.02);
    ASSERT_LT(summarize(engine).temperature, 1e-4);
    ASSERT_LT(summarize(engine).max_overlap, 0.02);
  }
  // Two balls were rolling in hollows, and go on.
  for (const BodyState& body : bodies_of(engine)) {
    EXPECT_LT(length(body.position - before[body.id].position - before[body.id].velocity * 2), 1e-3);
  }
}

TEST(Format1, AContactRunOpensAndGoesOn) {
  auto [scene, state] = load_checkpoint(CAROM_FORMAT_1 "/contact.ckpt");
  EXPECT_EQ(state_hash(scene.engine), 0x6b8ea8cab5644afdU);
  EXPECT_EQ(collisions_of(scene.engine), 132);
  const RateMeter rates(scene.engine, scene.run.measure_from, scene.run.side_forces, state.rates);
  EXPECT_NEAR(rates.estimate(scene.engine).value().forces.at(2).y, -3.540073958, 1e-9);
  const Summary end = summarize(finished(std::move(scene)));
  EXPECT_EQ(end.solver, SolverKind::contact);
  EXPECT_NEAR(end.kinetic_energy, 159, 12);  // A later solver may take other steps.
}

}  // namespace
}  // namespace carom::test
