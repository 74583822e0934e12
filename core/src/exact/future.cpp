#include "exact/future.hpp"

#include <numeric>

#include "exact/history.hpp"
#include "parallel/profile.hpp"

namespace carom::exact {

namespace {

/// One thread makes this many changes sooner than it could share them.
constexpr std::size_t kChangesWorthTasks = 1000;
/// The flights of a change are asked for this many changes before it.
constexpr std::uint32_t kPrefetchAhead = 12;

}  // namespace

void Future::keep(const Window& window, Tiling& tiling, const Sinks& sinks) {
  const InStage stage(Stage::outputs, "keep");
  is_kept_ = true;
  start_ = window.start;
  end_ = window.end;
  drift_ = window.drift;
  buckets_per_time_ = kBuckets / std::max(window.length, 1e-300);
  kept_ = wanted_by(sinks);
  records_.clear();
  records_taken_ = 0;
  if (sinks.events) {
    report_events(window.model, tiling, sinks.needs_pairs, [&](std::span<const EventRecord> events) {
      records_.insert(records_.end(), events.begin(), events.end());
    });
  }
  queues_.resize(tiling.tiles().size());
  tiling.for_each_tile([&](Tile& tile) { rewind(tile); });
}

// Each entry of the log trades the flight that its event ended for the one that it began.
void Future::rewind(Tile& tile) {
  ScratchList<Change>& scratch = scratch_.local();
  Change* const changes = scratch.room_for(tile.logged + 1);
  Flight* const flights = tile.flights.data();
  // Which bodies have a log, and how long, cannot be predicted. So each turn takes one step back for all that can.
  std::uint32_t count = 0;
  const auto note = [&](std::uint32_t place) {
    const Flight& flight = flights[place];
    changes[count] = {flight.time, place, static_cast<std::uint32_t>(flight.stamp)};
    count += static_cast<std::uint32_t>(flight.stamp >= 0);
  };
  for (std::uint32_t place = 0, size = tile.size(); place < size; ++place) note(place);
  Queue& queue = queues_[tile.number];
  queue.starts = {};
  for (std::uint32_t index = 0; index < count; ++index) {
    const Change& later = changes[std::min(index + kPrefetchAhead, count - 1)];
    __builtin_prefetch(&flights[later.place]);
    __builtin_prefetch(&tile.log[later.entry]);
    const auto [time, place, entry] = changes[index];
    std::swap(flights[place], tile.log[entry]);
    if (!tile.spins.empty()) std::swap(tile.spins[place], tile.log_spins[entry]);
    ++queue.starts[bucket_of(time)];
    note(place);
  }
  std::partial_sum(queue.starts.begin(), queue.starts.end(), queue.starts.begin());
  reserve_snugly(queue.changes, count);
  queue.changes.resize(count);
  for (const Change& change : std::span(changes, count)) queue.changes[--queue.starts[bucket_of(change.time)]] = change;
  queue.taken = 0;
}

std::span<const EventRecord> Future::take(const Model& model, Tiling& tiling, double until, Tally& tally) {
  CAROM_ASSERT(is_kept_ && until <= end_);
  const InStage stage(Stage::outputs, "take");
  std::size_t due = 0;
  for (const Queue& queue : queues_) due += queue.starts[bucket_of(until) + 1] - queue.taken;
  if (due < kChangesWorthTasks) {
    for (Tile* tile : tiling.tiles()) take_in(model, *tile, until, tally);
  } else {
    tiling.for_each_tile([&](Tile& tile) { take_in(model, tile, until, tallies_.local()); });
    for (Tally& part : tallies_) tally += std::exchange(part, {});
  }
  const std::span<const EventRecord> left = std::span(records_).subspan(records_taken_);
  const auto later =
      std::ranges::lower_bound(left, until, {}, [](const EventRecord& one) { return one.after[0].time; });
  records_taken_ += later - left.begin();
  return {left.begin(), later};
}

void Future::take_in(const Model& model, Tile& tile, double until, Tally& tally) {
  Queue& queue = queues_[tile.number];
  const auto at = [&](std::uint32_t index) { return queue.changes.begin() + index; };
  const std::size_t bucket = bucket_of(until);
  const auto last = at(queue.starts[bucket + 1]);
  auto end = at(std::max(queue.taken, queue.starts[bucket]));
  // A stable partition of the last bucket, with no branch.
  Change* const later = scratch_.local().room_for(last - end + 1);
  Change* later_end = later;
  for (const Change change : std::span(end, last)) {
    const auto is_due = static_cast<int>(change.time < until);
    *end = *later_end = change;
    end += is_due;
    later_end += 1 - is_due;
  }
  std::copy(later, later_end, end);
  const std::span<const Change> due(at(queue.taken), end);
  queue.taken += due.size();
  for (const Change& change : due) {
    __builtin_prefetch(&tile.flights[change.place]);
    __builtin_prefetch(&tile.log[change.entry]);
    __builtin_prefetch(&tile.log_contributions[change.entry]);
  }
  // Which of two bodies has the lower id cannot be predicted, so those that count their event are listed first.
  Count* const counting = counts_.local().room_for(due.size() + 1);
  std::size_t count = 0;
  for (const Change& change : due) {
    Flight& flight = tile.flights[change.place];
    std::swap(flight, tile.log[change.entry]);
    if (!tile.spins.empty()) tile.spins[change.place] = tile.log_spins[change.entry];
    counting[count] = {flight.partner, change.entry};
    count +=
        static_cast<std::size_t>(static_cast<std::uint32_t>(flight.id) < static_cast<std::uint32_t>(flight.partner));
  }
  for (const auto [partner, entry] : std::span(counting, count)) {
    tally.count(model, partner, tile.log_contributions[entry]);
  }
  tile.resting_bounds.reset();
}

void Future::visit_turns(const Tile& tile, double since, const TurnVisitor& visit) const {
  CAROM_ASSERT(holds(since));
  const Queue& queue = queues_[tile.number];
  std::array<Turn, 128> turns;  // NOLINT(*-member-init)
  std::size_t count = 0;
  for (std::uint32_t index = queue.starts[bucket_of(since)]; index < queue.taken; ++index) {
    const Change& change = queue.changes[index];
    const Flight& before = tile.log[change.entry];
    turns[count] = {&before, &tile.flights[change.place]};
    // A body counts once, at its first change since then.
    count += static_cast<std::size_t>((change.time >= since) & ((before.stamp < 0) | (before.time < since)));
    if (count == turns.size()) visit(std::span(turns).first(std::exchange(count, 0)));
  }
  visit(std::span(turns).first(count));
}

void Future::drop(const Model& model, Tiling& tiling, double time) {
  if (std::exchange(is_kept_, false)) tiling.migrate({model, start_, end_, drift_}, time);
}

}  // namespace carom::exact
