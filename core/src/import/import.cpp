#include "import/import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include <carom/errors.hpp>

#include "import/columns.hpp"
#include "import/spelling.hpp"
#include "model/limits.hpp"
#include "parallel/tasks.hpp"
#include "system/read_file.hpp"

namespace carom {
namespace {

/// The numbers that have one decimal mark in them.
struct Sighting {
  std::size_t line = 0;  ///< Of the first, or 0.
  std::string first;
  bool certain = false;  ///< In one of them it cannot set off thousands.
};

/// Reads the rows of one part of a table, each into the slot of its line.
class PartReader {
 public:
  PartReader(const Import& import, const Header& header, ImportedTable& table)
      : import_(import), header_(header), table_(table) {}

  void read(const Passage& part) {
    try {
      for_each_row(part, header_.separator, [this](std::size_t line, Cells cells) {
        line_ = line;
        if (!is_remark(cells)) read_row(cells);
        return true;
      });
    } catch (TableFault& found) {
      fault = std::move(found);
    }
  }

  std::optional<TableFault> fault;
  std::array<Sighting, 2> marks;  ///< By DecimalMark.
  std::vector<ImportedTable::BlockRow> blocks;

 private:
  /// A comment, or the header again where tables were joined. A colour or a name may begin with '#' too.
  [[nodiscard]] bool is_remark(Cells cells) const {
    if (cells.front().starts_with('#') && (cells.size() == 1 || holds_numbers(header_.columns.front()))) return true;
    return std::ranges::equal(cells, header_.titles);
  }

  void check_length(Cells cells) const {
    const std::size_t shared = std::min(cells.size(), header_.columns.size());
    const bool too_long = !std::ranges::all_of(cells.subspan(shared), &std::string_view::empty);
    if (!too_long && std::ranges::none_of(std::span(header_.columns).subspan(shared), holds_numbers)) return;
    refuse(fmt::format("the row has {} cells, and the header {}{}", cells.size(), header_.columns.size(),
                       too_long && header_.separator == ','
                           ? "; with decimal commas, put semicolons between the cells or quotes around them"
                           : ""));
  }

  void read_row(Cells cells) {
    check_length(cells);
    const std::size_t slot = line_ - header_.rows.first_line;
    Ball& ball = table_.balls[slot];
    is_block_ = false;
    ball = import_.defaults;
    ball.mass = ball.density = std::nullopt;
    for (std::size_t index = 0; index < std::min(cells.size(), header_.columns.size()); ++index) {
      const Column column = header_.columns[index];
      title_ = header_.titles[index];
      if (column <= Column::y && cells[index].empty()) refuse(fmt::format("{} is empty", in_quotes(title_)));
      if (!cells[index].empty()) read_cell(column, cells[index], ball);
    }
    if (!ball.mass && !ball.density) {
      ball.mass = import_.defaults.mass;
      ball.density = import_.defaults.density;
    }
    if (is_block_) {
      blocks.push_back({line_, ball.position, ball.velocity});
    } else {
      table_.lines[slot] = line_;
    }
  }

  void read_cell(Column column, std::string_view cell, Ball& ball) {
    switch (column) {
      // clang-format off
      case Column::x: ball.position.x = number(cell); break;
      case Column::y: ball.position.y = number(cell); break;
      case Column::vx: ball.velocity.x = number(cell); break;
      case Column::vy: ball.velocity.y = number(cell); break;
      case Column::spin: ball.spin = number(cell); break;
      case Column::radius: ball.radius = number(cell); break;
      case Column::mass: ball.mass = number(cell); break;
      case Column::density: ball.density = number(cell); break;
      case Column::restitution: ball.restitution = number(cell); break;
      case Column::friction: ball.friction = number(cell); break;
      case Column::name: ball.name = name(cell); break;
      case Column::color: ball.color = color(cell); break;
      case Column::kind: is_block_ = says_block(cell); break;
      case Column::unused: check_label(cell); break;
        // clang-format on
    }
  }

  double number(std::string_view cell) {
    const std::optional<double> value = number_in(cell);
    if (!value) mismatch(cell, "a number, with no unit and no marks between thousands");
    for (const DecimalMark mark : {DecimalMark::point, DecimalMark::comma}) {
      Sighting& seen = marks[static_cast<std::size_t>(mark)];
      if (seen.certain || cell.find(mark == DecimalMark::point ? '.' : ',') == std::string_view::npos) continue;
      if (seen.line == 0) seen = {line_, std::string(cell)};
      seen.certain = !could_be_thousands(cell);
    }
    return *value;
  }

  /// A spreadsheet's row of sums would make one more ball.
  void check_label(std::string_view cell) const {
    constexpr std::array<std::string_view, 5> kLabels{"total", "totals", "grand total", "sum", "average"};
    if (cell.front() < 'A' || std::ranges::count(kLabels, lower_case(cell)) == 0) return;
    refuse(fmt::format("the row {} looks like one of totals, and not a ball: remove or rename it", in_quotes(cell)));
  }

  [[nodiscard]] std::string_view name(std::string_view cell) const {
    check_label(cell);
    if (!is_utf8(cell))
      refuse(fmt::format("the name {} is not in UTF-8: save the table as CSV UTF-8", in_quotes(cell)));
    return cell;
  }

  [[nodiscard]] Color color(std::string_view cell) const {
    const std::optional<Color> value = color_in(cell);
    if (!value) mismatch(cell, "#rrggbb");
    return *value;
  }

  [[nodiscard]] bool says_block(std::string_view cell) const {
    const std::string kind = lower_case(cell);
    if (kind != "ball" && kind != "block") mismatch(cell, "ball or block, or a place under ignore");
    return kind == "block";
  }

  [[noreturn]] void mismatch(std::string_view cell, std::string_view wanted) const {
    refuse(fmt::format("{} is {}, and needs {}", in_quotes(title_), in_quotes(cell), wanted));
  }
  [[noreturn]] void refuse(std::string cause) const { throw TableFault{line_, std::move(cause)}; }

  const Import& import_;
  const Header& header_;
  ImportedTable& table_;
  std::size_t line_ = 0;
  std::string_view title_;
  bool is_block_ = false;
};

/// Both marks were read as decimal ones. Refuses the table where that may have been wrong.
void check_marks(std::span<const PartReader> parts, std::optional<DecimalMark> stated, char separator) {
  std::array<Sighting, 2> marks;
  for (const PartReader& part : parts) {
    for (std::size_t mark = 0; mark < marks.size(); ++mark) {
      if (marks[mark].line == 0) marks[mark] = part.marks[mark];
      marks[mark].certain = marks[mark].certain || part.marks[mark].certain;
    }
  }
  const auto usual =
      static_cast<std::size_t>(stated.value_or(separator == ';' ? DecimalMark::comma : DecimalMark::point));
  const Sighting& expected = marks[usual];
  const Sighting& other = marks[1 - usual];
  const std::string_view word = usual == 0 ? "comma" : "point";
  if (other.line == 0) return;
  if (stated || expected.line != 0) {
    const std::string source = stated ? "the scene gives" : fmt::format("line {} has", expected.line);
    throw TableFault{other.line, fmt::format("{} has a {}, and {} the other decimal mark; a number may have no marks "
                                             "between thousands",
                                             in_quotes(other.first), word, source)};
  }
  if (other.certain) return;
  throw TableFault{other.line, fmt::format("the {0} in {1} may be a decimal mark or may set off thousands: give "
                                           "decimal = \"{0}\" under [[import]], or save the numbers without it",
                                           word, in_quotes(other.first))};
}

std::string read_text(const std::string& path) {
  const auto limit = static_cast<std::size_t>(memory_limit() / 4);
  std::error_code unsized;
  const bool too_large = std::filesystem::file_size(path, unsized) > limit && !unsized;
  std::string text = too_large ? std::string() : read_file(path, limit);
  if (too_large || text.size() > limit) {
    throw InputError(fmt::format("{}: is larger than the limit for a table, a quarter of this process's memory", path));
  }
  if (text.find('\0') != std::string::npos) {
    throw InputError(
        fmt::format("{}: is not text in UTF-8, and may be UTF-16 or a workbook: save it as CSV UTF-8", path));
  }
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

void close_gaps(ImportedTable& table) {
  std::size_t kept = 0;
  for (std::size_t slot = 0; slot < table.lines.size(); ++slot) {
    if (table.lines[slot] == 0) continue;
    if (kept != slot) table.balls[kept] = std::move(table.balls[slot]);
    table.lines[kept++] = table.lines[slot];
  }
  table.balls.resize(kept);
  table.lines.resize(kept);
}

void read_rows(const Import& import, const Header& header, ImportedTable& table) {
  const std::vector<Passage> parts = split_between_rows(header.rows);
  const std::size_t lines = parts.back().first_line - header.rows.first_line;
  if (lines * (sizeof(Ball) + kBytesPerBall) > static_cast<std::size_t>(memory_limit())) {
    throw TableFault{header.line, fmt::format("{} rows need more memory than this process may use", lines)};
  }
  table.balls.resize(lines);
  table.lines.resize(lines);
  std::vector<PartReader> readers(parts.size(), {import, header, table});
  for_each_index(parts.size(), [&](std::size_t part) {
    PartReader own = readers[part];  // Neighbours would share cache lines.
    own.read(parts[part]);
    std::tie(readers[part].fault, readers[part].marks, readers[part].blocks) =
        std::tie(own.fault, own.marks, own.blocks);
  });
  for (const PartReader& reader : readers) {
    if (reader.fault) throw TableFault{*reader.fault};
    table.blocks.insert(table.blocks.end(), reader.blocks.begin(), reader.blocks.end());
  }
  check_marks(readers, import.decimal, header.separator);
  close_gaps(table);
}

}  // namespace

ImportedTable read_table(const Import& import, const std::filesystem::path& folder) {
  ImportedTable table{.path = folder / import.file};
  const std::string text = read_text(table.path);
  constexpr std::string_view kByteOrderMark = "\ufeff";
  try {
    std::string_view unmarked = text;
    if (unmarked.starts_with(kByteOrderMark)) unmarked.remove_prefix(kByteOrderMark.size());
    const Header header = find_header(unmarked, import.ignore);
    read_rows(import, header, table);
    table.is_final_state = header.is_final_state();
    std::vector<std::string> unknown;
    for (const std::string& title : header.unknown) unknown.push_back(in_quotes(title));
    if (table.balls.empty() && table.blocks.empty()) {
      table.warning = fmt::format("{}:{}: there are no rows below the header", table.path, header.line);
    } else if (!unknown.empty()) {
      table.warning = fmt::format("{}:{}: unknown columns are left out; if that is right, give ignore = [{}]",
                                  table.path, header.line, fmt::join(unknown, ", "));
    }
  } catch (const TableFault& fault) {
    throw InputError(fmt::format("{}:{}: {}", table.path, fault.line, fault.cause));
  }
  return table;
}

}  // namespace carom
