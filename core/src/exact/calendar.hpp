// The predicted hits of one pass: their states in the pair set, and buckets of time that point into it.
#pragma once

#include <algorithm>
#include <array>

#include "exact/tile.hpp"
#include "pairs/pair_set.hpp"

namespace carom::exact {

/// A predicted impact between two flights, each known by its body and its stamp. Against a side or a feature, the
/// one flight is given twice.
struct Hit {
  double time;
  std::uint32_t depth;
  Touch touch;
  std::array<Tile*, 2> tiles;
  std::array<std::uint32_t, 2> places;
  std::array<std::int32_t, 2> stamps;

  [[nodiscard]] Body body(int which) const { return {tiles[which], places[which]}; }
};

class Calendar {
 public:
  using Handle = PairSet<Hit>::Handle;

  /// Drops whatever is left. With `strict`, hits come out in event order from the first. `bodies` is
  /// about how many are soon to be tested.
  void open(const Window& window, bool strict, std::size_t bodies);

  /// Enters the impact of two flights, given in either order, unless it is there already, as when two new flights find
  /// each other. A caller that knows it to be new need not have it looked up.
  void add(Body body, const Flight& flight, Body other, const Flight& other_flight, Impact impact, bool known_new) {
    // Which id is the lower cannot be predicted, so it picks an index and not a branch.
    const auto own = static_cast<std::size_t>(flight.id > other_flight.id);
    const std::array ids{flight.id, other_flight.id};
    const PairKey pair{ids[own], ids[1 - own],
                       static_cast<std::uint32_t>(flight.stamp) + static_cast<std::uint32_t>(other_flight.stamp)};
    const auto same_flights = [&](const Hit& hit) {
      return hit.stamps[own] == flight.stamp && hit.stamps[1 - own] == other_flight.stamp;
    };
    if (!known_new && hits_.find(pair, same_flights) != PairSet<Hit>::kNone) return;
    const Handle handle = hits_.insert(pair);
    Hit& hit = hits_[handle];
    hit.time = impact.time;
    hit.depth = pair_key(flight, other_flight, impact.time).depth;
    hit.touch = impact.touch;
    hit.tiles[own] = body.tile;
    hit.tiles[1 - own] = other.tile;
    hit.places[own] = body.place;
    hit.places[1 - own] = other.place;
    hit.stamps[own] = flight.stamp;
    hit.stamps[1 - own] = other_flight.stamp;
    schedule(handle);
  }

  /// The same, for a flight's impact on something fixed.
  void add(Body body, FixedImpact impact);

  /// Enters again a hit that was taken and not erased.
  void schedule(Handle handle) {
    const int ahead = std::max(static_cast<int>((hits_[handle].time - start_) * buckets_per_time_) - now_, 0);
    // Ordered and in the present bucket, as one test: whether it is in that bucket cannot be predicted.
    if (ahead < static_cast<int>(ordered_)) [[unlikely]]
      return push_ordered(handle);
    buckets_[std::min(now_ + ahead, kBuckets - 1)].push_back(handle);
  }

  /// Replaces `round` with the next hits to serve, and returns whether there are any. That is a whole bucket at first.
  /// A bucket that keeps filling up again holds long chains of hits, which guessing would only undo and redo, so it
  /// then gives just its earliest hits: those of one time and depth.
  bool take(std::vector<Handle>& round);

  void erase(Handle handle) { hits_.erase(handle); }
  [[nodiscard]] const Hit& operator[](Handle handle) const { return hits_[handle]; }
  [[nodiscard]] EventKey key(Handle handle) const {
    const PairKey pair = hits_.key(handle);
    return {hits_[handle].time, hits_[handle].depth, pair.low, pair.high};
  }
  [[nodiscard]] const PairSet<Hit>& pair_set() const { return hits_; }

 private:
  /// More buckets mean fewer hits out of order, and smaller batches.
  static constexpr int kBuckets = 16;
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

  void push_ordered(Handle handle) {
    heap_.push_back({hits_[handle].time, hits_[handle].depth, handle});
    std::push_heap(heap_.begin(), heap_.end(), Later{});
  }
  void take_earliest(std::vector<Handle>& round);

  PairSet<Hit> hits_;
  std::array<std::vector<Handle>, kBuckets> buckets_;
  std::vector<Entry> heap_;  ///< The present bucket, once it is ordered.
  double start_ = 0;
  double buckets_per_time_ = 0;
  int now_ = 0;
  int rounds_ = 0;
  bool ordered_ = false;
  bool strict_ = false;
};

}  // namespace carom::exact
