// All that a run asks of whatever joins its ranks: MPI, or the threads of one process.
#pragma once

#include <cstdint>

#include "exchange/message.hpp"

namespace carom {

/// What one rank has sent.
struct Traffic {
  std::int64_t rounds = 0;    ///< In which all ranks took part.
  std::int64_t messages = 0;  ///< To one other rank,
  std::int64_t bytes = 0;     ///< and what they held.
  std::int64_t shared_bytes = 0;

  friend Traffic operator+(const Traffic& a, const Traffic& b) {
    return {a.rounds + b.rounds, a.messages + b.messages, a.bytes + b.bytes, a.shared_bytes + b.shared_bytes};
  }
  friend Traffic operator-(const Traffic& a, const Traffic& b) {
    return {a.rounds - b.rounds, a.messages - b.messages, a.bytes - b.bytes, a.shared_bytes - b.shared_bytes};
  }
};

/// Every rank makes the same calls in the same order, each from one thread at a time. Every list has an item for each
/// rank, the caller too. None of the calls may throw, or the others would wait for ever.
class Exchange {
 public:
  /// Of one message, and of all that are shared at once. MPI counts in an int.
  static constexpr std::int64_t kMostBytes = 0x7fffffff;

  Exchange(int own_rank, int rank_count) : rank(own_rank), size(rank_count) {}
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  virtual ~Exchange() = default;

  /// Gives each rank a number, and gets one from each.
  virtual void announce(std::span<const std::int64_t> out, std::span<std::int64_t> in) noexcept = 0;
  /// Gives each rank a message. Those of `in` have their sizes already.
  virtual void deliver(std::span<const Message> out, std::span<Message> in) noexcept = 0;
  /// The same, with one message for all.
  virtual void share(const Message& out, std::span<Message> in) noexcept = 0;

  const int rank;
  const int size;
  Traffic traffic;
};

}  // namespace carom
