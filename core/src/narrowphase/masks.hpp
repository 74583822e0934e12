// What the filters' loops write: a mask for every vector tested, most of them empty.
#pragma once

#include <utility>

#include "narrowphase/proxies.hpp"
#include "narrowphase/scratch_list.hpp"

namespace carom {

/// Columns, so that the vectors to test can be listed a vector at a time. The tests then clear bits in place, and the
/// empty masks are dropped afterwards.
class Masks {
 public:
  /// Bit n of a row says that `first + n` may touch `one`, or lane by lane, `one + n`.
  enum class Pairing : std::uint8_t { one_to_all, lane_by_lane };
  struct Rows {
    std::uint32_t* one;
    std::uint32_t* first;
    std::uint32_t* bits;
  };

  /// Adds `count` rows, which the caller then sets. It may write a whole vector past them.
  Rows append(std::size_t count) {
    const std::size_t start = std::exchange(size_, size_ + count);
    if (size_ + Proxies::kOverhang > bits_.size()) [[unlikely]]
      grow();
    return from(start);
  }
  [[nodiscard]] Rows from(std::size_t row) { return {one_.data() + row, first_.data() + row, bits_.data() + row}; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Drops the empty ones among those added since the last call.
  void drop_empty();

  /// Forgets the masks, and gives a candidate for each bit. The list is good until the next call.
  std::span<Candidate> expand(Pairing pairing);

 private:
  void grow();

  std::vector<std::uint32_t> one_, first_, bits_;
  std::size_t size_ = 0;
  std::size_t kept_ = 0;  ///< The rows before this are not empty.
  ScratchList<Candidate> candidates_;
};

}  // namespace carom
