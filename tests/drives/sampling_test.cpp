// Each new time of impact against dense sampling of a gap, which is measured with the judge's geometry or by hand.
#include "drives/helpers.hpp"
#include "stress/draft.hpp"

namespace carom::test {
namespace {

using stress::Dice;
using verify::Real;

constexpr double kSpan = 6;

/// The gap must be open at every sample before the impact, and closed and closing at it. Returns whether there is one.
template <class GapAt>
bool expect_first_closing(double impact, const GapAt& gap_at) {
  constexpr int kSamples = 600;
  const double end = std::min(impact, kSpan);
  for (int sample = 0; sample <= kSamples; ++sample) {
    const double time = end * sample / kSamples;
    EXPECT_GT(gap_at(time), -1e-8) << "at " << time << ", before " << impact;
    if (testing::Test::HasFailure()) return false;
  }
  if (impact > kSpan) return false;
  EXPECT_NEAR(gap_at(impact), 0, 1e-11);
  EXPECT_GT(gap_at(impact - 1e-7), gap_at(impact));
  return true;
}

Vec2 up_to(Dice& dice, double most) { return dice.within({-most, -most}, {most, most}); }
Oscillation some_swing(Dice& dice) { return {up_to(dice, 1), dice.octaves(-3, 2), dice.between(0, 6)}; }

template <class Fixture>
void add_moving(Engine& engine, Dice& dice, Fixture fixture) {
  if (dice.one_in(2)) fixture.velocity = up_to(dice, 1);
  if (!dice.one_in(3)) fixture.spin = dice.between(-3, 3);
  if (dice.one_in(2)) fixture.pivot = up_to(dice, 2);
  if (dice.one_in(2) || fixture.velocity == Vec2{}) fixture.oscillation = some_swing(dice);
  engine.add(std::array{fixture});
}

enum class Piece : std::uint8_t { wall, peg, ring, arc, side };
enum class Flyer : std::uint8_t { ball, growing_ball, block };

Engine random_meeting(Dice& dice, Piece piece, Flyer flyer) {
  WorldSettings world{.gravity = dice.one_in(2) ? up_to(dice, 1) : Vec2{}, .solver = SolverKind::exact};
  if (flyer == Flyer::growing_ball) world.growth_rate = dice.octaves(-4, 0);
  if (piece == Piece::side) {
    world.size = {9, 9};
    for (const auto side : kSideKeys) (world.side.*side).oscillation = some_swing(dice);
  }
  Engine engine(world);
  const double first = dice.between(-7, 7);
  if (piece == Piece::wall) add_moving(engine, dice, Wall{{up_to(dice, 3), up_to(dice, 3)}, dice.one_in(2) ? 0 : 0.4});
  if (piece == Piece::peg) add_moving(engine, dice, Peg{up_to(dice, 1), dice.octaves(-3, 1)});
  if (piece == Piece::ring) add_moving(engine, dice, Ring{up_to(dice, 1), dice.octaves(-2, 2)});
  if (piece == Piece::arc)
    add_moving(engine, dice,
               Ring{.radius = dice.octaves(-2, 2), .arc = std::array{first, first + dice.between(0.1, 6.2)}});
  const Vec2 position = up_to(dice, 4) + world.size.value_or(Vec2{}) / 2;
  const Vec2 velocity = dice.one_in(5) ? Vec2{} : up_to(dice, 0.5) - position / 3;
  flyer == Flyer::block ? engine.add(std::array{Block{position, velocity, dice.within({0.3, 0.3}, {2, 2})}})
                        : engine.add(std::array{Ball{position, velocity}});
  engine.hand_over();
  return engine;
}

TEST(DenseSampling, FindsWhatMovesWhereTheEngineDoes) {
  for (const Flyer flyer : {Flyer::ball, Flyer::growing_ball, Flyer::block}) {
    for (const Piece piece : {Piece::wall, Piece::peg, Piece::ring, Piece::arc, Piece::side}) {
      if (flyer == Flyer::block && piece == Piece::arc) continue;
      int hits = 0;
      for (int seed = 0; seed < 150 && !HasFailure(); ++seed) {
        SCOPED_TRACE(testing::Message() << "flyer " << static_cast<int>(flyer) << ", piece " << static_cast<int>(piece)
                                        << ", seed " << seed);
        Dice dice(static_cast<int>(piece), seed);
        std::optional<Engine> engine;
        while (!engine) message_of<InputError>([&] { engine.emplace(random_meeting(dice, piece, flyer)); });
        const BodyState body = bodies_of(*engine)[0];
        const verify::Court court = verify::court_of(*engine, 0);
        const auto gap_at = [&](double time) {
          const verify::Traveller now = court.traveller({body.position, body.velocity}, time, time);
          Real depth = court.size ? court.depth_past_box(now, 1) : -kInfinity;
          for (const verify::Mover& mover : court.movers)
            depth = std::max(depth, mover.depth(now.outline_at(time), now.at(time), time));
          return static_cast<double>(-depth);
        };
        hits += expect_first_closing(first_fixed_impact(engine->model(), {body.position, body.velocity}, 0, kSpan).time,
                                     gap_at)
                    ? 1
                    : 0;
      }
      EXPECT_GT(hits, 25) << static_cast<int>(flyer) << " " << static_cast<int>(piece);
    }
  }
}

TEST(DenseSampling, FindsGrowingAndShearedPairsWhereTheEngineDoes) {
  int hits = 0;
  int sliding_hits = 0;
  for (int seed = 0; seed < 3000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(1, seed);
    const Vec2 size{7, 6};
    const double shear_rate = dice.one_in(3) ? 0 : dice.between(-2, 2);
    const double growth_rate = dice.one_in(3) ? 0 : dice.between(0, 0.25);
    Model model =
        Model::of({.size = size, .periodic = {true, true}, .shear_rate = shear_rate, .growth_rate = growth_rate});
    model.species = {{.radius = 0.5}, {.radius = 0.3}};
    model.move_to(0);
    const double speed = dice.octaves(-6, 0);
    const Flight low{dice.within({}, size), up_to(dice, speed), 0, 0, 0};
    const Flight high{dice.within({}, size), up_to(dice, speed), 0, 1, 1};
    const auto gap_at = [&](double time) {
      const Vec2 apart = low.position - high.position + (low.velocity - high.velocity) * time;
      double least = kInfinity;
      for (const int row : {-1, 0, 1}) {
        least = std::min(least, std::hypot(std::remainder(apart.x + row * shear_rate * size.y * time, size.x),
                                           apart.y + row * size.y));
      }
      return least - 0.8 * (1 + growth_rate * time);
    };
    // A flight ends where it crosses a side.
    if (gap_at(0) <= 0 ||
        std::min(first_fixed_impact(model, low, 0, kSpan).time, first_fixed_impact(model, high, 0, kSpan).time) < kSpan)
      continue;
    const Impact impact = pair_impact(model, low, high);
    if (expect_first_closing(impact.time, gap_at)) ++(model.slides_by(impact.touch) ? sliding_hits : hits);
  }
  EXPECT_GT(hits, 100);
  EXPECT_GT(sliding_hits, 30);
}

}  // namespace
}  // namespace carom::test
