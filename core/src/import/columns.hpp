// The header of a table of balls, and what each column means.
#pragma once

#include <algorithm>

#include "import/cells.hpp"
#include "import/import.hpp"

namespace carom {

/// The numbers come first, up to `frame`.
enum class Column : std::uint8_t {
  x,
  y,
  vx,
  vy,
  spin,
  radius,
  diameter,
  mass,
  density,
  restitution,
  friction,
  // From here to `blue`, only where the titles are not a table's own.
  z,
  px,
  py,
  red,
  green,
  blue,
  frame,
  name,
  color,
  kind,
  unused
};

constexpr bool holds_numbers(Column column) { return column <= Column::frame; }

struct Header {
  enum class Source : std::uint8_t {
    table,   ///< The titles are the table's own.
    scene,   ///< They are `columns`.
    format,  ///< They are Carom's words for what a dump or an XYZ file says.
  };

  std::size_t line = 0;
  char separator = ',';
  Source source = Source::table;
  std::vector<std::string> titles;  ///< An empty one is passed over.
  Passage rows;
  std::optional<std::size_t> row_count;  ///< If the file states it.
  Vec2 origin;                           ///< A position is this, plus x and y in `unit`.
  Vec2 unit{1, 1};

  // What interpret() finds.
  std::vector<Column> columns;
  std::vector<std::string> unknown;  ///< The titles that mean nothing, and that nobody asked to ignore.

  [[nodiscard]] bool has(Column column) const { return std::ranges::count(columns, column) > 0; }
  /// Whether these are the columns that Carom writes.
  [[nodiscard]] bool is_final_state() const;
  /// Whether `mass` stands among the columns of trackpy, in which it is a brightness.
  [[nodiscard]] bool has_trackpy_mass() const;
  /// Takes the scene's `columns` for the titles.
  void retitle(const Import& import);
};

/// A title without its unit, its letter case and its punctuation: "# V_x (m/s)" is "vx".
std::string bare_title(std::string_view title);

bool is_ignored(const Import& import, std::string_view name);

/// Gives each title its column. Throws TableFault, also for one that looks misspelt.
void interpret(Header& header, const Import& import);

std::string lower_case(std::string_view text);

}  // namespace carom
