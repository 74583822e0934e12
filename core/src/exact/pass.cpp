#include "exact/pass.hpp"

#include "exact/history.hpp"

namespace carom::exact {

namespace {

/// Serving a hit costs about as much as filtering this many vectors.
constexpr int kSearchWorkPerHit = 16;
/// Threads take from the shared budget in lumps, so as not to fight over its cache line.
constexpr int kChargeLump = 512;
/// A profile does not time the stages of a round of fewer hits than this.
constexpr std::size_t kSmallRound = 12;

void gather_reach(Node& node) {
  node.reach = node.halves[0]->bounds();
  node.reach.include(node.halves[1]->bounds());
}

template <class Visit>
void for_each_fork_upwards(Node& node, const Visit& visit) {
  if (node.tile) return;
  for (const auto& half : node.halves) for_each_fork_upwards(*half, visit);
  visit(node);
}

/// Whether the flight of this stamp has been undone, or ended before the event of this key.
bool is_over(Body body, std::int32_t stamp, const EventKey& key) {
  const Flight* flight = &body.flight();
  // Stamps and keys both fall along a log.
  while (flight->stamp > stamp && birth_key(*flight) > key) flight = body.tile->previous(*flight);
  return flight->stamp != stamp;
}

/// A hit that is not stale, on a flight that has ended, is late: it should have come before that end.
bool is_stale(const Hit& hit, const EventKey& key) {
  const auto replaced_earlier = [&](int which) {
    const Flight& flight = hit.body(which).flight();
    return (flight.stamp != hit.stamps[which]) & (flight.time < hit.time);
  };
  // The first test settles nearly all, with one branch.
  return (replaced_earlier(0) | replaced_earlier(1)) || is_over(hit.body(0), hit.stamps[0], key) ||
         is_over(hit.body(1), hit.stamps[1], key);
}

}  // namespace

void Pass::open(Attempt& attempt, Node& domain, Order order) {
  attempt_ = &attempt;
  calendar_.open(attempt.window, order == Order::strict, domain.tile ? domain.tile->size() : 0);
  predictor_.open(attempt.window, domain, calendar_);
  halt_.reset();
}

// The search that opens a pass is free. It always ends, and giving up after it would only mean doing it again.
void Pass::start_charging() { charged_ = work_ + predictor_.work() / kSearchWorkPerHit; }

Totals Pass::take_totals() {
  totals_.statistics.candidates = predictor_.impacts_computed() - reported_candidates_;
  reported_candidates_ = predictor_.impacts_computed();
  return std::exchange(totals_, {});
}

void Pass::sort_tile(const Window& window, Tile& tile) {
  tile.sort(window, home_of(window.model, *tile.node), sort_scratch_);
}

void Pass::solve_tile(Attempt& attempt, Node& leaf) {
  if (attempt.failed()) return leaf.tile->forget_log();
  const InStage stage(Stage::broadphase, "tile");
  sort_tile(attempt.window, *leaf.tile);
  open(attempt, leaf, Order::speculative);
  predictor_.predict_tile(*leaf.tile);
  totals_.statistics.note_pair_set(calendar_.pair_set().size(), calendar_.pair_set().load());
  speculate();
  mark(Stage::tiling);
  note_leaving(attempt.window, attempt.window.end, *leaf.tile, leaving_filter_);
}

void Pass::join_halves(Attempt& attempt, Node& node) {
  if (attempt.failed()) return;
  const InStage stage(Stage::seams, "join", InStage::Marks::ignored);
  gather_reach(node);
  open(attempt, node, Order::speculative);
  const std::int64_t hits_before = predictor_.hits_between_tiles();
  predictor_.predict_seams(*node.halves[0], *node.halves[1]);
  totals_.statistics.handed_over_hits += predictor_.hits_between_tiles() - hits_before;
  settle();
  speculate();
}

void Pass::speculate() {
  start_charging();
  const auto take_round = [&] { return !halt_ && charge(false) && calendar_.take(round_); };
  for (bool more = take_round(); more;) {
    if (round_.size() >= kSmallRound) {
      serve_round();
      more = take_round();
      continue;
    }
    const InStage stage(Stage::small_rounds, {}, InStage::Marks::ignored);
    for (; more && round_.size() < kSmallRound; more = take_round()) serve_round();
  }
  // A fault may be no more than a wrong guess. If it is real, strict order will meet it too.
  if (halt_) attempt_->budget = -1;
  charge(true);
}

StrictEnd Pass::solve_strictly(Attempt& attempt) {
  const InStage stage(Stage::small_rounds, "strict order", InStage::Marks::ignored);
  Node& root = attempt.tiling.root();
  open(attempt, root, Order::strict);
  for_each_fork_upwards(root, gather_reach);
  for (Tile* tile : attempt.tiling.tiles()) predictor_.predict_tile(*tile);
  for_each_fork_upwards(root, [&](Node& node) { predictor_.predict_seams(*node.halves[0], *node.halves[1]); });
  start_charging();
  double time = attempt.window.end;
  while (calendar_.take(round_)) {
    const double now = calendar_[round_[0]].time;
    serve_round();
    if (halt_ || !charge(true)) {
      time = now;
      break;
    }
  }
  for (Tile* tile : attempt.tiling.tiles()) note_leaving(attempt.window, time, *tile, leaving_filter_);
  return {time, halt_};
}

// Returns whether the attempt still stands.
bool Pass::charge(bool always) {
  const std::int64_t due = work_ + predictor_.work() / kSearchWorkPerHit - charged_;
  if (due < kChargeLump && !always) return true;
  charged_ += due;
  return attempt_->budget.fetch_sub(due, std::memory_order_relaxed) >= due;
}

void Pass::serve_round() {
  work_ += std::ssize(round_);
  mark(Stage::pair_set);
  if (sift()) {
    apply_first_colour();
  } else {
    // An undo may have made other hits of the round stale, and testing its flights again may bring earlier ones.
    for (const Calendar::Handle handle : round_) calendar_.schedule(handle);
  }
  settle();
}

// Drops the stale hits of the round, and undoes what followed the late ones. Returns whether none was late.
bool Pass::sift() {
  totals_.statistics.served_hits += std::ssize(round_);
  // Which hits are current cannot be predicted, so they are parted from the rest without a branch.
  doubtful_.clear();
  Calendar::Handle* const doubtful = doubtful_.room_for(round_.size());
  std::size_t current = 0;
  for (std::size_t index = 0; index < round_.size(); ++index) {
    const Calendar::Handle handle = round_[index];
    const Hit& hit = calendar_[handle];
    const auto differs = (hit.body(0).flight().stamp ^ hit.stamps[0]) | (hit.body(1).flight().stamp ^ hit.stamps[1]);
    round_[current] = doubtful[index - current] = handle;
    current += static_cast<std::size_t>(differs == 0);
  }
  doubtful_.end_at(doubtful + (round_.size() - current));
  round_.resize(current);

  for (const Calendar::Handle handle : doubtful_.items()) {
    const Hit& hit = calendar_[handle];
    if (is_stale(hit, calendar_.key(handle))) {
      calendar_.erase(handle);
      continue;
    }
    for (const int which : {0, 1}) {
      while (hit.body(which).flight().stamp != hit.stamps[which]) undo_last_event(hit.body(which));
    }
    round_.push_back(handle);
  }
  return reopened_.empty();
}

// Takes back a body's last event, and before it every event that its partner has had since, and so on.
void Pass::undo_last_event(Body body) {
  const Model& model = attempt_->window.model;
  const InStage stage(Stage::undo);
  undo_stack_.push_back(body);
  while (!undo_stack_.empty()) {
    std::array<Body, 2> bodies{undo_stack_.back(), undo_stack_.back()};
    const Flight after = bodies[0].flight();
    if (is_body(after.partner)) {
      bodies[1] = attempt_->tiling.body_at(bodies[0].tile->log_partners[after.stamp]);
      if (birth_key(bodies[1].flight()) != birth_key(after)) {
        undo_stack_.push_back(bodies[1]);
        continue;
      }
    }
    undo_stack_.pop_back();
    totals_.tally.count(model, after.partner, replay(model, bodies, {&bodies[0].flight(), &bodies[1].flight()}), -1);
    for (const Body one : std::span(bodies).first(is_body(after.partner) ? 2 : 1)) {
      one.tile->reopen_flight(one.place);
      reopened_.push_back({{one, after.time}, one.flight().stamp});
    }
    ++totals_.statistics.undone_events;
    ++work_;
  }
}

// Tests every flight that has begun or been reopened.
void Pass::settle() {
  const std::int64_t work_before = predictor_.work();
  do {
    for (const Untested& rewind : predictor_.take_rewinds()) {
      const Flight& flight = rewind.body.flight();
      while (flight.stamp >= 0 && flight.time >= rewind.from) undo_last_event(rewind.body);
      reopened_.push_back({rewind, flight.stamp});
      ++totals_.statistics.rewinds;
    }
    for (const Reopened& reopened : reopened_) {
      if (reopened.flight.body.flight().stamp == reopened.stamp) predictor_.add(reopened.flight);
    }
    reopened_.clear();
    predictor_.predict();
  } while (predictor_.has_rewinds() && !attempt_->failed());
  totals_.statistics.search_work += predictor_.work() - work_before;
}

// All hits of the round are between current flights. One that misses the first colour shares a flight with an earlier
// hit that is about to end it, so there is no second colour until the new flights have been tested.
void Pass::apply_first_colour() {
  const Model& model = attempt_->window.model;
  mark(Stage::colouring);
  links_.clear();
  for (const Calendar::Handle handle : round_) {
    links_.append() = {calendar_[handle].body(0).index(), calendar_[handle].body(1).index()};
  }
  const auto earlier = [&](std::uint32_t a, std::uint32_t b) {
    return calendar_.key(round_[a]) < calendar_.key(round_[b]);
  };
  const std::span<const std::uint32_t> colour = colouring_.choose(links_.items(), attempt_->marks, earlier);
  mark(Stage::update);
  for (const std::uint32_t index : colour) {
    const Hit& hit = calendar_[round_[index]];
    const EventKey key = calendar_.key(round_[index]);
    if (is_body(key.low) &&
        model.are_smooth_balls(model.species_of(hit.body(0).flight()), model.species_of(hit.body(1).flight()))) {
      apply_pair(hit);
    } else {
      apply_singly(hit, key);
    }
  }
  batch_.flush(model, totals_.tally);
  for (const Calendar::Handle handle : round_) calendar_.erase(handle);
  totals_.statistics.applied_events += std::ssize(colour);
  totals_.statistics.batches += static_cast<int>(!colour.empty());
  totals_.statistics.largest_batch = std::max(totals_.statistics.largest_batch, std::ssize(colour));
}

[[gnu::always_inline]] inline void Pass::apply_pair(const Hit& hit) {
  const Body low = hit.body(0);
  const Body high = hit.body(1);
  batch_.add(attempt_->window.model, low.tile->end_flight(low.place, high.address()),
             high.tile->end_flight(high.place, low.address()), {hit.time, hit.touch}, totals_.tally);
  if (hit.depth > SingleEvent::kDepthOfARattle) [[unlikely]]
    totals_.note_rattle(low.address());
  const bool side_by_side = low.tile == high.tile && hit.touch == 0;
  predictor_.add_fresh_ball(low, hit.time, side_by_side ? high.place : Query::kNoPlace);
  predictor_.add_fresh_ball(high, hit.time, side_by_side ? low.place : Query::kNoPlace);
}

// Any event but a hit between two smooth balls.
void Pass::apply_singly(const Hit& hit, const EventKey& key) {
  const Model& model = attempt_->window.model;
  const SingleEvent event(model, key, hit.touch, hit.body(0).flight(), hit.body(1).flight(), hit.body(0).spin(),
                          hit.body(1).spin());
  if (event.halts()) {
    if (!halt_) halt_ = event.halt(hit.time);
    return;
  }
  totals_.tally.count(model, event.other, event.outcome);
  for (int which = 0; which < event.body_count(); ++which) {
    const Body body = hit.body(which);
    if (event.rattles(model, which, body.flight())) totals_.note_rattle(body.address());
    Flight& flight = body.tile->end_flight(body.place, hit.body(1 - which).address());
    const std::int32_t stamp = flight.stamp;
    flight = event.flights[which];
    flight.stamp = stamp;
    if (double* spin = body.spin()) *spin = event.spins[which];
    if (model.species_of(flight).shape == Shape::ball) {
      predictor_.add_fresh_ball(body, hit.time);
    } else {
      predictor_.add({body, hit.time});
    }
  }
}

}  // namespace carom::exact
