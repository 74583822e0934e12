// The passes of a join that is shared among tasks. Those that search change no tile, and so may all read any.
#include "exact/pass.hpp"

namespace carom::exact {

namespace {

/// A group that has taken this much work holds a tangle, and what it leaves undone is likely to need all of it again.
constexpr std::int64_t kWorkOfATangle = 200;

}  // namespace

void Pass::take_found(Findings& findings) {
  calendar_.drain([&](const Hit& hit) { findings.hits.push_back(hit); });
  findings.rewinds = predictor_.take_rewinds();
}

void Pass::search_seams(Attempt& attempt, const Node& block, Findings& findings) {
  const InStage stage(Stage::seams, {}, InStage::Marks::ignored);
  open(attempt, Domain(attempt.tiling.root()), Order::speculative);
  predictor_.predict_seams(block, attempt.tiling.root());
  take_found(findings);
  totals_.statistics.handed_over_hits += std::ssize(findings.hits);
  findings.post_found(attempt.tiling);
  findings.post_ties(attempt.window, attempt.tiling, block);
}

void Pass::search_around(Attempt& attempt, Findings& findings) {
  const InStage stage(Stage::seams, {}, InStage::Marks::ignored);
  open(attempt, Domain(attempt.tiling.root()), Order::speculative);
  predictor_.predict_outside(Domain(findings.group), findings.changes);
  take_found(findings);
  findings.post_found(attempt.tiling);
}

void Pass::run_errands(std::span<const Errand* const> errands) {
  for (const Errand* errand : errands) {
    for (const Hit& hit : errand->hits) calendar_.add(hit);
    for (const Untested& wanted : errand->rewinds) rewind(wanted);
  }
  settle();
  speculate();
}

void Pass::run_errands_alone(Attempt& attempt, std::span<const Errand* const> errands) {
  const InStage stage(Stage::seams, "join", InStage::Marks::ignored);
  open(attempt, Domain(attempt.tiling.root()), Order::speculative);
  run_errands(errands);
}

void Pass::run_errands_in_group(Attempt& attempt, std::span<const Errand* const> errands, Findings& findings) {
  const InStage stage(Stage::seams, {}, InStage::Marks::ignored);
  std::vector<Node*>& group = findings.group;
  for (const Errand* errand : errands) {
    errand->for_each_block([&](BlockNumber number) {
      Node* block = attempt.tiling.tiles()[number]->block;
      if (std::ranges::find(group, block) == group.end()) group.push_back(block);
    });
  }
  open(attempt, Domain(group), Order::speculative);
  findings_ = &findings;
  predictor_.note_changes_in(findings.changes);
  const std::int64_t work_before = work_;
  run_errands(errands);
  ++totals_.statistics.shared_joins;

  for (const Calendar::Handle handle : blocked_) findings.blocked_hits.push_back(calendar_[handle]);
  calendar_.erase(blocked_);
  blocked_.clear();
  calendar_.drain([&](const Hit& hit) { findings.blocked_hits.push_back(hit); });
  const std::int64_t work = work_ - work_before;
  const bool is_tangle = !findings.needed.empty() && (work > kWorkOfATangle || !findings.blocked_rewinds.empty());
  // What has been blocked before may be so again, and must not lose the blocks that it has gained.
  for (const Errand* errand : errands) {
    if (!findings.needed.empty())
      findings.needed.insert(findings.needed.end(), errand->more.begin(), errand->more.end());
  }
  for (Node* block : group) {
    if (is_tangle) findings.needed.push_back(block->first_tile);
    if (!block->parent->reach.contains(block->bounds())) findings.outgrown.push_back(block);
  }
  findings.post_blocked(is_tangle ? work : std::ssize(findings.blocked_hits));
}

// After an undo has stopped at the domain's border, notes the blocks along its way.
void Pass::note_blocked(std::initializer_list<Body> bodies) {
  for (const Body body : bodies) findings_->needed.push_back(body.tile->block->first_tile);
  for (const Body body : undo_stack_) findings_->needed.push_back(body.tile->block->first_tile);
  ++totals_.statistics.blocked_undos;
}

}  // namespace carom::exact
