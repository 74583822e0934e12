#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <carom/definitions.hpp>
#include <carom/errors.hpp>

namespace carom {

class Engine;

/// Balls and blocks are numbered from 0, in the order in which they were added.
using BodyId = std::int32_t;

/// The ids from `first` to `first + count - 1`.
struct BodyRange {
  BodyId first = 0;
  BodyId count = 0;
};

/// Walls, pegs and rings are numbered apart from the bodies.
enum class FixtureId : std::int32_t {};

/// Bodies, fixed geometry and a clock. Worlds share no state, and a copy goes its own way from where it was made.
/// Use a world from one thread at a time.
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
  BodyId add(const Block& block);
  BodyRange add(const Fill& fill);
  FixtureId add(const Wall& wall);
  FixtureId add(const Peg& peg);
  FixtureId add(const Ring& ring);

  /// Moves the clock on. How a stretch of time is split into calls changes nothing. Throws MotionError.
  void advance(double duration);
  /// The same, up to a time. A collision at exactly that time is still to come.
  void advance_to(double time);

  [[nodiscard]] double time() const;
  [[nodiscard]] std::int64_t body_count() const;

  /// One element for each body, in order of id. Valid until the world next changes.
  [[nodiscard]] std::span<const Vec2> positions() const;
  [[nodiscard]] std::span<const Vec2> velocities() const;
  [[nodiscard]] std::span<const double> spins() const;

 private:
  friend class Engine;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace carom
