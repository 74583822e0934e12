// Work that one task has found, and must leave to a task that holds the blocks that it needs.
#pragma once

#include "exact/calendar.hpp"

namespace carom::exact {

/// A block goes by the number of its first tile.
using BlockNumber = std::uint32_t;

struct Errand {
  std::array<BlockNumber, 2> ends{};  ///< The blocks that it needs, which may be the same,
  std::span<const BlockNumber> more;  ///< and any others.
  std::span<const Hit> hits;
  std::span<const Untested> rewinds;  ///< See Predictor::take_rewinds().
  std::int64_t weight = 0;            ///< A guess at its work, in hits.

  template <class Visit>
  void for_each_block(Visit visit) const {
    for (const BlockNumber block : ends) visit(block);
    for (const BlockNumber block : more) visit(block);
  }
};

/// What one task leaves behind. Its errands point into it.
struct Findings {
  std::vector<Errand> errands;
  std::vector<Node*> outgrown;  ///< Blocks that now reach further than their parents.

  std::vector<Node*> group;       ///< The blocks that it held,
  std::vector<Untested> changed;  ///< and the bodies whose new flights the other blocks have yet to see.

  // What an undo that led out of the group has kept it from, and the blocks that this needs.
  std::vector<Hit> blocked_hits;
  std::vector<Untested> blocked_rewinds;
  std::vector<BlockNumber> needed;

  // What a search across blocks has found.
  std::vector<Hit> hits;
  std::vector<Untested> rewinds;

  void clear();
  /// Makes errands of what was blocked, which is likely to take `work`.
  void post_blocked(std::int64_t work);
  /// Makes one for each pair of blocks of what was found.
  void post_found(const Tiling& tiling);
};

}  // namespace carom::exact
