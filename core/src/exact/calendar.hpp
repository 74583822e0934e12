// The predicted hits of one pass: their states in the pair set, and buckets of time that point into it.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "colouring/first_colour.hpp"
#include "exact/tiling.hpp"
#include "pairs/pair_set.hpp"

namespace carom::exact {

/// A predicted impact between two flights, each known by its Body::index() and its stamp, lower id first. Against a
/// side or a feature, the one flight is given twice.
struct Hit {
  Impact impact;
  Link bodies;
  std::array<std::int32_t, 2> stamps;
  Party fixed;  ///< What is hit, unless that is a body.

  [[nodiscard]] bool is_pair() const { return fixed >= 0; }
};

class Calendar {
 public:
  /// What the key of a hit leaves unsaid. Two hits then fit a cache line.
  struct State {
    double time;
    std::int32_t first_stamp;
    Touch touch;
  };
  using Handle = PairSet<State>::Handle;

  /// Drops whatever is left. With `strict`, hits come out in event order from the first. `bodies` is
  /// about how many are soon to be tested.
  void open(const Window& window, const Tiling& tiling, bool strict, std::size_t bodies);

  /// Enters the impact of two flights, lower id first, unless it is there already, as when two new flights find
  /// each other.
  void add(Link bodies, std::array<std::int32_t, 2> stamps, Impact impact) {
    const PairKey key = key_of(static_cast<Party>(bodies.first), bodies.second, stamps);
    const auto same_flights = [&](const State& state) { return state.first_stamp == stamps[0]; };
    if (hits_.find(key, same_flights) == PairSet<State>::kNone) insert(key, stamps[0], impact);
  }
  /// The same, for a caller that knows it to be new.
  void add_new(Link bodies, std::array<std::int32_t, 2> stamps, Impact impact) {
    insert(key_of(static_cast<Party>(bodies.first), bodies.second, stamps), stamps[0], impact);
  }
  /// The same, for a flight's impact on something fixed.
  void add(Body body, FixedImpact impact);
  /// The same, for a hit that has been drained from a calendar.
  void add(const Hit& hit);

  /// Enters again a hit that was taken and not erased.
  void schedule(Handle handle) { schedule(handle, hits_[handle].time); }

  /// Replaces `round` with the next hits to serve, and returns whether there are any. That is a whole bucket at first.
  /// A bucket that keeps filling up again holds long chains of hits, which guessing would only undo and redo, so it
  /// then gives just its earliest hits: those of one time and depth.
  bool take(std::vector<Handle>& round);
  /// Of the last round that was of one time and depth.
  [[nodiscard]] std::uint32_t depth_taken() const { return depth_taken_; }

  /// Takes and erases all hits that are yet to be taken, in no set order.
  template <class Visit>
  void drain(Visit visit) {
    for (const Entry& entry : heap_) buckets_[now_].push_back(entry.handle);
    heap_.clear();
    for (std::vector<Handle>& bucket : buckets_) {
      for (const Handle handle : bucket) visit((*this)[handle]);
      erase(bucket);
      bucket.clear();
    }
  }
  [[gnu::flatten]] void erase(std::span<const Handle> handles) {
    for (const Handle handle : handles) hits_.erase(handle);
  }
  [[nodiscard]] Hit operator[](Handle handle) const {
    const PairKey key = hits_.key(handle);
    const State& state = hits_[handle];
    return {{state.time, state.touch},
            {static_cast<std::uint32_t>(key.low < 0 ? key.high : key.low), static_cast<std::uint32_t>(key.high)},
            {state.first_stamp, static_cast<std::int32_t>(key.variant - state.first_stamp)},
            key.low};
  }
  /// None if one of its flights has been undone, or has ended at an earlier time.
  [[nodiscard]] std::optional<EventKey> key(const Hit& hit) const;
  [[nodiscard]] const PairSet<State>& pair_set() const { return hits_; }

 private:
  /// More buckets mean fewer hits out of order, and smaller batches.
  static constexpr int kBuckets = 16;
  /// The next bucket waits for a hit that is this many behind the present one.
  static constexpr int kLongestLag = 2;
  static constexpr int kRoundsBeforeOrder = 8;

  struct Entry {
    double time;
    std::uint32_t depth;
    Handle handle;
  };
  struct Later {
    bool operator()(const Entry& a, const Entry& b) const {
      return a.time != b.time ? a.time > b.time : a.depth > b.depth;
    }
  };

  static PairKey key_of(Party first, std::uint32_t second, std::array<std::int32_t, 2> stamps) {
    return {first, static_cast<Party>(second),
            static_cast<std::uint32_t>(stamps[0]) + static_cast<std::uint32_t>(stamps[1])};
  }
  void insert(PairKey key, std::int32_t stamp, Impact impact) {
    const Handle handle = hits_.insert(key);
    State& state = hits_[handle];
    state.time = impact.time;
    state.first_stamp = stamp;
    state.touch = impact.touch;
    schedule(handle, impact.time);
  }
  void schedule(Handle handle, double time) {
    const int bucket = static_cast<int>((time - start_) * buckets_per_time_);
    // One test, rarely true: whether a hit is in the present bucket cannot be predicted.
    if (bucket < first_plain_bucket_) [[unlikely]]
      return schedule_overdue(handle);
    buckets_[std::max(bucket, now_)].push_back(handle);
  }
  void schedule_overdue(Handle handle);
  void move_to(int bucket);
  void push_ordered(Handle handle);
  void take_earliest(std::vector<Handle>& round);

  PairSet<State> hits_;
  std::array<std::vector<Handle>, kBuckets> buckets_;
  std::vector<Entry> heap_;  ///< The present bucket, once it is ordered.
  const Tiling* tiling_ = nullptr;
  double start_ = 0;
  double buckets_per_time_ = 0;
  int now_ = 0;
  int first_plain_bucket_ = 0;  ///< A hit before this one is far behind, or belongs in the heap.
  int rounds_ = 0;
  std::uint32_t depth_taken_ = 0;
  bool lagging_ = false;  ///< The last round has led to a hit that is far behind.
  bool ordered_ = false;
  bool strict_ = false;
};

}  // namespace carom::exact
