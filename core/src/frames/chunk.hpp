// Chunks: the named tables of numbers that a GSD file and the viewer's page are made of.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>

namespace carom::frames {

/// The types of a chunk's values. GSD's code for one is its place here, from 1.
using ValueTypes = std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, std::int8_t, std::int16_t,
                              std::int32_t, std::int64_t, float, double, char>;

template <class Value, std::size_t Place = 0>
constexpr std::uint8_t type_code() {
  if constexpr (std::is_same_v<Value, std::tuple_element_t<Place, ValueTypes>>) {
    return Place + 1;
  } else {
    return type_code<Value, Place + 1>();
  }
}

/// Some whole rows of a chunk. Parts of the same name that follow each other make one chunk.
struct ChunkPart {
  std::string_view name;
  std::uint8_t type = 0;
  std::uint32_t columns = 1;
  std::uint64_t rows = 0;
  std::span<const std::byte> bytes;
};

template <class Value>
ChunkPart chunk_part(std::string_view name, std::span<const Value> values, std::uint32_t columns = 1) {
  return {name, type_code<Value>(), columns, values.size() / columns, std::as_bytes(values)};
}

}  // namespace carom::frames
