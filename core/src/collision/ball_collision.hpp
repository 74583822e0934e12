// One hit between two balls, in the steps that the solver's batches also take.
#pragma once

#include "collision/ball_pair.hpp"
#include "collision/collapse_guard.hpp"
#include "collision/events.hpp"
#include "model/tolerance.hpp"

namespace carom {

/// Two balls at the moment that they touch.
struct BallMeeting {
  Vec2 apart;
  Vec2 closing;  ///< Of their surfaces.
  double restitution;
  bool guarded;
};

/// Begins the next flight of a body where the last one ends, with its velocity as yet unchanged.
template <class Motion>
void begin_flight(const Motion& motion, Flight& flight, const EventKey& key, Touch touch) {
  flight.position = motion.position_at(flight, key.time);
  flight.velocity = motion.velocity_at(flight, key.time);
  flight.time = key.time;
  flight.depth = key.depth;
  flight.partner = key.low ^ key.high ^ flight.id;
  flight.touch = touch;
}

/// Each event rounds the positions, and an overlap is an immediate hit that parts nothing. So over hundreds of hits, an
/// overlap could wander ever deeper. Once it is more than a touch, each ball steps back by a rounding of its own.
[[gnu::cold]] inline void undo_rounded_overlap(Flight& low, Flight& high, Vec2 apart, double reach, double width) {
  const double low_step = rounding_at(low.position, 0) / 4;
  const double high_step = rounding_at(high.position, 0) / 4;
  const double distance = length(apart);
  if (!(reach - distance > kTouch * width + low_step + high_step && distance > 0)) return;
  low.position += apart * (low_step / distance);
  high.position -= apart * (high_step / distance);
}

/// Begins the next flights of two balls, all but for the impulse.
template <bool kGrows, class Motion>
BallMeeting meet(const Model& model, const Motion& motion, Flight& low, Flight& high, Impact impact) {
  const EventKey key = pair_key(low, high, impact.time);
  const double age = impact.time - std::max(low.time, high.time);
  begin_flight(motion, low, key, impact.touch);
  begin_flight(motion, high, key, impact.touch);
  const Species& a = model.species_of(low);
  const Species& b = model.species_of(high);
  const Vec2 apart = model.box.separation(low.position, high.position, Image::of(impact.touch));
  Vec2 closing = low.velocity - high.velocity;
  double reach = a.radius + b.radius;
  double width = 2 * std::min(a.radius, b.radius);
  if constexpr (kGrows) {
    closing -= apart * model.expansion_at(impact.time);
    reach = (a.first_radius + b.first_radius) * model.swell_at(impact.time);
    width = 2 * std::min(a.first_radius, b.first_radius) * model.swell_at(impact.time);
  }
  // Speed and diameter both times the distance between the centres, which saves a division.
  const bool tight = is_tight(-dot(apart, closing), age, width * reach);
  if (tight) [[unlikely]]
    undo_rounded_overlap(low, high, apart, reach, width);
  const GuardVerdict guard = guard_collapse(std::max(low.tight_hits, high.tight_hits), tight);
  low.tight_hits = high.tight_hits = guard.tight_hits;
  const double restitution = std::min(a.restitution, b.restitution);
  return {apart, closing, guard.elastic ? 1.0 : restitution, guard.elastic && restitution < 1};
}

/// A hit between two smooth balls under the normal law, unless Model::slides_by().
inline Outcome collide_smooth_balls(const Model& model, Flight& low, Flight& high, Impact impact) {
  const BallMeeting meeting =
      model.grows() ? meet<true>(model, model, low, high, impact) : meet<false>(model, model, low, high, impact);
  const double low_inverse_mass = 1 / model.species_of(low).mass;
  const double high_inverse_mass = 1 / model.species_of(high).mass;
  const double distance_squared = dot(meeting.apart, meeting.apart);
  const double strength = impulse_per_separation(dot(meeting.apart, meeting.closing), distance_squared,
                                                 low_inverse_mass + high_inverse_mass, meeting.restitution);
  low.velocity += meeting.apart * (strength * low_inverse_mass);
  high.velocity -= meeting.apart * (strength * high_inverse_mass);
  const Vec2 normal = -meeting.apart / std::sqrt(distance_squared);
  return {.point = low.position + normal * model.species_at(low, impact.time).radius,
          .normal = normal,
          .impulse = meeting.apart * strength,
          .virial = strength * distance_squared,
          .guarded = meeting.guarded,
          .work = strength * distance_squared * model.expansion_at(impact.time),
          .apart = meeting.apart};
}

}  // namespace carom
