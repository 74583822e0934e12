// How long steps and sub-steps are, and how stiff contacts are: all from the scales of the scene.
#pragma once

#include "batch/contact_batch.hpp"
#include "contact/tiling.hpp"

namespace carom::contact {

/// No result depends on the order of the bodies.
struct State {
  Progress progress;
  std::vector<Body> bodies;
  std::vector<double> spins;  ///< By id.
};

/// A body that moves more than this many smallest widths in a sub-step is fast: its hits are found as events.
inline constexpr float kFastTravel = 1.0F / 16;
/// With more fast bodies than this, it is cheaper to shorten the sub-step.
inline constexpr std::size_t kMostFast = 64;

/// A slice is a run of equal sub-steps on one list of contacts. Its floats are in smallest widths, lightest masses
/// and sub-steps.
struct Plan {
  Scales scales;
  double substep = 0;
  int substeps = 0;  ///< At most.
  bool ends_step = false;
  bool crushing = false;  ///< A driven block squeezes bodies that have no room left, and their load has no end.
  Softness softness{};
  Vec2 gravity;
  float skin = 0;             ///< How far a body may move before the list is out of date.
  float calm_speed = 0;       ///< Bouncing ends below it.
  float overload = 0;         ///< A load that calls for a new plan at once.
  double following_time = 0;  ///< Within which stiffness follows load.
  double load_limit = 0;      ///< More than weight and motion could put on one contact.

  [[nodiscard]] double speed_unit() const { return scales.width / substep; }
  [[nodiscard]] double impulse_unit() const { return scales.mass * speed_unit(); }
  [[nodiscard]] double force_unit() const { return impulse_unit() / substep; }
};

/// Zero if nothing moves and there is no gravity.
double default_time_step(const Model& model, const Scales& scales, std::span<const Body> bodies);

/// Plans the next slice of sorted bodies. Throws Halt if the clock cannot follow them.
Plan plan_slice(const Model& model, const Scales& scales, const Tiling& tiling, const State& state);

/// The load to be stiff enough for, after a slice that met `peak` within `elapsed`.
double next_load(const Plan& plan, double load, float peak, double elapsed);

}  // namespace carom::contact
