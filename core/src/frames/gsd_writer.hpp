#pragma once

#include <filesystem>

#include "frames/chunk_encoder.hpp"
#include "gsd/layout.hpp"
#include "output/output_file.hpp"

namespace carom::frames {

/// Writes a GSD file that is whole at every instant. A frame's data go first, then its entries in the index, past
/// the end that the header gives; one small write of the header then makes the frame exist.
class GsdWriter final : public FrameWriter {
 public:
  /// Throws OutputError. Only the leader opens the file.
  explicit GsdWriter(const OutputTarget& target, const Ranks& ranks = {});

  void write(const Frame& frame) override;
  void finish() override;

 private:
  void write_preamble();
  ChunkEncoder::Beginning keep_frames(std::uint64_t count);
  void add(const ChunkPart& part);
  void commit();
  void move_index(std::uint64_t capacity);
  void append(std::span<const std::byte> bytes);
  void write_at(std::uint64_t location, std::span<const std::byte> bytes);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  bool leads_;
  Descriptor descriptor_;
  ChunkEncoder encoder_;
  GsdHeader header_;
  std::size_t name_count_ = kChunkNames.size();  ///< A file from an earlier version may have fewer.
  std::vector<GsdEntry> pending_;                ///< Of the frame that is being written.
  std::uint64_t frame_count_ = 0;
  std::uint64_t entry_count_ = 0;
  std::uint64_t entry_capacity_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace carom::frames
