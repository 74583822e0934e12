// The passes of all threads, and the order in which they solve a tiling.
#pragma once

#include "exact/pass.hpp"
#include "exact/rota.hpp"
#include "parallel/per_thread.hpp"

namespace carom::exact {

/// A window that has been taken back this many times is taken in strict order.
inline constexpr int kTriesBeforeStrict = 2;

/// A *block* is a subtree in which each join is one task. Many threads would wait for the highest of those joins, so
/// they have many blocks, and join them all at once: in *shifts* of tasks that each hold a small group of blocks.
class Crew {
 public:
  /// Comes after each change to the species.
  void learn(const Model& model);

  /// Solves all tiles, unless that fails the attempt.
  void solve(Attempt& attempt);
  /// Goes on with a solved attempt whose tiling has had one Tiling::graft() since.
  void solve_graft(Attempt& attempt);
  /// Takes back the events from the horizon on, of a solved attempt that has ended early.
  void cut_back(Attempt& attempt);
  /// Takes the events of all tiles in order, until the window or the budget ends.
  StrictEnd solve_strictly(Attempt& attempt);

  /// What all that has come to since the last call.
  Totals take_totals();

 private:
  void equip(Attempt& attempt);
  void solve_tree(Attempt& attempt, Node& node, Node& block);
  void solve_in_blocks(Attempt& attempt, Node& node);
  void work_shift(Attempt& attempt);
  std::span<const std::unique_ptr<Findings>> take_findings(std::size_t count);
  std::vector<Body> cut_back(Attempt& attempt, Node& node);

  bool only_smooth_balls_ = false;
  std::vector<FirstColour::Mark> marks_;
  PerThread<Pass> passes_;
  Rota rota_;
  std::vector<std::unique_ptr<Findings>> findings_;
  std::size_t findings_used_ = 0;
};

}  // namespace carom::exact
