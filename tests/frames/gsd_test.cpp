// What the command cannot make or show: spin, bodies that come and go, and damaged files.
#include <gmock/gmock.h>

#include <fstream>

#include "frames/gsd_reader.hpp"
#include "frames/gsd_writer.hpp"
#include "frames/sampler.hpp"

namespace carom::frames {
namespace {

using testing::ElementsAre;

class GsdTest : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path_); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  Frame sample(const Engine& engine) {
    Frame frame;
    sampler_.sample(engine, frame);
    return frame;
  }

  GsdReader write_and_open(const std::vector<Frame>& frames) {
    GsdWriter writer(path_);
    for (const Frame& frame : frames) writer.write(frame);
    writer.finish();
    return GsdReader(path_);
  }

 private:
  std::filesystem::path path_ = testing::TempDir() + "carom-frames-" + std::to_string(getpid()) + ".gsd";
  Sampler sampler_{"título"};
};

Engine one_ball(const WorldSettings& settings, const Ball& ball) {
  Engine engine(settings);
  engine.add(std::span(&ball, 1));
  return engine;
}

TEST_F(GsdTest, SpinComesAndGoes) {
  const Frame still = sample(one_ball({}, {}));
  Frame spinning = still;
  spinning.spins = {2.5};
  EXPECT_THAT(write_and_open({still, spinning}).frame(1).spins, ElementsAre(2.5));
  EXPECT_THAT(write_and_open({spinning, still}).frame(1).spins, ElementsAre(0));
}

TEST_F(GsdTest, BodiesAndWallsCanBeAddedBetweenFrames) {
  Engine engine = one_ball({.size = {{10, 10}}}, {.position = {1, 1}});
  const Frame first = sample(engine);
  EXPECT_EQ(sample(engine).setting, first.setting);
  engine.add(Fill{.count = 3});
  engine.remove(std::array{1, 2, 3});
  engine.add(std::vector<Ball>{{.position = {5, 5}, .radius = 2, .name = "späte", .color = 0x123456}});
  engine.add(std::vector<Wall>{{.points = {{8, 1}, {9, 1}, {9, 2}}, .closed = true}});

  GsdReader reader = write_and_open({first, sample(engine)});
  EXPECT_THAT(reader.frame(0).cast().ids, ElementsAre(0));
  const Frame second = reader.frame(1);
  EXPECT_EQ(second.scenery().title, "título");
  EXPECT_THAT(second.cast().ids, ElementsAre(0, 4));
  EXPECT_THAT(second.cast().radii, ElementsAre(0.5, 2));
  EXPECT_THAT(second.cast().colors, ElementsAre(kNoColor, 0x123456));
  EXPECT_EQ(second.cast().types[second.cast().type_ids[1]].label, "späte");
  EXPECT_THAT(second.positions, ElementsAre(Vec2{1, 1}, Vec2{5, 5}));
  ASSERT_EQ(second.scenery().walls.size(), 3U);
  EXPECT_EQ(second.scenery().walls[2].to, (Vec2{8, 1}));
}

TEST_F(GsdTest, PositionsBecomeDoublesOnceFloatsWouldLoseThem) {
  Engine engine = one_ball({}, {.position = {0.1, 0}, .velocity = {1, 0}});
  const Frame near = sample(engine);
  engine.advance_to(1e8 + 0.1);
  const Frame far = sample(engine);
  GsdReader reader = write_and_open({near, far});
  EXPECT_EQ(reader.frame(0).positions[0].x, 0.1F);
  EXPECT_EQ(reader.frame(1).positions, far.positions);
  EXPECT_EQ(reader.time(1), 1e8 + 0.1);
}

TEST_F(GsdTest, RoundingKeepsABallInsideAPeriodicBox) {
  write_and_open({sample(one_ball({.size = {{10, 10}}, .periodic = {true, true}}, {.position = {10 - 1e-12, 0}}))});
  EXPECT_THAT(GsdFile(path()).read(0, "particles/position").values, ElementsAre(std::nextafter(5.0F, 0.0F), -5, 0));
}

TEST_F(GsdTest, AFileCanBeReadAfterEveryFrameWhileItsIndexGrows) {
  Frame frame = sample(one_ball({}, {}));
  GsdWriter writer(path());
  for (frame.number = 0; frame.number < 200; ++frame.number) {
    writer.write(frame);
    GsdReader reader(path());
    ASSERT_EQ(reader.size(), frame.number + 1);
    ASSERT_EQ(reader.frame(frame.number).number, frame.number);
    ASSERT_EQ(reader.frame(frame.number / 2).number, frame.number / 2);
  }
}

TEST_F(GsdTest, DamageToAnyByteIsRefusedOrLeavesAConsistentFrame) {
  Engine engine = one_ball({.size = {{10, 10}}}, {.position = {1, 1}});
  engine.add(std::vector<Block>{{.position = {5, 5}, .size = {1, 2}}});
  write_and_open({sample(engine)});
  std::fstream file(path(), std::ios::in | std::ios::out | std::ios::binary);
  int refused = 0;
  for (std::streamoff at = 0; at < 2400; ++at) {
    const auto original = static_cast<char>(file.seekg(at).get());
    file.seekp(at).put(static_cast<char>(original ^ 0x41)).flush();
    try {
      const Frame frame = GsdReader(path()).frame(0);
      ASSERT_EQ(frame.positions.size(), frame.cast().size());
      for (const BlockShape& block : frame.cast().blocks) ASSERT_LT(block.row, frame.cast().size());
    } catch (const InputError&) {
      ++refused;
    }
    file.seekp(at).put(original).flush();
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace carom::frames
