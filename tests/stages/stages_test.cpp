// Each stage against the plainest way of doing its job.
#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>
#include <set>

#include "batch/ball_batch.hpp"
#include "colouring/first_colour.hpp"
#include "narrowphase/filter.hpp"
#include "pairs/pair_set.hpp"

namespace carom {
namespace {

class Stages : public testing::Test {
 protected:
  float between(float low, float high) { return std::uniform_real_distribution(low, high)(random); }
  std::uint32_t below(std::uint32_t count) { return random() % count; }

  std::mt19937 random{7};  // NOLINT(cert-msc32-c,cert-msc51-cpp): repeatable on purpose.
};

TEST_F(Stages, TheGridFindsEveryPointInABoxAndSetsAsideThoseMarked) {
  std::vector<float> x;
  std::vector<float> y;
  for (int point = 0; point < 500; ++point) {
    x.push_back(point % 50 == 0 ? std::nanf("") : between(-5, 45));
    y.push_back(between(-5, 25));
  }
  std::vector<std::uint32_t> place(x.size());
  Grid grid;
  grid.sort(x, y, {0, 0, 40, 20}, 2, place);
  ASSERT_EQ(grid.size(), 490);
  ASSERT_EQ(std::set(place.begin(), place.end()).size(), 500);
  for (int query = 0; query < 200; ++query) {
    const float left = between(-8, 44);
    const float bottom = between(-8, 24);
    const FloatBox box{left, bottom, left + between(0, 5), bottom + between(0, 5)};
    std::set<std::uint32_t> found;
    grid.for_each_in(box, [&](std::uint32_t one) { found.insert(one); });
    EXPECT_LT(found.size(), 100);
    for (std::size_t point = 0; point < x.size(); ++point) {
      const bool inside = box.contains({x[point], y[point], x[point], y[point]});
      EXPECT_TRUE(!inside || found.contains(place[point]));
    }
  }
}

double nearest_approach(const Proxies& disks, std::uint32_t a, std::uint32_t b) {
  const Vec2 apart{disks.x[a] - disks.x[b], disks.y[a] - disks.y[b]};
  const Vec2 step{disks.step_x[a] - disks.step_x[b], disks.step_y[a] - disks.step_y[b]};
  const double when = std::clamp(-dot(apart, step) / dot(step, step), 0.0, 1.0);
  return length(apart + step * when) - disks.radius[a] - disks.radius[b];
}

TEST_F(Stages, TheFilterPassesEachPairThatTouchesOnceAndNoneThatStaysApart) {
  constexpr std::uint32_t kDisks = 700;
  std::vector<float> x(kDisks);
  std::vector<float> y(kDisks);
  std::ranges::generate(x, [&] { return between(0, 50); });
  std::ranges::generate(y, [&] { return between(0, 30); });
  std::vector<std::uint32_t> place(kDisks);
  Grid grid;
  grid.sort(x, y, {0, 0, 50, 30}, 2, place);
  Proxies disks;
  disks.reset(kDisks);
  for (std::uint32_t disk = 0; disk < kDisks; ++disk) {
    disks.x[place[disk]] = x[disk];
    disks.y[place[disk]] = y[disk];
    disks.step_x[place[disk]] = between(-2, 2);
    disks.step_y[place[disk]] = between(-2, 2);
    disks.radius[place[disk]] = between(0.1F, 0.6F);
  }
  Filter filter;
  std::multiset<std::pair<std::uint32_t, std::uint32_t>> found;
  for (const Candidate pair : filter.find_pairs(grid, disks, 2.6F)) found.emplace(pair.first, pair.second);
  EXPECT_GT(found.size(), 500);
  for (std::uint32_t high = 0; high < kDisks; ++high) {
    for (std::uint32_t low = 0; low < high; ++low) {
      const double gap = nearest_approach(disks, low, high);
      if (std::abs(gap) < 1e-4) continue;
      ASSERT_EQ(found.count({low, high}), gap < 0 ? 1 : 0) << low << " and " << high;
    }
  }
}

TEST_F(Stages, ThePairSetKeepsEveryStateOfAPairUnderAHandleThatLasts) {
  PairSet<int> set;
  std::map<int, std::pair<PairKey, PairSet<int>::Handle>> expected;
  for (int state = 0; state < 5000; ++state) {
    const PairKey key{static_cast<Party>(below(20)) - 5, static_cast<Party>(below(20))};
    expected[state] = {key, set.insert(key, state)};
    const auto victim = expected.find(static_cast<int>(below(state + 1)));
    if (victim == expected.end()) continue;
    set.erase(victim->second.second);
    ASSERT_EQ(set.find(victim->second.first, [&](int held) { return held == victim->first; }), PairSet<int>::kNone);
    expected.erase(victim);
  }
  ASSERT_EQ(set.size(), expected.size());
  for (const auto& entry : expected) {
    EXPECT_EQ(set.find(entry.second.first, [&](int held) { return held == entry.first; }), entry.second.second);
    EXPECT_EQ(set[entry.second.second], entry.first);
  }
}

TEST_F(Stages, TheFirstColourIsTheGreedyOneWhateverTheOrderGiven) {
  std::vector<Link> links(300);
  std::ranges::generate(links, [&] {
    const std::uint32_t first = below(400);
    return Link{first, below(10) == 0 ? first : below(400)};
  });
  std::vector<std::uint32_t> rank(links.size());
  std::iota(rank.begin(), rank.end(), 0);
  std::ranges::shuffle(rank, random);

  std::vector<std::uint32_t> greedy;
  std::set<std::uint32_t> taken;
  for (std::uint32_t turn = 0; turn < links.size(); ++turn) {
    const auto index = static_cast<std::uint32_t>(std::ranges::find(rank, turn) - rank.begin());
    if (taken.contains(links[index].first) || taken.contains(links[index].second)) continue;
    taken.insert({links[index].first, links[index].second});
    greedy.push_back(index);
  }
  std::vector<FirstColour::Mark> marks(400);
  FirstColour colouring;
  const auto chosen = colouring.choose(links, marks, [&](auto a, auto b) { return rank[a] < rank[b]; });
  EXPECT_THAT(std::vector(chosen.begin(), chosen.end()), testing::UnorderedElementsAreArray(greedy));
  EXPECT_EQ(std::ranges::count(marks, 0), 400);
}

TEST_F(Stages, ABatchGivesTheBitsOfSingleHits) {
  Model model;
  std::vector<Flight> flights;
  for (Party id = 0; id < 2 * 101; ++id) {
    model.species.push_back({.mass = between(0.1F, 9), .restitution = between(0, 1)});
    flights.push_back({.position = {between(0, 1), between(0, 1)},
                       .velocity = {between(-1, 1), id % 4 < 2 ? -0.0 : between(-1, 1)},
                       .id = id,
                       .species = static_cast<std::uint32_t>(id)});
  }
  std::vector<Flight> singly = flights;
  BallBatch batch;
  Tally tally;
  for (std::size_t low = 0; low < flights.size(); low += 2) {
    collide_smooth_balls(model, singly[low], singly[low + 1], {0.3, 0});
    batch.add(model, flights[low], flights[low + 1], {0.3, 0}, tally);
  }
  batch.flush(model, tally);
  EXPECT_EQ(tally.pair_collisions, 101);
  using Bits = std::array<std::uint64_t, 8>;
  for (std::size_t id = 0; id < flights.size(); ++id) {
    EXPECT_EQ(std::bit_cast<Bits>(flights[id]), std::bit_cast<Bits>(singly[id]));
  }
}

TEST_F(Stages, ARunOfTermsGivesTheBinsOfSingleOnes) {
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<double> terms(below(130));
    const auto top = static_cast<int>(below(2100)) - 1080;
    for (double& term : terms) {
      const int spread = static_cast<int>(below(trial % 2 == 0 ? 8 : 80));
      term = below(9) == 0 ? 0 : std::ldexp(between(-3, 3) / 3.0, top - spread);
    }
    ExactSum sum;
    sum.add(terms);
    for (const double term : terms) sum.add(-term);
    EXPECT_TRUE(sum.parts().empty()) << "trial " << trial;
  }
}

TEST(Arithmetic, ProductsAndSumsAreNotFused) {
  const volatile double factor = 1 + 0x1p-30;
  const Vec2 vector{factor, factor};
  // A fused multiply-add would leave the rounding error of the first product, 2^-60.
  EXPECT_EQ(cross(vector, {factor, factor}), 0);
}

TEST(Arithmetic, AnExactSumIgnoresOrderAndCanTakeATermBack) {
  ExactSum sum;
  for (const double term : {1e300, 1.5, -1e-300, -1e300, 0.25, 1e-300}) sum.add(term);
  EXPECT_EQ(sum.value(), 1.75);
}

}  // namespace
}  // namespace carom
