// Saving, measuring and recording from C++. tests/python compares the files with those of the command.
#include <filesystem>

#include "frames/gsd_reader.hpp"
#include "library/worlds.hpp"

namespace carom::test {
namespace {

using testing::HasSubstr;

TEST(Saving, KeepsEveryIdAndRefusesWhatIsDamaged) {
  for (const SolverKind solver : {SolverKind::exact, SolverKind::contact}) {
    World world({.size = {{30, 30}}, .solver = solver});
    world.remove(world.add(Peg{.position = {5, 5}}));
    world.add(Fill{.count = 100, .temperature = 1, .name = "gas"});
    world.remove(std::array{0, 50, 99});
    world.set_color(60, 0xff0000);
    const std::string path = testing::TempDir() + "library-saved";
    world.save(path);
    World loaded = load(path).world;
    std::filesystem::remove(path);
    EXPECT_THAT(message_of<InputError>([&] { loaded.remove(99); }), HasSubstr("body 99 has been removed"));
    EXPECT_THAT(message_of<InputError>([&] { loaded.remove(FixtureId{0}); }), HasSubstr("fixture 0 has been removed"));
    EXPECT_EQ(loaded.add(Ball{.position = {15, 15}}, OnOverlap::push), 100);
    EXPECT_EQ(std::tuple(loaded.body(59).color, loaded.body(60).color, loaded.body(60).name, loaded.body(61).name),
              std::tuple(std::nullopt, 0xff0000, "gas", "gas"));
    std::string bytes = world.to_bytes();
    bytes[200] ^= 1;
    EXPECT_THAT(message_of<InputError>([&] { load_bytes(bytes); }), HasSubstr("checksum"));
    EXPECT_THAT(message_of<InputError>([&] { load_bytes("[world]"); }), HasSubstr("not a checkpoint"));
    EXPECT_THROW(world.save("/no/such/folder/world.ckpt"), OutputError);
  }
}

TEST(Unwrapped, FollowsEveryLapThroughEditsAndSaves) {
  for (const SolverKind solver : {SolverKind::exact, SolverKind::contact}) {
    World world({.size = {{10, 10}}, .periodic = {true, true}, .solver = solver});
    world.add(Fill{.count = 30, .velocity = {7, -4}, .temperature = 1});
    const auto centre = [&] {
      Vec2 sum;
      for (const Vec2 position : world.unwrapped_positions()) sum += position / 30;
      return sum;
    };
    const Vec2 start = centre();
    for (int frame = 0; frame < 100; ++frame) {
      world.advance(0.137);
      world.set_spin(frame % 30, frame);
      if (frame % 7 == 0) world = load_bytes(world.to_bytes()).world;
      ASSERT_LT(length(centre() - start - Vec2{7, -4} * world.time()), 1e-5) << frame;
    }
    world.set_position(3, {-13, 25}, OnOverlap::push);
    EXPECT_LT(length(world.unwrapped_positions()[3] - Vec2{-13, 25}), 1);
  }
}

TEST(Measure, WeighsAPileOnItsShelfAsItsContactsDo) {
  World world({.size = {{8, 20}}, .gravity = {0, -10}, .restitution = 0.2});
  const FixtureId shelf = world.add(Wall{.points = {{0, 2}, {8, 2}}, .name = "shelf"});
  world.add(Fill{.count = 30, .region = {{{0, 2}, {8, 9}}}, .layout = Layout::random, .radius = {0.4, 0.5}});
  world.advance(20);
  const Measurements means = measure(world, 1, {.tables = {"series"}, .sample_every = 0.25});
  EXPECT_NEAR(means.forces.at("shelf").y, -300, 1);
  EXPECT_THAT(means.tables.at("series")["time"], testing::ElementsAre(20, 20.25, 20.5, 20.75, 21));
  Vec2 force;
  for (const ContactInfo& contact : world.contacts()) force += contact.fixture == shelf ? contact.force : Vec2{};
  EXPECT_NEAR(force.y, 300, 3);
  EXPECT_THAT(message_of<InputError>([&] { measure(world, 1, {.tables = {"serie"}}); }), HasSubstr("series"));
  EXPECT_EQ(world.time(), 21);
}

TEST(Recorder, ShowsEachEditAndEachWorldThatItIsGiven) {
  const std::string path = testing::TempDir() + "library-frames.gsd";
  World world({.size = {{20, 20}}});
  world.add(Fill{.count = 3});
  World other = world;
  Recorder recorder(path);
  recorder.frame(world);
  world.set_radius(1, 2);
  recorder.frame(world);
  other.set_color(2, 0x123456);
  recorder.frame(other);
  recorder.close();
  EXPECT_THROW(recorder.frame(world), InputError);
  frames::GsdReader reader(path);
  std::filesystem::remove(path);
  ASSERT_EQ(reader.size(), 3);
  EXPECT_EQ(reader.frame(1).cast().radii[1], 2);
  EXPECT_EQ(reader.frame(2).cast().radii[1], 0.5);
  EXPECT_EQ(reader.frame(2).cast().colors[2], 0x123456);
}

}  // namespace
}  // namespace carom::test
