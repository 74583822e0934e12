// Displacements in a checkpoint. They have a record for each id, and so pass a block at a time between the file and
// the ranks that hold them.
#pragma once

#include "checkpoint/container.hpp"
#include "exchange/ranks.hpp"
#include "measure/run_state.hpp"

namespace carom::checkpoint {

/// Writes a section of `head` and then the displacements.
void write_with_tracks(SectionWriter& file, const Ranks& ranks, const std::string& name, Encoder head,
                       const std::optional<DisplacementState>& state);

/// Reads them, and keeps this rank's.
std::optional<DisplacementState> read_tracks(Decoder& in, const Ranks& ranks);

}  // namespace carom::checkpoint
