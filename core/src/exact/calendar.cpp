#include "exact/calendar.hpp"

namespace carom::exact {

namespace {

/// A body's flight of this stamp, unless that has been undone or has ended before `time`.
const Flight* flight_of_stamp(Body body, std::int32_t stamp, double time) {
  const Flight* flight = &body.flight();
  // Stamps and times both fall along a log.
  while (flight->stamp > stamp && flight->time >= time) flight = body.tile->previous(*flight);
  return flight->stamp == stamp ? flight : nullptr;
}

}  // namespace

void Calendar::open(const Window& window, const Tiling& tiling, bool strict, std::size_t bodies) {
  drain([](const Hit& /*hit*/) {});
  // Erasing leaves the free entries in no order. Many new hits are entered faster side by side.
  if (2 * bodies > hits_.capacity()) hits_.clear();
  tiling_ = &tiling;
  start_ = window.start;
  // A little under, so that rounding never names a bucket past the last.
  buckets_per_time_ = (kBuckets - 0.01) / std::max(window.length, 1e-300);
  strict_ = strict;
  move_to(0);
}

void Calendar::add(Body body, FixedImpact impact) {
  const std::int32_t stamp = body.flight().stamp;
  add({{impact.time, impact.touch}, {body.index(), body.index()}, {stamp, stamp}, impact.party});
}

void Calendar::add(const Hit& hit) {
  if (hit.is_pair()) return add(hit.bodies, hit.stamps, hit.impact);
  const PairKey key = key_of(hit.fixed, hit.bodies.first, hit.stamps);
  if (hits_.find(key, [](const State&) { return true; }) == PairSet<State>::kNone)
    insert(key, hit.stamps[0], hit.impact);
}

std::optional<EventKey> Calendar::key(const Hit& hit) const {
  const double time = hit.impact.time;
  const Flight* low = flight_of_stamp(tiling_->body_at(hit.bodies.first), hit.stamps[0], time);
  if (low == nullptr) return std::nullopt;
  if (!hit.is_pair()) return fixed_key(*low, hit.fixed, time);
  const Flight* high = flight_of_stamp(tiling_->body_at(hit.bodies.second), hit.stamps[1], time);
  if (high == nullptr) return std::nullopt;
  return pair_key(*low, *high, time);
}

[[gnu::noinline]] void Calendar::schedule_overdue(Handle handle) {
  if (ordered_) return push_ordered(handle);
  lagging_ = true;
  buckets_[now_].push_back(handle);
}

void Calendar::move_to(int bucket) {
  now_ = bucket;
  first_plain_bucket_ = bucket + 1 - kLongestLag;
  rounds_ = 0;
  lagging_ = ordered_ = false;
}

bool Calendar::take(std::vector<Handle>& round) {
  round.clear();
  // What a round adds to its own bucket is too little for a batch, and can wait for the next.
  if (!std::exchange(lagging_, false) && rounds_ > 0 && !ordered_ && now_ + 1 < kBuckets) {
    std::vector<Handle>& next = buckets_[now_ + 1];
    next.insert(next.end(), buckets_[now_].begin(), buckets_[now_].end());
    buckets_[now_].clear();
  }
  while (heap_.empty() && buckets_[now_].empty()) {
    if (now_ + 1 == kBuckets) return false;
    move_to(now_ + 1);
  }
  if (!ordered_ && !strict_ && ++rounds_ <= kRoundsBeforeOrder) {
    round.swap(buckets_[now_]);
    return true;
  }
  if (!ordered_) {
    ordered_ = true;
    first_plain_bucket_ = now_ + 1;
    for (const Handle handle : buckets_[now_]) push_ordered(handle);
    buckets_[now_].clear();
  }
  take_earliest(round);
  return true;
}

void Calendar::push_ordered(Handle handle) {
  const Hit hit = (*this)[handle];
  heap_.push_back({hit.impact.time, key(hit).value_or(EventKey{}).depth, handle});
  std::push_heap(heap_.begin(), heap_.end(), Later{});
}

void Calendar::take_earliest(std::vector<Handle>& round) {
  const Entry earliest = heap_.front();
  depth_taken_ = earliest.depth;
  do {
    round.push_back(heap_.front().handle);
    std::pop_heap(heap_.begin(), heap_.end(), Later{});
    heap_.pop_back();
  } while (!heap_.empty() && !Later{}(heap_.front(), earliest));
}

}  // namespace carom::exact
