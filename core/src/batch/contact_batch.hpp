// The batch update for lasting contacts between balls: gather, impulses on Eigen arrays, scatter. The unit of time
// is one sub-step, so that a velocity is a distance too, and an impulse a force.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace carom {

/// A body during a sub-step. Each half is gathered with one load.
struct alignas(32) Mover {
  float vx = 0;
  float vy = 0;
  float rim = 0;      ///< Spin times radius.
  float pressed = 0;  ///< The sum of the pushes on it. Zero in free flight.
  float x = 0;        ///< How far it has moved since its contacts were listed.
  float y = 0;
  float inverse_mass = 1;
  float radius = 0;
};

/// What a body takes from one sub-step to the next, beside its Mover. Laid out like its first half.
struct alignas(16) Coast {
  float vx = 0;  ///< As the sub-step began, plus any hits. The change since then is the next one's first guess.
  float vy = 0;
  float rim = 0;
  float airborne = 1;  ///< 1 or 0.
};

/// Contacts that share no body. A spare lane names one spare Mover twice.
struct alignas(64) ContactBatch {
  static constexpr int kLanes = 16;
  /// The `calm_speed` of two balls that have yet to touch.
  static constexpr float kApart = -1e30F;
  template <class Value>
  using Column = std::array<Value, kLanes>;

  Column<std::uint32_t> first, second;
  Column<float> apart_x, apart_y;  ///< From first to second, when they were listed.
  Column<float> friction;
  Column<float> calm_speed;            ///< An approach above this may be a hit.
  Column<float> impulse_x, impulse_y;  ///< On the first ball in each sub-step. The movers have already had it.
  Column<float> drag;                  ///< Its part along the surface, which turns both balls.
  Column<float> total_x, total_y;      ///< Over the sub-steps so far.
};

/// A contact is a spring of stiffness k beside a damper c, both per reduced mass, and is integrated implicitly.
struct Softness {
  float firmness;  ///< (k + c) / (1 + k + c): the share that it gives of the push of a rigid contact.
  float recovery;  ///< k / (k + c): the share of an overlap that it undoes in one sub-step.
};

/// Halfway through a sub-step, velocities are off by about the load of a contact. A hit stands this far above that.
inline constexpr float kHitOverLoad = 2;

/// The worst that a sub-step has come to.
struct Extremes {
  float speed_squared = 0;
  float travel_squared = 0;
  float load = 0;  ///< A contact's push over its reduced mass.

  void include(const Extremes& other) {
    speed_squared = std::max(speed_squared, other.speed_squared);
    travel_squared = std::max(travel_squared, other.travel_squared);
    load = std::max(load, other.load);
  }
};

/// Ends the last sub-step with its drift, and begins the next with a first guess at its kick.
///
/// A body in free flight follows its parabola. One that was pressed goes straight at its new velocity, which can only
/// lose energy, and then gets the same change of velocity again: that is the warm start, with no pass over contacts.
Extremes move_on(std::span<Mover> movers, std::span<Coast> coasts, float pull_x, float pull_y);

/// Corrects the impulse of each contact once, a batch after another. Contacts that may be hits are left as they are,
/// and appended to `hits` as batch * kLanes + lane.
Extremes solve_contacts(std::span<ContactBatch> batches, std::span<Mover> movers, Softness softness,
                        std::vector<std::uint32_t>& hits);

}  // namespace carom
