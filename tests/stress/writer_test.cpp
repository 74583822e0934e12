#include "scene/writer.hpp"

#include <gmock/gmock.h>

#include "measure/summary.hpp"

namespace carom {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(SceneWriter, ItsTextGivesTheSameWorldAsTheDefinitions) {
  const ScenePlan plan{
      .world = {.size = {{30, 20}},
                .periodic = {true, false},
                .gravity = {-0.1, -0.0},
                .restitution = 0.97,
                .wall_restitution = 0.99,
                .friction = 0.1,
                .law = Law::per_axis,
                .solver = SolverKind::exact},
      .run = {.until = 3, .measure_from = 1},
      .balls = {{.position = {1.0 / 3, 2},
                 .velocity = {3, 1e-300},
                 .spin = 4,
                 .radius = 0.7,
                 .density = 1e15,
                 .restitution = 0.9,
                 .name = "\"q\\\n\x7f é",
                 .color = 0x00ff10}},
      .fills = {{.count = 60,
                 .region = Region{{0, 0}, {30, 15}},
                 .layout = Layout::hexagonal,
                 .spacing = 1.6,
                 .jitter = 0.1,
                 .velocity = {1, 0},
                 .radius = {0.4, 0.6},
                 .mass = 2,
                 .temperature = 9,
                 .seed = 5}},
      .blocks = {{.position = {9, 5}, .velocity = {1, 0}, .size = {4, 4}, .hollow = true, .mass = 7, .axis = Axis::x},
                 {.position = {9, 18}, .velocity = {-1, 0}, .size = {1, 1}, .mass = kInfinity}},
      .walls = {{.points = {{20, 1}, {24, 1}, {22, 4}},
                 .thickness = 0.2,
                 .closed = true,
                 .restitution = 0.8,
                 .friction = 0.4}},
      .pegs = {{.position = {16, 2}, .radius = 0.3}},
      .rings = {{.position = {26, 7}, .radius = 2}}};
  Engine direct(plan.world);
  direct.add(plan.walls);
  direct.add(plan.pegs);
  direct.add(plan.rings);
  direct.add(plan.balls);
  const BodyRange ids = direct.reserve_ids(plan.fills[0]);
  direct.add(plan.blocks);
  direct.add(plan.fills, {&ids, 1});
  direct.advance_to(3);

  Scene scene = load_scene({"written", scene_text(plan)});
  scene.engine.advance_to(*scene.run.until);
  EXPECT_GT(summarize(direct).collisions(), 100);
  EXPECT_EQ(summarize(scene.engine).state_hash, summarize(direct).state_hash);
  EXPECT_EQ(scene.run.measure_from, 1);
  EXPECT_EQ(scene.engine.labels().of(0).name, plan.balls[0].name);
  EXPECT_EQ(scene.engine.labels().of(0).color, plan.balls[0].color);
}

TEST(SceneWriter, LeavesOutDefaults) {
  const std::string text = scene_text({.balls = {{}}});
  EXPECT_THAT(text, HasSubstr("[[ball]]\nposition = [0.0, 0.0]\n"));
  EXPECT_THAT(text, Not(HasSubstr("radius")));
}

}  // namespace
}  // namespace carom
