#include "ranks/events.hpp"

#include "exact/history.hpp"

namespace carom::ranks {
namespace {

/// About the most that the leader gets at once.
constexpr std::size_t kEventsAtOnce = 1 << 14;

EventKey key_of(const EventRecord& event) { return birth_key(event.after[0]); }

void report_in_order(std::vector<EventRecord> events, const EventSink& sink) {
  std::ranges::sort(events, {}, key_of);
  if (!events.empty()) sink(events);
}

/// Merges the ordered events of all ranks on the leader.
class Funnel {
 public:
  Funnel(const Ranks& ranks, const EventSink& sink) : ranks_(ranks), sink_(sink) {}

  void push(std::span<const EventRecord> events) {
    waiting_.insert(waiting_.end(), events.begin(), events.end());
    while (waiting_.size() * ranks_.size() > kEventsAtOnce) pass_on(key_of(waiting_.back()));
  }
  void finish() {
    while (pass_on({kInfinity, 0, 0, 0}).time < kInfinity) {
    }
  }

 private:
  /// This rank has no more events up to `reached`. Passes on those up to where all have reached, and returns that.
  EventKey pass_on(const EventKey& reached) {
    const EventKey safe = ranks_.least(reached);
    const auto later = std::ranges::upper_bound(waiting_, safe, {}, key_of);
    report_in_order(ranks_.gathered(std::vector(waiting_.begin(), later)), sink_);
    waiting_.erase(waiting_.begin(), later);
    return safe;
  }

  const Ranks& ranks_;
  const EventSink& sink_;
  std::vector<EventRecord> waiting_;
};

}  // namespace

void report_events(const Ranks& ranks, const Model& model, const exact::Tiling& tiling, const Sinks& sinks) {
  std::vector<EventRecord> fixed;
  exact::report_events(model, tiling, false, [&](std::span<const EventRecord> events) {
    fixed.insert(fixed.end(), events.begin(), events.end());
  });
  fixed = ranks.joined(std::move(fixed));
  if (!sinks.needs_pairs || !ranks.leads()) report_in_order(std::move(fixed), sinks.events);
  if (!sinks.needs_pairs) return;
  Funnel funnel(ranks, sinks.events);
  exact::report_events(model, tiling, true, [&](std::span<const EventRecord> events) { funnel.push(events); });
  funnel.finish();
}

}  // namespace carom::ranks
