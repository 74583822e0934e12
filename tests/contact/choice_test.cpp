// The choice of solver, the keys that come with it, and random fills.
#include <gmock/gmock.h>

#include <carom/carom.hpp>

#include "measure/summary.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kDrop = "world = { size = [9, 9], gravity = [0, -1] }\nball = [{ position = [4, 4] }]\n";

/// The solver that is in use at a time.
SolverKind kind_at(double time, const std::string& more, const std::vector<std::string>& overrides = {}) {
  Scene scene = scene_from(std::string(kDrop) + more, overrides);
  scene.engine.advance_to(time);
  return scene.engine.solver_kind();
}

std::string refusal_of(const std::string& text) {
  return message_of<InputError>([&] { scene_from(text); });
}

TEST(Choice, AutoIsExactUntilContactLasts) {
  EXPECT_EQ(kind_at(1000, ""), SolverKind::exact);
  // The bounces of a fall of 3.5 end at three times the time of that fall.
  const double end = 3 * std::sqrt(7.0);
  for (const std::string loss : {"world.restitution=0.5", "world.wall_restitution=0.5"}) {
    EXPECT_EQ(kind_at(end - 1e-3, "", {loss}), SolverKind::exact) << loss;
    EXPECT_EQ(kind_at(end + 1e-3, "", {loss}), SolverKind::contact) << loss;
    EXPECT_EQ(kind_at(100, "", {loss, "world.gravity=[0, 0]"}), SolverKind::exact) << loss;
    EXPECT_EQ(kind_at(100, "", {loss, "world.law=per_axis"}), SolverKind::contact) << loss;
    EXPECT_THAT(message_of<MotionError>([&] {
                  kind_at(100, "", {loss, "run.solver=exact"});
                }),
                HasSubstr("lasting contact"));
  }
}

TEST(Choice, ABodyThatStartsPressedOnSomethingIsInLastingContact) {
  const auto kind_for = [](const std::string& more, const std::vector<std::string>& overrides = {}) {
    return kind_at(0.01, more, overrides);
  };
  EXPECT_EQ(kind_for("wall = [{ points = [[0, 3.5], [9, 3.5]] }]"), SolverKind::contact);
  EXPECT_EQ(kind_for("wall = [{ points = [[0, 3.5], [9, 3.5]] }]", {"ball.0.velocity=[0, 1]"}), SolverKind::exact);
  EXPECT_EQ(kind_for("wall = [{ points = [[0, 4.5], [9, 4.5]] }]"), SolverKind::exact);
  EXPECT_EQ(kind_for("block = [{ position = [4, 3], size = [1, 1], axis = 'x' }]"), SolverKind::contact);
  EXPECT_EQ(kind_for("block = [{ position = [4, 3], size = [1, 1] }]"), SolverKind::exact);
  EXPECT_EQ(
      kind_for("ring = [{ position = [4, 6], radius = 2.5 }]", {"world.gravity=[0, 0]", "ball.0.velocity=[1, 0]"}),
      SolverKind::contact);
}

TEST(Choice, AWorldChangesSolverWhenALossyBallJoinsIt) {
  World world({.size = {{9, 9}}, .gravity = {0, -2}});
  world.add(Ball{.position = {2, 1.5}, .spin = 3});
  world.advance(1.5);
  EXPECT_EQ(summarize(world).solver, SolverKind::exact);
  world.add(Ball{.position = {6, 4}, .restitution = 0});
  world.advance_to(4);
  EXPECT_EQ(summarize(world).solver, SolverKind::contact);
  EXPECT_EQ(summarize(world).wall_collisions, 3);
  EXPECT_NEAR(world.positions()[0].y, 1.5, 1e-4);
  EXPECT_NEAR(world.positions()[1].y, 0.5, 1e-3);
  EXPECT_THAT(world.spins(), ElementsAre(3, 0));
}

TEST(Choice, BadKeysAreNamed) {
  EXPECT_THAT(refusal_of("[run]\ntime_step = 0"),
              AllOf(HasSubstr("test.toml:2"), HasSubstr("time_step must be positive")));
  EXPECT_THAT(refusal_of("[world]\nfriction = -1"), HasSubstr("friction must not be negative"));
  EXPECT_THAT(refusal_of("[run]\noverlap = 0.3"), AllOf(HasSubstr("test.toml:2"), HasSubstr("overlap must be from")));
  EXPECT_THAT(scene_from("run.time_step = 1").warnings, ElementsAre(HasSubstr("time_step has no effect")));
}

TEST(Friction, InTheExactSolverStopsTheSlip) {
  World world({.size = {{10, 10}}, .friction = 0.5});
  world.add(Ball{.position = {2, 1.5}, .velocity = {1, -1}});
  world.advance(2);
  const Summary end = summarize(world);
  EXPECT_EQ(end.solver, SolverKind::exact);
  EXPECT_NEAR(world.velocities()[0].x, 2.0 / 3, 1e-15);
  EXPECT_NEAR(world.spins()[0], -4.0 / 3, 1e-15);
  EXPECT_NEAR(end.kinetic_energy, 5.0 / 6, 1e-15);
}

TEST(RandomFill, IsEvenAndClearOfEverything) {
  World world({.size = {{60, 40}}, .periodic = {true, false}});
  world.add(Peg{.position = {30, 20}, .radius = 5});
  world.add(Fill{.area_fraction = 0.48, .layout = Layout::random, .radius = {0.3, 0.5}});
  EXPECT_EQ(summarize(world).max_overlap, 0);
  const auto share_left_of = [&](double x) {
    const auto count = std::ranges::count_if(world.positions(), [x](Vec2 position) { return position.x < x; });
    return static_cast<double>(count) / static_cast<double>(world.body_count());
  };
  EXPECT_NEAR(share_left_of(30), 0.5, 0.02);
  EXPECT_GT(share_left_of(0.3), 0) << "balls lie across a periodic side";
}

TEST(RandomFill, ASeedKeepsItsMeaning) {
  const std::string text = "world.size = [20, 20]\nfill = [{ count = 200, layout = 'random', radius = [0.3, 0.5] }]";
  EXPECT_EQ(state_hash(scene_from(text).engine), 8748112703482742135U);
  EXPECT_NE(state_hash(scene_from(text, {"fill.0.seed=2"}).engine), state_hash(scene_from(text).engine));
}

TEST(RandomFill, SaysWhenItRunsOutOfRoom) {
  EXPECT_THAT(refusal_of("fill = [{ count = 200, area_fraction = 0.905, layout = 'random' }]"),
              HasSubstr("does not fit at random"));
  EXPECT_THAT(refusal_of("world.size = [9, 9]\nfill = [{ count = 2, spacing = 2, layout = 'random' }]"),
              HasSubstr("spacing is for lattices"));
}

}  // namespace
}  // namespace carom::test
