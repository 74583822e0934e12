#include "ranks/solver.hpp"

#include "exact/few_bodies.hpp"
#include "exact/lookout.hpp"
#include "exact/pace.hpp"
#include "parallel/sort.hpp"
#include "ranks/cargo.hpp"
#include "ranks/events.hpp"
#include "ranks/joint_attempt.hpp"

namespace carom::ranks {

using exact::Window;

std::unique_ptr<carom::Solver> Solver::clone() const {
  throw std::logic_error("a world that is spread over ranks cannot be copied");
}

void Solver::prepare(const Model& model) {
  const InStage stage(Stage::tiling);
  if (ownership_.settle(model, time(), tiling())) ++statistics_.rebalancings;
  exact::Solver::prepare(model);
}

double Solver::own_guess(const Model& model) const {
  return tiling().body_count() > 0 ? exact::guess_window(model, tiling(), time()) : kInfinity;
}

// The rank with the most to do sets the length. Boxes mean the same to all only if they have one frame, and so one
// drift.
Window Solver::agree_on_window(const Model& model, double length, double until) {
  struct Wish {
    double length;
    std::size_t bodies;
    Vec2 drift;
  };
  const std::size_t bodies = tiling().body_count();
  const auto wishes = ranks_.each(Wish{length, bodies, bodies > 0 ? common_drift(model, tiling(), time()) : Vec2{}});
  progress().window_length = length = std::min({std::ranges::min(wishes, {}, &Wish::length).length,
                                                exact::longest_window(model), std::numeric_limits<double>::max()});
  return {model, time(), exact::window_end(time(), length, until), std::ranges::max(wishes, {}, &Wish::bodies).drift};
}

void Solver::add_tallies(const Tally& own) {
  constexpr std::array kCounts{&Tally::pair_collisions, &Tally::wall_collisions, &Tally::guarded_collisions};
  const auto sums_of = [](auto& tally) {
    return std::array{&tally.virial, &tally.side_impulse, &tally.work, &tally.deviator.front(), &tally.deviator.back()};
  };
  Message message;
  for (const auto count : kCounts) message.put(own.*count);
  for (const ExactSum* sum : sums_of(own)) message.put(*sum);
  Tally& all = progress().tally;
  for (Message& part : ranks_.share(message)) {
    for (const auto count : kCounts) all.*count += part.take<std::int64_t>();
    for (ExactSum* sum : sums_of(all)) part.take_into(*sum);
  }
}

void Solver::commit(const Window& window, const exact::StrictEnd& end, const Sinks& sinks) {
  ++progress().statistics.windows;
  if (!window.model.sensors.empty()) {
    const InStage stage(Stage::outputs, "sensors");
    const std::vector<SensorEvent> events = ranks_.joined(exact::sense_window(window, end.time, tiling(), nullptr));
    if (sinks.sensors) sinks.sensors(events);
  }
  ownership_.migrate(window, end.time, tiling());
  if (end.halt) throw Halt(*end.halt);
}

// The copies are gone again when it returns.
std::optional<exact::StrictEnd> Solver::attempt(const Window& window, bool is_strict, const Sinks& sinks) {
  Progress& own = progress();
  JointAttempt joint({ranks_, tiling(), crew(), own.tuning, tuning_, statistics_}, window,
                     is_strict ? JointAttempt::Order::strict : JointAttempt::Order::speculative);
  const bool stands = joint.run();
  own.statistics += joint.totals().statistics;
  if (!stands) {
    ++own.statistics.abandoned_windows;
    return std::nullopt;
  }
  own.time = joint.end().time;
  if (is_strict) {
    ++own.statistics.strict_windows;
    own.follow_strict(window.length, own.time - window.start);
  } else {
    own.follow(window.length, next_window(window.length, joint.totals().statistics, tiling()));
  }
  add_tallies(joint.totals().tally);
  const InStage stage(Stage::outputs);
  if (sinks.events) report_events(ranks_, window.model, tiling(), sinks);
  return joint.end();
}

void Solver::take_window(const Model& model, double until, const Sinks& sinks) {
  double length = progress().tuning.window;
  if (length == 0) length = progress().window_length > 0 ? progress().window_length : own_guess(model);
  for (int tries = 0;; ++tries) {
    const bool is_strict = tries == exact::kTriesBeforeStrict;
    const Window window = agree_on_window(model, is_strict ? std::min(length, own_guess(model)) : length, until);
    if (const auto end = attempt(window, is_strict, sinks)) return commit(window, *end, sinks);
    length = 0.5 * window.length;
  }
}

// Each rank takes them all, as one process would. That is far sooner done than agreed on.
void Solver::take_few(const Model& model, double until, const Sinks& sinks) {
  exact::Cargo own = tiling().take_out([](const Flight& /*any*/) { return true; }, exact::kFewBodies);
  exact::Solver few(time(), progress().tuning, tally());
  few.add_flights(model, ranks_.joined(own.flights), ranks_.joined(own.spins));
  std::optional<Halt> halt;
  try {
    few.advance_window(model, until, sinks);
  } catch (const Halt& met) {
    halt = met;
  }
  progress().time = few.time();
  progress().tally = few.tally();
  progress().statistics += few.statistics();
  exact::Cargo kept;
  few.visit_flights([&](std::span<const Flight> flights, std::span<const double> spins) {
    for (std::size_t index = 0; index < flights.size(); ++index) {
      if (std::ranges::count(own.flights, flights[index].id, &Flight::id) == 0) continue;
      kept.add(flights[index], spins.empty() ? 0 : spins[index]);
    }
  });
  tiling().add(model, time(), kept.flights, kept.spins);
  if (halt) throw Halt(*halt);
}

void Solver::advance_window(const Model& model, double until, const Sinks& sinks) {
  if (!(until > time())) return;
  const InStage stage(Stage::other, "window");
  const Traffic before = ranks_.traffic();
  prepare(model);
  if (tiling().world_count() <= (progress().tuning.tile_bodies == 0 ? exact::kFewBodies : 0)) {
    take_few(model, until, sinks);
  } else {
    take_window(model, until, sinks);
  }
  statistics_.traffic = statistics_.traffic + (ranks_.traffic() - before);
}

std::vector<BodyState> Solver::bodies_near(const Model& model, const Bounds& bounds) const {
  std::vector<std::vector<BodyState>> found;
  for (const Bounds& asked : ranks_.each(bounds)) {
    found.push_back(asked.empty() ? std::vector<BodyState>() : exact::Solver::bodies_near(model, asked));
  }
  return ranks_.traded(std::move(found));
}

void Solver::visit_flights_by_id(Party ids_at_once, const exact::FlightVisitor& visit) const {
  const exact::Tiling& own = tiling();
  std::vector<std::pair<Party, std::uint32_t>> order(own.body_count());
  own.for_each_tile([&](const exact::Tile& tile) {
    for (std::uint32_t place = 0; place < tile.size(); ++place) {
      order[tile.first_body + place] = {tile.flights[place].id, tile.first_body + place};
    }
  });
  sort_in_parallel(order, std::less{});
  const std::int64_t end = ranks_.most(order.empty() ? 0 : order.back().first + 1);
  auto next = order.begin();
  for (std::int64_t first = 0; first < end; first += ids_at_once) {
    Message part;
    for (; next != order.end() && next->first < first + ids_at_once; ++next) {
      const exact::Body body = own.body_at(next->second);
      put_body(part, body.flight(), body.tile->spin(body.place));
    }
    exact::Cargo all;
    for (Message& message : ranks_.gather(std::move(part))) unload(std::move(message), all);
    if (!ranks_.leads()) continue;
    exact::stamp_places(all.flights);
    std::ranges::sort(all.flights, {}, &Flight::id);
    std::vector<double> spins(all.spins.size());
    std::ranges::transform(all.flights, spins.begin(), [&](const Flight& flight) { return all.spins[flight.stamp]; });
    visit(all.flights, spins);
  }
}

}  // namespace carom::ranks
