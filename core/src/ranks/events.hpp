// The events of all ranks, in one order.
#pragma once

#include "collision/solver.hpp"
#include "exact/tiling.hpp"
#include "exchange/ranks.hpp"

namespace carom::ranks {

/// Reports a window that still has its copies. Hits between two bodies are as many as the bodies, so those go to the
/// leader alone, a part at a time. Every rank gets the rest.
void report_events(const Ranks& ranks, const Model& model, const exact::Tiling& tiling, const Sinks& sinks);

}  // namespace carom::ranks
