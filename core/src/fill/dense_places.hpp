// Random places for more balls than can be dropped in one by one: overlapping balls push each other apart.
#pragma once

#include <span>

#include "fill/fill.hpp"

namespace carom {

struct LooseBall {
  Vec2 position;
  double radius = 0;
  std::uint32_t room = 0;  ///< Which of the rooms it must stay in.
};

/// Moves the balls until none overlaps another, a side of its room or an obstacle. A room is endless along an axis on
/// which it wraps. Returns 0, or if they jam first their worst overlap as a share of a diameter. Gives the same bits on
/// any machine and any number of threads.
double push_apart(const Model& model, std::span<LooseBall> balls, std::span<const Bounds> rooms,
                  const Surroundings& surroundings);

}  // namespace carom
