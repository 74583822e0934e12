// The records of GSD's file layer, version 2.0.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <tuple>

namespace carom {

static_assert(std::endian::native == std::endian::little, "GSD files are little-endian");

inline constexpr std::uint64_t kGsdMagic = 0x65DF65DF65DF65DF;
inline constexpr std::size_t kGsdNameBytes = 64;

constexpr std::uint32_t gsd_version(std::uint32_t major, std::uint32_t minor) { return major << 16U | minor; }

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

struct GsdHeader {
  std::uint64_t magic = kGsdMagic;
  std::uint64_t index_location = 0;
  std::uint64_t index_entries = 0;
  std::uint64_t names_location = 0;
  std::uint64_t name_blocks = 0;                     ///< The length of the list of names, in units of kGsdNameBytes.
  std::uint32_t schema_version = gsd_version(1, 4);  ///< Debian 12's reader refuses 2.0.
  std::uint32_t file_version = gsd_version(2, 0);
  std::array<char, kGsdNameBytes> application{"Carom"};
  std::array<char, kGsdNameBytes> schema{"hoomd"};
  std::array<char, 80> reserved{};
};

/// Names one chunk. Entries are in order of frame and then of name, and a location of 0 marks an unused one.
struct GsdEntry {
  std::uint64_t frame = 0;
  std::uint64_t rows = 0;
  std::uint64_t location = 0;
  std::uint32_t columns = 0;
  std::uint16_t name = 0;
  std::uint8_t type = 0;
  std::uint8_t flags = 0;
};

static_assert(sizeof(GsdHeader) == 256 && sizeof(GsdEntry) == 32);

}  // namespace carom
