// Frames as the chunks of the hoomd schema. docs/frames.md lists them.
#pragma once

#include <functional>

#include "frames/chunk.hpp"
#include "frames/frame.hpp"

namespace carom::frames {

/// Readers of the schema take a chunk that a frame lacks from the first frame, and fail if it is under log/ and not
/// there either. So the first frame has every chunk under log/, even an empty one.
/// New names go at the end, so that an older file can be carried on.
inline constexpr auto kChunkNames = std::to_array<std::string_view>({"configuration/step",
                                                                     "configuration/dimensions",
                                                                     "configuration/box",
                                                                     "particles/N",
                                                                     "particles/types",
                                                                     "particles/typeid",
                                                                     "particles/mass",
                                                                     "particles/diameter",
                                                                     "particles/position",
                                                                     "particles/velocity",
                                                                     "log/time",
                                                                     "log/collisions",
                                                                     "log/kinetic_energy",
                                                                     "log/potential_energy",
                                                                     "log/momentum",
                                                                     "log/origin",
                                                                     "log/size",
                                                                     "log/periodic",
                                                                     "log/gravity",
                                                                     "log/walls",
                                                                     "log/pegs",
                                                                     "log/rings",
                                                                     "log/blocks",
                                                                     "log/particles/id",
                                                                     "log/particles/color",
                                                                     "log/particles/spin",
                                                                     "carom/title",
                                                                     "carom/position",
                                                                     "particles/image",
                                                                     "log/zones",
                                                                     "carom/chains"});

using ChunkSink = std::function<void(const ChunkPart&)>;

/// Apart from the rest, since only programs that measure displacements need them.
void encode_images(const Frame& frame, const ChunkSink& sink);

/// Encodes the frames of one file, in order, and leaves out what a frame shares with the first.
class ChunkEncoder {
 public:
  void encode(const Frame& frame, const ChunkSink& sink);
  /// What the first frame of a file has settled.
  struct Beginning {
    Vec2 origin;
    bool spins = false;
  };
  /// The file has a first frame already, with the setting of the next.
  void go_on(const Beginning& beginning);

 private:
  bool has_first_ = false;
  std::shared_ptr<const Setting> first_setting_;
  bool first_spins_ = false;
  Vec2 origin_;  ///< The point of the scene at the centre of the first frame's box.
  double first_smallest_ = 0;
};

}  // namespace carom::frames
