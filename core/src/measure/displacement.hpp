// Mean squared displacement, from positions that are not wrapped into a periodic box.
#pragma once

#include "measure/run_state.hpp"
#include "world/engine.hpp"

namespace carom {

/// Counts each body's laps of the box, from its crossings.
class Displacements {
 public:
  explicit Displacements(DisplacementState state) : state_(std::move(state)) {}

  [[nodiscard]] static bool needs_events(const Engine& engine) { return engine.model().box.is_periodic(); }
  void record(const Model& model, std::span<const EventRecord> events);

  /// The balls' mean squared displacement along x and along y. The first call marks which balls, and where they start.
  Vec2 mean_squares(const Engine& engine);
  /// By id: the periods to add to each body's wrapped position to undo the wrapping since the first call.
  std::vector<std::array<std::int32_t, 2>> images(const Engine& engine);

  [[nodiscard]] const DisplacementState& state() const { return state_; }

 private:
  /// Returns the positions that go with the laps. The first call marks where the bodies start.
  std::vector<Vec2> track(const Engine& engine);

  DisplacementState state_;
};

}  // namespace carom
