#include "measure/displacement.hpp"

#include "measure/totals.hpp"

namespace carom {
namespace {

/// By id, as the laps count them. A body may be past a side that it has yet to be reported to cross.
std::vector<Vec2> positions_in_lap(const Engine& engine) {
  std::vector<Vec2> positions(engine.next_id());
  engine.visit_unwrapped_bodies([&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) positions[body.id] = body.position;
  });
  return positions;
}

}  // namespace

void Displacements::record(const Model& model, std::span<const EventRecord> events) {
  if (state_.tracks.empty()) return;
  for (const EventRecord& event : events) {
    if (event.kind != EventKind::crossing) continue;
    state_.tracks.resize(std::max<std::size_t>(state_.tracks.size(), event.after[0].id + 1));
    const auto laps = laps_in(model, event);
    for (int axis = 0; axis < 2; ++axis)
      state_.tracks[event.after[0].id].laps[axis] += static_cast<std::int32_t>(laps[axis]);
  }
}

std::vector<Vec2> Displacements::track(const Engine& engine) {
  std::vector<Vec2> positions = positions_in_lap(engine);
  if (state_.tracks.empty()) {
    for (const Vec2 position : positions) state_.tracks.push_back({position});
  }
  // Even a world with no bodies has begun.
  state_.tracks.resize(std::max<std::size_t>(positions.size(), 1));
  return positions;
}

std::vector<std::array<std::int32_t, 2>> Displacements::images(const Engine& engine) {
  const std::vector<Vec2> positions = track(engine);
  const Box& box = engine.model().box;
  std::vector<std::array<std::int32_t, 2>> images(positions.size());
  for (std::size_t id = 0; id < images.size(); ++id) {
    const Vec2 beyond = positions[id] - box.wrapped(positions[id]);
    for (int axis = 0; axis < 2; ++axis) {
      const double periods = along(beyond, axis) == 0 ? 0 : along(beyond, axis) / along(box.period(), axis);
      images[id][axis] = static_cast<std::int32_t>(state_.tracks[id].laps[axis] + std::llround(periods));
    }
  }
  return images;
}

Vec2 Displacements::mean_squares(const Engine& engine) {
  const std::vector<Vec2> positions = track(engine);
  const Vec2 period = engine.model().box.period();
  const auto [balls, x, y] = sum_over_bodies<3>(engine, [&](auto& sums, const Species& species, const BodyState& body) {
    const Track& track = state_.tracks[body.id];
    if (!is_ball(species) || std::isnan(track.start.x)) return;
    const Vec2 laps{static_cast<double>(track.laps[0]), static_cast<double>(track.laps[1])};
    Vec2 way = positions[body.id] - track.start + scaled(laps, period);
    way.x += laps.y * engine.model().box.shear_speed() * engine.time();
    sums[0].add(1);
    sums[1].add(way.x * way.x);
    sums[2].add(way.y * way.y);
  });
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  return balls == 0 && engine.has_turnover() ? Vec2{kNone, kNone} : Vec2{x, y} / std::max(balls, 1.0);
}

}  // namespace carom
