// Scene files: what they mean, and what is said about bad ones.
#include <gmock/gmock.h>

#include <numbers>

#include "measure/summary.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string refusal(const std::string& text, const std::vector<std::string>& overrides = {}) {
  return message_of<InputError>([&] { scene_from(text, overrides); });
}

void expect_refusals(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal(text), HasSubstr("test.toml:" + message)) << text;
}

const std::string kBall = "[[ball]]\nposition = [5, 5]\n";
const std::string kBox = "[world]\nsize = [10, 10]\n";

TEST(Scenes, IdsGoToBallsThenFillsThenBlocksAndFillsAvoidThemAll) {
  const Scene scene = scene_from(R"(
    block = [{ position = [5, 5], size = [6, 6], name = "crate", color = "#00Ff80" }]
    fill = [{ count = 20, name = "gas" }, { count = 5, radius = 0.2 }]
    ball = [{ position = [1, 1], density = 2, radius = 1, restitution = 0.25 }]
    world = { size = [10, 10], restitution = 0.5 })");
  const Engine& engine = scene.engine;
  const std::vector<BodyState> bodies = bodies_of(engine);
  ASSERT_EQ(bodies.size(), 27);
  const auto species = [&](int id) { return engine.model().species[bodies[id].species]; };
  EXPECT_DOUBLE_EQ(species(0).mass, 2 * std::numbers::pi);
  EXPECT_EQ(species(0).restitution, 0.25);
  EXPECT_EQ(species(21).radius, 0.2);
  EXPECT_EQ(species(26).shape, Shape::block);
  EXPECT_EQ(species(26).restitution, 0.5);
  EXPECT_THAT(
      (std::array{engine.name_of(0), engine.name_of(1), engine.name_of(20), engine.name_of(21), engine.name_of(26)}),
      ElementsAre("", "gas", "gas", "", "crate"));
  EXPECT_EQ(engine.labels().of(26).color, 0x00ff80);
  EXPECT_EQ(max_overlap(engine), 0);
}

TEST(Scenes, FixedGeometryAndRailsReachTheEngine) {
  const Scene scene = scene_from(R"(
    wall = [{ points = [[0, 0], [4, 0], [0, 3]], closed = true, thickness = 0.5, restitution = 0.25 }]
    peg = [{ position = [9, 9], radius = 2 }]
    ring = [{ position = [1, 2], radius = 30 }]
    block = [{ position = [-9, 0], size = [2, 4], axis = "y", hollow = true }]
    run = { measure_from = 3 })");
  const std::span<const Fixture> fixtures = scene.engine.model().fixtures.all();
  ASSERT_EQ(fixtures.size(), 3);
  EXPECT_TRUE(std::get<Wall>(fixtures[0].shape).closed);
  EXPECT_EQ(std::get<Wall>(fixtures[0].shape).thickness, 0.5);
  EXPECT_EQ(fixtures[0].surface.restitution, 0.25);
  EXPECT_EQ(std::get<Peg>(fixtures[1].shape).radius, 2);
  EXPECT_EQ(std::get<Ring>(fixtures[2].shape).position, (Vec2{1, 2}));
  EXPECT_EQ(scene.engine.model().species.at(0).mobility, (Vec2{0, 1}));
  EXPECT_EQ(scene.engine.model().species[0].shape, Shape::frame);
  EXPECT_EQ(scene.run.measure_from, 3);
}

TEST(Scenes, AFillSizesTheWorldToJustItsAreaFraction) {
  const std::string text = "[[fill]]\ncount = 50\narea_fraction = 0.4\nradius = [0.4, 0.5]\n";
  const Scene scene = scene_from(text, {"world.periodic=[true, true]"});
  const Model& model = scene.engine.model();
  double area = 0;
  for (const Species& species : model.species) area += std::numbers::pi * species.radius * species.radius;
  EXPECT_NEAR(area / (model.box.size->x * model.box.size->y), 0.4, 1e-14);
  EXPECT_THAT(scene.warnings, testing::IsEmpty());
  EXPECT_THAT(scene_from(kBox + text).warnings, ElementsAre(HasSubstr("test.toml:5: fill.0: area_fraction has no")));
}

TEST(Scenes, TheWayAFileIsSavedChangesNothing) {
  const auto hash = [](const std::string& text) { return state_hash(scene_from(text).engine); };
  const auto plain = hash("[[fill]]\ncount = 100\narea_fraction = 0.3\ntemperature = 2\n");
  EXPECT_EQ(hash("\xef\xbb\xbf[[fill]]\r\n\tcount=1e2 # it's [{\"...\r\n\r\narea_fraction = 3e-1\r\ntemperature = 2.0"),
            plain);
  const std::string dots(40, '.');
  EXPECT_EQ(
      hash("format = 1\nfill = [{count = 100, area_fraction = 0.3, temperature = 2, name = \"\\\"" + dots + "\"}]"),
      plain);
}

TEST(Scenes, OverridesReplaceAndAddValues) {
  const Scene scene =
      scene_from(kBall, {"ball.0.position.1=7", "ball.0.velocity=[1, 2]", "world.law=per_axis", "run.until=1e3",
                         "ball.0.color=#102030", "ball.0.name=Zo\u00eb", "run.until=4"});
  EXPECT_EQ(bodies_of(scene.engine)[0].position, (Vec2{5, 7}));
  EXPECT_EQ(bodies_of(scene.engine)[0].velocity, (Vec2{1, 2}));
  EXPECT_EQ(scene.engine.labels().of(0).color, 0x102030);
  EXPECT_EQ(scene.engine.name_of(0), "Zo\u00eb");
  EXPECT_TRUE(scene.engine.model().per_axis_law);
  EXPECT_EQ(scene.run.until, 4);
}

TEST(Refusals, ABadOverrideIsNamedInPlaceOfALine) {
  const std::vector<std::pair<std::string, std::string>> cases{{"ball.0.mass=-2", "ball.0: mass must be positive"},
                                                               {"ball.0.mas=2", "did you mean \"mass\""},
                                                               {"wrld.size=[9, 9]", "did you mean \"world\""},
                                                               {"ball.0.mass=1,5", "needs a number"},
                                                               {"ball.0.position.0=nan", "finite"},
                                                               {"ball.1.mass=2", "list of 1"},
                                                               {"ball.mass=2", "no index"},
                                                               {"fill.0.count=2", "has no \"fill\""},
                                                               {"ball.0.position.0.x=1", "single value"},
                                                               {"mass", "KEY=VALUE"}};
  for (const auto& [change, cause] : cases) {
    EXPECT_THAT(refusal(kBall, {change}), testing::AllOf(HasSubstr("--set " + change), HasSubstr(cause)));
  }
}

TEST(Refusals, KeysAndTypes) {
  expect_refusals({
      {kBall + "raduis = 2", R"(3: ball.0: unknown key "raduis"; did you mean "radius"?)"},
      {"[[ball]]\nPosition = [0, 0]", R"(2: ball.0: unknown key "Position"; did you mean "position"?)"},
      {kBall + "xyzzy = 2", R"(3: ball.0: unknown key "xyzzy"; the choices are position, spin, radius)"},
      {"\n[[balls]]", R"(2: unknown key "balls"; did you mean "ball"?)"},
      {kBox + "until = 3", R"(3: world: unknown key "until"; it belongs under [run])"},
      {kBall + "[[ball]]\nmass = 2", "3: ball.1: position is missing"},
      {"[ball]", "1: ball needs a list of tables, each written [[ball]]"},
      {"[[world]]", "1: world needs one table"},
      {kBall + "mass = \"2\"", R"(3: ball.0: mass needs a number, not the text "2")"},
      {kBall + "velocity = [1, 2, 3]", "3: ball.0: velocity needs two numbers"},
      {kBall + "color = \"red\"", "3: ball.0: color needs \"#rrggbb\""},
      {kBox + "periodic = true", "3: world: periodic needs a value for each axis"},
      {kBox + "law = \"per-axis\"", R"(3: world: law cannot be "per-axis"; did you mean "per_axis"?)"},
      {kBox + "[[fill]]\ncount = 2.5", "4: fill.0: count needs a whole number"},
      {kBox + "[[fill]]\ncount = 1e30", "4: fill.0: count needs a whole number below"},
      {"[[wall]]\npoints = [\n[0, 0],\n[1],\n]", "4: wall.0: points needs two numbers"},
      {"# to do\n", " is empty"},
      {kBall + "name = \u201cAda\u201d", "3: only ASCII may stand outside quotes"},
      {"format = 2\nnovelty = 1", "1: format is 2"},
      {kBall + "mass = 1,5", "3: not valid TOML"},
      {"\na = " + std::string(100, '['), "2: nesting"},
  });
}

TEST(Refusals, Values) {
  expect_refusals({
      {kBall + "velocity = [0, nan]", "3: ball.0: velocity must be a finite number"},
      {kBall + "velocity = [0, 1e200]", "3: ball.0: velocity 1e+200 is past the limit"},
      {kBall + "mass = -3", "3: ball.0: mass must be positive"},
      {kBall + "mass = inf", "3: ball.0: mass must be a finite number"},
      {kBall + "mass = 1\ndensity = 1", "4: ball.0: density and mass are both given"},
      {kBall + kBall + "radius = 0", "5: ball.1: radius must be positive"},
      {"[[ball]]\nposition = [1e20, 0]", "2: ball.0: position reaches 1e+20, too far"},
      {"[world]\nrestitution = 1.01", "2: world: restitution must be from 0 to 1"},
      {"[world]\nperiodic = [true, false]", "2: world: periodic needs a world with a size"},
      {"[run]\nuntil = -1", "2: run: until must be at least 0"},
      {kBox + "periodic = [true, true]\n" + kBall + "radius = 2.5", "6: ball.0: radius is too large"},
      {"[[block]]\nposition = [0, 0]\nsize = [1, 1]\naxis = 'x'\nvelocity = [0, 1]", "5: block.0: velocity must lie"},
      {"[[wall]]\npoints = [[0, 0]]", "2: wall.0: points must list at least two"},
      {"[[fill]]\ncount = 5", "1: fill.0: a fill needs a region, or a world with a size"},
      {kBox + "[[fill]]\nseed = 2", "3: fill.0: count or area_fraction"},
      {kBox + "[[fill]]\ncount = 5\nspacing = 0.9", "5: fill.0: spacing 0.9 would let the balls overlap"},
      {kBox + "[[fill]]\ncount = 5\nregion = [[0, 0], [11, 5]]", "5: fill.0: region reaches outside the box"},
      {"[[fill]]\narea_fraction = 30\ncount = 9", "2: fill.0: area_fraction 30 does not fit"},
      {"[[fill]]\narea_fraction = 0.2\ncount = 5e11", "3: fill.0: count 500000000000 is past the limit"},
      {"world.size = [1e9, 1e9]\n[[fill]]\narea_fraction = 0.2", "3: fill.0: area_fraction gives a count of"},
  });
}

TEST(Refusals, OverlapsAndLackOfRoom) {
  expect_refusals({
      {kBall + kBall, "4: ball.1: ball 1 at (5, 5) overlaps ball 0 by 1 (see test.toml:2)"},
      {kBox + "periodic = [true, false]\n[[ball]]\nposition = [0.1, 5]\n[[ball]]\nposition = [-0.3, 5]",
       "7: ball.1: ball 1 at (9.7, 5) overlaps ball 0 by 0.6"},
      {kBox + "[[ball]]\nposition = [5, 13]", "4: ball.0: ball 0 at (5, 13) reaches outside the box, 3.5 past the top"},
      {kBall + "[[wall]]\npoints = [[0, 5], [9, 5]]\nname = 'shelf'",
       "2: ball.0: ball 0 at (5, 5) overlaps wall 0 \"shelf\""},
      {kBall + "[[block]]\nposition = [5, 6]\nsize = [9, 9]", "4: block.0: block 1 at (5, 6) overlaps ball 0"},
      {kBox + "[[fill]]\ncount = 500", "4: fill.0: a count of 500 does not fit: the box has room for 105"},
  });
  EXPECT_EQ(refusal(kBall + "[[ball]]\nposition = [5.9999995, 5]"), "no error");
  EXPECT_THAT(refusal(kBall + "[[ball]]\nposition = [5.999998, 5]"), HasSubstr("overlaps"));
}

}  // namespace
}  // namespace carom::test
