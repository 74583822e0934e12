// A window that has been solved ahead of time, and is dealt out as the caller's time passes.
#pragma once

#include "exact/solver.hpp"
#include "exact/tiling.hpp"
#include "parallel/per_thread.hpp"

namespace carom::exact {

/// The tiles hold the flights of the present, as they do between any two windows, and their logs those still to come.
/// So whatever reads bodies need not know of it, and to forget the future is to undo it.
class Future {
 public:
  /// Takes the tiles of a solved window, which has logged its contributions, back to its start. Keeps the events that
  /// `sinks` want.
  void keep(const Window& window, Tiling& tiling, const Sinks& sinks);

  /// Whether a window is kept, even if all its events have been taken.
  [[nodiscard]] bool is_kept() const { return is_kept_; }
  [[nodiscard]] double end() const { return end_; }
  /// Whether it has kept the events that `sinks` want.
  [[nodiscard]] bool serves(const Sinks& sinks) const { return !sinks.events || wanted_by(sinks) <= kept_; }

  /// Takes the events before `until`, counts them, and returns those of them that were kept.
  std::span<const EventRecord> take(const Model& model, Tiling& tiling, double until, Tally& tally);
  /// Whether all that has happened since this time has been taken from this window.
  [[nodiscard]] bool holds(double since) const { return is_kept_ && since >= start_; }
  /// See Solver::visit_turns(). A change that is taken leaves the flight that it ends in the log.
  void visit_turns(const Tile& tile, double since, const TurnVisitor& visit) const;
  /// Ends the window at `time`, which is as far as it has been taken.
  void drop(const Model& model, Tiling& tiling, double time);

 private:
  static constexpr std::size_t kBuckets = 64;
  enum class Events : std::uint8_t { none, fixed, all };

  /// When a body is to take the flight at `entry` in the log.
  struct Change {
    double time;
    std::uint32_t place;
    std::uint32_t entry;
  };
  /// An event that is to be counted.
  struct Count {
    Party partner;
    std::uint32_t entry;
  };
  /// A tile's changes in buckets of time. Each body's are in order.
  struct Queue {
    std::vector<Change> changes;
    std::array<std::uint32_t, kBuckets + 1> starts{};
    std::uint32_t taken = 0;
  };

  static Events wanted_by(const Sinks& sinks) {
    if (!sinks.events) return Events::none;
    return sinks.needs_pairs ? Events::all : Events::fixed;
  }
  [[nodiscard]] std::size_t bucket_of(double time) const {
    return std::min(static_cast<std::size_t>((time - start_) * buckets_per_time_), kBuckets - 1);
  }
  void rewind(Tile& tile);
  void take_in(const Model& model, Tile& tile, double until, Tally& tally);

  bool is_kept_ = false;
  double start_ = 0;
  double end_ = 0;
  Vec2 drift_;
  double buckets_per_time_ = 0;
  std::vector<Queue> queues_;  ///< By tile.
  Events kept_ = Events::none;
  std::vector<EventRecord> records_;
  std::size_t records_taken_ = 0;
  PerThread<ScratchList<Change>> scratch_;
  PerThread<ScratchList<Count>> counts_;
  PerThread<Tally> tallies_;
};

}  // namespace carom::exact
