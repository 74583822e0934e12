// The example `heap`, on a smaller table.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "measure/summary.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

TEST(Examples, TheHeapIsSteeperWithMoreRollingFrictionAndThenStands) {
  const auto slope_at = [](double rolling_friction) {
    Engine engine = finished(example("heap", {fmt::format("world.rolling_friction={}", rolling_friction),
                                              "run.until=60", "wall.0.points=[[-10, 0], [10, 0]]", "source.0.count=220",
                                              "source.0.region=[[-1.5, 11], [1.5, 13]]"}));
    const std::vector<BodyState> grains = bodies_of(engine);
    EXPECT_EQ(std::ssize(grains) + summarize(engine).sensors.at(0).entered, 220);
    engine.advance_to(1000);
    const std::vector<BodyState> later = bodies_of(engine);
    EXPECT_EQ(later.size(), grains.size());
    double heights = 0;
    for (std::size_t row = 0; row < std::min(grains.size(), later.size()); ++row) {
      EXPECT_LT(length(later[row].position - grains[row].position), 1e-3);
      heights += grains[row].position.y;
    }
    // A triangle is three times as high as its centre of mass.
    return 3 * heights / static_cast<double>(grains.size()) / 10;
  };
  const double gentle = slope_at(0.02);
  EXPECT_GT(gentle, 0.25);
  EXPECT_GT(slope_at(0.3), 1.3 * gentle);
}

}  // namespace
}  // namespace carom::test
