#include "contact/slice.hpp"

#include <numeric>

namespace carom::contact {
namespace {

/// Takes sub-steps until the list of contacts or the plan is out of date. Returns the extremes of the last, but with
/// the greatest load of all.
Extremes take_substeps(Slice& slice) {
  const Plan& plan = slice.plan;
  float peak = 0;
  for (;; ++slice.substep) {
    const double wanted = (slice.request.most - slice.state.progress.into_step) / plan.substep - slice.substep;
    slice.horizon = std::min(wanted, 1.0);
    slice.work.tiling.upwards([&](Node node) { take_substep(slice, node); });
    Extremes extremes = slice.work.patches[kRoot].extremes;
    extremes.load = peak = std::max(peak, extremes.load);
    const float speed = std::sqrt(extremes.speed_squared);
    const bool outdated =
        speed > kFastTravel || std::sqrt(extremes.travel_squared) + 2 * speed > plan.skin || peak > plan.overload;
    const bool jammed = !slice.work.patches[kRoot].jam.empty();
    if (outdated || jammed || wanted < 1 || slice.substep + 1 == plan.substeps) return extremes;
    report_positions(slice, 1, [&](std::uint32_t place) {
      return slice.position(place) + Vec2{slice.work.movers[place].vx, slice.work.movers[place].vy} * plan.scales.width;
    });
  }
}

/// By way of pointers: the buffer of libstdc++'s stable_sort is not aligned as a record must be.
void sort_by_time(std::vector<EventRecord>& events) {
  std::vector<const EventRecord*> order(events.size());
  std::iota(order.begin(), order.end(), events.data());
  std::ranges::stable_sort(order, {}, [](const EventRecord* event) { return event->after[0].time; });
  std::vector<EventRecord> sorted;
  sorted.reserve(events.size());
  for (const EventRecord* event : order) sorted.push_back(*event);
  events = std::move(sorted);
}

void add_up(Slice& slice) {
  Progress& progress = slice.state.progress;
  Statistics& statistics = slice.work.statistics;
  ++statistics.slices;
  statistics.substeps += slice.substep + 1;
  for (const PairSet<Grip>& shard : slice.grips) statistics.grips += static_cast<std::int64_t>(shard.size());
  for (const Patch& patch : std::span(slice.work.patches).subspan(kRoot)) {
    statistics.listed_contacts += std::ssize(patch.last_hits) + std::ssize(patch.joints);
    progress.tally.pair_collisions += patch.pair_contacts;
    progress.tally.wall_collisions += patch.wall_contacts;
    if (Tally::keeps_virial(slice.model)) progress.tally.virial.add(patch.virial);
    for (const Joint& joint : patch.joints) {
      if (joint.second != kNoPlace || joint.total == Vec2{}) continue;
      progress.add_fixed_impulse(slice.model, joint.other, joint.total * slice.plan.impulse_unit());
    }
    slice.report.events.insert(slice.report.events.end(), patch.events.begin(), patch.events.end());
  }
  sort_by_time(slice.report.events);
}

/// The driven blocks, and the parties that carry the most.
std::vector<Party> crushed_parties(const Slice& slice) {
  std::vector<Party> parties;
  for (const Body& body : slice.state.bodies) {
    if (slice.model.species[body.species].mass == kInfinity && body.velocity != Vec2{}) parties.push_back(body.id);
  }
  const auto visit_forces = [&](const auto& visit) {
    for (const PairSet<Grip>& shard : slice.grips) {
      shard.for_each([&](PairKey key, const Grip& grip) { visit(key, length({grip.force_x, grip.force_y})); });
    }
  };
  double greatest = 0;
  visit_forces([&](PairKey, double force) { greatest = std::max(greatest, force); });
  visit_forces([&](PairKey key, double force) {
    if (force > greatest / 4) parties.insert(parties.end(), {key.low, key.high});
  });
  std::ranges::sort(parties);
  parties.erase(std::unique(parties.begin(), parties.end()), parties.end());
  return parties;
}

void copy_and_sort(const Model& model, const Scales& scales, const State& start, State& end, Tiling& tiling) {
  end.progress = start.progress;
  end.spins.resize(start.spins.size());
  for_each_run(end.spins.size(), [&](Run ids) {
    std::copy(start.spins.begin() + ids.begin, start.spins.begin() + ids.end, end.spins.begin() + ids.begin);
  });
  tiling.sort(model, scales, start.bodies, end.bodies);
}

void make_room(Slice& slice) {
  Workspace& work = slice.work;
  work.movers.resize(slice.spare_place(work.tiling.node_count()));
  std::fill(work.movers.begin() + slice.spare_place(0), work.movers.end(), Mover{});
  work.coasts.resize(slice.state.bodies.size());
  work.marks.resize(slice.state.bodies.size());
  work.patches.resize(work.tiling.node_count());
}

void move_clock(Slice& slice, double share, float peak) {
  Progress& progress = slice.state.progress;
  const double elapsed = (slice.substep + share) * slice.plan.substep;
  progress.force_unit = slice.plan.force_unit();
  progress.load = next_load(slice.plan, progress.load, peak, elapsed);
  progress.into_step += elapsed;
  const bool at_end = slice.plan.ends_step && slice.substep + 1 == slice.plan.substeps && share == 1;
  if (at_end || progress.into_step >= progress.time_step) {
    ++progress.steps;
    progress.into_step = 0;
  }
}

Reach reach_of(const Slice& slice, const FastDrift& drift) {
  if (slice.horizon == 1 || slice.request.ends_there || drift.halt) return Reach::whole;
  if (drift.share == slice.horizon) return Reach::part;
  return slice.work.patches[kRoot].left_out_hit ? Reach::doubtful : Reach::whole;
}

}  // namespace

void report_positions(Slice& slice, double share, const std::function<Vec2(std::uint32_t)>& position_of) {
  if (!slice.report.wants_paths) return;
  for (std::uint32_t place = 0; place < slice.state.bodies.size(); ++place) {
    slice.report.waypoints.push_back({slice.state.bodies[place].id, slice.time_at(share), position_of(place)});
  }
}

SliceEnd take_slice(const Model& model, const Scales& scales, const State& start, State& end, Grips& grips,
                    Workspace& work, Report& report, Request request) {
  const Tiling& tiling = work.tiling;
  const InStage stage(Stage::tiling, "slice");
  copy_and_sort(model, scales, start, end, work.tiling);
  mark(Stage::other);
  Slice slice{model, end, grips, work, report, request, plan_slice(model, scales, tiling, end)};
  if (slice.plan.crushing) throw Halt(Halt::Cause::jam, start.progress.time(), crushed_parties(slice));
  make_room(slice);
  tiling.upwards([&](Node node) { list_contacts(slice, node); });

  mark(Stage::update);
  const Extremes extremes = take_substeps(slice);
  if (!work.patches[kRoot].jam.empty()) throw Halt(Halt::Cause::jam, start.progress.time(), work.patches[kRoot].jam);
  tiling.downwards([&](Node node) { store_motion(slice, node); });
  mark(Stage::impacts);
  FastDrift drift{slice.horizon};
  if (extremes.speed_squared > kFastTravel * kFastTravel) drift = drift_fast_bodies(slice);
  mark(Stage::update);
  finish_drift(slice, drift.share);

  const Reach reach = reach_of(slice, drift);
  if (reach == Reach::whole) {
    mark(Stage::pair_set);
    grips.resize(tiling.node_count());
    tiling.downwards([&](Node node) { store_grips(slice, node); });
  }
  mark(Stage::other);
  add_up(slice);
  move_clock(slice, drift.share, extremes.load);
  return {reach, std::move(drift.halt)};
}

}  // namespace carom::contact
