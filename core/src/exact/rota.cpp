#include "exact/rota.hpp"

#include <numeric>

namespace carom::exact {

namespace {

/// The most hits that a group begins with, unless one errand has more. Fewer make each shift shorter, and more of them.
constexpr std::int64_t kHeaviestGroup = 24;
/// After this many shifts only tangles are left, and each further one allows groups of twice the weight.
constexpr int kEvenShifts = 4;
constexpr int kMostShifts = 16;

}  // namespace

void Rota::open(std::size_t tiles) {
  members_.resize(tiles);
  waiting_.clear();
  wide_.clear();
  shifts_ = 0;
}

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

void Rota::admit_all(std::int64_t heaviest) {
  for (BlockNumber block = 0; block < members_.size(); ++block) members_[block] = {block};
  admitted_.clear();
  std::erase_if(waiting_, [&](const Errand* errand) { return admit(*errand, heaviest); });
  sort_by_group();
}

std::size_t Rota::plan() {
  if (++shifts_ > kMostShifts) return 0;
  std::int64_t weight = 0;
  for (const Errand* errand : waiting_) weight += errand->weight;
  if (weight > kHeaviestGroup) {
    admit_all(kHeaviestGroup << std::max(shifts_ - kEvenShifts, 0));
  } else {
    if (wide_.empty()) return 0;
    waiting_.insert(waiting_.end(), wide_.begin(), wide_.end());
    wide_.clear();
    admit_all(std::numeric_limits<std::int64_t>::max());
  }
  if (group_count() > 1 || !wide_.empty()) return group_count();
  // A group that works alone might as well hold all tiles, and then leaves nothing undone.
  waiting_.insert(waiting_.end(), taken_.begin(), taken_.end());
  return 0;
}

std::vector<const Errand*> Rota::take_all() {
  waiting_.insert(waiting_.end(), wide_.begin(), wide_.end());
  wide_.clear();
  return std::exchange(waiting_, {});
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
