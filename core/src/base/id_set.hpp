#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include <carom/world.hpp>

namespace carom {

/// A set of ids that only grows, at a bit and a half for each id up to its greatest.
class IdSet {
 public:
  void insert(std::span<const BodyId> ids) {
    if (ids.empty()) return;
    const auto [least, greatest] = std::ranges::minmax(ids);
    const std::size_t groups = std::max(word_of(greatest) / kGroup + 1, below_group_.size() - 1);
    words_.resize(groups * kGroup);
    below_word_.resize(words_.size());
    below_group_.resize(groups + 1, below_group_.back());
    for (const BodyId id : ids) words_[word_of(id)] |= bit_of(id);

    std::size_t group = word_of(least) / kGroup;
    const BodyId before = below_group_[word_of(greatest) / kGroup + 1];
    for (; group <= word_of(greatest) / kGroup; ++group) {
      BodyId count = 0;
      for (std::size_t word = group * kGroup; word < (group + 1) * kGroup; ++word) {
        below_word_[word] = count;
        count += std::popcount(words_[word]);
      }
      below_group_[group + 1] = below_group_[group] + count;
    }
    for (const BodyId added = below_group_[group] - before; group < groups; ++group) below_group_[group + 1] += added;
  }

  [[nodiscard]] bool contains(BodyId id) const {
    return word_of(id) < words_.size() && (words_[word_of(id)] & bit_of(id)) != 0;
  }

  [[nodiscard]] BodyId count_below(BodyId id) const {
    const std::size_t word = word_of(id);
    if (word >= words_.size()) return below_group_.back();
    return below_group_[word / kGroup] + below_word_[word] + std::popcount(words_[word] & (bit_of(id) - 1));
  }

 private:
  /// In words. With counts on two levels, one more id changes few of them.
  static constexpr std::size_t kGroup = 64;

  static std::size_t word_of(BodyId id) { return static_cast<std::size_t>(id) / 64; }
  static std::uint64_t bit_of(BodyId id) { return std::uint64_t{1} << id % 64; }

  std::vector<std::uint64_t> words_;
  std::vector<BodyId> below_group_{0};  ///< How many ids the groups before each hold,
  std::vector<BodyId> below_word_;      ///< and the words before each in its group.
};

}  // namespace carom
