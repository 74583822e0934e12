// Other engines, behind one face, so that they can run Carom's scenes.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <carom/vec2.hpp>

namespace carom::bench {

struct Disk {
  Vec2 position;
  Vec2 velocity;
  double radius;
  double mass;
};

/// A block that keeps its velocity.
struct Paddle {
  Vec2 position;
  Vec2 velocity;
  Vec2 half_size;
};

/// Disks of one material in a walled box.
struct Setup {
  Vec2 size;
  Vec2 gravity;
  double restitution;
  double friction;
  int threads;
  std::vector<Disk> disks;
  std::optional<Paddle> paddle;

  /// Counter-clockwise.
  [[nodiscard]] std::array<Vec2, 4> corners() const { return {{{0, 0}, {size.x, 0}, size, {0, size.y}}}; }
};

inline constexpr double kTimeStep = 1.0 / 60;

/// Every engine may let bodies sleep, as its defaults have it.
class Peer {
 public:
  Peer() = default;
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  virtual ~Peer() = default;

  virtual void advance(int steps) = 0;
  /// Writes the present positions and velocities into the disks of the set-up.
  virtual void read(std::vector<Disk>& disks) const = 0;
};

using PeerMaker = std::unique_ptr<Peer> (*)(const Setup&);

/// Each takes in those before it.
enum class Scenes : std::uint8_t { gas, pile, stirred };

/// Adds an engine's benchmarks, on scenes of up to `most_balls`. Call it before main().
bool add_peer(const char* name, PeerMaker make, int most_balls, Scenes scenes) noexcept;

template <class Engine>
std::unique_ptr<Peer> make(const Setup& setup) {
  return std::make_unique<Engine>(setup);
}

}  // namespace carom::bench
