// The batch update for contacts between balls: gather, the contact law on Eigen arrays, scatter.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/plane.hpp"

namespace carom {

/// A body of the contact solver. It follows a parabola from `time` on, until its force or its velocity next changes.
struct alignas(32) SolverBody {
  std::array<double, 3> force{};  ///< From its contacts: x, y, and along its rim.
  double time = 0;                ///< One vector adds a force, and 0 to this.
  Vec2 displacement;              ///< From where it began the slice, which keeps its digits far from the origin.
  Vec2 velocity;
  Vec2 inverse_mass;     ///< On each axis.
  double rim_speed = 0;  ///< Spin times radius.
  double radius = 0;     ///< Of a ball; 0 for a block or a frame.

  /// As in InverseMass. A uniform disk's rim gives twice as readily as its centre.
  [[nodiscard]] double rim_inverse_mass() const { return radius > 0 ? 2 * inverse_mass.x : 0; }
};

/// A ball in the middle of a sub-step, in the units of its batches. Each half is gathered with one load.
struct alignas(32) Probe {
  float x = 0;  ///< Displacement.
  float y = 0;
  float vx = 0;
  float vy = 0;
  float rim_speed = 0;
  float frequency = 1;  ///< These three are of a contact in which it is the smaller and the smoother ball.
  float per_knee = 1;
  float friction = 0;
};

/// Pairs of balls that are near each other, and share no ball. A spare lane names one spare body twice.
struct alignas(64) ContactBatch {
  static constexpr int kLanes = 16;
  template <class Value>
  using Column = std::array<Value, kLanes>;

  Column<std::uint32_t> first, second;
  Column<float> apart_x, apart_y, distance;  ///< From first to second, at no displacement.
  Column<float> compression;                 ///< Likewise. Kept apart from `distance`, it keeps its own digits.
  Column<float> mass;                        ///< Reduced.
  Column<float> imbalance;                   ///< As in the contact law.
  Column<float> longest_step;                ///< That is stable below the knee; 0 unless the contact lasts.
  Column<float> relaxing, shear;             ///< The contact law's memory.
  /// On the first ball during this sub-step, as in SolverBody::force, and then its part along the normal.
  Column<std::array<float, 4>> force;

  [[nodiscard]] bool lasts(std::size_t lane) const { return longest_step[lane] > 0; }
};

struct BatchStep {
  float length;       ///< Of the sub-step.
  float elapsed;      ///< From when the memory was last brought up to date, to the middle of the sub-step.
  double force_unit;  ///< Of the batches, in the world's units.
};

/// Finds the force in each lasting contact for one sub-step, and adds it to both bodies. Opens those that have parted.
/// Pairs that may meet, and contacts that need a shorter step, get no force: they are appended to `unsettled`, as
/// `first_lane` plus their lane.
void update_contacts(std::span<ContactBatch> batches, std::uint32_t first_lane, const Probe* probes, SolverBody* bodies,
                     BatchStep step, std::vector<std::uint32_t>& unsettled);

}  // namespace carom
