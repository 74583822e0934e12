#include "checkpoint/tracks.hpp"

#include "checkpoint/records.hpp"
#include "measure/displacement.hpp"
#include "model/limits.hpp"

namespace carom::checkpoint {
namespace {

constexpr std::int64_t kBytesPerTrack = 32;

}  // namespace

void write_with_tracks(SectionWriter& file, const Ranks& ranks, const std::string& name, Encoder head,
                       const std::optional<DisplacementState>& state) {
  head(state.has_value());
  if (state) head(state->origin, state->count);
  file.begin_section(name, head, state ? state->count * kBytesPerTrack : 0);
  if (!state) return;
  for (std::int64_t turn = 0; turn * ranks.size() * TrackHolders::kBlock < state->count; ++turn) {
    const auto bound = [&](std::int64_t blocks) {
      return state->tracks.begin() + std::min(blocks * TrackHolders::kBlock, std::ssize(state->tracks));
    };
    Encoder blocks;
    for (const Track& track : ranks.gathered(std::vector(bound(turn), bound(turn + 1)))) blocks(track);
    file.write(blocks.bytes());
  }
}

std::optional<DisplacementState> read_tracks(Decoder& in, const Ranks& ranks) {
  if (!in.next<bool>()) return std::nullopt;
  DisplacementState state;
  in(state.origin, state.count);
  require(state.count >= 0 && state.count <= kMaxBodies, "the displacements are not those of its bodies");
  for (std::int64_t first = 0; first < state.count; first += TrackHolders::kBlock) {
    Decoder block(in.take(std::min(TrackHolders::kBlock, state.count - first) * kBytesPerTrack));
    if (TrackHolders{ranks}.holder_of(first) != ranks.rank()) continue;
    while (!block.done()) state.tracks.push_back(block.next<Track>());
  }
  return state;
}

}  // namespace carom::checkpoint
