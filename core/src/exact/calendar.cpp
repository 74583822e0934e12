#include "exact/calendar.hpp"

namespace carom::exact {

void Calendar::open(const Window& window, bool strict, std::size_t bodies) {
  for (std::vector<Handle>& bucket : buckets_) {
    for (const Handle handle : bucket) hits_.erase(handle);
    bucket.clear();
  }
  for (const Entry& entry : heap_) hits_.erase(entry.handle);
  heap_.clear();
  // Erasing leaves the free entries in no order. Many new hits are entered faster side by side.
  if (2 * bodies > hits_.capacity()) hits_.clear();
  start_ = window.start;
  // A little under, so that rounding never names a bucket past the last.
  buckets_per_time_ = (kBuckets - 0.01) / std::max(window.length, 1e-300);
  now_ = rounds_ = 0;
  ordered_ = false;
  strict_ = strict;
}

void Calendar::add(Body body, FixedImpact impact) {
  const Flight& flight = body.flight();
  const PairKey pair{impact.party, flight.id, static_cast<std::uint32_t>(flight.stamp)};
  if (hits_.find(pair, [](const Hit&) { return true; }) != PairSet<Hit>::kNone) return;
  schedule(hits_.insert(pair, {impact.time,
                               depth_after(flight, impact.time),
                               impact.touch,
                               {body.tile, body.tile},
                               {body.place, body.place},
                               {flight.stamp, flight.stamp}}));
}

bool Calendar::take(std::vector<Handle>& round) {
  round.clear();
  while (heap_.empty() && buckets_[now_].empty()) {
    if (now_ + 1 == kBuckets) return false;
    ++now_;
    rounds_ = 0;
    ordered_ = false;
  }
  if (!ordered_ && !strict_ && ++rounds_ <= kRoundsBeforeOrder) {
    round.swap(buckets_[now_]);
    return true;
  }
  if (!ordered_) {
    ordered_ = true;
    for (const Handle handle : buckets_[now_]) push_ordered(handle);
    buckets_[now_].clear();
  }
  take_earliest(round);
  return true;
}

void Calendar::take_earliest(std::vector<Handle>& round) {
  const Entry earliest = heap_.front();
  do {
    round.push_back(heap_.front().handle);
    std::pop_heap(heap_.begin(), heap_.end(), Later{});
    heap_.pop_back();
  } while (!heap_.empty() && !Later{}(heap_.front(), earliest));
}

}  // namespace carom::exact
