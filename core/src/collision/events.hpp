// The events of exact motion: when each one comes, and what it does. Every function here is a pure function of the
// model and the flights that it is given, and takes the body of lower id first. That is what lets any schedule, and
// the all-pairs simulator of the tests, arrive at the same bits.
#pragma once

#include "model/model.hpp"

namespace carom {

/// Why an event has no continuation.
enum class Fault : std::uint8_t {
  none,
  immovables_meet,  ///< Neither party can give way along the normal.
  lasting_contact,  ///< Gravity holds the parties together, so their hits would never end.
};

/// What an event did.
struct Outcome {
  Vec2 point;
  Vec2 normal;           ///< Unit, from the first body towards the other party.
  Vec2 impulse;          ///< On the first body.
  double virial = 0;     ///< impulse . (first centre - second centre), between two bodies.
  bool guarded = false;  ///< Made elastic against inelastic collapse.
  Fault fault = Fault::none;
  double work = 0;  ///< The energy that a drive has put in.
  Vec2 apart;       ///< To the first centre from the second, or from `point` if the other party is no body.
};

/// The first impact of two flights, over the periodic images -1, 0 and 1 of each axis. Not before either began.
Impact pair_impact(const Model& model, const Flight& low, const Flight& high);

/// The first impact of a flight on one side of the box or one feature. One that moves is followed only to `until`,
/// which must then be finite.
FixedImpact fixed_impact(const Model& model, const Flight& flight, Party fixed, double until = kInfinity);

/// The least fixed_impact() of all sides and features if that is before `until`, else never. The caller knows that
/// there is none before `from`.
FixedImpact first_fixed_impact(const Model& model, const Flight& flight, double from, double until);

/// Ends both flights and begins the next two. Leaves `stamp` alone. `spins` are those of low and high,
/// counter-clockwise; without them every hit is smooth.
Outcome collide(const Model& model, Flight& low, Flight& high, Impact impact, std::array<double, 2>* spins = nullptr);

/// Ends a flight with a bounce or a periodic crossing, and begins the next. Leaves `stamp` alone.
Outcome collide(const Model& model, Flight& flight, FixedImpact impact, double* spin = nullptr);

}  // namespace carom
