// Worlds of a few bodies, which may meet millions of times: strict order over all pairs, with no grid and no log.
#pragma once

#include "exact/tile.hpp"

namespace carom::exact {

/// Up to this many bodies, testing every pair is faster than any grid.
inline constexpr std::size_t kFewBodies = 16;

/// Takes up to `most_events` of the window. `tile` is the only one, and its bodies end up in order of id. The events
/// are added to `records`, if that is given.
StrictEnd solve_few(const Window& window, Tile& tile, std::int64_t most_events, Totals& totals,
                    std::vector<EventRecord>* records);

}  // namespace carom::exact
