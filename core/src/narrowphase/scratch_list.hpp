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
    if (size_ + count > items_.size()) items_.resize(2 * (size_ + count));
    return items_.data() + size_;
  }
  void end_at(const Item* end) { size_ = end - items_.data(); }
  void push_back(const Item& item) {
    *room_for(1) = item;
    ++size_;
  }
  void clear() { size_ = 0; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] const Item& operator[](std::size_t index) const { return items_[index]; }
  [[nodiscard]] std::span<Item> items() { return {items_.data(), size_}; }

 private:
  std::vector<Item> items_;
  std::size_t size_ = 0;
};

}  // namespace carom
