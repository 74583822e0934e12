// What the contact solver carries from one slice of time to the next, and what it reports.
#pragma once

#include <bit>
#include <vector>

#include "collision/solver.hpp"
#include "pairs/pair_set.hpp"

namespace carom::contact {

/// A node of the tree of tiles: the root is 1, and the halves of n are 2n and 2n + 1.
using Node = std::uint32_t;
inline constexpr Node kRoot = 1;

/// The lowest node above two tiles of one tree.
constexpr Node common_node(Node a, Node b) { return a >> std::bit_width(a ^ b); }

struct Body {
  Vec2 position;
  Vec2 velocity;
  Party id = 0;
  std::uint32_t species = 0;
  Node tile = kRoot;  ///< Where it was when its grips were stored.
};

/// The state of two parties that touch: the force that starts their next sub-step, in Progress::force_unit.
struct Grip {
  float force_x = 0;  ///< On the party of higher id, which is always a body.
  float force_y = 0;
  float drag = 0;
  std::uint16_t part = 0;  ///< Tells apart the contacts of one pair.
  bool just_hit = false;
};

/// The impulse that fixed geometry has taken since time 0.
struct WallImpulses {
  std::array<Vec2, kSideCount> sides;
  std::vector<Vec2> fixtures;  ///< By FixtureId. Those past the end have had none.

  void add(const Model& model, Party fixed, Vec2 impulse) {
    if (is_side(fixed)) {
      sides[side_of(fixed)] += impulse;
      return;
    }
    const auto id = static_cast<std::size_t>(model.fixtures.feature_of(fixed).fixture);
    if (fixtures.size() <= id) fixtures.resize(id + 1);
    fixtures[id] += impulse;
  }
};

/// The state apart from bodies and grips.
struct Progress {
  double time_step = 0;    ///< 0 until there is a scale to take it from.
  std::int64_t steps = 0;  ///< Whole steps since time 0,
  double into_step = 0;    ///< and the time since the last of them.
  double load = 0;         ///< The acceleration that contacts are stiff enough for.
  double force_unit = 0;
  Tally tally;
  WallImpulses wall_impulses;

  [[nodiscard]] double step_start() const { return static_cast<double>(steps) * time_step; }
  [[nodiscard]] double time() const { return step_start() + into_step; }

  /// Books an impulse that fixed geometry gave to a body.
  void add_fixed_impulse(const Model& model, Party fixed, Vec2 impulse) {
    wall_impulses.add(model, fixed, -impulse);
    if (is_side(fixed)) tally.side_impulse.add(std::abs(along(impulse, side_of(fixed) / 2)));
  }
};

/// The work done, for a profile. Parts of slices count too.
struct Statistics {
  std::int64_t slices = 0;
  std::int64_t substeps = 0;
  std::int64_t listed_contacts = 0;  ///< Spare lanes included.
  std::int64_t grips = 0;
  std::int64_t fast_drifts = 0;
};

}  // namespace carom::contact
