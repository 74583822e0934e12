// Periodic sides: images and wrapping.
#pragma once

#include "model/model.hpp"

namespace carom {

/// Calls `visit` with a box and with its images one period away.
template <class Visit>
void for_each_image(const Model& model, const Bounds& box, const Visit& visit) {
  const Vec2 period = model.period();
  const int columns = model.periodic[0] ? 1 : 0;
  const int rows = model.periodic[1] ? 1 : 0;
  for (int row = -rows; row <= rows; ++row) {
    for (int column = -columns; column <= columns; ++column) visit(box.shifted({column * period.x, row * period.y}));
  }
}

inline bool touches_in_any_image(const Model& model, const Bounds& box, const Bounds& other) {
  bool touches = false;
  for_each_image(model, box, [&](const Bounds& image) { touches = touches || image.overlaps(other); });
  return touches;
}

inline bool is_fully_periodic(const Model& model) { return model.periodic[0] && model.periodic[1]; }

/// Brings a position into [0, size) on each periodic axis.
inline Vec2 wrapped(const Model& model, Vec2 position) {
  for (int axis = 0; axis < 2; ++axis) {
    if (!model.periodic[axis]) continue;
    const double period = along(*model.size, axis);
    double& coordinate = along(position, axis);
    if (coordinate >= 0 && coordinate < period) continue;
    coordinate = std::fmod(coordinate, period);
    if (coordinate < 0) coordinate += period;
    if (coordinate == period || coordinate == 0) coordinate = 0;  // A sum that rounded up, or a negative zero.
  }
  return position;
}

}  // namespace carom
