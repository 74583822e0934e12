// The impulse of a hit between any two parties.
#pragma once

#include "model/flight.hpp"

namespace carom {

/// What an impulse does to a party. Zero for fixed geometry and driven blocks.
struct InverseMass {
  Vec2 per_axis;   ///< Velocity gained per impulse.
  double rim = 0;  ///< Speed of the rim gained through spin, per impulse along it.

  static InverseMass of(const Species& species) {
    const double inverse_mass = 1 / species.mass;
    // A uniform disk has the moment of inertia m r^2 / 2. Blocks do not turn.
    return {species.mobility * inverse_mass, species.shape == Shape::ball ? 2 * inverse_mass : 0};
  }
  friend InverseMass operator+(const InverseMass& a, const InverseMass& b) {
    return {a.per_axis + b.per_axis, a.rim + b.rim};
  }

  /// The velocity gained along `b` per impulse along `a`.
  [[nodiscard]] double between(Vec2 a, Vec2 b) const { return dot(scaled(per_axis, a), b); }
};

struct HitLaw {
  double restitution = 1;
  double friction = 0;
  double tangential_restitution = 0;
};

/// An impulse on the first party.
struct Impulse {
  double normal = 0;   ///< Against the normal of the contact.
  double tangent = 0;  ///< Along perpendicular() of that.

  [[nodiscard]] Vec2 vector(Vec2 direction) const { return perpendicular(direction) * tangent - direction * normal; }
};

/// `inverse_mass` is that of both parties together, `approach` their speed along the normal, and `slip` that of the
/// first one's surface along perpendicular(normal), over the second's.
inline Impulse impulse_of_hit(const InverseMass& inverse_mass, Vec2 normal, double approach, double slip,
                              const HitLaw& law) {
  const double normal_inverse_mass = inverse_mass.between(normal, normal);
  const double stopping = approach / normal_inverse_mass;
  const double normal_impulse = (1 + law.restitution) * stopping;
  if (law.friction == 0) return {normal_impulse, 0};

  // A rail couples the two directions. Friction acts at the moment that the approach has stopped, with whatever
  // normal impulse keeps it so. Taken at any other moment, it could add energy.
  const Vec2 tangent = perpendicular(normal);
  const double coupling = inverse_mass.between(normal, tangent) / normal_inverse_mass;
  const double tangent_inverse_mass =
      inverse_mass.per_axis.x * inverse_mass.per_axis.y / normal_inverse_mass + inverse_mass.rim;
  if (tangent_inverse_mass == 0) return {normal_impulse, 0};
  double tangent_impulse = -(1 + law.tangential_restitution) * (slip - coupling * approach) / tangent_inverse_mass;
  const double relief = 1 / law.friction - (tangent_impulse < 0 ? -coupling : coupling);
  if (std::abs(tangent_impulse) * relief > normal_impulse)
    tangent_impulse = std::copysign(normal_impulse / relief, tangent_impulse);
  return {normal_impulse + coupling * tangent_impulse, tangent_impulse};
}

}  // namespace carom
