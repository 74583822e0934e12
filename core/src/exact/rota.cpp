#include "exact/rota.hpp"

#include <numeric>

namespace carom::exact {

BlockNumber Rota::root_of(BlockNumber block) {
  while (members_[block].parent != block) block = members_[block].parent = members_[members_[block].parent].parent;
  return block;
}

// An errand is never too heavy for blocks that are all free, or all in one group.
bool Rota::admit(const Errand& errand, std::int64_t heaviest) {
  roots_.clear();
  std::int64_t taken = 0;
  errand.for_each_block([&](BlockNumber block) {
    const BlockNumber root = root_of(block);
    if (std::ranges::find(roots_, root) != roots_.end()) return;
    roots_.push_back(root);
    taken += members_[root].weight;
  });
  if (taken > 0 && roots_.size() > 1 && taken + errand.weight > heaviest) return false;
  for (const BlockNumber root : roots_) members_[root].parent = roots_[0];
  members_[roots_[0]].weight = taken + errand.weight;
  admitted_.push_back(&errand);
  return true;
}

std::size_t Rota::plan(std::size_t tiles, std::int64_t heaviest) {
  members_.resize(tiles);
  for (BlockNumber block = 0; block < tiles; ++block) members_[block] = {block};
  admitted_.clear();
  std::erase_if(waiting_, [&](const Errand* errand) { return admit(*errand, heaviest); });
  sort_by_group();
  return starts_.size() - 1;
}

void Rota::sort_by_group() {
  starts_.clear();
  const auto group_of = [&](const Errand* errand) -> std::uint32_t& {
    return members_[root_of(errand->ends[0])].group;
  };
  for (const Errand* errand : admitted_) {
    std::uint32_t& group = group_of(errand);
    if (group == kNoGroup) {
      group = static_cast<std::uint32_t>(starts_.size());
      starts_.push_back(0);
    }
    ++starts_[group];
  }
  starts_.push_back(0);
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  taken_.resize(admitted_.size());
  for (const Errand* errand : admitted_) taken_[--starts_[group_of(errand)]] = errand;
}

}  // namespace carom::exact
