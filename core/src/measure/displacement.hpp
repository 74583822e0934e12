// Mean squared displacement, from positions that are not wrapped into a periodic box.
#pragma once

#include "measure/run_state.hpp"
#include "world/engine.hpp"

namespace carom {

/// Counts each body's laps of the box: from the exact solver's crossings, or by following the contact solver's slices.
class Displacements {
 public:
  Displacements(const Engine& engine, DisplacementState state);

  [[nodiscard]] static bool needs_events(const Engine& engine);
  void record(std::span<const EventRecord> events);
  /// Call it after every window.
  void follow(const Engine& engine);

  /// The balls' mean squared displacement along x and along y. The first call marks where they start.
  Vec2 mean_squares(const Engine& engine);
  /// By id: the periods to add to each body's wrapped position to undo the wrapping since the first call.
  std::vector<std::array<std::int32_t, 2>> images(const Engine& engine);

  [[nodiscard]] const DisplacementState& state() const { return state_; }

 private:
  struct Sighting {
    Vec2 position;
    Vec2 velocity;
  };

  /// Brings the laps up to now, and returns the positions that go with them.
  std::vector<Vec2> catch_up(const Engine& engine);

  DisplacementState state_;
  double last_time_;
  std::vector<Sighting> last_seen_;  ///< By id.
};

}  // namespace carom
