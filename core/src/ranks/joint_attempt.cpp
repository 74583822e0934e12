#include "ranks/joint_attempt.hpp"

#include <map>

#include "exact/history.hpp"
#include "exact/probes.hpp"

namespace carom::ranks {
namespace {

using exact::Body;
using exact::Tile;

/// A halo that has been doubled this often holds any world that doubles can, so all ranks solve the same.
constexpr int kRepairsForAnyWorld = 400;

std::int64_t size_of(const exact::Tiling& tiling) { return static_cast<std::int64_t>(tiling.body_count()); }

/// Takes out of a tally the events after an instant that are counted with this body.
void uncount(const Model& model, const exact::Tiling& tiling, Body body, Instant after, Tally& tally) {
  std::map<std::uint32_t, const Flight*> reached;  // In each partner's log, which a rattle would walk again and again.
  for (const Flight* flight = &body.flight(); flight->stamp >= 0 && Instant::of(birth_key(*flight)) > after;
       flight = body.tile->previous(*flight)) {
    if (is_body(flight->partner) && flight->partner < flight->id) continue;
    const Body partner = tiling.body_at(body.tile->log_partners[flight->stamp]);
    const Flight*& theirs = reached.try_emplace(partner.index(), &partner.flight()).first->second;
    while (birth_key(*theirs) != birth_key(*flight)) theirs = partner.tile->previous(*theirs);
    tally.count(model, flight->partner, exact::replay(model, {body, partner}, {flight, theirs}), -1);
  }
}

}  // namespace

JointAttempt::JointAttempt(const Setting& setting, const exact::Window& window, Order order)
    : setting_(setting),
      window_(window),
      order_(order),
      attempt_{window, setting.tiling, 0},
      halo_(setting.ranks, window, setting.tiling) {}

void JointAttempt::solve_all() {
  const std::int64_t bodies = size_of(setting_.tiling);
  if (order_ == Order::speculative) {
    attempt_.budget = setting_.schedule.budget_for(bodies);
    return setting_.crew.solve(attempt_);
  }
  attempt_.budget = setting_.schedule.strict_budget_for(bodies);
  const exact::StrictEnd end = setting_.crew.solve_strictly(attempt_);
  own_end_ = end.time < window_.end ? Instant{end.time, end.depth} : Instant{};
  halt_ = end.halt;
}

void JointAttempt::roll_back() {
  setting_.tiling.for_each_tile([](Tile& tile) { tile.roll_back(); });
  totals_.statistics += setting_.crew.take_totals().statistics;
}

// Strict order can take nothing back, and so begins again.
void JointAttempt::graft(std::vector<exact::Cargo> cargoes) {
  if (cargoes.empty()) return;
  exact::Tiling& tiling = setting_.tiling;
  if (order_ == Order::strict) roll_back();
  const std::int64_t before = size_of(tiling);
  tiling.graft(window_.model, window_.start, cargoes, setting_.schedule.tile_bodies);
  setting_.statistics.copies += size_of(tiling) - before;
  if (order_ == Order::strict) return solve_all();
  attempt_.budget += setting_.schedule.budget_for(size_of(tiling) - before);
  setting_.crew.solve_graft(attempt_);
}

// Returns the zones of all ranks, unless one of them has failed.
std::optional<BoxesByRank> JointAttempt::confer() {
  const bool has_failed = order_ == Order::speculative && attempt_.failed();
  bool any_failed = false;
  BoxesByRank zones;
  end_ = {};
  for (Message& message : setting_.ranks.share(Message().put(has_failed).put(own_end_).put(halo_.territory().zone()))) {
    any_failed = message.take<bool>() || any_failed;
    end_ = std::min(end_, message.take<Instant>());
    zones.push_back(message.take_list<Bounds>());
  }
  return any_failed ? std::nullopt : std::optional(std::move(zones));
}

// Returns where each rank's halo is too thin.
BoxesByRank JointAttempt::audit(const BoxesByRank& zones) {
  const std::vector<Party> halted = halt_ && own_end_ == end_ ? halt_->parties : std::vector<Party>();
  BoxesByRank too_thin;
  for (Message& message : setting_.ranks.share(Message().put(halo_.audit(zones, end_, halted)))) {
    too_thin.push_back(message.take_list<Bounds>());
  }
  return too_thin;
}

bool JointAttempt::run() {
  solve_all();
  const InStage stage(Stage::seams, "halo");
  std::optional<BoxesByRank> zones = confer();
  if (zones) graft(halo_.fetch(*zones, setting_.tuning.halo, Halo::Company::none));
  for (int repairs = 0; zones && (zones = confer()); ++repairs) {
    const BoxesByRank too_thin = audit(*zones);
    if (std::ranges::all_of(too_thin, &std::vector<Bounds>::empty)) {
      exact::Totals totals = setting_.crew.take_totals();
      totals.statistics += totals_.statistics;
      totals_ = std::move(totals);
      agree_on_halt();
      look_for_jams();
      keep_own_events();
      return true;
    }
    if (repairs == kRepairsForAnyWorld)
      throw std::logic_error("the ranks disagree on a window, which is a bug in Carom");
    if (order_ == Order::speculative && repairs == setting_.tuning.most_repairs) {
      ++setting_.statistics.roll_backs;
      break;
    }
    ++setting_.statistics.repairs;
    graft(halo_.fetch(too_thin, std::ldexp(setting_.tuning.halo, repairs + 1), Halo::Company::partners));
  }
  roll_back();
  return false;
}

// A halt among copies may come of a wrong one. If it is real, their owner has it too.
void JointAttempt::agree_on_halt() {
  if (order_ != Order::strict) return;
  Message own;
  if (halt_ && own_end_ == end_ && !halo_.has_copy_of(halt_->parties[0])) own.put(halt_->cause).put(halt_->parties);
  halt_.reset();
  for (Message& message : setting_.ranks.share(own)) {
    if (message.is_read()) continue;
    const auto cause = message.take<Halt::Cause>();
    Halt halt(cause, end_.time, message.take_list<Party>());
    if (!halt_ || halt.parties < halt_->parties) halt_ = std::move(halt);
  }
}

// A jam may reach over any number of ranks. So all look for it in step, and pool the flights that each look needs.
void JointAttempt::look_for_jams() {
  const exact::Tiling& tiling = setting_.tiling;
  std::vector<Flight> suspects;
  for (const exact::Probe& probe : totals_.probes) {
    const Instant instant = Instant::of(probe.key);
    const Body first = tiling.body_at(probe.bodies.first);
    const Flight& flight = exact::flight_after(first, probe.key);
    if (first.tile->is_copy || birth_key(flight) != probe.key || instant > end_ || (halt_ && instant == end_)) continue;
    suspects.insert(suspects.end(), {flight, exact::flight_after(tiling.body_at(probe.bodies.second), probe.key)});
  }
  suspects = setting_.ranks.joined(std::move(suspects));
  std::vector<exact::Probe> probes;
  for (std::uint32_t first = 0; first < suspects.size(); first += 2) {
    probes.push_back({birth_key(suspects[first]), {first, is_body(suspects[first].partner) ? first + 1 : first}});
  }
  Instant last_look;
  const auto suspect = [&](std::uint32_t index, const EventKey& key) {
    last_look = Instant::of(key);
    return suspects[index];
  };
  const auto pool = [&](const Bounds& bounds, const EventKey& key) {
    return setting_.ranks.joined(exact::flights_near(window_, halo_.territory().root(), bounds, key));
  };
  if (std::optional<Halt> jam = exact::first_jam(window_.model, probes, suspect, pool)) {
    halt_ = std::move(jam);
    end_ = last_look;
  }
}

void JointAttempt::keep_own_events() {
  const exact::Tiling& tiling = setting_.tiling;
  const bool is_cut_short = end_ != Instant{};
  PerThread<Tally> dropped;
  tiling.for_each_tile([&](Tile& tile) {
    if (!tile.is_copy && !is_cut_short) return;
    Tally& tally = dropped.local();
    for (std::uint32_t place = 0; place < tile.size(); ++place) {
      uncount(window_.model, tiling, {&tile, place}, tile.is_copy ? Instant{-kInfinity} : end_, tally);
    }
  });
  for (const Tally& part : dropped) totals_.tally += part;
  if (!is_cut_short) return;
  tiling.for_each_tile([&](Tile& tile) {
    for (std::uint32_t place = 0; place < tile.size(); ++place) {
      const Flight& flight = tile.flights[place];
      while (flight.stamp >= 0 && Instant::of(birth_key(flight)) > end_) tile.reopen_flight(place);
    }
  });
}

}  // namespace carom::ranks
