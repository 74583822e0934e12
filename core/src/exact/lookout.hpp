// What the sensors have seen of a window, from its committed flights.
#pragma once

#include "collision/record.hpp"
#include "exact/tiling.hpp"

namespace carom::exact {

/// In no set order but for each ball's own, for a window that has been solved up to `end`. The flights that have ended
/// are in the tiles' logs or, for a window of few bodies, in `records`.
std::vector<SensorEvent> sense_window(const Window& window, double end, const Tiling& tiling,
                                      const std::vector<EventRecord>* records);

}  // namespace carom::exact
