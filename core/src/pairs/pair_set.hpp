// The sparse hashed pair-state set.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "model/flight.hpp"

namespace carom {

/// The two parties of a pair, lower id first.
struct PairKey {
  Party low;
  Party high;
  /// Spreads the states of a pair that has very many over the table. States of another variant are not found.
  std::uint32_t variant = 0;

  friend bool operator==(PairKey, PairKey) = default;
};

/// States keyed by pairs, any number to a pair. Memory follows the states held, not the pairs possible. A handle
/// stays good until its state is erased, which a flat table that moves its entries could not offer.
///
/// One thread uses a set at a time, and it has no order to iterate in.
template <class State>
class PairSet {
 public:
  using Handle = std::uint32_t;
  static constexpr Handle kNone = ~Handle{0};

  /// A state of the pair that `matches`, or kNone.
  template <class Matches>
  [[nodiscard]] Handle find(PairKey key, Matches matches) const {
    Handle handle = chains_[chain_of(key)];
    while (handle != kNone && !(entries_[handle].key == key && matches(entries_[handle].state))) {
      handle = entries_[handle].next;
    }
    return handle;
  }

  /// Makes room for a state of the pair, which the caller then sets.
  Handle insert(PairKey key) {
    Handle handle = free_;
    if (handle != kNone) {
      free_ = entries_[handle].next;
    } else {
      if (used_ == entries_.size()) [[unlikely]]
        grow();
      handle = used_++;
    }
    Entry& entry = entries_[handle];
    Handle& chain = chains_[chain_of(key)];
    entry.key = key;
    entry.next = chain;
    chain = handle;
    ++size_;
    return handle;
  }

  Handle insert(PairKey key, const State& state) {
    const Handle handle = insert(key);
    entries_[handle].state = state;
    return handle;
  }

  void erase(Handle handle) {
    Entry& entry = entries_[handle];
    Handle* link = &chains_[chain_of(entry.key)];
    for (; *link != handle; link = &entries_[*link].next) CAROM_ASSERT(*link != kNone);
    *link = entry.next;
    entry.next = free_;
    free_ = handle;
    --size_;
  }

  /// Erases every state and keeps the memory.
  void clear() {
    std::fill(chains_.begin(), chains_.end(), kNone);
    free_ = kNone;
    used_ = 0;
    size_ = 0;
  }

  /// Calls `visit` with each key and state, in no set order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (Handle handle : chains_) {
      for (; handle != kNone; handle = entries_[handle].next) visit(entries_[handle].key, entries_[handle].state);
    }
  }

  [[nodiscard]] State& operator[](Handle handle) { return entries_[handle].state; }
  [[nodiscard]] const State& operator[](Handle handle) const { return entries_[handle].state; }
  [[nodiscard]] PairKey key(Handle handle) const { return entries_[handle].key; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t capacity() const { return entries_.size(); }
  /// States for each chain.
  [[nodiscard]] double load() const { return static_cast<double>(size_) / static_cast<double>(chains_.size()); }

 private:
  /// The lowest set bit of an entry's size, so that one which fits a cache line lies in one.
  static constexpr std::size_t kEntryAlignment = std::max<std::size_t>(
      alignof(State), std::size_t{1} << std::countr_zero((sizeof(PairKey) + sizeof(Handle) + sizeof(State)) | 64));

  struct alignas(kEntryAlignment) Entry {
    PairKey key;
    Handle next;  ///< In its chain, or among the free entries.
    State state;
  };

  /// With chains mostly empty, a look-up rarely takes a branch that the last one did not.
  static constexpr std::size_t kChainsPerEntry = 4;

  [[nodiscard]] std::size_t chain_of(PairKey key) const {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    const std::uint64_t parties =
        std::uint64_t{static_cast<std::uint32_t>(key.high)} << 32 | static_cast<std::uint32_t>(key.low);
    return (parties + (std::uint64_t{key.variant} << 20)) * kGoldenRatio >> shift_;
  }

  void resize_chains(std::size_t count) {
    chains_.assign(count, kNone);
    shift_ = 64 - std::countr_zero(count);
  }

  /// Doubles a set in which every entry is in use.
  [[gnu::noinline]] void grow() {
    CAROM_ASSERT(size_ == entries_.size());
    entries_.resize(std::max<std::size_t>(16, 2 * entries_.size()));
    resize_chains(std::bit_ceil(kChainsPerEntry * entries_.size()));
    for (Handle handle = 0; handle < used_; ++handle) {
      entries_[handle].next = std::exchange(chains_[chain_of(entries_[handle].key)], handle);
    }
  }

  std::vector<Entry> entries_;
  std::vector<Handle> chains_{kNone, kNone};
  int shift_ = 63;
  Handle free_ = kNone;  ///< The last one erased.
  Handle used_ = 0;      ///< Entries from here on are free too.
  std::size_t size_ = 0;
};

}  // namespace carom
