// What ranks do as one, and how they fail as one.
#include <gmock/gmock.h>

#include <carom/errors.hpp>

#include "exchange/in_process.hpp"

namespace carom::test {
namespace {

using testing::ThrowsMessage;

TEST(Ranks, SumsOverSharesHaveTheBitsOfOneSum) {
  constexpr std::int64_t kCount = 5 * kIndicesPerRun + 7;
  const auto term = [](std::int64_t index) { return 1 / (static_cast<double>(index) + 0.3); };
  for (const int size : {1, 2, 5, 16}) {
    InProcessExchange::run(size, [&](const Ranks& ranks) {
      const Share own = ranks.share_of(kCount);
      EXPECT_EQ(ranks.sum(own.count), kCount);
      EXPECT_TRUE(own.count == 0 || ranks.holder_of(own.first + own.count - 1, kCount) == ranks.rank());
      EXPECT_EQ(ranks.sum_over_shares(own.count, [&](std::int64_t index) { return term(own.first + index); }),
                sum_over_indices(kCount, term));
    });
  }
}

TEST(Ranks, AnErrorOnOneEndsAllWhateverTheyAreDoing) {
  for (int failing = 0; failing < 3; ++failing) {
    for (int step = 0; step < 4; ++step) {
      std::atomic<int> told = 0;
      const auto task = [&](const Ranks& ranks) {
        const auto may_fail = [&](int now) {
          if (ranks.rank() == failing && now == step) throw MotionError("stuck");
        };
        may_fail(0);
        EXPECT_EQ(ranks.sum(1), 3);
        may_fail(1);
        ranks.relay([&](const Ranks::Emit& /*emit*/) { may_fail(2); }, {});
        may_fail(3);
      };
      InProcessExchange::run(3, [&](const Ranks& ranks) {
        EXPECT_THAT([&] { ranks.together([&] { task(ranks); }); }, ThrowsMessage<MotionError>(testing::Eq("stuck")));
        // They are in step again.
        told += ranks.sum(ranks.rank());
      });
      EXPECT_EQ(told, 9);
    }
  }
}

TEST(Ranks, AnInnerHandlerCannotKeepAnOuterErrorFromTheOthers) {
  const auto task = [](const Ranks& ranks) {
    if (ranks.rank() == 1) throw OutputError("full");
    try {
      ranks.together([] {});
    } catch (const std::exception&) {
      ADD_FAILURE();
    }
    ADD_FAILURE();
  };
  EXPECT_THROW(InProcessExchange::run(2, task), OutputError);
}

}  // namespace
}  // namespace carom::test
