#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace carom {

/// A list for loops without branches: they write an item past the end, and only then decide whether it counts.
template <class Item>
class ScratchList {
 public:
  /// The end of the list, with room for `count` more items. Follow with end_at().
  Item* room_for(std::size_t count) {
    if (size_ + count > capacity_) [[unlikely]]
      grow(size_ + count);
    return items_.data() + size_;
  }
  void end_at(const Item* end) { size_ = end - items_.data(); }
  void push_back(const Item& item) {
    *room_for(1) = item;
    ++size_;
  }
  /// An item at the end, to be filled in where it lies. Copying in one that was just built stalls the processor.
  Item& append() {
    room_for(1);
    return items_[size_++];
  }
  void clear() { size_ = 0; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] const Item& operator[](std::size_t index) const { return items_[index]; }
  [[nodiscard]] std::span<Item> items() { return {items_.data(), size_}; }

 private:
  [[gnu::noinline]] void grow(std::size_t size) {
    capacity_ = 2 * size;
    items_.resize(capacity_);
  }

  std::vector<Item> items_;
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
};

}  // namespace carom
