// [[import]]: balls from a table, a LAMMPS dump, an XYZ file or a GSD file.
#pragma once

#include <fmt/format.h>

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
  std::vector<std::string> columns;    ///< In place of the file's titles, or of none.
  std::optional<std::int64_t> frame;   ///< From 0, or from the end if negative.
};

/// The box that a file says its balls are in.
struct FileBox {
  Vec2 corner;  ///< The lower left one.
  Vec2 size;
  std::array<bool, 2> periodic{};
  bool tilted = false;
};

template <>
inline constexpr auto kKeys<Import> = std::tuple{
    Key("file", &Import::file, rule::any, Need::required),
    Key("columns", &Import::columns),
    Key("frame", &Import::frame),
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

  /// "FILE:LINE", or the file alone for line 0.
  [[nodiscard]] std::string place(std::size_t line) const {
    if (line == 0) return path;
    return has_lines ? fmt::format("{}:{}", path, line) : fmt::format("{}: particle {}", path, line - 1);
  }
  void warn(std::size_t line, std::string_view remark);

  std::string path;
  bool has_lines = true;  ///< If not, a line is the row of a particle, from 1.
  std::vector<Ball> balls;
  std::vector<std::size_t> lines;  ///< Of each ball.
  std::vector<BlockRow> blocks;
  std::optional<FileBox> box;
  bool is_final_state = false;  ///< It has the columns that --final writes.
  double slack = 0;             ///< The overlap that the file's rounding can have made, in the least diameter.
  std::vector<std::string> warnings;
};

/// Reads on the threads of the caller's arena. If both the world and the file have a box, the balls are moved so that
/// the lower left corners meet. Values are for the world to check. Throws InputError.
ImportedTable read_table(const Import& import, const std::filesystem::path& folder, const WorldSettings& world);

}  // namespace carom
