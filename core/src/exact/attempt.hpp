// One try at a window: what all of its passes share.
#pragma once

#include <atomic>

#include "colouring/first_colour.hpp"
#include "exact/tiling.hpp"

namespace carom::exact {

struct Attempt {
  const Window& window;
  Tiling& tiling;
  std::atomic<std::int64_t> budget;  ///< Work left.
  bool runs_ahead = false;           ///< Its events are for a Future.
  /// A pass that meets a fault or spends the budget then only lowers the horizon. Otherwise it fails the attempt.
  bool may_end_early = false;
  /// No pass has left a hit before this time unserved, and none need serve a later one.
  std::atomic<double> horizon = window.end;

  // The Crew sets these.
  std::span<FirstColour::Mark> marks;  ///< The colouring's, by Body::index().
  bool only_smooth_balls = false;      ///< Every species is one, so that no hit need ask.
  std::int64_t share = 0;              ///< A tile's part of the budget, which a pass gets whatever others have spent.

  [[nodiscard]] double end() const { return horizon.load(std::memory_order_relaxed); }
  void end_by(double time) {
    for (double known = end(); time < known && !horizon.compare_exchange_weak(known, time);) {
    }
  }
  [[nodiscard]] bool failed() const {
    if (may_end_early) return end() <= window.start;
    return end() < window.end || budget.load(std::memory_order_relaxed) < 0;
  }
};

}  // namespace carom::exact
