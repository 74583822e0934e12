#include "exact/predictor.hpp"

#include "collision/ball_pair.hpp"
#include "collision/events.hpp"
#include "parallel/profile.hpp"

namespace carom::exact {

namespace {

/// A walk down a log is long past this many flights. Redoing an event costs about as much as 30 steps of a walk, so
/// after kLongWalksAllowed of them the log is undone: neither way then wastes more than a few times the other.
constexpr int kLongWalk = 32;
constexpr int kLongWalksAllowed = 16;
/// An even tile filters about 3 vectors for each body to find its first pairs.
constexpr std::int64_t kCrowdedVectors = 24;

/// The one periodic image in which two balls can meet before `until`, if that is plain to see.
std::optional<Image> only_image(const Window& window, const Flight& low, const Flight& high, double until) {
  const auto apart_at = [&](double time) {
    return window.model.position_at(low, time) - window.model.position_at(high, time);
  };
  const Vec2 first = apart_at(std::max(low.time, high.time));
  const Vec2 half = window.period * 0.5;
  const Image image{static_cast<int>(first.x < -half.x) - static_cast<int>(first.x > half.x),
                    static_cast<int>(first.y < -half.y) - static_cast<int>(first.y > half.y)};
  if (window.model.slides_by(image.touch())) return std::nullopt;
  const auto is_near = [&](Vec2 apart) {
    const Vec2 offset = window.model.box.separation(apart, {}, image);
    return std::abs(offset.x) < 0.5 * half.x && std::abs(offset.y) < 0.5 * half.y;
  };
  // They move in a straight line, and another image would touch at over half a period.
  return is_near(first) && is_near(apart_at(until)) ? std::optional(image) : std::nullopt;
}

/// Whether the nearest images of two neighbours are not the bodies themselves.
bool across_a_side(const Window& window, const Flight& one, const Flight& other) {
  const double time = std::max({window.start, one.time, other.time});
  return window.shift_towards(window.model.position_at(one, time), window.model.position_at(other, time)) != Vec2{};
}

void prefetch_log(Body body) { __builtin_prefetch(body.tile->log.data() + std::max(body.flight().stamp, 0)); }

bool are_balls(const Model& model, const Flight& one, const Flight& other) {
  return model.species_of(one).shape == Shape::ball && model.species_of(other).shape == Shape::ball;
}

/// Whether `flight` began no later than `other`, so that the flights before it cannot meet that one.
bool began_no_later(const Flight& flight, const Flight& other) {
  return flight.time < other.time || (flight.time == other.time && flight.depth <= other.depth);
}

}  // namespace

void Predictor::open(const Window& window, const Domain& domain, Calendar& calendar) {
  window_ = &window;
  domain_ = domain;
  changes_ = nullptr;
  calendar_ = &calendar;

  target_ = nullptr;
  fresh_places_ = domain.only_tile() != nullptr ? domain.only_tile()->grid.size() : 0;
  rewinds_.clear();
  if (!long_walks_.empty()) long_walks_.clear();
}

[[gnu::flatten]] void Predictor::test(Body body, const Flight& flight, Body other, const Flight& other_flight,
                                      double until) {
  const Model& model = window_->model;
  const bool in_order = flight.id < other_flight.id;
  const Flight& low = in_order ? flight : other_flight;
  const Flight& high = in_order ? other_flight : flight;
  std::optional<Image> image;
  if (are_balls(model, low, high)) image = window_->periodic ? only_image(*window_, low, high, until) : Image{};
  const Impact impact = image ? ball_impact(model, low, high, *image) : pair_impact(model, low, high);
  ++impacts_computed_;
  if (impact.time > until || !(impact.time < window_->end) || is_drained(low) || is_drained(high)) return;
  hits_between_tiles_ += static_cast<int>(body.tile != other.tile);
  calendar_->add(in_order ? Link{body.index(), other.index()} : Link{other.index(), body.index()},
                 {low.stamp, high.stamp}, impact);
}

template <bool KnownNew>
[[gnu::flatten, gnu::noinline]] void Predictor::enter_hits(const Tile& tile) {
  Calendar& calendar = *calendar_;
  const std::uint32_t first_body = tile.first_body;
  const bool has_drains = window_->model.has_drains;
  for (const std::uint32_t index : neighbours_.hits()) {
    const Neighbours::Pair& pair = neighbours_.pair(index);
    if (has_drains && (is_drained(tile.flights[pair[0].place]) || is_drained(tile.flights[pair[1].place]))) continue;
    const Link bodies{first_body + pair[0].place, first_body + pair[1].place};
    const std::array stamps{pair[0].stamp, pair[1].stamp};
    const Impact impact{neighbours_.time_of(index), 0};
    KnownNew ? calendar.add_new(bodies, stamps, impact) : calendar.add(bodies, stamps, impact);
  }
}

// Tests pairs of places in one tile, the first on its current flight. With `known_new`, none is in the calendar yet.
void Predictor::test_neighbours(Tile& tile, std::span<const Candidate> candidates, bool known_new) {
  mark(Stage::impacts);
  const double end = window_->end;
  const bool one_image = tile.has_one_image(*window_);
  neighbours_.time(window_->model, tile.flights, candidates, one_image ? end : -kInfinity);
  impacts_computed_ += std::ssize(candidates);
  mark(Stage::pair_set);
  known_new ? enter_hits<true>(tile) : enter_hits<false>(tile);
  for (const std::uint32_t index : neighbours_.rest()) {
    const Body body{&tile, candidates[index].first};
    const Body other{&tile, candidates[index].second};
    if (std::isnan(neighbours_.time_of(index)) || !one_image ||
        (window_->periodic && across_a_side(*window_, body.flight(), other.flight()))) {
      test_log(body, body.flight(), std::max(body.flight().time, window_->start), end, other);
    }
  }
}

// Tests a flight against those of another body that share some time with it.
[[gnu::noinline]] void Predictor::test_log(Body body, const Flight& flight, double from, double until, Body other) {
  const Flight* other_flight = &other.flight();
  if (other_flight->id == flight.id) return;
  for (int steps = 1;; ++steps) {
    if (other_flight->time <= until) test(body, flight, other, *other_flight, until);
    if (other_flight->stamp < 0 || other_flight->time < from || began_no_later(*other_flight, flight)) return;
    if (steps == kLongWalk && rewinds_rather(other, from)) return;
    until = std::min(until, other_flight->time);
    other_flight = other.tile->previous(*other_flight);
  }
}

// Tests all flights of one body against all of another's, down both logs at once.
void Predictor::test_logs(Body body, Body other) {
  const Flight* flight = &body.flight();
  const Flight* other_flight = &other.flight();
  if (other_flight->id == flight->id) return;
  for (double until = window_->end;;) {
    test(body, *flight, other, *other_flight, until);
    if (flight->stamp < 0 && other_flight->stamp < 0) return;
    // The flights before the later of the two may overlap the earlier one.
    if (other_flight->stamp < 0 || (flight->stamp >= 0 && began_no_later(*other_flight, *flight))) {
      until = flight->time;
      flight = body.tile->previous(*flight);
    } else {
      until = other_flight->time;
      other_flight = other.tile->previous(*other_flight);
    }
  }
}

// Counts a long walk down a body's log, and returns whether the log is to be undone from `from` on instead.
bool Predictor::rewinds_rather(Body body, double from) {
  LongWalks& walks = long_walks_[body.index()];
  if (++walks.count < kLongWalksAllowed) return false;
  if (walks.count == kLongWalksAllowed) {
    walks.rewind = rewinds_.size();
    rewinds_.push_back({body, from});
  }
  rewinds_[walks.rewind].from = std::min(rewinds_[walks.rewind].from, from);
  return true;
}

std::vector<Untested> Predictor::take_rewinds() {
  for (const Untested& rewind : rewinds_) long_walks_.erase(rewind.body.index());
  return std::exchange(rewinds_, {});
}

// Returns the time by which the flight is sure to have ended, or the window.
double Predictor::predict_fixed(Body body, double from, bool blurred) {
  const FixedImpact impact = next_fixed_impact(*window_, body.flight(), from, blurred);
  if (!(impact.time < window_->end)) return window_->end;
  calendar_->add(body, impact);
  return impact.time;
}

void Predictor::predict_first_fixed(Tile& tile) {
  if (tile.clear.contains(tile.cell_bounds)) return;
  const FloatBox clear = tile.to_box(tile.clear);
  for (const std::uint32_t place : filter_.find_outside(tile.proxies, tile.grid.size(), clear, 0, 1)) {
    predict_fixed({&tile, place}, window_->start, tile.blurred);
  }
}

void Predictor::predict_tile(Tile& tile) {
  for (std::uint32_t place = tile.grid.size(); place < tile.size(); ++place) {
    add({{&tile, place}, window_->start});
  }
  if (tile.grid.size() > 0) {
    mark(Stage::filter);
    const std::int64_t vectors_before = filter_.vectors_tested();
    test_neighbours(tile, filter_.find_pairs(tile.grid, tile.proxies, tile.margin), true);
    tile.crowded = filter_.vectors_tested() - vectors_before > kCrowdedVectors * tile.size();
    predict_first_fixed(tile);
    // Of two opposite shifts, one is enough.
    window_->for_each_image(tile.cell_bounds, tile.cell_bounds, [&](Vec2 shift) {
      if (shift.y > 0 || (shift.y == 0 && shift.x > 0)) predict_seam(tile, tile, shift);
    });
    finish_searches();
  }
  predict();
}

void Predictor::predict() {
  mark(Stage::filter);
  // All are published before any is searched for, so that they can find each other.
  const bool fresh_shifted = fresh_.size > 0 && publish_fresh(*domain_.only_tile());
  // Partners whose proxies may be in different images could meet again in the image that is left out. Two that have
  // both stayed near their anchors cannot.
  const bool any_shifted = publish_others() || (fresh_shifted && !others_.empty());
  for (std::uint32_t number = 0; number < others_.size(); ++number) {
    search_domain(number, sweeps_[number], any_shifted ? Query::kNoPlace : others_[number].partner_place);
  }
  if (!others_.empty()) finish_searches();
  if (any_shifted) std::fill_n(fresh_.partner_place.begin(), fresh_.size, Query::kNoPlace);
  if (fresh_.size > 0) search_fresh(*domain_.only_tile());
  fresh_.size = 0;
  others_.clear();
}

// Returns whether any had to be shifted by a period.
bool Predictor::publish_fresh(Tile& tile) {
  const bool any_shifted = fresh_flights_.publish(*window_, tile, fresh_);
  for (const std::uint32_t index : fresh_flights_.unusual()) {
    const Body body{&tile, fresh_.place[index]};
    add({body, body.flight().time, fresh_.partner_place[index]});
  }
  for (const std::uint32_t index : fresh_flights_.unclear()) {
    const Body body{&tile, fresh_.place[index]};
    predict_fixed(body, body.flight().time, tile.blurred);
  }
  return any_shifted;
}

// Likewise.
bool Predictor::publish_others() {
  const Window& window = *window_;
  sweeps_.clear();
  bool any_shifted = false;
  for (const Untested& untested : others_.items()) {
    const Body body = untested.body;
    need_proxies(*body.tile);
    Sweep sweep = window.sweep(body.flight(), untested.from, window.end);
    double until = window.end;
    const bool blurred = window.may_blur(body.flight());
    if (blurred || !body.tile->clear.contains(sweep.bounds())) {
      until = predict_fixed(body, untested.from, blurred);
      sweep.duration = window.duration(untested.from, until);
    }
    any_shifted |= body.tile->publish(window, body.place, sweep);
    domain_.follow(*body.tile);
    if (changes_ != nullptr) changes_->push_back({body, body.flight().stamp, untested.from, until, sweep});
    sweeps_.push_back(sweep);
    searches_.push_back({body, &body.flight(), untested.from, until});
  }
  return any_shifted;
}

void Predictor::search_fresh(Tile& tile) {
  const QueryBatch& batch = fresh_;
  filter_.add_batch(tile.grid, tile.proxies, tile.margin, batch);
  if (!tile.loose_bounds.empty()) {
    const FloatBox loose = tile.to_box(tile.loose_bounds);
    for (std::size_t index = 0; index < batch.size; ++index) {
      if (batch.skips(index) || !batch.box(index).overlaps(loose)) continue;
      filter_.add_query(query_of(tile.proxies, batch, index));
      tile.query_loose(filter_, batch.box(index));
    }
  }
  // Of two fresh flights that find each other, only the later counts the pair as usual. So a usual pair is new, unless
  // a flight of another kind has been searched for, or a stray is found both in its cell and among the loose.
  test_neighbours(tile, filter_.answer_queries(tile.proxies), others_.empty() && tile.strays.empty());

  // What lies inside this box is out of reach of the tile's own periodic images.
  const Bounds bounds = tile.bounds();
  const Bounds secluded{bounds.high - window_->period, bounds.low + window_->period};
  if (secluded.contains(bounds)) return;
  const FloatBox inside = tile.to_box(secluded);
  for (std::size_t index = 0; index < batch.size; ++index) {
    if (batch.skips(index) || inside.contains(batch.box(index))) continue;
    const Body body{&tile, batch.place[index]};
    searches_.push_back({body, &body.flight(), body.flight().time, window_->end});
    search_elsewhere(static_cast<std::uint32_t>(searches_.size() - 1),
                     tile.sweep_of(query_of(tile.proxies, batch, index)));
  }
  finish_searches();
}

void Predictor::search_domain(std::uint32_t number, const Sweep& sweep, std::uint32_t partner_place) {
  const Search& search = searches_[number];
  Tile& home = *search.body.tile;
  Query query = home.query(sweep, number);
  query.own_place = search.body.place;
  query.partner_place = partner_place;
  add_query(home, query, sweep, *search.flight, Targets::all);
  if (domain_.only_tile() == nullptr || window_->periodic) search_elsewhere(number, sweep);
}

// In the other tiles of the domain, and in the periodic images of all.
void Predictor::search_elsewhere(std::uint32_t number, const Sweep& sweep) {
  const Search& search = searches_[number];
  const Bounds bounds = sweep.bounds();
  window_->for_each_image(bounds, domain_.bounds(), [&](Vec2 shift) {
    Sweep image = sweep;
    image.position += shift;
    const auto visit = [&](Tile& tile) {
      if (&tile == search.body.tile && shift == Vec2{}) return;
      add_query(tile, tile.query(image, number), image, *search.flight, Targets::all);
    };
    domain_.for_each_tile_touching(bounds.shifted(shift), visit);
  });
}

inline void Predictor::add_query(Tile& target, const Query& query, const Sweep& sweep, const Flight& flight,
                                 Targets targets) {
  aim_at(target);
  filter_.add_query(query);
  const Bounds bounds = sweep.bounds();
  if (targets == Targets::all && bounds.overlaps(target.loose_bounds))
    target.query_loose(filter_, target.to_box(bounds));
  const Species& species = window_->model.species_of(flight);
  if (species.shape != Shape::frame) return target.query_cells(filter_, bounds);
  // A frame may hold the whole gas, and meets only what is near its four sides.
  for (const int axis : {0, 1}) {
    for (const double sign : {-1, 1}) {
      Sweep side = sweep;
      along(side.position, axis) += sign * along(species.half_size, axis);
      along(side.half_size, axis) = 2 * sweep.slack;
      target.query_cells(filter_, side.bounds());
    }
  }
}

inline void Predictor::need_proxies(Tile& tile) { tiles_restored_ += static_cast<int>(tile.need_proxies(*window_)); }

inline void Predictor::aim_at(Tile& target) {
  if (target_ == &target) return;
  answer_queries();
  target_ = &target;
  need_proxies(target);
}

void Predictor::answer_queries() {
  if (target_ == nullptr) return;
  const std::span<const Candidate> candidates = filter_.answer_queries(target_->proxies);
  // By the time of a join, the tiles have left the cache.
  for (const Candidate candidate : candidates) {
    prefetch_log(searches_[candidate.first].body);
    prefetch_log({target_, candidate.second});
  }
  for (const Candidate candidate : candidates) {
    const Search& search = searches_[candidate.first];
    const Body other{target_, candidate.second};
    if (search.flight != nullptr) {
      test_log(search.body, *search.flight, search.from, search.until, other);
    } else {
      test_logs(search.body, other);
    }
  }
}

void Predictor::finish_searches() {
  answer_queries();
  searches_.clear();
}

void Predictor::predict_seams(const Node& one, const Node& other) {
  window_->for_each_image(one.bounds(), other.bounds(), [&](Vec2 shift) {
    const auto visit_one = [&](Tile& tile) {
      const auto visit_other = [&](Tile& other_tile) {
        if (other_tile.number < one.first_tile) predict_seam(tile, other_tile, shift);
      };
      other.for_each_tile_touching(tile.bounds().shifted(shift), visit_other);
    };
    one.for_each_tile_touching(other.bounds().shifted(-shift), visit_one);
  });
  finish_searches();
}

void Predictor::predict_outside(const Domain& group, std::span<Change> changes) {
  list_tiles_around(group);
  const auto is_secluded = [&](const Change& change) {
    return std::ranges::none_of(
        outsiders_, [bounds = change.sweep.bounds()](const Outsider& one) { return bounds.overlaps(one.bounds); });
  };
  search_changes_that_stand({changes.begin(), std::remove_if(changes.begin(), changes.end(), is_secluded)});
  for (const Outsider& outsider : outsiders_) {
    for (std::uint32_t number = 0; number < searches_.size(); ++number) {
      if (!sweeps_[number].bounds().overlaps(outsider.bounds)) continue;
      Sweep image = sweeps_[number];
      image.position += outsider.shift;
      add_query(*outsider.tile, outsider.tile->query(image, number), image, *searches_[number].flight, Targets::all);
    }
  }
  finish_searches();
}

void Predictor::list_tiles_around(const Domain& group) {
  outsiders_.clear();
  for (const Node* block : group.nodes()) {
    window_->for_each_image(block->bounds(), domain_.bounds(), [&](Vec2 shift) {
      const auto visit = [&](Tile& tile) {
        const auto is_it = [&](const Outsider& one) { return one.tile == &tile && one.shift == shift; };
        if (group.holds(tile) || std::ranges::any_of(outsiders_, is_it)) return;
        outsiders_.push_back({&tile, shift, tile.bounds().shifted(-shift)});
      };
      domain_.for_each_tile_touching(block->bounds().shifted(shift), visit);
    });
  }
}

// Lists a search and a sweep for each that has not been undone. In this order, each log is walked once.
void Predictor::search_changes_that_stand(std::span<Change> changes) {
  std::ranges::sort(changes, {}, [](const Change& one) { return std::pair(one.body.index(), -one.stamp); });
  sweeps_.clear();
  const Flight* latest = nullptr;
  const Flight* flight = nullptr;
  double end = 0;
  for (const Change& change : changes) {
    if (&change.body.flight() != latest) {
      flight = latest = &change.body.flight();
      end = window_->end;
    }
    for (; flight->stamp > change.stamp; flight = change.body.tile->previous(*flight)) end = flight->time;
    if (flight->stamp != change.stamp || end < change.from) continue;
    sweeps_.push_back(change.sweep);
    searches_.push_back({change.body, flight, change.from, std::min(change.until, end)});
  }
}

// Loose bodies do the searching where they can: each of their many flights then meets only short logs.
void Predictor::predict_seam(Tile& one, Tile& other, Vec2 shift) {
  search_loose_logs(one, other, shift, Targets::all);
  search_loose_logs(other, one, -shift, Targets::cells);
  const Bounds across = other.cell_bounds.shifted(-shift);
  if (!one.cell_bounds.overlaps(across)) return;
  need_proxies(one);
  aim_at(other);
  one.grid.for_each_in(one.to_box(across).grown(one.margin), [&](std::uint32_t place) {
    const Bounds bounds = one.envelope_bounds(place);
    if (!bounds.overlaps(across)) return;
    Sweep sweep = one.envelope(place);
    sweep.position += shift;
    filter_.add_query(other.query(sweep, static_cast<std::uint32_t>(searches_.size())));
    other.query_cells(filter_, bounds.shifted(shift));
    searches_.push_back({.body = {&one, place}});
  });
}

void Predictor::search_loose_logs(Tile& one, Tile& other, Vec2 shift, Targets targets) {
  if (!one.loose_bounds.shifted(shift).overlaps(other.bounds())) return;
  one.for_each_loose([&](std::uint32_t place) {
    one.for_each_flight(*window_, place, [&](const Flight& flight, double from, double until) {
      Sweep sweep = window_->sweep(flight, from, until);
      sweep.position += one.shift_home(*window_, place, sweep.position) + shift;
      if (!sweep.bounds().overlaps(other.bounds())) return;
      add_query(other, other.query(sweep, static_cast<std::uint32_t>(searches_.size())), sweep, flight, targets);
      searches_.push_back({{&one, place}, &flight, from, until});
    });
  });
}

}  // namespace carom::exact
