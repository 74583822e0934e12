// The lasting contacts between two slices.
#pragma once

#include <cstdint>
#include <utility>

#include "collision/contact_law.hpp"
#include "contact/snug.hpp"
#include "pairs/pair_set.hpp"
#include "parallel/prefetch.hpp"

namespace carom::contact {

struct CachedContact {
  /// For one whose part is not known: it goes to any part of its pair that overlaps.
  static constexpr std::uint16_t kAnyPart = 0xffff;

  double compression = 0;
  contact_law::Memory<double> memory;
  std::uint16_t part = 0;  ///< Tells apart the contacts of one pair.
  double rolling_memory = 0;
};

struct KeyedContact {
  PairKey key{};
  CachedContact contact;
};

/// Contacts in the order in which they were added. A slice keeps them to its end, as its checkpoint, so they are
/// packed.
class ContactShard {
 public:
  /// Empties it, and makes room for about `count`.
  void clear_for(std::size_t count) {
    clear_snugly(entries_, count);
    parts_.clear();
    rolling_.clear();
  }

  void add(const KeyedContact& one) {
    grow_snugly(entries_, 1);
    add_unless_zero(parts_, one.contact.part);
    add_unless_zero(rolling_, one.contact.rolling_memory);
    entries_.push_back({one.key.low, one.key.high, one.contact.compression, one.contact.memory});
  }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }
  [[nodiscard]] KeyedContact operator[](std::uint32_t index) const {
    const Entry& entry = entries_[index];
    return {key(index), {entry.compression, entry.memory, part(index), value_or_zero(rolling_, index)}};
  }
  [[nodiscard]] PairKey key(std::uint32_t index) const { return {entries_[index].low, entries_[index].high}; }
  [[nodiscard]] std::uint16_t part(std::uint32_t index) const { return value_or_zero(parts_, index); }
  void prefetch() const { prefetch_all<const Entry>(entries_); }

 private:
  struct Entry {
    Party low, high;
    double compression;
    contact_law::Memory<double> memory;
  };

  template <class Value>
  void add_unless_zero(std::vector<Value>& values, Value value) const {
    if (value == 0) return;
    values.resize(entries_.size());
    values.push_back(value);
  }
  template <class Value>
  static Value value_or_zero(const std::vector<Value>& values, std::uint32_t index) {
    return index < values.size() ? values[index] : 0;
  }

  std::vector<Entry> entries_;
  std::vector<std::uint16_t> parts_;  ///< These two end with their last that is not 0.
  std::vector<double> rolling_;
};

/// A shard for each node. No result depends on which shard holds a contact.
using ContactCache = std::vector<ContactShard>;

/// A hash table over a shard, which is needed only while a slice begins.
class ShardIndex {
 public:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  ShardIndex() = default;
  explicit ShardIndex(const ContactShard& shard) : chains_(2 * std::size_t{shard.size()} + 1, kNone) {
    next_.resize(shard.size());
    for (std::uint32_t index = 0; index < shard.size(); ++index) {
      next_[index] = std::exchange(chains_[chain_of(shard.key(index))], index);
    }
  }

  /// Of the last contact of the pair whose part `matches`, or kNone.
  template <class Matches>
  [[nodiscard]] std::uint32_t find(const ContactShard& shard, PairKey key, Matches matches) const {
    std::uint32_t index = chains_[chain_of(key)];
    while (index != kNone && !(shard.key(index) == key && matches(shard.part(index)))) index = next_[index];
    return index;
  }
  void prefetch() const {
    prefetch_all<const std::uint32_t>(chains_);
    prefetch_all<const std::uint32_t>(next_);
  }

 private:
  [[nodiscard]] std::size_t chain_of(PairKey key) const {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    const std::uint64_t parties =
        std::uint64_t{static_cast<std::uint32_t>(key.high)} << 32 | static_cast<std::uint32_t>(key.low);
    return (parties * kGoldenRatio >> 32) * chains_.size() >> 32;
  }

  std::vector<std::uint32_t> chains_;
  UnsetList<std::uint32_t> next_;
};

}  // namespace carom::contact
