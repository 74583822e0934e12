// The impulse of a hit between any two parties.
#pragma once

#include "model/flight.hpp"

namespace carom {

/// How readily a party gives way. Fixed geometry and driven blocks do not.
struct Give {
  Vec2 per_axis;   ///< Velocity gained per impulse.
  double rim = 0;  ///< Speed of the rim gained through spin, per impulse along it.

  static Give of(const Species& species) {
    const double inverse_mass = 1 / species.mass;
    // A uniform disk has the moment of inertia m r^2 / 2. Blocks do not turn.
    return {species.mobility * inverse_mass, species.shape == Shape::ball ? 2 * inverse_mass : 0};
  }
  friend Give operator+(const Give& a, const Give& b) { return {a.per_axis + b.per_axis, a.rim + b.rim}; }

  /// The velocity gained along `b` per impulse along `a`.
  [[nodiscard]] double between(Vec2 a, Vec2 b) const { return dot(scaled(per_axis, a), b); }
};

struct HitLaw {
  double restitution = 1;
  double friction = 0;
  double tangential_restitution = 0;
};

/// An impulse on the first party: `push` against the normal and `drag` along perpendicular(normal).
struct Impulse {
  double push = 0;
  double drag = 0;

  [[nodiscard]] Vec2 vector(Vec2 normal) const { return perpendicular(normal) * drag - normal * push; }
};

/// `give` is that of both parties together, `approach` their speed along the normal, and `slip` that of the first
/// one's surface along perpendicular(normal), over the second's.
inline Impulse impulse_of_hit(const Give& give, Vec2 normal, double approach, double slip, const HitLaw& law) {
  const double normal_give = give.between(normal, normal);
  const double stopping = approach / normal_give;
  const double push = (1 + law.restitution) * stopping;
  if (law.friction == 0) return {push, 0};

  // A rail couples the two directions. Friction acts at the moment that the approach has stopped, with whatever push
  // keeps it so. Taken at any other moment, it could add energy.
  const Vec2 tangent = perpendicular(normal);
  const double coupling = give.between(normal, tangent) / normal_give;
  const double slip_give = give.per_axis.x * give.per_axis.y / normal_give + give.rim;
  if (slip_give == 0) return {push, 0};
  double drag = -(1 + law.tangential_restitution) * (slip - coupling * approach) / slip_give;
  const double relief = 1 / law.friction - (drag < 0 ? -coupling : coupling);
  if (std::abs(drag) * relief > push) drag = std::copysign(push / relief, drag);
  return {push + coupling * drag, drag};
}

}  // namespace carom
