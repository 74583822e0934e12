// What the contact solver carries from one slice of time to the next.
#pragma once

#include <bit>
#include <vector>

#include "collision/record.hpp"
#include "contact/cache.hpp"
#include "model/body_state.hpp"

namespace carom::contact {

/// The overlap that may be left at rest, in widths, unless a scene asks for another.
inline constexpr double kDefaultOverlap = 0.02;

struct Settings {
  double overlap = kDefaultOverlap;
  double time_step = kInfinity;  ///< The longest that a contact may go without a new force.

  static Settings of(const WorldSettings& world) {
    return {world.overlap.value_or(kDefaultOverlap), world.time_step.value_or(kInfinity)};
  }
};

/// A node of the tree of tiles: the root is 1, and the halves of n are 2n and 2n + 1.
using Node = std::uint32_t;
inline constexpr Node kRoot = 1;

/// The lowest node above two tiles of one tree.
constexpr Node common_node(Node a, Node b) { return a >> std::bit_width(a ^ b); }

/// How much a body has stirred: its squared speed, in that of a fall by half its width.
struct Unrest {
  float peak = std::numeric_limits<float>::infinity();       ///< The most since the last look for rest,
  float last_peak = std::numeric_limits<float>::infinity();  ///< and between the two looks before.
};

struct Body {
  Vec2 position;
  Vec2 velocity;
  double spin = 0;
  double last_hit = -kInfinity;  ///< For the TC rule.
  Party id = 0;
  std::uint32_t species = 0;
  Unrest unrest;
  Node tile : 24 = kRoot;       ///< Where it was when its contacts were cached.
  std::uint8_t calm_looks = 0;  ///< How many looks in a row have found its island calming down.
  std::uint8_t inertia = 0;     ///< It has 2 to this power times its mass, while it is pinched.
  bool struck = false;          ///< Its velocity has been set from outside, which may be a hit on what it touches.
  bool arrived = false;         ///< It is new, so what it overlaps is what it lay on.
  bool moved = false;           ///< It has been placed or resized, so its contacts keep only what still overlaps.

  [[nodiscard]] BodyState state() const { return {position, velocity, spin, id, species}; }
};

/// A bounded force that steers one body: see steering.cpp.
struct Steering {
  enum class Kind : std::uint8_t { motor, grab };

  Party id = 0;
  Kind kind = Kind::motor;
  Vec2 goal;  ///< A motor's velocity, or the point of a grab.
  double max_force = 0;
  double weight = 0;   ///< The least Progress::weight at which contacts bear that force well.
  double inertia = 0;  ///< That a motor's block had in the last slice, or 0.
  Vec2 pressed;        ///< The axes on which that block could give way, if it then lay against something immovable.
};

/// A force or an impulse on a side of the box or on a feature.
struct Load {
  Party party = kNobody;
  Vec2 amount;
};

/// Bodies that lie on each other and on nothing else that can move, asleep with all that held them.
struct Island {
  std::vector<Body> bodies;
  std::vector<KeyedContact> contacts;
  std::vector<Load> forces;
  Virial virial;      ///< For each unit of time.
  double energy = 0;  ///< Stored in its contacts.
};

/// The impulse that fixed geometry has taken since time 0.
struct WallImpulses {
  std::array<Vec2, kSideCount> sides;
  std::vector<Vec2> fixtures;  ///< By FixtureId. Those past the end have had none.
};

/// Totals since time 0.
struct Books {
  Tally tally;
  WallImpulses wall_impulses;

  void add_impulse(const Model& model, Load impulse) {
    if (is_side(impulse.party)) {
      wall_impulses.sides[side_of(impulse.party)] += impulse.amount;
      tally.side_impulse.add(std::abs(along(impulse.amount, BoxSide::of(impulse.party).axis())));
      return;
    }
    const auto fixture = static_cast<std::size_t>(model.fixtures.feature_of(impulse.party).fixture);
    if (wall_impulses.fixtures.size() <= fixture) wall_impulses.fixtures.resize(fixture + 1);
    wall_impulses.fixtures[fixture] += impulse.amount;
  }
};

/// A time as the sum of two doubles, since a slice may be shorter than one rounding of the first.
struct Clock {
  double coarse = 0;
  double fine = 0;

  [[nodiscard]] double until(double time) const { return (time - coarse) - fine; }
  [[nodiscard]] double after(double duration) const { return coarse + (fine + duration); }
  void advance(double duration) {
    const double time = after(duration);
    *this = {time, (fine + duration) - (time - coarse)};
  }
};

/// The state apart from bodies and contacts.
struct Progress {
  Clock clock;
  double slice_length = 0;  ///< To try next; 0 if unknown.
  /// The acceleration that contacts are scaled by: that of gravity or, where there is none, one from the speeds.
  double weight = 0;
  double since_look = 0;      ///< For rest.
  double most_energy = 0;     ///< The greatest kinetic energy so far.
  double stored_energy = 0;   ///< In the contacts that are awake.
  bool has_contacts = false;  ///< There may be some.
  bool is_supported = false;  ///< Some of them may be with what does not fall.
  Books books;
};

/// The work done, for a profile.
struct Statistics {
  std::int64_t slices = 0;
  std::int64_t substeps = 0;
  std::int64_t listed_contacts = 0;  ///< Spare lanes included.
  std::int64_t lasting_contacts = 0;
  std::int64_t hits = 0;
  std::int64_t local_steps = 0;
  std::int64_t relistings = 0;
};

}  // namespace carom::contact
