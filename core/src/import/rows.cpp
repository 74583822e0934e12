#include "import/rows.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <set>
#include <tuple>

#include "base/plane.hpp"
#include "import/frame_choice.hpp"
#include "import/spelling.hpp"
#include "model/limits.hpp"
#include "parallel/tasks.hpp"

namespace carom {
namespace {

/// In radii. Balls whose z differs by less are in one plane.
constexpr double kFlatness = 1e-6;

/// The numbers of each line that are no part of a ball. A list is empty if the table lacks its column.
struct Asides {
  std::vector<double> depths;
  std::vector<double> frames;
};

/// The numbers that have one decimal mark in them.
struct Sighting {
  std::size_t line = 0;  ///< Of the first, or 0.
  std::string first;
  bool certain = false;  ///< In one of them it cannot set off thousands.
};

/// Reads the rows of one part of a table, each into the slot of its line.
class PartReader {
 public:
  PartReader(const Import& import, const Header& header, ImportedTable& table, Asides& asides)
      : import_(import),
        header_(header),
        table_(table),
        asides_(asides),
        has_momenta_(header.has(Column::px) || header.has(Column::py)) {}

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
    if (opens_comment(cells.front()) && (cells.size() == 1 || holds_numbers(header_.columns.front()))) return true;
    return std::ranges::equal(cells, header_.titles);
  }

  void check_length(Cells cells) const {
    const std::size_t shared = std::min(cells.size(), header_.columns.size());
    const bool too_long = !std::ranges::all_of(cells.subspan(shared), &std::string_view::empty);
    // Between blanks, no empty cell shows which title has none. Only a known text at the end can be the one.
    const bool is_blank = header_.separator == ' ' || header_.separator == kBareWords;
    const auto may_lack = [&](Column column) {
      return !holds_numbers(column) && (!is_blank || (column != Column::unused && header_.unknown.empty()));
    };
    const auto lacking = std::span(header_.columns).subspan(shared);
    if (!too_long && std::ranges::all_of(lacking, may_lack)) return;
    refuse(fmt::format("the row has {} cells, and the header {}{}", cells.size(), header_.columns.size(),
                       too_long && header_.separator == ','
                           ? "; with decimal commas, put semicolons between the cells or quotes around them"
                           : ""));
  }

  [[nodiscard]] std::size_t slot() const { return line_ - header_.rows.first_line; }

  void read_row(Cells cells) {
    check_length(cells);
    Ball& ball = table_.balls[slot()];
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
    if (has_momenta_) ball.velocity = ball.velocity / mass_for_momentum(ball);
    if (is_block_) {
      blocks.push_back({line_, ball.position, ball.velocity});
    } else {
      table_.lines[slot()] = line_;
    }
  }

  void read_cell(Column column, std::string_view cell, Ball& ball) {
    switch (column) {
      // clang-format off
      case Column::x: ball.position.x = coordinate(cell, 0); break;
      case Column::y: ball.position.y = coordinate(cell, 1); break;
      case Column::vx: case Column::px: ball.velocity.x = number(cell); break;
      case Column::vy: case Column::py: ball.velocity.y = number(cell); break;
      case Column::spin: ball.spin = number(cell); break;
      case Column::radius: ball.radius = number(cell); break;
      case Column::diameter: ball.radius = number(cell) / 2; break;
      case Column::mass: ball.mass = number(cell); break;
      case Column::density: ball.density = number(cell); break;
      case Column::restitution: ball.restitution = number(cell); break;
      case Column::friction: ball.friction = number(cell); break;
      case Column::z: asides_.depths[slot()] = finite_number(cell); break;
      case Column::red: set_channel(ball, 16, cell); break;
      case Column::green: set_channel(ball, 8, cell); break;
      case Column::blue: set_channel(ball, 0, cell); break;
      case Column::frame: asides_.frames[slot()] = finite_number(cell); break;
      case Column::name: read_name(cell, ball); break;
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

  double finite_number(std::string_view cell) {
    const std::optional<double> value = number_in(cell);
    if (!value || !std::isfinite(*value)) mismatch(cell, "a number, or a place under ignore");
    return *value;
  }

  double coordinate(std::string_view cell, int axis) {
    const double value = along(header_.unit, axis) * number(cell);
    return header_.origin == Vec2{} ? value : along(header_.origin, axis) + value;  // Adding 0 would change -0.
  }

  /// ASE leaves out the masses of the elements, which Carom does not know.
  [[nodiscard]] double mass_for_momentum(const Ball& ball) const {
    if (!ball.mass)
      refuse("the row has a momentum and no mass: give mass, or ignore = [\"momenta\"], under [[import]]");
    return *ball.mass;
  }

  void set_channel(Ball& ball, unsigned shift, std::string_view cell) {
    const double share = number(cell);
    if (!(share >= 0 && share <= 1)) mismatch(cell, "a number from 0 to 1");
    ball.color = (ball.color.value_or(0) & ~(255U << shift)) | static_cast<Color>(std::lround(255 * share)) << shift;
  }

  /// A spreadsheet's row of sums would make one more ball.
  void check_label(std::string_view cell) const {
    constexpr std::array<std::string_view, 5> kLabels{"total", "totals", "grand total", "sum", "average"};
    if (cell.front() < 'A' || header_.source == Header::Source::format ||
        std::ranges::count(kLabels, lower_case(cell)) == 0)
      return;
    refuse(fmt::format("the row {} looks like one of totals, and not a ball: remove or rename it", in_quotes(cell)));
  }

  void read_name(std::string_view cell, Ball& ball) {
    // Carom's XYZ files give a body that has no name its kind.
    if (header_.source == Header::Source::format && (cell == "ball" || cell == "block")) {
      if (!header_.has(Column::kind)) is_block_ = cell == "block";
      return;
    }
    check_label(cell);
    if (!is_utf8(cell))
      refuse(fmt::format("the name {} is not in UTF-8: save the table as CSV UTF-8", in_quotes(cell)));
    ball.name = cell;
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
  Asides& asides_;
  bool has_momenta_;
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

/// Drops the rows of all frames but one. Frames count in the order of their numbers, since rows may be in any.
void keep_one_frame(const Import& import, const Header& header, std::span<const double> frames, ImportedTable& table) {
  const auto frame_of = [&](std::size_t line) { return frames[line - header.rows.first_line]; };
  std::set<double> numbers;
  for (const std::size_t line : table.lines) {
    if (line != 0) numbers.insert(frame_of(line));
  }
  for (const ImportedTable::BlockRow& block : table.blocks) numbers.insert(frame_of(block.line));
  if (numbers.empty()) return;
  const std::size_t place = choose_frame(import, numbers.size());
  const double chosen = *std::next(numbers.begin(), static_cast<std::ptrdiff_t>(place));
  for (std::size_t& line : table.lines) {
    if (line != 0 && frame_of(line) != chosen) line = 0;
  }
  std::erase_if(table.blocks, [&](const ImportedTable::BlockRow& block) { return frame_of(block.line) != chosen; });
  const std::string& title = header.titles[std::ranges::find(header.columns, Column::frame) - header.columns.begin()];
  if (import.frame > 0 && chosen != static_cast<double>(place) && numbers.contains(static_cast<double>(place))) {
    table.warn(header.line, fmt::format("frame = {} counts from 0, and so takes the rows in which {} is {}", place,
                                        in_quotes(title), chosen));
  }
}

void check_count(const Header& header, const ImportedTable& table) {
  const std::size_t rows = table.lines.size() - std::ranges::count(table.lines, 0U) + table.blocks.size();
  if (!header.row_count || rows == *header.row_count) return;
  throw TableFault{header.line, fmt::format("the frame has {} rows, and says that it has {}", rows, *header.row_count)};
}

}  // namespace

void read_rows(const Import& import, const Header& header, ImportedTable& table) {
  const std::vector<Passage> parts = split_between_rows(header.rows);
  const std::size_t lines = parts.back().first_line - header.rows.first_line;
  check_room(lines, header.line);
  table.balls.resize(lines);
  table.lines.resize(lines);
  Asides asides{std::vector<double>(header.has(Column::z) ? lines : 0),
                std::vector<double>(header.has(Column::frame) ? lines : 0)};
  std::vector<PartReader> readers(parts.size(), {import, header, table, asides});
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
  check_count(header, table);
  if (header.has(Column::frame)) keep_one_frame(import, header, asides.frames, table);
  if (header.has(Column::z)) check_plane(table, [&](std::size_t row) { return asides.depths[row]; });
  close_gaps(table);
}

void check_room(std::size_t rows, std::size_t line) {
  if (rows <= static_cast<std::size_t>(memory_limit()) / (sizeof(Ball) + kBytesPerBall)) return;
  throw TableFault{line, fmt::format("{} rows need more memory than this process may use", rows)};
}

void check_plane(const ImportedTable& table, const std::function<double(std::size_t)>& z_of) {
  std::optional<std::size_t> first;
  for (std::size_t row = 0; row < table.lines.size(); ++row) {
    if (table.lines[row] == 0) continue;
    if (!first) first = row;
    if (std::abs(z_of(row) - z_of(*first)) <= kFlatness * std::abs(table.balls[row].radius)) continue;
    throw TableFault{table.lines[row],
                     fmt::format("z is {}, and {} for the first ball, so the balls are not in one plane. To flatten "
                                 "them, give ignore = [\"z\"] under [[import]]; if this is no z, give columns",
                                 z_of(row), z_of(*first))};
  }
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

}  // namespace carom
