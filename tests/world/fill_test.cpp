// Fills: they fit whenever a lattice can hold them, avoid what is there, and have just the temperature asked for.
#include <gmock/gmock.h>

#include <carom/carom.hpp>

#include "base/random.hpp"
#include "measure/summary.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

/// The balls of diameter 1 in the plain hexagonal packing whose rows lie along `width`.
std::int64_t close_packed(double width, bool wraps_along, double height, bool wraps_across) {
  const double row_pitch = std::numbers::sqrt3 / 2;
  auto rows = static_cast<std::int64_t>((height - 1) / row_pitch) + 1;
  if (wraps_across) rows = std::max(rows, 2 * static_cast<std::int64_t>(height / (2 * row_pitch)));
  const auto in_even_row = static_cast<std::int64_t>(width);
  const auto in_odd_row = wraps_along ? in_even_row : static_cast<std::int64_t>(width - 0.5);
  return (rows + 1) / 2 * in_even_row + rows / 2 * in_odd_row;
}

std::int64_t room_named_in_refusal(World& world, Fill fill) {
  fill.count = 50'000;
  const std::string message = message_of<InputError>([&] { world.add(fill); });
  return std::stoll(message.substr(message.find("room for ") + 9));
}

TEST(Fills, FitWheneverASquareOrHexagonalPackingDoes) {
  for (int trial = 0; trial < 400; ++trial) {
    const std::array periodic{trial % 2 == 1, trial % 4 >= 2};
    Vec2 size = Vec2{2.1, 2.1} + Draws(3, Draws::Purpose::shift, trial).in_square() * (trial < 200 ? 6 : 40);
    if (trial % 5 == 0) size = {std::ceil(size.x), std::ceil(size.y)};
    SCOPED_TRACE(testing::Message() << "trial " << trial << ", " << size.x << " x " << size.y);
    World world({.size = size, .periodic = periodic});
    const std::int64_t room = room_named_in_refusal(world, {});
    EXPECT_GE(room, std::floor(size.x) * std::floor(size.y));
    EXPECT_GE(room, close_packed(size.x, periodic[0], size.y, periodic[1]));
    EXPECT_GE(room, close_packed(size.y, periodic[1], size.x, periodic[0]));
    EXPECT_THROW(world.add(Fill{.count = room + 1}), InputError);
    for (const std::int64_t count : {room, room - 1, room * 9 / 10, room / 3}) {
      World filled = world;
      filled.add(Fill{.count = count});
      EXPECT_EQ(filled.body_count(), count);
      EXPECT_LT(summarize(filled).max_overlap, 1e-11);
    }
  }
}

TEST(Fills, AvoidEverythingAndTheRoomThatTheyNameIsThere) {
  World furnished({.size = {{60, 50}}, .periodic = {true, false}});
  furnished.add(Wall{.points = {{5, 5}, {30, 12}, {55, 3}}, .thickness = 1});
  furnished.add(Peg{.position = {0, 20}, .radius = 3});
  furnished.add(Ring{.position = {15, 30}, .radius = 8});
  furnished.add(Ball{.position = {58, 38}, .radius = 9});
  furnished.add(Block{.position = {35, 20}, .size = {12, 5}});
  furnished.add(Block{.position = {36, 38}, .size = {14, 14}, .hollow = true});
  furnished.add(Fill{.count = 100, .radius = 0.8});
  for (const Layout layout : {Layout::lattice, Layout::square, Layout::hexagonal}) {
    for (const auto spacing : {std::optional<double>(), std::optional(1.3)}) {
      Fill fill{.layout = layout, .spacing = spacing, .jitter = 0.1, .radius = {0.3, 0.5}};
      const std::int64_t room = room_named_in_refusal(furnished, fill);
      EXPECT_GT(room, 700);
      for (const std::int64_t count : {room, room / 2}) {
        World world = furnished;
        fill.count = count;
        world.add(fill);
        EXPECT_LT(summarize(world).max_overlap, 1e-11);
      }
    }
  }
}

TEST(Fills, SpreadOverTheRegionOrStackFromItsBottom) {
  const Region region{{10, 20}, {14, 24}};
  World spread;
  spread.add(Fill{.count = 4, .region = region, .radius = 0.1});
  EXPECT_THAT(spread.positions(), testing::ElementsAre(Vec2{11, 21}, Vec2{13, 21}, Vec2{11, 23}, Vec2{13, 23}));
  World stacked;
  stacked.add(Fill{.count = 4, .region = {{{0, 0}, {4.5, 1e12}}}, .spacing = 1.5});
  EXPECT_THAT(stacked.positions(),
              testing::ElementsAre(Vec2{0.75, 0.75}, Vec2{2.25, 0.75}, Vec2{3.75, 0.75}, Vec2{0.75, 2.25}));
  EXPECT_EQ(spread.add(Fill{.area_fraction = 0.25, .region = {{{0, 0}, {10, 10}}}}).count, 32);
}

TEST(Fills, HaveExactlyTheirTemperatureAndNoMomentumButTheirDrift) {
  for (const bool periodic : {false, true}) {
    World world({.size = {{100, 100}}, .periodic = {periodic, periodic}});
    world.add(Fill{.count = 777, .radius = {0.2, 1}, .density = 3, .temperature = 2.5});
    EXPECT_NEAR(summarize(world).temperature, 2.5, 1e-13);
    EXPECT_LT(length(summarize(world).momentum), 1e-11);
    world.add(Fill{.count = 10, .velocity = {1, -2}, .mass = 4, .temperature = 1});
    EXPECT_LT(length(summarize(world).momentum - Vec2{40, -80}), 1e-11);
  }
}

TEST(Fills, HaveMaxwellsSpeedsAndUniformRadii) {
  constexpr int kCount = 100'000;
  World world({.size = {{1000, 1000}}});
  world.add(Fill{.count = kCount, .radius = {0.25, 0.75}, .temperature = 1});
  double mean_speed = 0;
  double mean_fourth = 0;
  for (const Vec2 velocity : world.velocities()) {
    mean_speed += length(velocity) / kCount;
    mean_fourth += std::pow(velocity.x, 4) / kCount;
  }
  EXPECT_NEAR(mean_speed, std::sqrt(std::numbers::pi / 2), 0.002);
  EXPECT_NEAR(mean_fourth, 3, 0.1);
  const auto& species = Engine::of(world).model().species;
  EXPECT_NEAR(std::ranges::count_if(species, [](const Species& one) { return one.radius < 0.35; }), kCount / 5.0, 400);
}

TEST(Fills, TheLogarithmIsGoodToAFewRoundings) {
  for (int index = 0; index < 10'000; ++index) {
    const double x = std::ldexp(Draws(1, Draws::Purpose::radius, index).in_square().x, -(index % 100));
    ASSERT_NEAR(portable_log(x), std::log(x), 1e-15 * std::abs(std::log(x)));
  }
}

TEST(PortableMath, AgreesWithTheSystemToAFewRoundings) {
  for (int index = 0; index < 10'000; ++index) {
    const double x = 2 * Draws(1, Draws::Purpose::radius, index).in_square().x - 1;
    ASSERT_NEAR(portable_exp(700 * x), std::exp(700 * x), 4e-16 * std::exp(700 * x));
    const long double angle = 2 * std::numbers::pi_v<long double> * (100 * x);
    ASSERT_NEAR(direction_at_turns(100 * x).x, static_cast<double>(std::cos(angle)), 4e-16);
    ASSERT_NEAR(direction_at_turns(100 * x).y, static_cast<double>(std::sin(angle)), 4e-16);
  }
  EXPECT_EQ(portable_exp(0), 1);
  EXPECT_EQ(portable_exp(-kInfinity), 0);
  EXPECT_EQ(direction_at(std::numbers::pi), (Vec2{-1, 0}));
}

// A seed stands for these very balls, on every machine and in every release.
TEST(Fills, ASeedKeepsItsMeaning) {
  for (const int threads : {1, 0}) {
    World world({.size = {{150, 100}}, .threads = threads});
    world.add(Fill{.count = 5000, .jitter = 0.2, .radius = {0.3, 0.5}, .density = 1, .temperature = 1, .seed = 42});
    EXPECT_EQ(summarize(world).state_hash, 0xbca272ef7d27ed08U);
  }
}

}  // namespace
}  // namespace carom::test
