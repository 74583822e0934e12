#include "import/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "import/spelling.hpp"

namespace carom {
namespace {

/// By Column.
constexpr std::array<std::string_view, 13> kColumnNames{
    "x", "y", "vx", "vy", "spin", "radius", "mass", "density", "restitution", "friction", "name", "color", "kind"};
constexpr std::size_t kMostTitleLines = 100;
constexpr std::size_t kMostTitleBytes = 1 << 20;

/// A title without its unit, its letter case and its punctuation: "# V_x (m/s)" is "vx".
std::string bare(std::string_view title) {
  std::string name = lower_case(title.substr(0, title.find_first_of("([")));
  std::erase_if(name, [](char letter) { return letter == ' ' || letter == '_' || letter == '#'; });
  return name == "colour" ? "color" : name;
}

std::string unit_of(std::string_view title) {
  const std::size_t open = title.find_first_of("([");
  if (open == std::string_view::npos) return {};
  return lower_case(title.substr(open + 1, title.find_first_of(")]", open) - open - 1));
}

bool names(Cells cells, std::string_view name) {
  return std::ranges::any_of(cells, [name](std::string_view cell) { return bare(cell) == name; });
}

std::optional<Header> header_with(char separator, std::string_view text) {
  std::optional<Header> header;
  const std::string_view top = text.substr(0, kMostTitleBytes);
  const auto look = [&](std::size_t line, Cells cells) {
    // NumPy puts "# " before a header.
    if (separator == ' ' && cells.front() == "#") cells = cells.subspan(1);
    if (names(cells, "x") && names(cells, "y")) header = {line, separator, {cells.begin(), cells.end()}};
    return !header && line < kMostTitleLines;
  };
  try {
    const Passage rest = for_each_row({top}, separator, look);
    if (header) header->rows = {text.substr(top.size() - rest.text.size()), rest.first_line};
  } catch (const TableFault&) {  // With the wrong separator, quotes need not pair.
  }
  return header;
}

Header locate(std::string_view text) {
  std::optional<Header> first;
  for (const char separator : {',', ';', '\t'}) {
    std::optional<Header> found = header_with(separator, text);
    if (found && (!first || found->line < first->line)) first = std::move(found);
  }
  // Blanks come last, since they also split a title such as "x and y of the balls".
  if (!first) first = header_with(' ', text);
  if (first) return *first;
  throw TableFault{1, fmt::format("no row of the first {} names the columns x and y; the file begins {}",
                                  kMostTitleLines, in_quotes(text.substr(0, text.find_first_of("\r\n"))))};
}

bool has(const Header& header, Column column) { return std::ranges::count(header.columns, column) > 0; }

/// Refuses a title that is a slip or two away from that of a column which the table lacks.
void check_spelling(const Header& header, const std::string& title) {
  const std::string word = bare(title);
  for (std::size_t index = 0; index < kColumnNames.size(); ++index) {
    const std::string_view name = kColumnNames[index];
    if (name.size() < 4 || word.size() > 2 * name.size() || has(header, static_cast<Column>(index))) continue;
    if (edit_distance(word, name) > name.size() / 3 && !std::ranges::is_permutation(word, name)) continue;
    throw TableFault{
        header.line,
        fmt::format("unknown column {0}; did you mean \"{1}\"? If not, give ignore = [{0}] under [[import]]",
                    in_quotes(title), name)};
  }
}

void check_units(const Header& header) {
  const std::string* first = nullptr;
  for (std::size_t index = 0; index < header.columns.size(); ++index) {
    const Column column = header.columns[index];
    const std::string& title = header.titles[index];
    if ((column != Column::x && column != Column::y && column != Column::radius) || unit_of(title).empty()) continue;
    if (first == nullptr) first = &title;
    if (unit_of(title) == unit_of(*first)) continue;
    throw TableFault{header.line, fmt::format("the columns {} and {} are in different units, and Carom converts none",
                                              in_quotes(*first), in_quotes(title))};
  }
}

}  // namespace

bool Header::is_final_state() const {
  constexpr std::array kWritten{Column::kind, Column::vx, Column::vy, Column::radius, Column::mass, Column::spin};
  return std::ranges::all_of(kWritten, [this](Column column) { return has(*this, column); });
}

Header find_header(std::string_view text, std::span<const std::string> ignore) {
  Header header = locate(text);
  for (const std::string& title : header.titles) {
    const std::string name = bare(title);
    const bool ignored = std::ranges::any_of(ignore, [&](const std::string& other) { return bare(other) == name; });
    const bool wanted = name == "x" || name == "y" || !ignored;
    const Column column =
        wanted ? static_cast<Column>(std::ranges::find(kColumnNames, name) - kColumnNames.begin()) : Column::unused;
    if (column != Column::unused && has(header, column)) {
      throw TableFault{header.line, fmt::format("two columns are named {}", in_quotes(name))};
    }
    if (column == Column::unused && wanted && !name.empty() && name != "id") header.unknown.push_back(title);
    header.columns.push_back(column);
  }
  for (const std::string& title : header.unknown) check_spelling(header, title);
  if (has(header, Column::vx) != has(header, Column::vy) && !header.unknown.empty()) {
    throw TableFault{header.line,
                     fmt::format("there is no column {}: is it the unknown column {}? If not, list that under ignore",
                                 has(header, Column::vx) ? "vy" : "vx", in_quotes(header.unknown.front()))};
  }
  check_units(header);
  return header;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

}  // namespace carom
