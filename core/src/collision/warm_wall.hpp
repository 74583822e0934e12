#pragma once

#include <bit>

#include "base/random.hpp"
#include "model/flight.hpp"

namespace carom {

/// The velocity with which a ball leaves a warm surface, relative to it: that of a ball of a gas as it crosses a line.
/// Across the surface it has Rayleigh's distribution, and along it Gauss's. `normal` points from the ball to the
/// surface. The draws are keyed by the ball and the event, since an undo must find the same again.
inline Vec2 warm_rebound(double temperature, double mass, Vec2 normal, Party id, double time, std::uint32_t depth) {
  // Without its exponent, the time is the same in any units that are a power of two apart.
  Draws draws(std::bit_cast<std::uint64_t>(time) << 12U, Draws::Purpose::warm_wall, std::int64_t{depth} << 31U | id);
  const double across = length(draws.gaussian());
  return (perpendicular(normal) * draws.gaussian().x - normal * across) * std::sqrt(temperature / mass);
}

}  // namespace carom
