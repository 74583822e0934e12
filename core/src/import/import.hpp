// [[import]]: balls from a table.
#pragma once

#include <filesystem>

#include "model/keys.hpp"

namespace carom {

enum class DecimalMark : std::uint8_t { point, comma };
constexpr Words<2> words_of(DecimalMark /*any*/) { return {"point", "comma"}; }

struct Import {
  std::string file;
  std::vector<std::string> ignore;     ///< Columns to leave out without a word.
  std::optional<DecimalMark> decimal;  ///< Needed only where the numbers do not show it.
  Ball defaults;                       ///< For columns that are missing and cells that are empty.
};

template <>
inline constexpr auto kKeys<Import> = std::tuple{
    Key("file", &Import::file, rule::any, Need::required),
    Key("ignore", &Import::ignore),
    Key("decimal", &Import::decimal),
};

struct ImportedTable {
  /// A row of kind "block", which says where a block is and not what it is.
  struct BlockRow {
    std::size_t line = 0;
    Vec2 position;
    Vec2 velocity;
  };

  std::string path;
  std::vector<Ball> balls;
  std::vector<std::size_t> lines;  ///< Of each ball.
  std::vector<BlockRow> blocks;
  bool is_final_state = false;  ///< It has the columns that --final writes.
  std::optional<std::string> warning;
};

/// Reads on the threads of the caller's arena. Values are for the world to check. Throws InputError.
ImportedTable read_table(const Import& import, const std::filesystem::path& folder);

}  // namespace carom
