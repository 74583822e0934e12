// The schedule of the exact solver, and what came of it. Neither changes a bit of the result.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace carom::exact {

/// Zero leaves a choice to the solver.
struct Tuning {
  int tile_bodies = 0;      ///< The most bodies that a tile starts with.
  double window = 0;        ///< The length that every window first tries.
  std::int64_t budget = 0;  ///< The work that a window may take, in hits served.

  [[nodiscard]] std::int64_t budget_for(std::int64_t bodies) const { return budget > 0 ? budget : 8 * bodies + 200; }
  [[nodiscard]] std::int64_t strict_budget_for(std::int64_t bodies) const {
    return budget > 0 ? budget : 2 * bodies + 4096;
  }
};

/// Whether the highest joins are shared among tasks. Two threads wait less for them than sharing would cost.
constexpr bool shares_joins(int threads) { return threads > 2; }
/// How many blocks there then are, if there are tiles enough. Uneven tasks even out only if each thread has several.
constexpr std::size_t tasks_to_share(int threads) { return 8 * std::bit_ceil(static_cast<std::size_t>(threads)); }

struct Statistics {
  std::int64_t windows = 0;
  std::int64_t abandoned_windows = 0;  ///< Over budget, and taken back.
  std::int64_t cut_windows = 0;        ///< Ended early, where one part of them failed.
  std::int64_t strict_windows = 0;     ///< Taken one event at a time.
  std::int64_t windows_ahead = 0;      ///< Solved past the time that was asked for.
  std::int64_t undone_events = 0;
  std::int64_t handed_over_hits = 0;  ///< Between two tiles, and so left to a coarser pass.
  std::int64_t shared_joins = 0;      ///< Tasks that each held a group of blocks in a shift.
  std::int64_t blocked_undos = 0;     ///< Those that led out of such a group, and were left to a later one.
  std::int64_t rewinds = 0;           ///< Long logs undone because searching them cost more.
  std::int64_t restored_tiles = 0;    ///< Reached by a join after they had given up their proxies.
  std::int64_t kept_sorts = 0;        ///< Tiles that began a window in the places of the one before.
  std::int64_t served_hits = 0;       ///< Taken from a calendar, stale ones too.
  std::int64_t applied_events = 0;    ///< Undone ones too.
  std::int64_t batches = 0;           ///< Colours applied.
  std::int64_t search_work = 0;       ///< Vectors filtered and impacts computed for the flights that events began.

  std::int64_t candidates = 0;  ///< Pairs of flights that the filter passed on to the exact formulas.
  std::int64_t largest_batch = 0;
  std::int64_t largest_pair_set = 0;  ///< The most hits that a tile began with,
  double pair_set_load = 0;           ///< and the most for each chain of the table.

  void note_pair_set(std::size_t size, double load);
  Statistics& operator+=(const Statistics& other);
};

}  // namespace carom::exact
