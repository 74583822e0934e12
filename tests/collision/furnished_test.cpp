// Long runs in random furnished worlds. Half of them lie on whole numbers, where flush joints and ties are the rule.
#include <gtest/gtest.h>

#include "collision/arena.hpp"
#include "collision/figure.hpp"
#include "collision/overlap.hpp"

namespace carom::test {
namespace {

constexpr double kSide = 12;

int seed_count() {
  const char* asked = std::getenv("CAROM_TEST_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  return asked != nullptr ? std::stoi(asked) : 60;
}

/// How a world is placed in space and time.
struct Setting {
  const char* name;
  double unit = 1;
  double speed = 1;
  double offset = 0;
  double start = 0;
  double small = 1;  ///< Shrinks every other ball, and its mass.
  double tolerance = 1e-5;
};

std::vector<Figure> figures_at(const Arena& arena, const std::vector<Figure>& fixed, double time) {
  std::vector<Figure> figures;
  figures.reserve(arena.flights.size() + fixed.size());
  for (const Flight& flight : arena.flights) {
    figures.push_back(Figure::of(arena.model.species_of(flight), arena.model.position_at(flight, time)));
  }
  figures.insert(figures.end(), fixed.begin(), fixed.end());
  return figures;
}

class Furnisher {
 public:
  Furnisher(const Setting& setting, int seed) : setting_(setting), dice_(seed), whole_(seed % 2 == 0) {
    arena_.time = setting.start;
    const double pull = setting.speed * setting.speed * setting.unit;
    if (seed % 3 == 0) arena_.model.gravity = Vec2{number(-0.6, 0.6), -1} * pull;
    arena_.shapes.walls.push_back(
        {{at({0, 0}), at({kSide / 2, 0}), at({kSide, 0}), at({kSide, kSide}), at({0, kSide}), at({0, 0})}});
    for (int count = dice_.below(5); count > 0; --count) add_fixture();
    arena_.furnish();
    for (int attempt = 0; attempt < 30 && arena_.flights.size() < 5; ++attempt) try_body(seed % 5 < 2);
  }

  [[nodiscard]] const Arena& arena() const { return arena_; }

 private:
  double number(double low, double high) {
    const double value = dice_.between(low, high);
    return whole_ ? std::round(value) : value;
  }
  Vec2 pair(double low, double high) { return {number(low, high), number(low, high)}; }
  [[nodiscard]] Vec2 at(Vec2 place) const { return (place + Vec2{setting_.offset, setting_.offset}) * setting_.unit; }

  void add_fixture() {
    const Vec2 place = pair(0, kSide);
    const int kind = dice_.below(6);
    if (kind == 0) return arena_.shapes.pegs.push_back({at(place), number(0.6, 1.4) * setting_.unit});
    if (kind == 1) return arena_.shapes.rings.push_back({at(place), number(1.6, 6) * setting_.unit});
    const Vec2 bend = place + pair(-3, 3);
    arena_.shapes.walls.push_back(
        {{at(place), at(bend), at(bend + pair(-3, 3))}, kind == 2 ? number(0, 2) * setting_.unit : 0});
  }

  void try_body(bool with_loss) {
    const Vec2 size = pair(0.6, 2.4) * setting_.unit;
    const double shrink = arena_.flights.size() % 2 == 0 ? 1 : setting_.small;
    const std::array choices{ball(size.x / 2 * shrink, shrink), ball(size.x / 2, 2), block(size, 2), frame(size * 3, 3),
                             on_rail(block(size), dice_.below(2))};
    Species species = choices[dice_.below(choices.size())];
    if (with_loss) species = lossy(species, 0.5 * dice_.below(3), 0.3 * dice_.below(2));
    const Vec2 place = at(pair(1, kSide - 1));
    const Figure figure = Figure::of(species, place);
    for (const Figure& other : figures_at(arena_, Figure::all_of(arena_.shapes), arena_.time)) {
      const std::array<double, 3> gaps = gaps_of(figure, other);
      // Rounding would decide on which side of a frame the judge sees a thin wall that lies along it.
      const bool undecided = std::max(gaps[1], gaps[2]) > -1e-3 * setting_.unit && gaps[0] > -1e-3 * setting_.unit;
      if (std::ranges::max(gaps) < 0 || undecided) return;
    }
    // The judge takes walls a stretch at a time, and would miss one that enters a frame just at a bend.
    if (deepest_fixed_overlap(arena_.model, {species, place}).depth >= width_of(species)) return;
    arena_.add(species, place, pair(-3, 3) * (setting_.speed * setting_.unit));
  }

  const Setting& setting_;
  Dice dice_;
  bool whole_;
  Arena arena_;
};

/// Checks that every two things stay as they were: apart, or one within the other.
class Watch {
 public:
  explicit Watch(const Arena& arena) : arena_(arena), fixed_(Figure::all_of(arena.shapes)) {
    for_each_pair(arena.time, [&](const Figure& a, const Figure& b) { arrangements_.push_back(arrangement_of(a, b)); });
  }

  [[nodiscard]] double least_gap(double time) const {
    double least = kInfinity;
    auto arrangement = arrangements_.begin();
    for_each_pair(time,
                  [&](const Figure& a, const Figure& b) { least = std::min(least, gaps_of(a, b)[*arrangement++]); });
    for (const Flight& flight : arena_.flights) {
      const Figure centre{{arena_.model.position_at(flight, time)}};
      const std::vector<Vec2>& pen = arena_.shapes.walls[0].points;
      least = std::min(least, gap_inside(centre, {{pen[0], pen[2], pen[3], pen[4]}, 0, true}));
    }
    return least;
  }

  /// A gap has no sign at a thin wall, so follow the centres too. Their paths must be straight.
  [[nodiscard]] bool crosses_a_wall(double from, double until) const {
    for (const Flight& flight : arena_.flights) {
      if (arena_.model.species_of(flight).shape == Shape::frame) continue;
      const std::array path{arena_.model.position_at(flight, from), arena_.model.position_at(flight, until)};
      const auto parts = [](const auto& line, const auto& ends) {
        const Vec2 span = line[1] - line[0];
        return cross(span, ends[0] - line[0]) * cross(span, ends[1] - line[0]) < 0;
      };
      for (const Figure& wall : fixed_) {
        if (wall.corners.size() == 2 && parts(wall.corners, path) && parts(path, wall.corners)) return true;
      }
    }
    return false;
  }

 private:
  template <class Visit>
  void for_each_pair(double time, const Visit& visit) const {
    const std::vector<Figure> figures = figures_at(arena_, fixed_, time);
    for (std::size_t body = 0; body < arena_.flights.size(); ++body) {
      for (std::size_t other = body + 1; other < figures.size(); ++other) visit(figures[body], figures[other]);
    }
  }

  const Arena& arena_;
  std::vector<Figure> fixed_;
  std::vector<std::size_t> arrangements_;
};

class Furnished : public ::testing::TestWithParam<Setting> {};

TEST_P(Furnished, NothingTunnelsOrGainsEnergy) {
  const Setting& setting = GetParam();
  const int seeds = seed_count();
  int hits = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    Arena arena = Furnisher(setting, seed).arena();
    const Watch watch(arena);
    const double until = setting.start + 40 / setting.speed;
    const double speed = setting.speed * setting.unit;
    const double rounding = 1e-12 * (1 + setting.offset) * speed * speed;
    for (int event = 0; event < 150 && arena.time < until; ++event) {
      const double next = arena.next_event(until).key.time;
      for (const double time : {(arena.time + next) / 2, next}) {
        ASSERT_GT(watch.least_gap(time), -setting.tolerance * setting.unit) << "seed " << seed << ", event " << event;
      }
      ASSERT_TRUE(arena.model.has_gravity() || !watch.crosses_a_wall(arena.time, next)) << "seed " << seed;
      const double energy = arena.energy();
      if (!arena.step(until)) break;
      ASSERT_LT(arena.energy(), energy + rounding) << "seed " << seed << ", event " << event;
    }
    ASSERT_NE(arena.last.fault, Fault::immovables_meet) << "seed " << seed;
    hits += arena.hits;
  }
  EXPECT_GT(hits, 40 * seeds);
}

TEST_P(Furnished, RunsOnOrStopsForAReason) {
  const Setting& setting = GetParam();
  const int seeds = seed_count();
  for (int seed = 0; seed < seeds; ++seed) {
    Arena arena = Furnisher(setting, seed).arena();
    const double until = setting.start + 10 / setting.speed;
    int looks = 0;
    while (arena.run(until, 200) == Fault::none && arena.time < until && arena.jam().empty() && ++looks < 500) {
    }
    EXPECT_LT(looks, 500) << "seed " << seed;
    if (!arena.model.has_gravity() && arena.shapes.rings.empty()) {
      EXPECT_EQ(arena.last.fault, Fault::none) << "seed " << seed;
    }
  }
}

/// The same furniture without its pen, moved round a periodic box.
Arena wrapped(Arena arena, Vec2 shift) {
  arena.model.box.size = {kSide, kSide};
  arena.model.box.periodic = {true, true};
  arena.shapes.walls.erase(arena.shapes.walls.begin());
  for (Wall& wall : arena.shapes.walls) {
    for (Vec2& point : wall.points) point += shift;
  }
  for (Peg& peg : arena.shapes.pegs) peg.position += shift;
  for (Ring& ring : arena.shapes.rings) ring.position += shift;
  arena.furnish();
  for (Flight& flight : arena.flights) {
    flight.position = {std::fmod(flight.position.x + shift.x, kSide), std::fmod(flight.position.y + shift.y, kSide)};
  }
  return arena;
}

double time_of_third_hit(Arena arena) {
  while (arena.hits < 3 && arena.step(10)) {
  }
  return arena.time;
}

TEST(Seam, MakesNoDifferenceWhereverItLies) {
  const Setting setting{.name = "plain"};
  Dice dice(1);
  for (int seed = 1; seed < 10 * seed_count(); seed += 2) {
    const Arena arena = Furnisher(setting, seed).arena();
    const Arena unmoved = wrapped(arena, {});
    const auto overlaps = [&](const Flight& flight) {
      return deepest_fixed_overlap(unmoved.model, {unmoved.model.species_of(flight), flight.position}).depth > 0;
    };
    if (std::ranges::any_of(unmoved.flights, overlaps)) continue;
    ASSERT_NEAR(time_of_third_hit(wrapped(arena, dice.within(0, kSide))), time_of_third_hit(unmoved), 1e-8) << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Settings, Furnished,
                         ::testing::Values(Setting{.name = "plain"}, Setting{.name = "nanometres", .unit = 1e-9},
                                           Setting{.name = "bullets", .unit = 0.7, .speed = 1e12},
                                           Setting{.name = "slow_giants", .unit = 1e12, .speed = 1e-15},
                                           Setting{.name = "far_off", .unit = 0.1, .offset = 1e9},
                                           Setting{.name = "late", .start = 1e9},
                                           Setting{.name = "specks", .small = 1e-6, .tolerance = 2e-6}),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace carom::test
