// Plain values in a row, as they lie in memory. All ranks run the same program on the same kind of processor.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "base/assert.hpp"
#include "base/exact_sum.hpp"

namespace carom {

template <class Value>
concept Plain = std::is_trivially_copyable_v<Value>;

/// Is read in the order in which it was written.
class Message {
 public:
  template <Plain Value>
  Message& put(const Value& value) {
    return put_bytes(std::as_bytes(std::span(&value, 1)));
  }
  template <Plain Value>
  Message& put(const std::vector<Value>& values) {
    return put(values.size()).put_bytes(std::as_bytes(std::span(values)));
  }
  Message& put(const std::string& text) { return put(text.size()).put_bytes(std::as_bytes(std::span(text))); }
  /// Most of a sum's bins are empty.
  Message& put(const ExactSum& sum) { return put(sum.parts()); }

  template <Plain Value>
  Value take() {
    Value value{};
    take_bytes(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  /// Adds a list to the end of `values`.
  template <Plain Value>
  void take_into(std::vector<Value>& values) {
    const std::size_t before = values.size();
    values.resize(before + take<std::size_t>());
    take_bytes(std::as_writable_bytes(std::span(values).subspan(before)));
  }
  template <Plain Value>
  std::vector<Value> take_list() {
    std::vector<Value> values;
    take_into(values);
    return values;
  }
  std::string take_text() {
    std::string text(take<std::size_t>(), '\0');
    take_bytes(std::as_writable_bytes(std::span(text)));
    return text;
  }
  /// Adds to `sum`.
  void take_into(ExactSum& sum) {
    for (const ExactSum::Part& part : take_list<ExactSum::Part>()) static_cast<void>(sum.add(part));
  }
  [[nodiscard]] bool is_read() const { return taken_ == bytes.size(); }

  std::vector<std::byte> bytes;

 private:
  Message& put_bytes(std::span<const std::byte> more) {
    const std::size_t before = bytes.size();
    bytes.resize(before + more.size());
    std::ranges::copy(more, bytes.data() + before);
    return *this;
  }
  void take_bytes(std::span<std::byte> into) {
    CAROM_ASSERT(taken_ + into.size() <= bytes.size());
    std::copy_n(bytes.data() + taken_, into.size(), into.data());
    taken_ += into.size();
  }

  std::size_t taken_ = 0;
};

}  // namespace carom
