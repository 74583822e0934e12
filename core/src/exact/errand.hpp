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
  /// It is for a body that Tile::is_wide(). Each late hit on that undoes all its later ones, so these errands wait.
  bool is_wide = false;

  template <class Visit>
  void for_each_block(Visit visit) const {
    for (const BlockNumber block : ends) visit(block);
    for (const BlockNumber block : more) visit(block);
  }
};

/// A flight as a group has published it. The blocks outside the group have yet to see it.
struct Change {
  Body body;
  std::int32_t stamp;
  double from;
  double until;
  Sweep sweep;
};

/// What one task leaves behind. Its errands point into it.
struct Findings {
  std::vector<Errand> errands;
  std::vector<Node*> outgrown;  ///< Blocks that now reach further than their parents.

  std::vector<Node*> group;  ///< The blocks that it held.
  std::vector<Change> changes;

  // What an undo that led out of the group has kept it from, and the blocks that this needs.
  std::vector<Hit> blocked_hits;
  std::vector<Untested> blocked_rewinds;
  std::vector<BlockNumber> needed;

  // What a search across blocks has found.
  std::vector<Hit> hits;
  std::vector<Untested> rewinds;
  std::vector<BlockNumber> reached;  ///< By wide bodies.

  void clear();
  /// Makes errands of what was blocked, which is likely to take `work`.
  void post_blocked(std::int64_t work);
  /// Makes one for each pair of blocks of what was found.
  void post_found(const Tiling& tiling);
  /// Makes one with no work, which ties a block's wide bodies to all that they reach.
  void post_ties(const Window& window, const Tiling& tiling, const Node& block);
};

}  // namespace carom::exact
