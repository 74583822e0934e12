// Where the header of a table is or, if the scene names the columns, where its rows begin.
#include <fmt/format.h>

#include <array>

#include "import/formats.hpp"
#include "import/spelling.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostTitleLines = 100;
constexpr std::size_t kMostTitleBytes = 1 << 20;

struct FoundRow {
  std::size_t line = 0;
  std::vector<std::string> cells;
  Passage rest;  ///< All that follows it.
};

/// Looks only at the top of the text.
std::optional<FoundRow> first_row(std::string_view text, char separator, const std::function<bool(Cells)>& fits) {
  std::optional<FoundRow> found;
  const std::string_view top = text.substr(0, kMostTitleBytes);
  try {
    const Passage rest = for_each_row({top}, separator, [&](std::size_t line, Cells cells) {
      if (fits(cells)) found = {line, {cells.begin(), cells.end()}};
      return !found && line < kMostTitleLines;
    });
    if (found) found->rest = {text.substr(top.size() - rest.text.size()), rest.first_line};
  } catch (const TableFault&) {  // With the wrong separator, quotes need not pair.
  }
  return found;
}

bool names_x_and_y(Cells cells) {
  return std::ranges::count(cells, "x", bare_title) > 0 && std::ranges::count(cells, "y", bare_title) > 0;
}

/// Between blanks, a unit stands apart from its title, and so does the mark that makes the line a comment.
std::vector<std::string> titles_among(std::span<const std::string> words) {
  if (words.front() == "#" || words.front() == "%") words = words.subspan(1);
  std::vector<std::string> titles;
  std::ptrdiff_t open_brackets = 0;
  for (const std::string& word : words) {
    if (titles.empty() || (open_brackets <= 0 && !word.starts_with('(') && !word.starts_with('['))) {
      titles.push_back(word);
      open_brackets = 0;
    } else {
      titles.back() += ' ' + word;
    }
    for (const char letter : word) {
      if (letter == '(' || letter == '[') ++open_brackets;
      if (letter == ')' || letter == ']') --open_brackets;
    }
  }
  return titles;
}

std::string opening_of(std::string_view text) { return in_quotes(text.substr(0, text.find_first_of("\r\n"))); }

/// Tells the rows of a table from the lines above them, by the columns that the scene names.
class RowTest {
 public:
  explicit RowTest(const Import& import) : header_{.source = Header::Source::scene, .titles = import.columns} {
    interpret(header_, import);
  }

  [[nodiscard]] bool is_sound(Cells cells) const {
    const std::size_t count = header_.columns.size();
    return cells.size() >= count && std::ranges::all_of(cells.subspan(count), &std::string_view::empty) &&
           resembles_row(cells) && count_cells(cells, true) == count_cells(cells, false);
  }

  /// Half of its numbers will do, so that a faulty first row is refused, and not passed over as a title.
  [[nodiscard]] bool resembles_row(Cells cells) const {
    const std::size_t numbers = count_cells(cells, true);
    const auto count = static_cast<std::size_t>(std::ranges::count_if(header_.columns, holds_numbers));
    const bool is_comment = opens_comment(cells.front()) && holds_numbers(header_.columns.front());
    return !is_comment && (numbers >= 2 || (cells.size() > 1 && 2 * numbers >= count));
  }

 private:
  /// In the columns of numbers: the cells that are numbers, or all that are not empty.
  [[nodiscard]] std::size_t count_cells(Cells cells, bool only_numbers) const {
    std::size_t count = 0;
    for (std::size_t index = 0; index < std::min(cells.size(), header_.columns.size()); ++index) {
      if (!holds_numbers(header_.columns[index]) || cells[index].empty()) continue;
      if (!only_numbers || number_in(cells[index])) ++count;
    }
    return count;
  }

  Header header_;
};

/// pandas heads columns that have no names with 0, 1, 2.
bool counts_from_zero(std::span<const std::string> cells) {
  std::size_t number = 0;
  return std::ranges::all_of(cells, [&](const std::string& cell) { return cell == std::to_string(number++); });
}

Header untitled_header(std::string_view text, const Import& import, ImportedTable& table) {
  const RowTest test(import);
  std::optional<FoundRow> sound;
  Header header;
  // A comma may be a decimal mark beside any of the others.
  for (const char separator : {';', '\t', ',', ' '}) {
    std::optional<FoundRow> found = first_row(text, separator, [&](Cells cells) { return test.is_sound(cells); });
    if (!found || (sound && sound->line <= found->line)) continue;
    sound = std::move(found);
    header.separator = separator;
  }
  if (!sound) {
    throw TableFault{1, fmt::format("no row of the first {} has the {} cells that columns names, with numbers where "
                                    "they belong; the file begins {}",
                                    kMostTitleLines, import.columns.size(), opening_of(text))};
  }
  const FoundRow first =
      first_row(text, header.separator, [&](Cells cells) { return test.resembles_row(cells); }).value_or(*sound);
  if (header.separator == ',' && counts_from_zero(first.cells)) {
    table.warn(first.line, "this row is taken as a ball; remove it if it only numbers the columns, as pandas does");
  }
  header.rows = {text};
  take_lines(header.rows, first.line - 1);
  header.retitle(import);
  return header;
}

}  // namespace

std::optional<Header> titled_header(std::string_view text) {
  std::optional<Header> header;
  for (const char separator : {',', ';', '\t', ' '}) {
    // Blanks come last, since they also split a title such as "x and y of the balls".
    if (separator == ' ' && header) break;
    const std::optional<FoundRow> found = first_row(text, separator, names_x_and_y);
    if (!found || (header && header->line <= found->line)) continue;
    header = {.line = found->line,
              .separator = separator,
              .titles = separator == ' ' ? titles_among(found->cells) : found->cells,
              .rows = found->rest};
  }
  return header;
}

Header table_header(std::string_view text, const Import& import, ImportedTable& table) {
  if (!import.columns.empty()) return untitled_header(text, import, table);
  if (std::optional<Header> header = titled_header(text)) return std::move(*header);
  throw TableFault{1, fmt::format("no row of the first {} names the columns x and y; the file begins {}. To name them "
                                  "yourself, give a list such as columns = [\"x\", \"y\"] under [[import]]",
                                  kMostTitleLines, opening_of(text))};
}

}  // namespace carom
