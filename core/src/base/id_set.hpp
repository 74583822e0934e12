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
    std::size_t first_changed = words_.size();
    for (const BodyId id : ids) {
      first_changed = std::min(first_changed, word_of(id));
      if (word_of(id) >= words_.size()) words_.resize(word_of(id) + 1);
      words_[word_of(id)] |= bit_of(id);
    }
    below_.resize(words_.size() + 1);
    for (std::size_t word = first_changed; word < words_.size(); ++word)
      below_[word + 1] = below_[word] + std::popcount(words_[word]);
  }

  [[nodiscard]] bool contains(BodyId id) const {
    return word_of(id) < words_.size() && (words_[word_of(id)] & bit_of(id)) != 0;
  }

  [[nodiscard]] BodyId count_below(BodyId id) const {
    const std::size_t word = word_of(id);
    return word < words_.size() ? below_[word] + std::popcount(words_[word] & (bit_of(id) - 1)) : below_.back();
  }

 private:
  static std::size_t word_of(BodyId id) { return static_cast<std::size_t>(id) / 64; }
  static std::uint64_t bit_of(BodyId id) { return std::uint64_t{1} << id % 64; }

  std::vector<std::uint64_t> words_;
  std::vector<BodyId> below_{0};  ///< How many ids the words before each hold.
};

}  // namespace carom
