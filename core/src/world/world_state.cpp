#include "world/world_state.hpp"

#include "model/validation.hpp"

namespace carom {
namespace {

Collision collision_of(const Engine& engine, const EventRecord& event) {
  const Party other = event.after[0].partner;
  Collision collision{.time = event.after[0].time,
                      .a = event.after[0].id,
                      .point = wrapped(engine.model(), event.outcome.point),
                      .normal = event.outcome.normal,
                      .impulse = event.outcome.impulse};
  if (other >= 0) {
    collision.b = other;
  } else if (is_side(other)) {
    collision.side = static_cast<Side>(side_of(other));
  } else {
    collision.fixture = engine.fixture_of(other);
  }
  return collision;
}

double slice_start_of(const Engine& engine) {
  return engine.contact_solver() ? engine.contact_solver()->slice_start() : -kInfinity;
}

}  // namespace

void WorldState::advance_to(double until, Observer* meter) {
  validate_time("time", until, engine.time());
  collisions.clear();
  views.positions.clear();
  views.velocities.clear();
  views.spins.clear();
  const double start = engine.time();
  while (true) {
    while (meter != nullptr && meter->next_sample_time() <= engine.time()) meter->sample(engine);
    if (engine.time() >= until) break;
    take_window(meter == nullptr ? until : std::min(until, meter->next_sample_time()));
    if (poll) poll();
  }
  if (!records || until == start) return;
  engine.report_unfinished(
      [this](std::span<const EventRecord> events) { record(events, slice_start_of(engine), true); });
}

void WorldState::take_window(double until) {
  if (!records) return engine.advance_window(until);
  const double slice_start = slice_start_of(engine);
  engine.advance_window(until, [&](std::span<const EventRecord> events) { record(events, slice_start, false); });
}

void WorldState::record(std::span<const EventRecord> events, double slice_start, bool unfinished) {
  if (reported.slice_start != slice_start) reported = {slice_start};
  auto repeats = reported.pairs;
  for (const EventRecord& event : events) {
    const std::pair pair{event.after[0].id, event.after[0].partner};
    if (const auto repeat = repeats.find(pair); repeat != repeats.end()) {
      repeats.erase(repeat);
    } else if (!engine.model().is_crossing(pair.second)) {
      collisions.push_back(collision_of(engine, event));
      if (unfinished) reported.pairs.insert(pair);
    }
  }
}

}  // namespace carom
