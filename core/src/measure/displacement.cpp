#include "measure/displacement.hpp"

#include "measure/totals.hpp"

namespace carom {

void Displacements::make_tracks(const Ranks& ranks, std::int64_t count) {
  state_.count = std::max(state_.count, count);
  state_.tracks.resize(TrackHolders{ranks}.held_below(state_.count));
}

void Displacements::record(const Model& model, std::span<const EventRecord> events, const Ranks& ranks) {
  if (state_.count == 0) return;
  const TrackHolders holders{ranks};
  for (const EventRecord& event : events) {
    if (event.kind != EventKind::crossing) continue;
    const BodyId id = event.after[0].id;
    make_tracks(ranks, id + 1);
    if (holders.holder_of(id) != ranks.rank()) continue;
    const auto laps = laps_in(model, event);
    for (int axis = 0; axis < 2; ++axis) state_.tracks[holders.held_below(id)].laps[axis] += laps[axis];
  }
}

template <class Visit>
void Displacements::follow(const Engine& engine, const Visit& visit) {
  const TrackHolders holders{engine.ranks()};
  const bool begins = state_.count == 0;
  // Even a world with no bodies has begun.
  make_tracks(holders.ranks, std::max(engine.next_id(), 1));
  engine.deal_bodies(std::bind_front(&TrackHolders::holder_of, holders), [&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) {
      if (begins) state_.tracks[holders.held_below(body.id)].start = body.position;
    }
    visit(bodies);
  });
}

std::vector<std::array<std::int32_t, 2>> Displacements::images(const Engine& engine, const std::vector<BodyId>& ids) {
  const Box& box = engine.model().box;
  const TrackHolders holders{engine.ranks()};
  std::vector<std::array<std::int32_t, 2>> held(holders.held_below(engine.next_id()));
  follow(engine, [&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) {
      const std::int64_t place = holders.held_below(body.id);
      const Vec2 beyond = body.position - box.wrapped(body.position);
      for (int axis = 0; axis < 2; ++axis) {
        const std::int64_t periods =
            along(beyond, axis) == 0 ? 0 : std::llround(along(beyond, axis) / along(box.period(), axis));
        held[place][axis] = static_cast<std::int32_t>(state_.tracks[place].laps[axis] + periods);
      }
    }
  });
  return holders.ranks.ask(ids, std::bind_front(&TrackHolders::holder_of, holders),
                           [&](BodyId id) { return held[holders.held_below(id)]; });
}

Vec2 Displacements::mean_squares(const Engine& engine) {
  const Model& model = engine.model();
  const TrackHolders holders{engine.ranks()};
  PerThread<std::array<ExactSum, 3>> parts;
  follow(engine, [&](std::span<const BodyState> bodies) {
    auto& sums = parts.local();
    for (const BodyState& body : bodies) {
      const Track& track = state_.tracks[holders.held_below(body.id)];
      if (!is_ball(model.species[body.species]) || std::isnan(track.start.x)) continue;
      const Vec2 laps{static_cast<double>(track.laps[0]), static_cast<double>(track.laps[1])};
      Vec2 way = body.position - track.start + scaled(laps, model.box.period());
      way.x += laps.y * model.box.shear_speed() * engine.time();
      sums[0].add(1);
      sums[1].add(way.x * way.x);
      sums[2].add(way.y * way.y);
    }
  });
  const auto [balls, x, y] = add_up(holders.ranks, parts);
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  if (balls.value() == 0 && engine.has_turnover()) return {kNone, kNone};
  return Vec2{x.value(), y.value()} / std::max(balls.value(), 1.0);
}

}  // namespace carom
