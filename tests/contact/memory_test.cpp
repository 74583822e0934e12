// What a pile holds in memory, and the packed lists that keep it small.
#include <gmock/gmock.h>

#include "contact/links.hpp"
#include "support/scenes.hpp"
#include "system/heap.hpp"

namespace carom::test {
namespace {

using testing::ElementsAre;

TEST(PileMemory, StaysSmallWhileItLands) {
  const double before = allocated_bytes();
  if (before == 0) GTEST_SKIP() << "a sanitizer has replaced the allocator";
  Engine engine = load_scene({"pile", R"(
    world = { size = [700, 20], gravity = [0, -10], restitution = 0.2, friction = 0.3 }
    run = { solver = "contact" }
    fill = [{ count = 1e4, spacing = 1.1, jitter = 0.04, radius = [0.4, 0.5] }])"},
                             {.threads = 1})
                      .engine;
  for (const double time : {0.5, 1.0, 1.5, 2.0}) {
    engine.advance_to(time);
    EXPECT_LT((allocated_bytes() - before) / 1e4, 800) << "at " << time;
  }
}

TEST(Edges, KeepTheirOrderAndTheirNeighboursAsRunsGrow) {
  contact::Edges edges;
  edges.reset(3);
  for (const std::uint32_t place : {0, 1, 2}) edges.clear(place);
  for (const std::uint32_t place : {0, 0, 1}) edges.count(place);
  edges.lay_out();
  edges.fill(1, 10);
  edges.add(0, 1, true);
  edges.add(0, 2, false);
  edges.add(2, 20, false);
  for (const contact::LinkId link : {3, 4, 5}) edges.add(0, link, link == 5);
  edges.erase_if(0, [](contact::LinkId link) { return link == 2; });
  for (const contact::LinkId link : {21, 22}) edges.add(2, link, false);
  EXPECT_THAT(edges.of(0), ElementsAre(1, 3, 4, 5));
  EXPECT_THAT(edges.of(1), ElementsAre(10));
  EXPECT_THAT(edges.of(2), ElementsAre(20, 21, 22));
}

TEST(ContactShard, GivesBackTheLastContactOfAPairAndPart) {
  contact::ContactShard shard;
  shard.add({{1, 2}, {.compression = 1}});
  shard.add({{1, 2}, {.compression = 2, .part = 5, .rolling_memory = 0.5}});
  shard.add({{-3, 2}, {.compression = 3}});
  shard.add({{1, 2}, {.compression = 4}});
  const contact::ShardIndex index(shard);
  const auto find = [&](PairKey key, int part) {
    const std::uint32_t found = index.find(shard, key, [&](std::uint16_t one) { return one == part; });
    if (found == contact::ShardIndex::kNone) return std::pair(-1.0, -1.0);
    return std::pair(shard[found].contact.compression, shard[found].contact.rolling_memory);
  };
  EXPECT_EQ(find({1, 2}, 0), std::pair(4.0, 0.0));
  EXPECT_EQ(find({1, 2}, 5), std::pair(2.0, 0.5));
  EXPECT_EQ(find({-3, 2}, 0), std::pair(3.0, 0.0));
  EXPECT_EQ(find({1, 3}, 0), std::pair(-1.0, -1.0));
}

}  // namespace
}  // namespace carom::test
