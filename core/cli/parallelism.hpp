// The parallelism that `carom bench` reports.
#pragma once

#include "world/engine.hpp"

namespace carom::cli {

/// Steps on for about `duration`, on one thread, with the work divided as for a large node. Returns work over span.
double measure_parallelism(Engine& engine, double duration);

}  // namespace carom::cli
