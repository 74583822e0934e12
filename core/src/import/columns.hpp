// The header of a table of balls: where it is, and what each column means.
#pragma once

#include "import/cells.hpp"

namespace carom {

/// The numbers come first, up to `friction`.
enum class Column : std::uint8_t {
  x,
  y,
  vx,
  vy,
  spin,
  radius,
  mass,
  density,
  restitution,
  friction,
  name,
  color,
  kind,
  unused
};

constexpr bool holds_numbers(Column column) { return column <= Column::friction; }

struct Header {
  std::size_t line = 0;
  char separator = ',';
  std::vector<std::string> titles;  ///< As they were written.
  std::vector<Column> columns;
  std::vector<std::string> unknown;  ///< The titles that mean nothing, and that nobody asked to ignore.
  Passage rows;                      ///< All that follows.

  /// Whether these are the columns that --final writes.
  [[nodiscard]] bool is_final_state() const;
};

/// Finds the first row that names x and y. Throws TableFault, also for a column that looks misspelt.
Header find_header(std::string_view text, std::span<const std::string> ignore);

std::string lower_case(std::string_view text);

}  // namespace carom
