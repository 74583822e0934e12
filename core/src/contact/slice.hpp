// A slice of time: sort the bodies, list their contacts, take sub-steps on that list, and store the result.
#pragma once

#include "collision/impulse.hpp"
#include "collision/overlap.hpp"
#include "colouring/greedy_colours.hpp"
#include "contact/pace.hpp"
#include "model/halt.hpp"
#include "narrowphase/filter.hpp"

namespace carom::contact {

/// The pair-state set, with a shard for each node. No result depends on which shard holds a grip.
using Grips = std::vector<PairSet<Grip>>;

/// What a slice has to tell, if asked.
struct Report {
  bool wants_events = false;
  bool wants_paths = false;
  std::vector<EventRecord> events;
  std::vector<Waypoint> waypoints;
};

/// How much of a slice is wanted.
struct Request {
  double most = kInfinity;  ///< Time since the step began.
  bool whole_kick = false;  ///< The last sub-step takes even the slow hits that come after `most`.
  bool ends_there = false;  ///< The run goes on from `most`, and so needs its grips.
};

enum class Reach : std::uint8_t {
  whole,  ///< The slice ended by itself, as it would have with no limit.
  part,
  doubtful,  ///< It ended by itself, but after leaving out a hit. Ask again with `whole_kick`.
};

inline constexpr std::uint32_t kLanes = ContactBatch::kLanes;
inline constexpr std::uint32_t kNoPlace = ~std::uint32_t{0};
/// In place of the sub-step of a last hit.
inline constexpr std::int8_t kNeverHit = -2;
inline constexpr std::int8_t kParted = -3;
/// Parties that do not push still touch while their gap is under this many smallest widths.
inline constexpr double kTouchingGap = 1e-3;

inline bool is_ring(const Model& model, Party party) {
  return party < 0 && party != kNobody && !is_side(party) &&
         model.fixtures.feature_of(party).kind == Feature::Kind::ring;
}

/// A contact that is solved on its own: with fixed geometry, a block or a giant, or a hit taken out of its batch.
struct Joint {
  std::uint32_t first = 0;
  std::uint32_t second = kNoPlace;
  Party other = kNobody;
  std::uint16_t part = 0;
  bool touching = false;
  std::int8_t last_hit = kNeverHit;  ///< The sub-step.
  Vec2 shift;                        ///< From the second body to its periodic image.
  double friction = 0;
  Vec2 impulse;  ///< These three are as in a ContactBatch.
  double drag = 0;
  Vec2 total;
};

/// The contacts of a node: within a tile, or between two halves. The root also has those across periodic sides.
struct alignas(64) Patch {
  std::vector<ContactBatch> batches;
  std::vector<std::int8_t> last_hits;  ///< By lane of the batches.
  std::vector<Joint> joints;
  std::vector<std::uint32_t> hits;
  std::vector<std::uint32_t> blocks;  ///< Of a tile: their places, rising.
  Extremes extremes;                  ///< With those of its halves.
  std::vector<Party> jam;             ///< Likewise.
  bool left_out_hit = false;          ///< Likewise.
  std::int64_t pair_contacts = 0;
  std::int64_t wall_contacts = 0;
  double virial = 0;
  std::vector<EventRecord> events;
};

/// Memory that slices use in turn. It carries nothing from one to the next.
struct Workspace {
  struct Scratch {
    Filter filter;
    Proxies proxies;
    std::vector<Link> found, links;
    std::vector<std::uint32_t> starts;
    std::vector<std::uint8_t> colours;
    std::vector<int> features;
  };

  Tiling tiling;
  std::vector<Mover> movers;  ///< By place, and then spare ones for the nodes.
  std::vector<Coast> coasts;
  std::vector<std::uint32_t> marks;  ///< By place. Each user leaves them zero.
  std::vector<Patch> patches;        ///< By node.
  PerThread<Scratch> scratches;
  Statistics statistics;
};

/// What the stages of a slice share.
struct Slice {
  const Model& model;
  State& state;
  Grips& grips;
  Workspace& work;
  Report& report;
  Request request;
  Plan plan;
  int substep = 0;     ///< The one under way.
  double horizon = 1;  ///< The share of it that is wanted.

  [[nodiscard]] const Species& species(std::uint32_t place) const { return model.species[state.bodies[place].species]; }
  [[nodiscard]] double time_at(double share) const {
    return state.progress.step_start() + (state.progress.into_step + (substep + share) * plan.substep);
  }
  /// The share of the sub-step within which slow hits are taken.
  [[nodiscard]] double kick_horizon() const { return request.whole_kick ? 1 : horizon; }
  /// Where a body is as the sub-step begins.
  [[nodiscard]] Vec2 position(std::uint32_t place) const {
    return state.bodies[place].position + Vec2{work.movers[place].x, work.movers[place].y} * plan.scales.width;
  }
  /// What gravity adds to a body's velocity in each sub-step.
  [[nodiscard]] std::array<float, 2> pull(std::uint32_t place) const {
    const Vec2 own = work.tiling.build(place).is_ball() ? plan.gravity : scaled(plan.gravity, species(place).mobility);
    return {static_cast<float>(own.x), static_cast<float>(own.y)};
  }
  /// Two cache lines apart, so that nodes share none.
  [[nodiscard]] std::uint32_t spare_place(Node node) const {
    return static_cast<std::uint32_t>(state.bodies.size()) + 4 * node;
  }
};

struct SliceEnd {
  Reach reach;
  std::optional<Halt> halt;  ///< The motion has no continuation from the new state.
};

/// Takes one slice from `start` into `end`. Only a whole slice changes `grips`. Throws Halt if the motion has no
/// continuation from `start`.
SliceEnd take_slice(const Model& model, const Scales& scales, const State& start, State& end, Grips& grips,
                    Workspace& work, Report& report, Request request);

// The stages, in order. Those that take a node touch only the bodies under it.

/// Lists, colours and warm-starts the contacts of a node, after its halves.
void list_contacts(Slice& slice, Node node);
/// Takes one sub-step but for its drift, after the node's halves.
void take_substep(Slice& slice, Node node);
/// Gives the bodies what the floats have gathered, before the node's halves. Leaves each at the start of the last
/// sub-step, with the velocity that it has at its end.
void store_motion(Slice& slice, Node node);

struct FastDrift {
  double share;  ///< Of the sub-step, that it got through.
  std::optional<Halt> halt;
};
/// Moves the fast bodies, and those that they hit, through the last sub-step, and marks them.
FastDrift drift_fast_bodies(Slice& slice);
/// Moves the other bodies through `share` of it, and takes back the contact forces of the rest.
void finish_drift(Slice& slice, double share);
void store_grips(Slice& slice, Node node);

/// Adds a waypoint for every body, if they are wanted.
void report_positions(Slice& slice, double share, const std::function<Vec2(std::uint32_t)>& position_of);

/// A body drifts on a parabola that starts with its velocity at the end of the sub-step, less this share of gravity's
/// kick. For one that is pressed, that is the parabola with the chord of its straight path.
inline double kick_behind(const Slice& slice, std::uint32_t place) {
  return slice.work.movers[place].pressed == 0 ? 1 : 0.5;
}

/// Tells apart the periodic images in which two bodies `apart` may touch. The lowest two bits are left free.
inline std::uint16_t image_part(const Model& model, Vec2 apart) {
  int part = 0;
  for (int axis = 0; axis < 2; ++axis) {
    if (!model.box.periodic[axis] || 4 * std::abs(along(apart, axis)) < along(*model.box.size, axis)) continue;
    part |= (along(apart, axis) > 0 ? 4 : 8) << 2 * axis;
  }
  return static_cast<std::uint16_t>(part);
}

/// The law between a body and another, or fixed geometry if `second` is null.
inline HitLaw law_between(const Model& model, const Species& first, const Species* second, Party other) {
  if (second != nullptr) {
    return {std::min(first.restitution, second->restitution), std::min(first.friction, second->friction),
            model.tangential_restitution};
  }
  const Surface surface = model.surface_of(other);
  return {surface.restitution.value_or(first.restitution), surface.friction.value_or(first.friction),
          model.tangential_restitution};
}

}  // namespace carom::contact
