// Mean squared displacement, from positions that are not wrapped into a periodic box.
#pragma once

#include "measure/run_state.hpp"
#include "world/engine.hpp"

namespace carom {

/// Tracks do not travel with their bodies. Blocks of ids go to the ranks in turn, which holds as more are issued.
struct TrackHolders {
  static constexpr std::int64_t kBlock = 1024;

  [[nodiscard]] int holder_of(std::int64_t id) const { return static_cast<int>(id / kBlock % ranks.size()); }
  /// How many ids below this one are this rank's.
  [[nodiscard]] std::int64_t held_below(std::int64_t id) const {
    if (ranks.is_alone()) return id;
    const std::int64_t turn = kBlock * ranks.size();
    return id / turn * kBlock + std::clamp<std::int64_t>(id % turn - kBlock * ranks.rank(), 0, kBlock);
  }

  const Ranks& ranks;
};

/// Counts each body's laps of the box, from its crossings.
class Displacements {
 public:
  explicit Displacements(DisplacementState state) : state_(std::move(state)) {}

  [[nodiscard]] static bool needs_events(const Engine& engine) { return engine.model().box.is_periodic(); }
  void record(const Model& model, std::span<const EventRecord> events, const Ranks& ranks = {});

  /// The balls' mean squared displacement along x and along y. The first call marks which balls, and where they start.
  Vec2 mean_squares(const Engine& engine);
  /// For each of `ids`, the periods to add to the body's wrapped position to undo the wrapping since the first call.
  std::vector<std::array<std::int32_t, 2>> images(const Engine& engine, const std::vector<BodyId>& ids);

  [[nodiscard]] const DisplacementState& state() const { return state_; }

 private:
  void make_tracks(const Ranks& ranks, std::int64_t count);
  /// Visits, from several threads, the bodies whose tracks this rank holds. Their positions go
  /// with the laps, and so may be past a side that they have yet to be reported to cross. The first call marks where
  /// they start.
  template <class Visit>
  void follow(const Engine& engine, const Visit& visit);

  DisplacementState state_;
};

}  // namespace carom
