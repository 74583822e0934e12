#include "exact/pass.hpp"

#include "exact/history.hpp"
#include "exact/pace.hpp"
#include "exact/probes.hpp"

namespace carom::exact {

namespace {

/// Serving a hit costs about as much as filtering this many vectors.
constexpr int kSearchWorkPerHit = 16;
/// Threads take from the shared budget in lumps, so as not to fight over its cache line.
constexpr std::int64_t kChargeLump = 512;
/// A profile does not time the stages of a round of fewer hits than this.
constexpr std::size_t kSmallRound = 12;
/// One thread may take more proxies than it hands out.
constexpr std::size_t kMostSpareProxies = 32;

/// Whether the flight of this stamp has been undone, or ended before the event of this key.
bool is_over(Body body, std::int32_t stamp, const EventKey& key) {
  const Flight* flight = &body.flight();
  // Stamps and keys both fall along a log.
  while (flight->stamp > stamp && birth_key(*flight) > key) flight = body.tile->previous(*flight);
  return flight->stamp != stamp;
}

/// A hit that is not stale, on a flight that has ended, is late: it should have come before that end.
bool is_stale(const Calendar& calendar, const Tiling& tiling, const Hit& hit) {
  const std::optional<EventKey> key = calendar.key(hit);
  return !key || is_over(tiling.body_at(hit.bodies.first), hit.stamps[0], *key) ||
         is_over(tiling.body_at(hit.bodies.second), hit.stamps[1], *key);
}

}  // namespace

void Pass::open(Attempt& attempt, const Domain& domain, Order order) {
  attempt_ = &attempt;
  domain_ = domain;
  order_ = order;
  findings_ = nullptr;
  tile_ = domain.only_tile();
  calendar_.open(attempt.window, attempt.tiling, order == Order::strict, tile_ != nullptr ? tile_->size() : 0);
  predictor_.open(attempt.window, domain, calendar_);
  halt_.reset();
}

// The search that opens a pass is free. It always ends, and giving up after it would only mean doing it again.
void Pass::start_charging() { first_charged_ = charged_ = work_ + predictor_.work() / kSearchWorkPerHit; }

Totals Pass::take_totals() {
  totals_.statistics.candidates = predictor_.impacts_computed() - reported_candidates_;
  reported_candidates_ = predictor_.impacts_computed();
  totals_.statistics.restored_tiles = predictor_.take_tiles_restored();
  return std::exchange(totals_, {});
}

void Pass::sort_tile(const Attempt& attempt, Tile& tile) {
  if (!tile.has_proxies() && !spare_proxies_.empty()) {
    tile.proxies = std::move(spare_proxies_.back());
    spare_proxies_.pop_back();
  }
  tile.logs_contributions = attempt.runs_ahead;
  tile.flights_per_body = flights_per_body(attempt.tiling);
  const bool kept = tile.sort(attempt.window, attempt.tiling.home_of(attempt.window.model, tile), sort_scratch_);
  totals_.statistics.kept_sorts += static_cast<int>(kept);
}

void Pass::solve_tile(Attempt& attempt, Node& leaf) {
  if (attempt.failed()) return leaf.tile->forget_log();
  const InStage stage(Stage::broadphase, "tile");
  sort_tile(attempt, *leaf.tile);
  open(attempt, Domain(leaf), Order::speculative);
  predictor_.predict_tile(*leaf.tile);
  totals_.statistics.note_pair_set(calendar_.pair_set().size(), calendar_.pair_set().load());
  speculate();
  mark(Stage::tiling);
  note_leaving(attempt, *leaf.tile, attempt.window.end);
}

void Pass::join_halves(Attempt& attempt, Node& node) {
  if (attempt.failed()) return;
  const InStage stage(Stage::seams, "join", InStage::Marks::ignored);
  node.gather_reach();
  open(attempt, Domain(node), Order::speculative);
  const std::int64_t hits_before = predictor_.hits_between_tiles();
  // The bodies of the first search those of the second, which suits the thin tiles of a graft.
  predictor_.predict_seams(*node.halves[1], *node.halves[0]);
  totals_.statistics.handed_over_hits += predictor_.hits_between_tiles() - hits_before;
  settle();
  speculate();
  if (node.parent != nullptr) take_proxies(node);
}

// From the tiles that lie away from the node's border, where all later joins begin.
void Pass::take_proxies(const Node& node) {
  const Bounds region = attempt_->tiling.region_of(attempt_->window.model, node);
  const auto take = [&](Tile& tile) {
    if (!tile.has_proxies() || tile.is_copy || !tile.loose_bounds.empty() || !region.contains(tile.cell_bounds)) return;
    Proxies proxies = tile.lend_proxies();
    if (spare_proxies_.size() < kMostSpareProxies) spare_proxies_.push_back(std::move(proxies));
  };
  node.for_each_tile_touching(kPlane, take);
}

void Pass::speculate() {
  start_charging();
  for (bool more = take_round(); more;) {
    if (round_.size() >= kSmallRound) {
      serve_round();
      more = take_round();
      continue;
    }
    const InStage stage(Stage::small_rounds, {}, InStage::Marks::ignored);
    for (; more && round_.size() < kSmallRound; more = take_round()) serve_round();
  }
  charge(true);
}

// Returns whether the pass goes on.
inline bool Pass::take_round() {
  // Its searches were cut short, so what a group does past a blocked rewind is likely to be undone.
  if (findings_ != nullptr && !findings_->blocked_rewinds.empty()) return false;
  if (!charge(false) && (!attempt_->may_end_early || charged_ - first_charged_ > attempt_->share)) {
    give_up();
    return false;
  }
  if (!calendar_.take(round_)) return false;
  if (attempt_->end() < attempt_->window.end) [[unlikely]]
    drop_past_horizon();
  return true;
}

void Pass::drop_past_horizon() {
  const double end = attempt_->failed() ? -kInfinity : attempt_->end();
  const auto is_due = [&](Calendar::Handle handle) { return calendar_[handle].impact.time < end; };
  const auto beyond = std::partition(round_.begin(), round_.end(), is_due);
  calendar_.erase({beyond, round_.end()});
  round_.erase(beyond, round_.end());
}

// All that the pass has done before its earliest waiting hit still stands.
void Pass::give_up() {
  calendar_.drain([&](const Hit& hit) {
    if (hit.impact.time < attempt_->end() && !is_stale(calendar_, attempt_->tiling, hit))
      attempt_->end_by(hit.impact.time);
  });
}

void Pass::cut_back(Attempt& attempt, Node& node, std::vector<Body>& bodies) {
  open(attempt, Domain(node), Order::speculative);
  std::erase_if(bodies, [&](Body body) { return undo_since(body, attempt.end()); });
  reopened_.clear();
}

void Pass::predict_tile(Attempt& attempt, Node& leaf, std::vector<Hit>& hits) {
  const InStage stage(Stage::broadphase);
  sort_tile(attempt, *leaf.tile);
  open(attempt, Domain(leaf), Order::speculative);
  predictor_.predict_tile(*leaf.tile);
  calendar_.drain([&](const Hit& hit) { hits.push_back(hit); });
}

void Pass::predict_seams(Attempt& attempt, const Node& leaf, std::vector<Hit>& hits) {
  const InStage stage(Stage::seams, {}, InStage::Marks::ignored);
  open(attempt, Domain(attempt.tiling.root()), Order::speculative);
  predictor_.predict_seams(leaf, attempt.tiling.root());
  calendar_.drain([&](const Hit& hit) { hits.push_back(hit); });
}

StrictEnd Pass::solve_strictly(Attempt& attempt, std::span<std::vector<Hit>> hits) {
  const InStage stage(Stage::small_rounds, "strict order", InStage::Marks::ignored);
  open(attempt, Domain(attempt.tiling.root()), Order::strict);
  for (std::vector<Hit>& some : hits) {
    for (const Hit& hit : std::exchange(some, {})) calendar_.add(hit);
  }
  start_charging();
  StrictEnd end{attempt.window.end};
  while (calendar_.take(round_)) {
    const double now = calendar_[round_[0]].impact.time;
    serve_round();
    // A part of a world cannot tell a jam. Its probes are left to the caller.
    if (!halt_ && !attempt.tiling.is_part()) halt_ = first_jam(attempt.window, attempt.tiling, totals_.probes);
    if (halt_ || !charge(true)) {
      end = {now, halt_, calendar_.depth_taken()};
      break;
    }
  }
  return end;
}

// Returns whether the budget still lasts.
bool Pass::charge(bool always) {
  const std::int64_t due = work_ + predictor_.work() / kSearchWorkPerHit - charged_;
  if (due < std::min(kChargeLump, attempt_->share) && !always) return true;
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

// Parts the round into hits between current flights, stale ones, and a few that need a closer look. Which of the
// first two a hit is cannot be predicted, so this takes no branch on it.
template <class FlightOf>
[[gnu::noinline]] void Pass::part_round(FlightOf flight_of) {
  const std::span<Calendar::Handle> round = round_;
  stale_.clear();
  doubtful_.clear();
  links_.clear();
  Calendar::Handle* stale = stale_.room_for(round.size());
  Link* const links = links_.room_for(round.size());
  std::size_t current = 0;
  for (const Calendar::Handle handle : round) {
    const Hit hit = calendar_[handle];
    const Flight& low = flight_of(hit.bodies.first);
    const Flight& high = flight_of(hit.bodies.second);
    // If both bodies last changed course before the hit, it can only be current or stale.
    if (std::max(low.time, high.time) >= hit.impact.time) [[unlikely]] {
      doubtful_.push_back(handle);
      continue;
    }
    const auto is_current = static_cast<std::size_t>(((low.stamp ^ hit.stamps[0]) | (high.stamp ^ hit.stamps[1])) == 0);
    round[current] = *stale = handle;
    links[current] = hit.bodies;
    current += is_current;
    stale += 1 - is_current;
  }
  stale_.end_at(stale);
  links_.end_at(links + current);
  round_.resize(current);
}

// Drops the stale hits of the round, and undoes what followed the late ones. Returns whether none was late.
bool Pass::sift() {
  const Tiling& tiling = attempt_->tiling;
  totals_.statistics.served_hits += std::ssize(round_);
  if (tile_ != nullptr) {
    part_round([flights = tile_->flights.data(), first = tile_->first_body](std::uint32_t index) -> const Flight& {
      return flights[index - first];
    });
  } else {
    part_round([&](std::uint32_t index) -> const Flight& { return tiling.body_at(index).flight(); });
  }
  calendar_.erase(stale_.items());
  for (const Calendar::Handle handle : doubtful_.items()) {
    const Hit hit = calendar_[handle];
    if (is_stale(calendar_, tiling, hit)) {
      calendar_.erase({&handle, 1});
      continue;
    }
    const std::array bodies{tiling.body_at(hit.bodies.first), tiling.body_at(hit.bodies.second)};
    const auto reopen = [&](int which) {
      while (bodies[which].flight().stamp != hit.stamps[which]) {
        if (!undo_last_event(bodies[which])) return false;
      }
      return true;
    };
    if (!reopen(0) || !reopen(1)) {
      note_blocked({bodies[0], bodies[1]});
      blocked_.push_back(handle);
      continue;
    }
    round_.push_back(handle);
    links_.push_back(hit.bodies);
  }
  return reopened_.empty();
}

// Takes back a body's last event, and before it every event that its partner has had since, and so on. Returns false if
// that leads to a body outside the domain, and leaves the way there in `undo_stack_`.
bool Pass::undo_last_event(Body body) {
  const Model& model = attempt_->window.model;
  const InStage stage(Stage::undo);
  undo_stack_.assign(1, body);
  while (!undo_stack_.empty()) {
    std::array<Body, 2> bodies{undo_stack_.back(), undo_stack_.back()};
    const Flight after = bodies[0].flight();
    if (is_body(after.partner)) {
      bodies[1] = attempt_->tiling.body_at(bodies[0].tile->log_partners[after.stamp]);
      const bool is_outside = bodies[1].tile != bodies[0].tile && !domain_.holds(*bodies[1].tile);
      if (is_outside || birth_key(bodies[1].flight()) != birth_key(after)) {
        undo_stack_.push_back(bodies[1]);
        if (is_outside) return false;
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
  return true;
}

// Likewise for all its events from a time on.
bool Pass::undo_since(Body body, double time) {
  while (body.flight().stamp >= 0 && body.flight().time >= time) {
    if (!undo_last_event(body)) return false;
  }
  return true;
}

void Pass::rewind(const Untested& wanted) {
  if (undo_since(wanted.body, wanted.from)) {
    reopened_.push_back({wanted, wanted.body.flight().stamp});
    ++totals_.statistics.rewinds;
  } else {
    note_blocked({wanted.body});
    findings_->blocked_rewinds.push_back(wanted);
  }
}

// Tests every flight that has begun or been reopened.
void Pass::settle() {
  const std::int64_t work_before = predictor_.work();
  do {
    for (const Untested& wanted : predictor_.take_rewinds()) rewind(wanted);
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
  mark(Stage::colouring);
  if (tile_ != nullptr) tile_->prefetch_log(2 * round_.size());
  const auto earlier = [&](std::uint32_t a, std::uint32_t b) {
    const std::array hits{calendar_[round_[a]], calendar_[round_[b]]};
    if (hits[0].impact.time != hits[1].impact.time) return hits[0].impact.time < hits[1].impact.time;
    return calendar_.key(hits[0]) < calendar_.key(hits[1]);
  };
  const std::span<const std::uint32_t> colour = colouring_.choose(links_.items(), attempt_->marks, earlier);
  mark(Stage::update);
  predictor_.expect_fresh(2 * colour.size());
  if (tile_ != nullptr) {
    apply_in_tile(*tile_, colour);
  } else {
    for (const std::uint32_t index : colour) apply_singly(round_[index]);
  }
  calendar_.erase(round_);
  totals_.statistics.applied_events += std::ssize(colour);
  totals_.statistics.batches += static_cast<int>(!colour.empty());
  totals_.statistics.largest_batch = std::max<std::int64_t>(totals_.statistics.largest_batch, std::ssize(colour));
}

// Hits between smooth balls go into the batch.
[[gnu::noinline]] void Pass::apply_in_tile(Tile& tile, std::span<const std::uint32_t> colour) {
  const Model& model = attempt_->window.model;
  const bool all_smooth = attempt_->only_smooth_balls;
  const bool is_strained = model.is_strained();
  const std::uint32_t first_body = tile.first_body;
  tile.expect_ends(2 * colour.size());
  for (const std::uint32_t index : colour) {
    const Hit hit = calendar_[round_[index]];
    const std::uint32_t low = hit.bodies.first - first_body;
    const std::uint32_t high = hit.bodies.second - first_body;
    const auto are_smooth = [&] {
      return model.are_smooth_balls(model.species_of(tile.flights[low]), model.species_of(tile.flights[high]));
    };
    const bool may_rattle = std::max(tile.flights[low].depth, tile.flights[high].depth) >= SingleEvent::kDepthOfARattle;
    const bool is_odd = is_strained && (model.slides_by(hit.impact.touch) || is_chosen_time(hit.impact.time));
    if (!hit.is_pair() || !(all_smooth || are_smooth()) || may_rattle || is_odd) [[unlikely]] {
      apply_singly(round_[index]);
      continue;
    }
    Flight& first = tile.end_flight(low, hit.bodies.second);
    Flight& second = tile.end_flight(high, hit.bodies.first);
    batch_.add(model, first, second, hit.impact, totals_.tally, tile.contribution_of(first));
    predictor_.add_fresh_pair(tile, low, high, hit.impact);
  }
  batch_.flush(model, totals_.tally);
}

[[gnu::noinline]] void Pass::apply_singly(Calendar::Handle handle) {
  const Model& model = attempt_->window.model;
  const Hit hit = calendar_[handle];
  const double time = hit.impact.time;
  const std::array bodies{attempt_->tiling.body_at(hit.bodies.first), attempt_->tiling.body_at(hit.bodies.second)};
  const Flight& low = bodies[0].flight();
  const Flight& high = bodies[1].flight();
  const EventKey key = hit.is_pair() ? pair_key(low, high, time) : fixed_key(low, hit.fixed, time);
  const SingleEvent event(model, key, hit.impact.touch, low, high, bodies[0].spin(), bodies[1].spin());
  if (event.halts()) {
    // A fault may be no more than a wrong guess. If it is real, strict order will meet it too.
    if (order_ == Order::speculative) return attempt_->end_by(time);
    // The hits of a round come in no set order.
    if (Halt halt = event.halt(time); !halt_ || halt.parties < halt_->parties) halt_ = std::move(halt);
    return;
  }
  const Contribution contribution = Contribution::of(event.other, event.outcome);
  totals_.tally.count(model, event.other, contribution);
  if (event.rattles(model, low, high) && is_probe(key, attempt_->tiling.world_count())) {
    totals_.probes.push_back({key, hit.bodies});
  }
  if (!hit.is_pair()) bodies[0].tile->fixed_hitters.push_back(bodies[0].place);
  for (int which = 0; which < event.body_count(); ++which) {
    const Body body = bodies[which];
    body.tile->expect_ends(1);
    Flight& flight = body.tile->end_flight(body.place, bodies[1 - which].index());
    const std::int32_t stamp = flight.stamp;
    flight = event.flights[which];
    flight.stamp = stamp;
    if (Contribution* noted = body.tile->contribution_of(flight)) *noted = contribution;
    if (double* spin = body.spin()) *spin = event.spins[which];
    const bool side_by_side = hit.is_pair() && bodies[0].tile == bodies[1].tile && hit.impact.touch == 0 &&
                              model.are_smooth_balls(model.species_of(low), model.species_of(high));
    const Untested untested{body, time, side_by_side ? bodies[1 - which].place : Query::kNoPlace};
    model.species_of(flight).shape == Shape::ball ? predictor_.add_fresh_ball(untested) : predictor_.add(untested);
  }
}

}  // namespace carom::exact
