// One try at a window, which all ranks make together.
#pragma once

#include "exact/crew.hpp"
#include "ranks/halo.hpp"
#include "ranks/tuning.hpp"

namespace carom::ranks {

/// Each rank solves its own bodies, then joins a halo to them as it would one more tile, and widens that wherever it
/// proves too thin. The copies stay in the tiling for as long as this lives.
class JointAttempt {
 public:
  enum class Order : std::uint8_t { speculative, strict };
  struct Setting {
    const Ranks& ranks;
    exact::Tiling& tiling;
    exact::Crew& crew;
    const exact::Tuning& schedule;
    const Tuning& tuning;
    Statistics& statistics;
  };

  JointAttempt(const Setting& setting, const exact::Window& window, Order order);
  JointAttempt(const JointAttempt&) = delete;
  JointAttempt& operator=(const JointAttempt&) = delete;
  ~JointAttempt() { setting_.tiling.prune(); }

  /// Returns whether the window stands, which in strict order it does. If not, it leaves no trace.
  bool run();

  /// How far all ranks have got.
  [[nodiscard]] exact::StrictEnd end() const { return {std::min(end_.time, window_.end), halt_}; }
  /// This rank's. The tally has the events whose body of lower id is its own.
  [[nodiscard]] const exact::Totals& totals() const { return totals_; }

 private:
  void solve_all();
  void graft(std::vector<exact::Cargo> cargoes);
  void roll_back();
  [[nodiscard]] std::optional<BoxesByRank> confer();
  [[nodiscard]] BoxesByRank audit(const BoxesByRank& zones);
  void agree_on_halt();
  void look_for_jams();
  void keep_own_events();

  Setting setting_;
  const exact::Window& window_;
  Order order_;
  exact::Attempt attempt_;
  Halo halo_;
  Instant own_end_;  ///< How far this rank got,
  Instant end_;      ///< and the least of those.
  std::optional<Halt> halt_;
  exact::Totals totals_;
};

}  // namespace carom::ranks
