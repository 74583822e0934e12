// Lists that hold little more memory than they use. Their lengths drift from one slice to the next, and a vector that
// doubles and never shrinks would waste half.
#pragma once

#include <memory>
#include <vector>

namespace carom::contact {

/// Leaves new items unset, so that the tasks which fill them are the first to touch their memory.
template <class Item>
struct LeavesUnset : std::allocator<Item> {
  template <class Other>
  void construct(Other* /*where*/) {}
};

/// For plain items, each of which is written before it is read.
template <class Item>
using UnsetList = std::vector<Item, LeavesUnset<Item>>;

template <class... Lists>
void release(Lists&... lists) {
  (Lists().swap(lists), ...);
}

/// Empties a list, and makes room for `count` items.
template <class List>
void clear_snugly(List& list, std::size_t count) {
  constexpr std::size_t kFew = 16;
  list.clear();
  if (list.capacity() >= count && list.capacity() <= count + count / 64 + kFew) return;
  // One that has grown is likely to go on.
  const std::size_t spare = list.capacity() > 0 && list.capacity() < count ? count / 64 + kFew : 0;
  release(list);
  list.reserve(count + spare);
}

/// Gives lists `count` items, whose values are not kept.
template <class... Lists>
void renew_snugly(std::size_t count, Lists&... lists) {
  ((clear_snugly(lists, count), lists.resize(count)), ...);
}

/// Makes room for `more` items.
template <class List>
void grow_snugly(List& list, std::size_t more) {
  const std::size_t count = list.size() + more;
  if (count > list.capacity()) list.reserve(count + list.size() / 8);
}

}  // namespace carom::contact
