#include "import/columns.hpp"

#include <fmt/format.h>

#include <array>
#include <cctype>

#include "import/spelling.hpp"

namespace carom {
namespace {

/// By Column.
constexpr auto kColumnNames = std::to_array<std::string_view>(
    {"x", "y",  "vx", "vy",  "spin",  "radius", "diameter", "mass", "density", "restitution", "friction",
     "z", "px", "py", "red", "green", "blue",   "frame",    "name", "color",   "kind"});
static_assert(kColumnNames.size() == static_cast<std::size_t>(Column::unused));

/// Any of these may tell frames apart, but may as well say something of each ball. The likeliest comes first.
constexpr auto kClockTitles = std::to_array<std::string_view>({"timestep", "step", "time", "t", "slice"});

Column column_named(std::string_view name) {
  return static_cast<Column>(std::ranges::find(kColumnNames, name) - kColumnNames.begin());
}

bool is_for_formats(Column column) { return column >= Column::z && column <= Column::blue; }
bool is_size(Column column) { return column == Column::radius || column == Column::diameter; }

std::string unit_of(std::string_view title) {
  const std::size_t open = title.find_first_of("([");
  if (open == std::string_view::npos) return {};
  std::string unit = lower_case(title.substr(open + 1, title.find_first_of(")]", open) - open - 1));
  std::erase(unit, ' ');
  return unit;
}

bool has_title(const Header& header, std::string_view name) {
  return std::ranges::any_of(header.titles, [name](const std::string& title) { return bare_title(title) == name; });
}

/// The title of the column that tells frames apart. A clock is that only if asked for, or in Carom's own frames.
std::string_view frame_title(const Header& header, const Import& import) {
  const auto is_there = [&](std::string_view name) { return has_title(header, name) && !is_ignored(import, name); };
  const bool is_caroms = std::ranges::all_of(std::array{"time", "name", "id", "kind", "spin"}, is_there);
  if (is_there("frame") || !(import.frame || is_caroms)) return "frame";
  const auto* clock = std::ranges::find_if(kClockTitles, is_there);
  return clock == kClockTitles.end() ? "frame" : *clock;
}

void assign_columns(Header& header, const Import& import) {
  const std::string_view frame = frame_title(header, import);
  const bool has_radius = has_title(header, "radius") && !is_ignored(import, "radius");
  for (const std::string& title : header.titles) {
    const std::string name = bare_title(title);
    const bool wanted = name == "x" || name == "y" || !is_ignored(import, name);
    Column column = name == frame ? Column::frame : column_named(name);
    if (!wanted || (column == Column::diameter && has_radius) ||
        (is_for_formats(column) && header.source == Header::Source::table)) {
      column = Column::unused;
    }
    if (column != Column::unused && header.has(column)) {
      throw TableFault{header.line, fmt::format("two columns are named {}", in_quotes(name))};
    }
    if (column == Column::unused && wanted && !name.empty() && name != "id") header.unknown.push_back(title);
    header.columns.push_back(column);
  }
}

/// Whether a table would be read wrongly without this column, if it was meant to have it.
bool is_missed(const Header& header, Column column) {
  if (is_size(column)) return !header.has(Column::radius) && !header.has(Column::diameter);
  return !header.has(column) && !is_for_formats(column) && column != Column::frame;
}

/// Refuses a title that is a slip or two away from that of a column which the table lacks.
void check_spelling(const Header& header, const std::string& title) {
  const std::string word = bare_title(title);
  for (const std::string_view name : kColumnNames) {
    if (name.size() < 4 || word.size() > 2 * name.size() || !is_missed(header, column_named(name))) continue;
    if (edit_distance(word, name) > name.size() / 3) continue;
    throw TableFault{
        header.line,
        fmt::format("unknown column {0}; did you mean \"{1}\"? If not, give ignore = [{0}] under [[import]]",
                    in_quotes(title), name)};
  }
}

/// Two letters are too few to go by slips alone. Refuses what looks like the other half of a velocity.
void check_velocity(const Header& header, const std::string& title) {
  if (header.has(Column::vx) == header.has(Column::vy)) return;
  const std::string_view missing = header.has(Column::vx) ? "vy" : "vx";
  const std::string word = bare_title(title);
  const bool is_slip = word.find('v') != std::string::npos && edit_distance(word, missing) <= 1;
  if (!is_slip && !(word.starts_with('v') && word.ends_with(missing.back()))) return;
  throw TableFault{header.line,
                   fmt::format("there is no column {}: is it the unknown column {}? If not, list that under ignore",
                               missing, in_quotes(title))};
}

void check_units(const Header& header) {
  const std::string* first = nullptr;
  for (std::size_t index = 0; index < header.columns.size(); ++index) {
    const Column column = header.columns[index];
    const std::string& title = header.titles[index];
    if ((column != Column::x && column != Column::y && !is_size(column)) || unit_of(title).empty()) continue;
    if (first == nullptr) first = &title;
    if (unit_of(title) == unit_of(*first)) continue;
    throw TableFault{header.line, fmt::format("the columns {} and {} are in different units, and Carom converts none",
                                              in_quotes(*first), in_quotes(title))};
  }
}

}  // namespace

bool Header::is_final_state() const {
  constexpr std::array kWritten{Column::vx, Column::vy, Column::radius, Column::mass, Column::spin};
  return has(source == Source::format ? Column::name : Column::kind) &&
         std::ranges::all_of(kWritten, [this](Column column) { return has(column); });
}

bool Header::has_trackpy_mass() const {
  constexpr std::array kBeside{"size", "ecc", "signal", "rawmass", "ep", "frame", "particle"};
  return has(Column::mass) &&
         std::ranges::count_if(kBeside, [this](const char* name) { return has_title(*this, name); }) >= 2;
}

void Header::retitle(const Import& import) {
  source = Source::scene;
  titles = import.columns;
}

std::string bare_title(std::string_view title) {
  std::string name = lower_case(title.substr(0, title.find_first_of("([")));
  std::erase_if(name, [](char letter) { return letter == ' ' || letter == '_' || letter == '#'; });
  return name == "colour" ? "color" : name;
}

bool is_ignored(const Import& import, std::string_view name) {
  if (name == "red" || name == "green" || name == "blue") {
    if (is_ignored(import, "color")) return true;
  }
  return std::ranges::any_of(import.ignore, [name](const std::string& title) { return bare_title(title) == name; });
}

void interpret(Header& header, const Import& import) {
  assign_columns(header, import);
  if (!header.has(Column::x) || !header.has(Column::y)) {
    throw TableFault{header.line, "no columns are named x and y: name them in columns under [[import]]"};
  }
  for (const std::string& title : header.unknown) {
    if (header.source == Header::Source::format) break;  // Programs do not misspell.
    check_spelling(header, title);
    check_velocity(header, title);
  }
  check_units(header);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

}  // namespace carom
