// Ranks that are threads of one process.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>

#include "exchange/ranks.hpp"

namespace carom {

/// Each rank posts where its items are, and reads its own from the posts of the others.
class InProcessExchange final : public Exchange {
 public:
  /// Runs `task` as each of `count` ranks, within Ranks::together(). Throws what they throw.
  static void run(int count, const std::function<void(const Ranks&)>& task) {
    Board board{.posts = std::vector<const void*>(count)};
    std::vector<std::future<void>> threads;
    threads.reserve(count);
    for (int rank = 0; rank < count; ++rank) {
      threads.push_back(std::async(std::launch::async, [&, rank] {
        InProcessExchange exchange(rank, board);
        const Ranks ranks(exchange);
        ranks.together([&] { task(ranks); });
      }));
    }
    for (std::future<void>& thread : threads) thread.get();
  }

  void announce(std::span<const std::int64_t> out, std::span<std::int64_t> in) noexcept override {
    collect(out.data(), rank, in);
  }
  void deliver(std::span<const Message> out, std::span<Message> in) noexcept override { collect(out.data(), rank, in); }
  void share(const Message& out, std::span<Message> in) noexcept override { collect(&out, 0, in); }

 private:
  struct Board {
    std::vector<const void*> posts;
    std::mutex mutex;
    std::condition_variable all_there;
    std::int64_t arrivals = 0;
  };

  InProcessExchange(int own_rank, Board& board)
      : Exchange(own_rank, static_cast<int>(board.posts.size())), board_(board) {}

  /// std::barrier would spin, and there may be many more ranks than cores.
  void wait_for_all() {
    std::unique_lock lock(board_.mutex);
    const std::int64_t complete = (board_.arrivals++ / size + 1) * size;
    if (board_.arrivals == complete) return board_.all_there.notify_all();
    board_.all_there.wait(lock, [&] { return board_.arrivals >= complete; });
  }

  template <class Item>
  void collect(const Item* out, int place, std::span<Item> in) {
    board_.posts[rank] = out;
    wait_for_all();
    for (int from = 0; from < size; ++from) in[from] = static_cast<const Item*>(board_.posts[from])[place];
    wait_for_all();
  }

  Board& board_;
};

}  // namespace carom
