// Chunks: the named tables of numbers that a GSD file and the viewer's page are made of.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "gsd/layout.hpp"

namespace carom::frames {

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
