// What a world is made from. Each field is the key of the same name in a scene file. Any consistent units will do.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <carom/vec2.hpp>

namespace carom {

/// How two balls exchange momentum.
enum class Law : std::uint8_t {
  normal,    ///< Along the line between their centres, as real balls do.
  per_axis,  ///< The one-dimensional formula, applied to x and to y separately.
};

enum class Layout : std::uint8_t {
  lattice,  ///< Square where that fits, else hexagonal.
  square,
  hexagonal,
  random,  ///< Without order, up to an area fraction of about 0.83.
};

enum class SolverKind : std::uint8_t {
  automatic,  ///< The exact solver until the first lasting contact, and from then on the contact solver.
  exact,      ///< Every hit at its exact time. Cannot follow lasting contact.
  contact,    ///< Exact hits and soft lasting contacts, for piles.
};

enum class Axis : std::uint8_t { x, y };

/// 0xrrggbb.
using Color = std::uint32_t;

/// A rectangle with its sides along the axes.
struct Region {
  Vec2 low;
  Vec2 high;
};

/// A radius, or the ends of a range from which radii are drawn uniformly.
struct RadiusRange {
  constexpr RadiusRange(double radius) : smallest(radius), largest(radius) {}
  constexpr RadiusRange(double from, double to) : smallest(from), largest(to) {}

  double smallest;
  double largest;
};

/// A shift by amplitude x sin(2 pi frequency t + phase).
struct Oscillation {
  Vec2 amplitude;
  double frequency = 0;
  double phase = 0;

  friend constexpr bool operator==(const Oscillation&, const Oscillation&) = default;
};

/// A walled side of the box, as a surface of its own.
struct SideSettings {
  std::optional<double> restitution;  ///< Without it, `wall_restitution`.
  std::optional<double> friction;
  std::optional<double> rolling_friction;
  std::optional<double> temperature;  ///< A ball leaves with a velocity drawn as from a gas this warm.
  Oscillation oscillation;
  double belt_speed = 0;  ///< Towards +x or +y.

  friend bool operator==(const SideSettings&, const SideSettings&) = default;
};

struct Sides {
  SideSettings left;
  SideSettings right;
  SideSettings bottom;
  SideSettings top;
};

struct WorldSettings {
  std::optional<Vec2> size;        ///< A box from (0, 0). Without it, open space.
  std::array<bool, 2> periodic{};  ///< Per axis. The other sides of the box are walls.
  Vec2 gravity;
  double restitution = 1;                  ///< Of every body that has none of its own.
  std::optional<double> wall_restitution;  ///< Of the sides of the box. Without it, that of the body that hits them.
  double friction = 0;                     ///< Coulomb's coefficient, of every body that has none of its own.
  /// From -1 to 1: the share of the slip that a hit gives back reversed, as far as friction allows. 0 stops the slip.
  double tangential_restitution = 0;
  /// The TC rule: a hit loses nothing if either body had another less than this long ago.
  double contact_duration = 0;
  Law law = Law::normal;
  SolverKind solver = SolverKind::automatic;  ///< In a scene, this, the next and `overlap` are keys of [run].
  std::optional<double> time_step;  ///< The contact solver's longest step. It takes shorter ones where it must.
  int threads = 0;  ///< 0 takes every core that the process may use. Never changes the result, and is no scene key.
  /// That the contact solver may leave at rest, in widths of the smaller body: 0.02 without it. More is faster.
  std::optional<double> overlap;
  /// A lasting contact resists rolling with a torque of up to this times the smaller radius times its normal force.
  double rolling_friction = 0;
  double drag = 0;  ///< Velocity and spin decay at this rate. Like rolling friction, it needs the contact solver.
  Sides side;       ///< In a scene, these are the tables [side.left] and so on.
  /// Lees-Edwards, in a fully periodic box: the image above moves along +x at this times the height.
  double shear_rate = 0;
  double growth_rate = 0;  ///< Every ball's radius is its first times (1 + growth_rate t).
  /// A key of [run]: an advance ends early where the pressure first reaches this.
  std::optional<double> until_pressure;
};

struct Ball {
  Vec2 position;
  Vec2 velocity;
  double spin = 0;  ///< Counter-clockwise, in radians per unit of time.
  double radius = 0.5;
  std::optional<double> mass;     ///< 1, unless this or `density` is given.
  std::optional<double> density;  ///< Mass per area.
  std::optional<double> restitution;
  std::optional<double> friction;
  std::string name;
  std::optional<Color> color;
  std::optional<double> rolling_friction;
};

/// Many balls, placed clear of every body and wall that is already there.
struct Fill {
  std::optional<std::int64_t> count;
  std::optional<double> area_fraction;  ///< The share of the region to cover. Gives the count if that is missing.
  std::optional<Region> region;         ///< The whole box by default.
  Layout layout = Layout::lattice;
  std::optional<double> spacing;  ///< This pitch, from the bottom row up. By default the balls spread evenly.
  double jitter = 0;              ///< The largest random shift from a lattice site.
  Vec2 velocity;                  ///< A common drift.
  double spin = 0;                ///< Of each ball.
  RadiusRange radius = 0.5;
  std::optional<double> mass;     ///< Of each ball: 1, unless this or `density` is given.
  std::optional<double> density;  ///< Mass per area.
  std::optional<double> restitution;
  std::optional<double> friction;
  double temperature = 0;  ///< Gaussian velocities with no net momentum, scaled to exactly this.
  std::uint64_t seed = 1;  ///< The same seed gives the same balls on every machine.
  std::string name;
  std::optional<Color> color;
  std::optional<double> rolling_friction;
};

/// A box that slides and does not turn.
struct Block {
  Vec2 position;  ///< Of the centre.
  Vec2 velocity;
  Vec2 size;
  bool hollow = false;       ///< A frame with thin sides, which other bodies can be inside.
  double mass = 1;           ///< Infinity drives it at its velocity, whatever it meets.
  std::optional<Axis> axis;  ///< On a rail: it moves along this axis only.
  std::optional<double> restitution;
  std::optional<double> friction;
  std::string name;
  std::optional<Color> color;
  std::optional<double> rolling_friction;
  std::optional<double> max_force;  ///< A driven block pushes no harder than this, and stalls instead.
};

/// The keys by which a wall, a peg or a ring moves, whatever it meets. Its time counts from when it is given them.
struct FixtureMotion {
  Vec2 velocity;
  double spin = 0;            ///< Counter-clockwise about the pivot, which moves along with the fixture.
  std::optional<Vec2> pivot;  ///< By default a wall's first point, or the centre.
  Oscillation oscillation;
  double belt_speed = 0;  ///< Of a wall only: its surface runs from the first point towards the last.
};

/// A polyline, solid from both sides.
struct Wall {
  std::vector<Vec2> points;
  double thickness = 0;
  bool closed = false;                ///< Joins the last point to the first.
  std::optional<double> restitution;  ///< Without it, that of the body that hits it.
  std::optional<double> friction;
  std::string name;
  std::optional<double> rolling_friction;
  Vec2 velocity;  ///< This and the next three are as in FixtureMotion.
  double spin = 0;
  std::optional<Vec2> pivot;
  Oscillation oscillation;
  std::optional<double> temperature;  ///< A ball leaves with a velocity drawn as from a gas this warm.
  double belt_speed = 0;
};

/// A disk that nothing pushes aside.
struct Peg {
  Vec2 position;
  double radius = 0.5;
  std::optional<double> restitution;
  std::optional<double> friction;
  std::string name;
  std::optional<double> rolling_friction;
  Vec2 velocity;
  double spin = 0;
  std::optional<Vec2> pivot;
  Oscillation oscillation;
  std::optional<double> temperature;
};

/// A hollow circle, solid from both sides.
struct Ring {
  Vec2 position;
  double radius = 0;
  std::optional<double> restitution;
  std::optional<double> friction;
  std::string name;
  std::optional<double> rolling_friction;
  Vec2 velocity;
  double spin = 0;
  std::optional<Vec2> pivot;
  Oscillation oscillation;
  std::optional<double> temperature;
  /// Only the part from the first angle counter-clockwise to the second, with round tips.
  std::optional<std::array<double, 2>> arc;
};

/// Adds balls as time goes by, each at a random place that is clear.
struct Source {
  std::optional<Region> region;       ///< The whole box by default. Where it is too thin for a ball, its middle.
  double rate = 0;                    ///< Balls per unit of time. It waits while there is no room.
  std::optional<std::int64_t> count;  ///< Without it, there is no end.
  Vec2 velocity;
  double spin = 0;
  RadiusRange radius = 0.5;
  std::optional<double> mass;  ///< Of each ball: 1, unless this or `density` is given.
  std::optional<double> density;
  std::optional<double> restitution;
  std::optional<double> friction;
  std::optional<double> rolling_friction;
  double temperature = 0;  ///< Adds Gaussian velocities, as from a gas this warm.
  std::uint64_t seed = 1;
  std::string name;  ///< Of its balls.
  std::optional<Color> color;
};

/// Counts the balls whose centres enter and leave a region.
struct Sensor {
  Region region;        ///< It may have no width, as a gate, and its corners may be infinite.
  bool remove = false;  ///< Takes each ball out of the world at the instant that it enters.
  std::string name;
};

enum class ThermostatKind : std::uint8_t {
  rescale,      ///< Scales the balls' velocities to just the temperature.
  andersen,     ///< Draws them afresh, as from a gas at the temperature.
  white_noise,  ///< Adds random kicks, which heat at a set rate.
};

/// Acts on the velocities of all balls, at intervals.
struct Thermostat {
  ThermostatKind kind = ThermostatKind::rescale;
  std::optional<double> temperature;  ///< For `rescale` and `andersen`.
  std::optional<double> heating;      ///< For `white_noise`: energy for each ball and unit of time.
  std::optional<double> interval;     ///< Without it, short enough to hold the temperature to a few per cent.
  std::uint64_t seed = 1;
};

}  // namespace carom
