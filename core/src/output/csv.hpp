// Rows of CSV. Numbers take the shortest form that reads back to the same double.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <string>

#include "model/body_state.hpp"

namespace carom {

/// Builds rows a cell at a time. Aligned so that threads can fill neighbouring ones without sharing a cache line.
class alignas(64) CsvText {
 public:
  CsvText& operator<<(double number);
  CsvText& operator<<(Vec2 vector) { return *this << vector.x << vector.y; }
  template <std::integral Whole>
  CsvText& operator<<(Whole number) {
    return cell(fmt::format_int(number).c_str());
  }
  /// Quoted where it must be, and with an apostrophe before what a spreadsheet would take for a formula.
  CsvText& operator<<(std::string_view text);
  /// Ends a row, which must have a cell.
  void end_row() { text_.back() = '\n'; }

  [[nodiscard]] std::string_view text() const { return text_; }
  void clear() { text_.clear(); }

 private:
  CsvText& cell(std::string_view content);

  std::string text_;
};

inline constexpr std::string_view kBodyColumns = "id,kind,x,y,vx,vy,radius,mass,spin";

/// The cells of kBodyColumns. A block's radius is half its diagonal.
void add_body_cells(CsvText& csv, const Species& species, const BodyState& body);

}  // namespace carom
