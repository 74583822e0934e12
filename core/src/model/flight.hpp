// Bodies in free flight, and the order of the events that begin and end their flights.
#pragma once

#include <compare>
#include <cstdint>

#include "base/assert.hpp"
#include "base/plane.hpp"

namespace carom {

/// One party to an event: a body's id if not negative, else a side of the box or a feature of fixed geometry.
using Party = std::int32_t;
inline constexpr Party kNobody = std::numeric_limits<Party>::min();
/// Any sensor that removes balls. The Touch is its place in Model::sensors.
inline constexpr Party kDrain = kNobody + 1;

constexpr bool is_body(Party party) { return party >= 0; }

/// Sides 0 to 3 are left, right, bottom and top. Parties below theirs are features: see Fixtures.
inline constexpr int kSideCount = 4;
constexpr Party side_party(int side) { return -1 - side; }
constexpr bool is_side(Party party) { return party < 0 && party >= -kSideCount; }
constexpr int side_of(Party party) {
  CAROM_ASSERT(is_side(party));
  return -1 - party;
}

/// What a body meets in an event.
enum class EventKind : std::uint8_t {
  pair,      ///< Another body.
  side,      ///< A walled side of the box.
  crossing,  ///< A periodic side, which is no collision.
  fixture,
  drain,  ///< The ball leaves the world. Solvers report that as a SensorEvent, and in no EventRecord.
};

/// Tells apart the ways in which the same two parties can touch: the periodic image, the face or the corner.
using Touch = std::uint16_t;

enum class Shape : std::uint8_t { ball, block, frame };

/// What stays the same about a body. Bodies that are alike share one.
struct Species {
  double radius = 0.5;  ///< Of a block or a frame: half its diagonal.
  double mass = 1;      ///< Infinite for a driven block.
  double restitution = 1;
  double friction = 0;
  Shape shape = Shape::ball;
  Vec2 half_size;       ///< Of a block or a frame.
  Vec2 mobility{1, 1};  ///< Per axis, 1 if the body is free to accelerate and 0 if it is driven or a rail holds it.
  double rolling_friction = 0;
  /// Where balls grow, the radius at time 0. `radius` is then that at Model::now, which no event may depend on.
  double first_radius = 0;
};

/// The curve that a body has followed since its last event. Only an event rewrites it, so that looking at a body
/// never changes a bit of its future.
struct alignas(64) Flight {
  Vec2 position;
  Vec2 velocity;
  double time = 0;
  Party id = 0;
  std::uint32_t species = 0;
  Party partner = kNobody;       ///< The other party to the event that began this flight,
  std::uint32_t depth = 0;       ///< that event's depth,
  Touch touch = 0;               ///< and where they touched.
  std::uint16_t tight_hits = 0;  ///< The counter of the guard against inelastic collapse.
  std::int32_t stamp = -1;       ///< The solver's own: tells one flight of a body from another.
};
static_assert(sizeof(Flight) == 64, "one cache line");

/// The last flight of a ball that a sensor has removed. It meets nothing, and is dropped at the end of the window.
constexpr bool is_drained(const Flight& flight) { return flight.partner == kDrain; }

/// When two parties next touch, and where. Never, by default.
struct Impact {
  double time = kInfinity;
  Touch touch = 0;

  friend auto operator<=>(const Impact&, const Impact&) = default;  // NOLINT(modernize-use-nullptr)
};

/// An impact on a side of the box or on fixed geometry.
struct FixedImpact {
  double time = kInfinity;
  Party party = kNobody;
  Touch touch = 0;

  friend auto operator<=>(const FixedImpact&, const FixedImpact&) = default;  // NOLINT(modernize-use-nullptr)
};

/// Events happen in the order of their keys. Depth puts an event after those that caused it at the same instant.
struct EventKey {
  double time;
  std::uint32_t depth;
  Party low;
  Party high;

  friend auto operator<=>(const EventKey&, const EventKey&) = default;  // NOLINT(modernize-use-nullptr)
};

constexpr std::uint32_t depth_after(const Flight& flight, double time) {
  return time == flight.time ? flight.depth + 1 : 0;
}

constexpr EventKey pair_key(const Flight& low, const Flight& high, double time) {
  return {time, std::max(depth_after(low, time), depth_after(high, time)), low.id, high.id};
}

constexpr EventKey fixed_key(const Flight& flight, Party fixed, double time) {
  return {time, depth_after(flight, time), fixed, flight.id};
}

/// The key of the event that began a flight.
constexpr EventKey birth_key(const Flight& flight) {
  return {flight.time, flight.depth, std::min(flight.id, flight.partner), std::max(flight.id, flight.partner)};
}

}  // namespace carom
