// The cells of a table in text: splitting rows, and reading numbers as spreadsheets and scripts write them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

/// Whole rows of a table.
struct Passage {
  std::string_view text;
  std::size_t first_line = 1;

  /// What comes before `rest`, which is an end of this passage.
  [[nodiscard]] Passage up_to(const Passage& rest) const {
    return {text.substr(0, text.size() - rest.text.size()), first_line};
  }
};

/// What is wrong with a table, and on which line. Line 0 is the whole file.
struct TableFault {
  std::size_t line = 0;
  std::string cause;
};

using Cells = std::span<const std::string_view>;

/// A separator that stands for any run of blanks and tabs, where quotation marks mean nothing.
inline constexpr char kBareWords = '\0';

/// Calls `visit` with the line and the trimmed cells of each row that has anything in it, for as long as that returns
/// true. A separator of ' ' stands for any run of blanks and tabs. Returns the rest. Throws TableFault for an open
/// quote.
Passage for_each_row(Passage passage, char separator, const std::function<bool(std::size_t, Cells)>& visit);

/// Cuts a passage into parts that can be read at once. The last is empty, and marks the end.
std::vector<Passage> split_between_rows(Passage passage);

/// Takes a line off the front, and returns it without the blanks at its ends.
std::string_view take_line(Passage& passage);
/// Throws TableFault if there are fewer.
Passage take_lines(Passage& passage, std::size_t count);
void skip_empty_lines(Passage& passage);

inline constexpr std::string_view kBlankLetters = " \t\r\n";

std::vector<std::string_view> words_in(std::string_view text, std::string_view separators = kBlankLetters);
/// None if any word is not a number.
std::vector<double> numbers_in(std::string_view text);
/// The count that is the whole of a text.
std::optional<std::size_t> count_in(std::string_view text);

/// The number that is the whole of a cell, with a point or a comma for its decimal mark.
std::optional<double> number_in(std::string_view cell);

/// Whether a cell that begins a row makes it a comment. A spreadsheet's errors, such as #DIV/0! and #N/A, do not.
bool opens_comment(std::string_view cell);

/// Whether the one mark in a number could as well set off thousands, as in 1,234.
bool could_be_thousands(std::string_view number);

bool is_utf8(std::string_view text);

}  // namespace carom
