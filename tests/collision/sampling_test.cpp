// Every time of impact against the gap itself, sampled along the way.
#include <gtest/gtest.h>

#include <functional>

#include "collision/arena.hpp"
#include "collision/figure.hpp"
#include "collision/overlap.hpp"

namespace carom::test {
namespace {

constexpr double kHorizon = 4;

enum class Kind : std::uint8_t { ball, block, frame, rail, piston, peg, ring, wall, thin_wall, level_wall };
constexpr std::array kKindNames{"ball", "block", "frame", "rail",      "piston",
                                "peg",  "ring",  "wall",  "thin_wall", "level_wall"};

void add_random(Arena& arena, Kind kind, Dice& dice) {
  const Vec2 place = dice.within(-2.5, 2.5);
  const Vec2 velocity = dice.within(-2, 2) - place * 0.5;
  const Vec2 size = dice.within(0.1, 2);
  const Vec2 span = dice.within(-2, 2);
  switch (kind) {
    case Kind::ball:
      return arena.add(ball(size.x / 2), place, velocity);
    case Kind::block:
      return arena.add(block(size), place, velocity);
    case Kind::frame:
      return arena.add(frame(size * (dice.below(2) == 0 ? 1 : 8)), place, velocity);
    case Kind::rail:
      return arena.add(on_rail(block(size), dice.below(2)), place, velocity);
    case Kind::piston:
      return arena.add(driven(block(size)), place, velocity);
    case Kind::peg:
      return arena.add_peg(place, size.x / 2);
    case Kind::ring:
      return arena.add_ring(place, 3 * size.x);
    case Kind::wall:
      return arena.add_wall({place - span, place + span}, size.x);
    case Kind::thin_wall:
      return arena.add_wall({place - span, place + span});
    case Kind::level_wall:
      return arena.add_wall({place, place + on_axis(dice.below(2), span.x)});
  }
}

/// Body 0 and the one other thing in an arena.
class Meeting {
 public:
  explicit Meeting(const Arena& arena) : arena_(arena), arrangement_(arrangement_of(first(0), second(0))) {}

  [[nodiscard]] double gap(double time) const { return gaps_of(first(time), second(time))[arrangement_]; }
  [[nodiscard]] double predicted() const { return arena_.next_event(kHorizon).key.time; }

  /// Samples evenly, and ever more densely towards `focus`.
  [[nodiscard]] double least_gap(double until, double focus) const {
    double least = kInfinity;
    for (int sample = 0; sample <= 200; ++sample) least = std::min(least, gap(until * sample / 200));
    for (int halving = 0; halving < 30; ++halving) {
      for (const double side : {-1, 1}) {
        least = std::min(least, gap(std::clamp(focus + std::ldexp(side, -halving), 0.0, until)));
      }
    }
    return least;
  }

 private:
  [[nodiscard]] Figure body(int id, double time) const {
    return Figure::of(arena_.model.species[id], arena_.model.position_at(arena_.flights[id], time));
  }
  [[nodiscard]] Figure first(double time) const { return body(0, time); }
  [[nodiscard]] Figure second(double time) const {
    return arena_.flights.size() == 2 ? body(1, time) : Figure::all_of(arena_.shapes).front();
  }

  const Arena& arena_;
  std::size_t arrangement_;
};

class Sampling : public ::testing::TestWithParam<std::tuple<Kind, Kind, bool>> {
 protected:
  Arena any_arena() {
    Arena arena;
    if (std::get<bool>(GetParam())) arena.model.gravity = dice_.below(2) == 0 ? Vec2{0, -2} : dice_.within(-3, 3);
    add_random(arena, std::get<0>(GetParam()), dice_);
    add_random(arena, std::get<1>(GetParam()), dice_);
    return arena;
  }
  Arena clear_arena() {
    Arena arena = any_arena();
    while (Meeting(arena).gap(0) <= 0) arena = any_arena();
    return arena;
  }

  Dice dice_{7};
};

TEST_P(Sampling, ImpactIsTheFirstTimeThatTheGapCloses) {
  int hits = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Arena arena = clear_arena();
    const Meeting meeting(arena);
    const double time = meeting.predicted();
    ASSERT_GT(meeting.least_gap(time, time), -1e-11) << "trial " << trial;
    if (time == kHorizon) continue;
    ++hits;
    ASSERT_NEAR(meeting.gap(time), 0, 1e-11) << "trial " << trial;
    ASSERT_LT(meeting.gap(time + 1e-7), 0) << "trial " << trial;
  }
  EXPECT_GT(hits, 10);
}

TEST_P(Sampling, HitsTurnIntoMissesAtTheGraze) {
  for (int grazes = 0; grazes < 10;) {
    Arena hit = clear_arena();
    Arena miss = hit;
    miss.flights[0].velocity += scaled(dice_.within(-3, 3), miss.model.species[0].mobility);
    if (Meeting(hit).predicted() == kHorizon || Meeting(miss).predicted() < kHorizon) continue;
    ++grazes;
    for (int halving = 0; halving < 52; ++halving) {
      Arena middle = hit;
      middle.flights[0].velocity = (hit.flights[0].velocity + miss.flights[0].velocity) / 2;
      (Meeting(middle).predicted() < kHorizon ? hit : miss) = middle;
    }
    const double time = Meeting(hit).predicted();
    const bool sharp = hit.model.species[0].shape != Shape::ball;
    ASSERT_NEAR(Meeting(hit).gap(time), 0, 1e-11);
    ASSERT_GT(Meeting(miss).least_gap(kHorizon, time), sharp ? -kTouch * width_of(hit.model.species[0]) : -1e-11);
  }
}

TEST_P(Sampling, NormalAndPointLieWhereTheyTouch) {
  for (int trial = 0; trial < 100; ++trial) {
    Arena arena = clear_arena();
    arena.step(kHorizon);
    if (arena.hits == 0) continue;
    std::vector<Figure> figures = Figure::all_of(arena.shapes);
    for (const Flight& flight : arena.flights) {
      figures.insert(figures.begin() + flight.id, Figure::of(arena.model.species_of(flight), flight.position));
    }
    for (const Figure& figure : figures) ASSERT_NEAR(gap_outside({{arena.last.point}}, figure), 0, 1e-11);
    const std::size_t arrangement = arrangement_of(figures[0], figures[1]);
    for (Vec2& corner : figures[0].corners) corner -= arena.last.normal * 1e-6;
    ASSERT_NEAR(gaps_of(figures[0], figures[1])[arrangement], 1e-6, 1e-9) << "trial " << trial;
  }
}

TEST_P(Sampling, OverlapIsFoundWhereverThereIsOne) {
  for (int trial = 0; trial < 300; ++trial) {
    const Arena arena = any_arena();
    const Placed first{arena.model.species[0], arena.position(0)};
    const double depth = arena.flights.size() == 2
                             ? overlap_depth(arena.model, first, {arena.model.species[1], arena.position(1)})
                             : deepest_fixed_overlap(arena.model, first).depth;
    const double expected = std::max(0.0, -Meeting(arena).gap(0));
    ASSERT_EQ(depth > 0, expected > 0) << "trial " << trial;
    if (expected < 0.02) {
      ASSERT_NEAR(depth, expected, 1e-12) << "trial " << trial;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(EveryPair, Sampling,
                         ::testing::Combine(::testing::Values(Kind::ball, Kind::block, Kind::frame, Kind::rail),
                                            ::testing::Values(Kind::ball, Kind::block, Kind::frame, Kind::piston,
                                                              Kind::peg, Kind::ring, Kind::wall, Kind::thin_wall,
                                                              Kind::level_wall),
                                            ::testing::Bool()),
                         [](const auto& test) {
                           return std::string(kKindNames[static_cast<int>(std::get<0>(test.param))]) + "_on_" +
                                  kKindNames[static_cast<int>(std::get<1>(test.param))] +
                                  (std::get<2>(test.param) ? "_falling" : "");
                         });

}  // namespace
}  // namespace carom::test
