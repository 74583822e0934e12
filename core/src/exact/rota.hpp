// Deals errands out to groups of blocks, no two of which share a block, a shift at a time.
#pragma once

#include "exact/errand.hpp"

namespace carom::exact {

class Rota {
 public:
  /// Begins a join, in which every BlockNumber is below `tiles`.
  void open(std::size_t tiles);
  void add(std::span<const Errand> errands) {
    for (const Errand& errand : errands) (errand.is_wide ? wide_ : waiting_).push_back(&errand);
  }

  /// Takes a shift's errands from those that wait, and returns how many groups they form. Errands that share a block
  /// go into one group, as long as that stays light. Returns 0 if the rest is better left to one task.
  std::size_t plan();
  [[nodiscard]] std::size_t group_count() const { return starts_.size() - 1; }
  /// The errands of a group of the last plan.
  [[nodiscard]] std::span<const Errand* const> group(std::size_t number) const {
    return std::span(taken_).subspan(starts_[number], starts_[number + 1] - starts_[number]);
  }
  /// Takes all that wait.
  std::vector<const Errand*> take_all();

 private:
  static constexpr std::uint32_t kNoGroup = ~0U;

  /// A node of a union-find forest. The rest is kept at the root.
  struct Member {
    BlockNumber parent;
    std::uint32_t group = kNoGroup;
    std::int64_t weight = 0;
  };

  BlockNumber root_of(BlockNumber block);
  bool admit(const Errand& errand, std::int64_t heaviest);
  void admit_all(std::int64_t heaviest);
  void sort_by_group();

  std::vector<const Errand*> waiting_, wide_, admitted_, taken_;
  std::vector<std::uint32_t> starts_;  ///< Of each group in `taken_`, and then its size.
  std::vector<Member> members_;
  std::vector<BlockNumber> roots_;
  int shifts_ = 0;
};

}  // namespace carom::exact
