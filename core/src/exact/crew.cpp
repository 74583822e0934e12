#include "exact/crew.hpp"

#include "parallel/tasks.hpp"

namespace carom::exact {

void Crew::learn(const Model& model) {
  only_smooth_balls_ =
      std::ranges::all_of(model.species, [&](const Species& one) { return model.are_smooth_balls(one, one); });
}

void Crew::equip(Attempt& attempt) {
  reserve_snugly(marks_, attempt.tiling.body_count());
  marks_.resize(attempt.tiling.body_count());
  attempt.marks = marks_;
  attempt.only_smooth_balls = only_smooth_balls_;
}

void Crew::solve(Attempt& attempt, Node& node) {
  if (node.tile) return passes_.local().solve_tile(attempt, node);
  fork_join([&] { solve(attempt, *node.halves[0]); }, [&] { solve(attempt, *node.halves[1]); });
  passes_.local().join_halves(attempt, node);
}

void Crew::solve(Attempt& attempt) {
  equip(attempt);
  solve(attempt, attempt.tiling.root());
}

void Crew::solve_graft(Attempt& attempt) {
  equip(attempt);
  Node& root = attempt.tiling.root();
  solve(attempt, *root.halves[1]);
  passes_.local().join_halves(attempt, root);
}

StrictEnd Crew::solve_strictly(Attempt& attempt) {
  equip(attempt);
  attempt.tiling.for_each_tile([&](Tile& tile) { passes_.local().sort_tile(attempt, tile); });
  return passes_.local().solve_strictly(attempt);
}

Totals Crew::take_totals() {
  Totals sum;
  for (Pass& pass : passes_) {
    const Totals totals = pass.take_totals();
    sum.tally += totals.tally;
    sum.statistics += totals.statistics;
    sum.probes.insert(sum.probes.end(), totals.probes.begin(), totals.probes.end());
  }
  return sum;
}

}  // namespace carom::exact
