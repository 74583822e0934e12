// Values as bytes, least significant first. A struct is its fields in a row, as a function fields(io, value) lists them
// for writing and reading alike.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

namespace carom::checkpoint {

/// What is wrong with a file. Whoever knows its name words the message.
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, std::string_view what) {
  if (!holds) throw Unreadable("it is damaged: " + std::string(what));
}

/// The type itself when reading, and const when writing.
template <class Given, class Type>
concept Is = std::is_same_v<std::remove_const_t<Given>, Type>;

template <class Value>
concept Scalar = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

template <class Value>
using BitsOf = std::tuple_element_t<std::countr_zero(sizeof(Value)),
                                    std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>>;

class Encoder {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  template <Scalar Value>
  void put(const Value& value) {
    const std::uint64_t bits = std::bit_cast<BitsOf<Value>>(value);
    std::array<char, sizeof(Value)> bytes{};
    for (std::size_t byte = 0; byte < bytes.size(); ++byte) bytes[byte] = static_cast<char>(bits >> (8 * byte));
    bytes_.append(bytes.data(), bytes.size());
  }
  template <class Value>
  void put(const Value& value) {
    fields(*this, value);
  }
  template <class Value, std::size_t N>
  void put(const std::array<Value, N>& values) {
    for (const Value& value : values) put(value);
  }
  template <class Value>
  void put(const std::optional<Value>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class Value>
  void put(const std::vector<Value>& values) {
    put(std::span(values));
  }
  template <class... Values>
  void put(const std::variant<Values...>& either) {
    put(static_cast<std::uint8_t>(either.index()));
    std::visit([this](const auto& value) { this->put(value); }, either);
  }
  template <class Value>
  void put(std::span<const Value> values) {
    put(std::uint64_t{values.size()});
    for (const Value& value : values) put(value);
  }
  void put(const std::string& text) {
    put(std::uint64_t{text.size()});
    bytes_ += text;
  }

  std::string bytes_;
};

/// Throws Unreadable where the bytes run out.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : bytes_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

  template <class Value>
  Value next() {
    Value value{};
    get(value);
    return value;
  }

  std::string_view take(std::uint64_t count) {
    require(count <= bytes_.size(), "a section ends too early");
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }

  [[nodiscard]] bool done() const { return bytes_.empty(); }

 private:
  template <Scalar Value>
  void get(Value& value) {
    const std::string_view bytes = take(sizeof(Value));
    std::uint64_t bits = 0;
    for (std::size_t byte = 0; byte < sizeof(Value); ++byte) {
      bits |= std::uint64_t{static_cast<std::uint8_t>(bytes[byte])} << (8 * byte);
    }
    value = std::bit_cast<Value>(static_cast<BitsOf<Value>>(bits));
  }
  void get(bool& value) { value = next<std::uint8_t>() != 0; }
  template <class Value>
  void get(Value& value) {
    fields(*this, value);
  }
  template <class Value, std::size_t N>
  void get(std::array<Value, N>& values) {
    for (Value& value : values) get(value);
  }
  template <class Value>
  void get(std::optional<Value>& value) {
    value = next<bool>() ? std::optional(next<Value>()) : std::nullopt;
  }
  /// Adds to the end, so that a long list can come in several sections.
  template <class Value>
  void get(std::vector<Value>& values) {
    for (auto left = next<std::uint64_t>(); left > 0; --left) values.push_back(next<Value>());
  }
  template <class... Values>
  void get(std::variant<Values...>& either) {
    const std::size_t wanted = next<std::uint8_t>();
    require(wanted < sizeof...(Values), "it has a shape that this version of Carom does not know");
    std::size_t index = 0;
    ((index++ == wanted ? get(either.template emplace<Values>()) : void()), ...);
  }
  void get(std::string& text) { text = take(next<std::uint64_t>()); }

  std::string_view bytes_;
};

}  // namespace carom::checkpoint
