#include "exact/crew.hpp"

#include "parallel/arena.hpp"
#include "parallel/tasks.hpp"

namespace carom::exact {

namespace {

/// Calls `visit` in parallel for the highest nodes of at most `tiles` tiles. Then the nodes above reach as they do.
template <class Visit>
void for_each_block(Node& node, std::size_t tiles, const Visit& visit) {
  if (node.tile_count <= tiles) return visit(node);
  fork_join([&] { for_each_block(*node.halves[0], tiles, visit); },
            [&] { for_each_block(*node.halves[1], tiles, visit); });
  node.gather_reach();
}

}  // namespace

void Crew::learn(const Model& model) {
  only_smooth_balls_ =
      std::ranges::all_of(model.species, [&](const Species& one) { return model.are_smooth_balls(one, one); });
}

void Crew::equip(Attempt& attempt) {
  reserve_snugly(marks_, attempt.tiling.body_count());
  marks_.resize(attempt.tiling.body_count());
  attempt.marks = marks_;
  attempt.only_smooth_balls = only_smooth_balls_;
  attempt.share = attempt.budget / std::ssize(attempt.tiling.tiles());
}

void Crew::solve(Attempt& attempt) {
  equip(attempt);
  Node& root = attempt.tiling.root();
  if (shares_joins(thread_count()) && !root.tile) return solve_in_blocks(attempt, root);
  solve_tree(attempt, root, root);
}

void Crew::solve_graft(Attempt& attempt) {
  equip(attempt);
  Node& root = attempt.tiling.root();
  if (shares_joins(thread_count())) return solve_in_blocks(attempt, *root.halves[1]);
  solve_tree(attempt, *root.halves[1], *root.halves[1]);
  passes_.local().join_halves(attempt, root);
}

void Crew::solve_tree(Attempt& attempt, Node& node, Node& block) {
  if (node.tile) {
    node.tile->block = &block;
    return passes_.local().solve_tile(attempt, node);
  }
  fork_join([&] { solve_tree(attempt, *node.halves[0], block); }, [&] { solve_tree(attempt, *node.halves[1], block); });
  passes_.local().join_halves(attempt, node);
}

// The tiles under `node` are the last of the tiling, and all before them are solved.
void Crew::solve_in_blocks(Attempt& attempt, Node& node) {
  const std::size_t tiles = std::max<std::size_t>(node.tile_count / tasks_to_share(thread_count()), 1);
  for_each_block(node, tiles, [&](Node& block) { solve_tree(attempt, block, block); });
  if (attempt.failed()) return;
  if (node.parent != nullptr) node.parent->gather_reach();

  const InStage stage(Stage::seams, "shifts");
  findings_used_ = 0;
  rota_.open(attempt.tiling.tiles().size());
  const std::span<const std::unique_ptr<Findings>> by_tile = take_findings(node.tile_count);
  for_each_index(node.tile_count, [&](std::size_t offset) {
    const Tile& tile = *attempt.tiling.tiles()[node.first_tile + offset];
    by_tile[offset]->clear();
    if (tile.block->first_tile == tile.number) passes_.local().search_seams(attempt, *tile.block, *by_tile[offset]);
  });
  for (const auto& findings : by_tile) rota_.add(findings->errands);

  while (!attempt.failed() && rota_.plan() > 0) work_shift(attempt);
  const std::vector<const Errand*> rest = rota_.take_all();
  if (!rest.empty() && !attempt.failed()) passes_.local().run_errands_alone(attempt, rest);
}

void Crew::work_shift(Attempt& attempt) {
  const std::size_t groups = rota_.group_count();
  const std::span<const std::unique_ptr<Findings>> by_group = take_findings(groups);
  for_each_index(groups, [&](std::size_t group) {
    by_group[group]->clear();
    passes_.local().run_errands_in_group(attempt, rota_.group(group), *by_group[group]);
  });
  for (const auto& findings : by_group) {
    for (const Node* block : findings->outgrown) {
      for (Node* node = block->parent; node != nullptr; node = node->parent) node->reach.include(block->bounds());
    }
  }
  for_each_index(groups, [&](std::size_t group) { passes_.local().search_around(attempt, *by_group[group]); });
  for (const auto& findings : by_group) rota_.add(findings->errands);
}

// The span is good until the next call, and what it points to until the next join.
std::span<const std::unique_ptr<Findings>> Crew::take_findings(std::size_t count) {
  findings_used_ += count;
  while (findings_.size() < findings_used_) findings_.push_back(std::make_unique<Findings>());
  return std::span(findings_).subspan(findings_used_ - count, count);
}

StrictEnd Crew::solve_strictly(Attempt& attempt) {
  equip(attempt);
  Tiling& tiling = attempt.tiling;
  std::vector<std::vector<Hit>> hits(tiling.tiles().size());
  for_each_block(tiling.root(), 1,
                 [&](Node& leaf) { passes_.local().predict_tile(attempt, leaf, hits[leaf.first_tile]); });
  tiling.for_each_tile([&](Tile& tile) { passes_.local().predict_seams(attempt, *tile.node, hits[tile.number]); });
  StrictEnd end = passes_.local().solve_strictly(attempt, hits);
  tiling.for_each_tile([&](Tile& tile) { passes_.local().note_leaving(attempt, tile, end.time); });
  return end;
}

void Crew::cut_back(Attempt& attempt) { cut_back(attempt, attempt.tiling.root()); }

// Returns the bodies whose late events are tied to some outside the node.
std::vector<Body> Crew::cut_back(Attempt& attempt, Node& node) {
  std::vector<Body> bodies;
  if (node.tile) {
    for (std::uint32_t place = 0; place < node.tile->size(); ++place) bodies.push_back({node.tile.get(), place});
  } else {
    std::vector<Body> more;
    fork_join([&] { bodies = cut_back(attempt, *node.halves[0]); }, [&] { more = cut_back(attempt, *node.halves[1]); });
    bodies.insert(bodies.end(), more.begin(), more.end());
  }
  passes_.local().cut_back(attempt, node, bodies);
  return bodies;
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
