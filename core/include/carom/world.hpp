#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <carom/definitions.hpp>
#include <carom/errors.hpp>

namespace carom {

class WorldState;

/// Balls and blocks are numbered from 0, in the order in which they were added. No id is used twice.
using BodyId = std::int32_t;

/// The ids from `first` to `first + count - 1`.
struct BodyRange {
  BodyId first = 0;
  BodyId count = 0;
};

/// Walls, pegs and rings are numbered apart from the bodies.
enum class FixtureId : std::int32_t {};
/// So are sources, and so are sensors.
enum class SourceId : std::int32_t {};
enum class SensorId : std::int32_t {};

/// A side of the box.
enum class Side : std::uint8_t { left, right, bottom, top };

/// One body as it stands.
struct BodyInfo {
  Vec2 position;
  Vec2 velocity;
  double spin = 0;
  double radius = 0;         ///< Of a block: half its diagonal.
  std::optional<Vec2> size;  ///< Set for a block only.
  double mass = 0;
  std::string name;
  std::optional<Color> color;
};

/// A hit or, in the contact solver, the beginning of a contact. Just one of `b`, `fixture` and `side` is set.
struct Collision {
  double time = 0;
  BodyId a = 0;
  std::optional<BodyId> b;  ///< Greater than `a`.
  std::optional<FixtureId> fixture;
  std::optional<Side> side;
  Vec2 point;
  Vec2 normal;   ///< Unit, from `a` towards the other party.
  Vec2 impulse;  ///< On `a`.
};

/// A ball's centre has entered the region of a sensor, or left it.
struct SensorEvent {
  double time = 0;
  SensorId sensor{};
  BodyId body = 0;
  bool entered = false;
  bool removed = false;  ///< The sensor has taken the ball out of the world.
  Vec2 position;
  Vec2 velocity;
};

/// Two parties that lie against each other. Just one of `b`, `fixture` and `side` is set.
struct ContactInfo {
  BodyId a = 0;
  std::optional<BodyId> b;  ///< Greater than `a`.
  std::optional<FixtureId> fixture;
  std::optional<Side> side;
  Vec2 point;
  Vec2 normal;  ///< Unit, from `a` towards the other party.
  Vec2 force;   ///< On `a`. In the exact solver, where only hits pass on momentum, it is zero.
};

/// What a cast meets first. Just one of `body`, `fixture` and `side` is set.
struct CastHit {
  std::optional<BodyId> body;
  std::optional<FixtureId> fixture;
  std::optional<Side> side;
  double distance = 0;  ///< That the ray, or the centre of the disk, has gone.
  Vec2 point;           ///< On the surface that was met.
  Vec2 normal;          ///< Unit, out of that surface.
};

/// What to do with a body that would overlap something.
enum class OnOverlap : std::uint8_t {
  refuse,  ///< Throw InputError.
  push,    ///< Move bodies aside, itself too if need be, and change no velocity. Refused if there is no room.
  skip,    ///< Leave it out.
};

/// Bodies, fixed geometry and a clock. Worlds share no state, and a copy goes its own way from where it was made.
/// Use a world from one thread at a time. A call that throws InputError, as for an id that nothing has, changes
/// nothing.
class World {
 public:
  explicit World(const WorldSettings& settings = {});
  World(const World& other);
  World(World&& other) noexcept;
  World& operator=(const World& other);
  World& operator=(World&& other) noexcept;
  ~World();

  /// Each add() throws InputError for a bad value, an overlap or a lack of room, and then changes nothing.
  BodyId add(const Ball& ball);
  BodyRange add(std::span<const Ball> balls);
  BodyId add(const Block& block);
  BodyRange add(const Fill& fill);
  /// Placed together, as those of a scene are.
  std::vector<BodyRange> add(std::span<const Fill> fills);
  /// A body that is skipped gets no id.
  std::optional<BodyId> add(const Ball& ball, OnOverlap overlap);
  BodyRange add(std::span<const Ball> balls, OnOverlap overlap);
  std::optional<BodyId> add(const Block& block, OnOverlap overlap);
  FixtureId add(const Wall& wall);
  FixtureId add(const Peg& peg);
  FixtureId add(const Ring& ring);
  SourceId add(const Source& source);
  SensorId add(const Sensor& sensor);
  /// In place of any other. std::nullopt turns it off.
  void set_thermostat(const std::optional<Thermostat>& thermostat);

  void remove(BodyId id);
  void remove(std::span<const BodyId> ids);
  void remove(FixtureId id);
  /// From now on, and from where it now stands, a fixture moves so. A pivot that is not given stays where it was.
  void set_motion(FixtureId id, const FixtureMotion& motion);
  void remove(SourceId id);
  void remove(SensorId id);

  /// Also steers a driven block.
  void set_velocity(BodyId id, Vec2 velocity);
  /// One for each body, in order of id.
  void set_velocities(std::span<const Vec2> velocities);
  /// Through the centre. A rail takes the part across it. Refused for a driven block.
  void apply_impulse(BodyId id, Vec2 impulse);
  /// Returns false if it was skipped. To overlap as far as the contact solver lets bodies rest is no overlap.
  bool set_position(BodyId id, Vec2 position, OnOverlap overlap = OnOverlap::refuse);
  /// Of a ball, which keeps its mass. It makes room as OnOverlap::push does.
  void set_radius(BodyId id, double radius);
  void set_spin(BodyId id, double spin);
  /// The body keeps its velocity. Refused for a driven block.
  void set_mass(BodyId id, double mass);
  void set_color(BodyId id, std::optional<Color> color);
  void set_gravity(Vec2 gravity);

  /// Pulls a body towards a point and holds it there, with at most this force. Call it again to move the point.
  void grab(BodyId id, Vec2 point, double max_force);
  /// Ends the grab, if the body has one.
  void release(BodyId id);

  /// Moves the clock on. How a stretch of time is split into calls changes nothing. Throws MotionError.
  void advance(double duration);
  /// The same, up to a time. A collision at exactly that time is still to come.
  void advance_to(double time);

  /// Writes a checkpoint, for load() and `carom resume`. Any old file stays until then. Throws OutputError.
  void save(const std::string& path) const;
  /// The bytes of that file, for load_bytes().
  [[nodiscard]] std::string to_bytes() const;

  [[nodiscard]] const WorldSettings& settings() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] std::int64_t body_count() const;
  [[nodiscard]] bool contains(BodyId id) const;
  [[nodiscard]] BodyInfo body(BodyId id) const;
  /// The body of lowest id that covers a point. A hollow block covers only its outline.
  [[nodiscard]] std::optional<BodyId> body_at(Vec2 point) const;
  /// In rising order, the bodies that touch a region. Its corners may be infinite.
  [[nodiscard]] std::vector<BodyId> bodies_in(const Region& region) const;
  /// What a ray, or a disk with a radius, meets first on a straight line. It passes out of what covers `origin`.
  [[nodiscard]] std::optional<CastHit> cast(Vec2 origin, Vec2 direction, double radius = 0,
                                            double max_distance = std::numeric_limits<double>::infinity()) const;

  /// As they are now, in order of their parties.
  [[nodiscard]] std::vector<ContactInfo> contacts() const;

  /// Whether advancing keeps a list of its collisions, which costs time and memory. At first it does not.
  void record_collisions(bool on = true);
  /// Those of the last advance whose parties are still there, in order of time. Valid until the next advance, or the
  /// next call of this after a removal. Throws InputError unless they are recorded.
  [[nodiscard]] std::span<const Collision> collisions() const;
  /// Those of the last advance, in order of time. Of a ball that is gone, only its removal by a sensor is listed. Valid
  /// until the world next changes.
  [[nodiscard]] std::span<const SensorEvent> sensor_events() const;

  /// One element for each body, in order of id. Valid until the world next changes.
  [[nodiscard]] std::span<const BodyId> ids() const;
  [[nodiscard]] std::span<const Vec2> positions() const;
  [[nodiscard]] std::span<const Vec2> velocities() const;
  [[nodiscard]] std::span<const double> spins() const;
  [[nodiscard]] std::span<const double> radii() const;
  [[nodiscard]] std::span<const double> masses() const;
  /// The positions with every lap of a periodic box added.
  [[nodiscard]] std::vector<Vec2> unwrapped_positions() const;

 private:
  friend class WorldState;
  std::unique_ptr<WorldState> state_;
};

}  // namespace carom
