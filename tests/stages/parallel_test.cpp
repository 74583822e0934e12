// The meter of work and span, on a clock that only the tasks move, and the parallel sort and partition.
#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "parallel/arena.hpp"
#include "parallel/loops.hpp"
#include "parallel/partition.hpp"
#include "parallel/sort.hpp"

namespace carom::test {
namespace {

class Metered : public testing::Test {
 protected:
  void work(double seconds) { now_ += seconds; }
  void tree(int depth) {
    if (depth > 0) fork_join([&] { tree(depth - 1); }, [&] { tree(depth - 1); });
    work(1);
  }
  double parallelism() { return meter_.parallelism(); }

 private:
  double now_ = 0;
  SpanMeter meter_{64, [this] { return now_ += 0.25; }};  // A reading takes time too.
};

TEST_F(Metered, ASerialProgramGivesOne) {
  work(5);
  for_each_index(1, [&](std::size_t) { work(3); });
  fork_join([&] { work(2); }, [] {});
  for_each_index(1000, [](std::size_t) {});
  EXPECT_EQ(parallelism(), 1);
}

TEST_F(Metered, ALoopTakesItsLongestTaskAndASerialStretchCountsWhole) {
  for_each_index(100, [&](std::size_t index) { work(index == 7 ? 11 : 1); });
  EXPECT_EQ(parallelism(), 10);
  work(88);
  EXPECT_EQ(parallelism(), 2);
}

TEST_F(Metered, ATreeTakesItsDepth) {
  tree(7);
  EXPECT_EQ(parallelism(), 255.0 / 8);
}

TEST_F(Metered, TheIndicesOfOneRunAreOneTask) {
  for_each_in_runs(3 * kIndicesPerRun, [&](std::int64_t) { work(1); });
  EXPECT_EQ(parallelism(), 3);
}

// Its partitions are serial: 2 n comparisons down the longest chain, of about n log2(n) = 16 n.
TEST_F(Metered, ASortIsHeldBackByItsPartitions) {
  std::vector<std::uint32_t> items(1 << 16);
  std::ranges::generate(items, std::mt19937(1));
  sort_in_parallel(items, [&](std::uint32_t one, std::uint32_t other) { return work(1), one < other; });
  EXPECT_NEAR(parallelism(), 8, 2);
}

TEST_F(Metered, APartitionIsSharedAndKeepsEveryItem) {
  for (const std::uint32_t limit : {0, 1, 30'000, 50'001, 100'002, 100'003}) {
    for (const bool shuffled : {false, true}) {
      std::vector<std::uint32_t> all(100'003);
      std::iota(all.begin(), all.end(), 0);
      std::vector<std::uint32_t> items(all.rbegin(), all.rend());
      if (shuffled) std::ranges::shuffle(items, std::mt19937(limit));
      const auto is_low = [&](std::uint32_t item) { return item < limit; };
      EXPECT_EQ(partition_in_parallel(std::span(items), [&](std::uint32_t item) { return work(1), is_low(item); }),
                limit);
      EXPECT_TRUE(std::ranges::is_partitioned(items, is_low));
      std::ranges::sort(items);
      EXPECT_EQ(items, all);
    }
  }
  EXPECT_NEAR(parallelism(), 48, 0.1);  // Tasks of at least 2048.
}

TEST(SpanMeter, StandsForItsThreadsWhileItLives) {
  Arena(1).execute([] {
    {
      const SpanMeter meter(64, [] { return 0.0; });
      EXPECT_EQ(thread_count(), 64);
    }
    EXPECT_EQ(thread_count(), 1);
  });
}

TEST(ParallelSort, SortsWithFewAndWithManyEqualItems) {
  for (const std::uint32_t values : {1U, 3U, 1U << 30U}) {
    std::vector<std::uint32_t> items(50'000);
    std::ranges::generate(items, [&, random = std::mt19937(values)]() mutable { return random() % values; });
    std::vector<std::uint32_t> sorted = items;
    std::ranges::sort(sorted);
    sort_in_parallel(items, std::less());
    EXPECT_EQ(items, sorted);
  }
}

}  // namespace
}  // namespace carom::test
