// The passes of all threads, and the order in which they solve a tiling.
#pragma once

#include "exact/pass.hpp"
#include "parallel/per_thread.hpp"

namespace carom::exact {

/// A window that has been taken back this many times is taken in strict order.
inline constexpr int kTriesBeforeStrict = 2;

class Crew {
 public:
  /// Comes after each change to the species.
  void learn(const Model& model);

  /// Solves all tiles, unless that fails the attempt.
  void solve(Attempt& attempt);
  /// Goes on with a solved attempt whose tiling has had one Tiling::graft() since.
  void solve_graft(Attempt& attempt);
  /// Takes the events of all tiles in order, until the window or the budget ends.
  StrictEnd solve_strictly(Attempt& attempt);

  /// What all that has come to since the last call.
  Totals take_totals();

 private:
  void equip(Attempt& attempt);
  void solve(Attempt& attempt, Node& node);

  bool only_smooth_balls_ = false;
  std::vector<FirstColour::Mark> marks_;
  PerThread<Pass> passes_;
};

}  // namespace carom::exact
