// XYZ files. A frame is a count, a comment and that many rows. In extended XYZ, the comment has keys that give the
// columns and the box.
#include <fmt/format.h>

#include <array>

#include "base/plane.hpp"
#include "import/formats.hpp"
#include "import/frame_choice.hpp"
#include "import/spelling.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostPropertyColumns = 10'000;

struct KnownProperty {
  std::string_view name;
  std::array<std::string_view, 3> titles;
};

/// As ASE, OVITO and libAtoms name them. Any other property of one column is read by its own name.
constexpr auto kProperties = std::to_array<KnownProperty>({{"pos", {"x", "y", "z"}},
                                                           {"positions", {"x", "y", "z"}},
                                                           {"velo", {"vx", "vy"}},
                                                           {"vel", {"vx", "vy"}},
                                                           {"velocity", {"vx", "vy"}},
                                                           {"velocities", {"vx", "vy"}},
                                                           {"momenta", {"px", "py"}},
                                                           {"masses", {"mass"}},
                                                           {"radii", {"radius"}},
                                                           {"color", {"red", "green", "blue"}},
                                                           {"species"},
                                                           {"type"},
                                                           {"z"},  // The atomic number.
                                                           {"force"},
                                                           {"forces"}});

/// The value of `key=value` or `key="several values"` in a comment. Keys are blind to letter case.
std::optional<std::string_view> value_of(std::string_view comment, std::string_view key) {
  const auto skip_blanks = [&] { comment.remove_prefix(std::min(comment.find_first_not_of(" \t"), comment.size())); };
  const auto take_word = [&](std::string_view ends) {
    skip_blanks();
    const bool quoted = comment.starts_with('"');
    if (quoted) comment.remove_prefix(1);
    const std::string_view word = comment.substr(0, comment.find_first_of(quoted ? "\"" : ends));
    comment.remove_prefix(std::min(word.size() + (quoted ? 1 : 0), comment.size()));
    skip_blanks();
    return word;
  };
  while (!comment.empty()) {
    const std::string_view name = take_word(" \t=");
    if (!comment.starts_with('=')) continue;
    comment.remove_prefix(1);
    const std::string_view value = take_word(" \t");
    if (lower_case(name) == key) return value;
  }
  return std::nullopt;
}

/// `properties` is as in "species:S:1:pos:R:3": a name, a type and a number of columns for each.
std::vector<std::string> titles_of(std::string_view properties, const Import& import, std::size_t line) {
  const std::vector<std::string_view> parts = words_in(properties, ":");
  std::vector<std::string> titles;
  for (std::size_t part = 0; part < parts.size(); part += 3) {
    const std::optional<std::size_t> count = part + 2 < parts.size() ? count_in(parts[part + 2]) : std::nullopt;
    if (!count || *count == 0 || *count > kMostPropertyColumns - titles.size()) {
      throw TableFault{line, fmt::format("Properties needs a name, a type and a count for {}", in_quotes(parts[part]))};
    }
    const std::size_t first = titles.size();
    titles.resize(first + *count);
    const std::string name = lower_case(parts[part]);
    if (is_ignored(import, bare_title(name))) continue;
    const auto* known = std::ranges::find(kProperties, name, &KnownProperty::name);
    if (known == kProperties.end() || (name == "color" && *count == 1)) {
      titles[first] = parts[part];
    } else {
      std::ranges::copy(std::span(known->titles).first(std::min(*count, known->titles.size())), &titles[first]);
    }
  }
  if (std::ranges::count(titles, "vx") > 0) {
    std::ranges::replace_if(
        titles, [](const std::string& title) { return title == "px" || title == "py"; }, "");
  }
  return titles;
}

/// A plain file's rows begin with a species, unless its comment is a header.
void title_plain_rows(Header& header, std::string_view comment) {
  Passage rows = header.rows;
  const std::vector<std::string_view> first = words_in(take_line(rows));
  if (const auto own = titled_header(comment); own && own->titles.size() == first.size()) {
    header.titles = own->titles;
    return;
  }
  if (!first.empty() && (first.size() < 3 || (first.size() == 3 && number_in(first[0])))) {
    throw TableFault{header.rows.first_line, "the row is not a species, x, y and z: give columns under [[import]]"};
  }
  header.titles = {"", "x", "y", "z"};
  if (first.size() == 3) header.titles.pop_back();
  while (header.titles.size() < first.size())
    header.titles.push_back(fmt::format("column {}", header.titles.size() + 1));
}

std::optional<FileBox> box_in(std::string_view comment, std::size_t line) {
  const std::optional<std::string_view> lattice = value_of(comment, "lattice");
  if (!lattice) return std::nullopt;
  const std::vector<double> edges = numbers_in(*lattice);
  const std::vector<double> corner = numbers_in(value_of(comment, "origin").value_or("0 0 0"));
  const std::vector<std::string_view> periodic = words_in(value_of(comment, "pbc").value_or("T T T"));
  if (edges.size() != 9 || corner.size() != 3 || periodic.size() != 3) {
    throw TableFault{line, "Lattice needs nine numbers, Origin three, and pbc three of T or F"};
  }
  const auto is_true = [](std::string_view word) { return word.find_first_of("Tt1") == 0; };
  return FileBox{{corner[0], corner[1]},
                 {edges[0], edges[4]},
                 {is_true(periodic[0]), is_true(periodic[1])},
                 edges[1] != 0 || edges[3] != 0};
}

struct XyzFrame {
  std::string_view comment;
  Header header;
};

XyzFrame take_xyz_frame(Passage& text) {
  const std::size_t line = text.first_line;
  const std::string_view first = take_line(text);
  const std::optional<std::size_t> count = count_in(first);
  if (!count) {
    throw TableFault{line, fmt::format("a frame of XYZ should begin here with its count, not {}", in_quotes(first))};
  }
  const std::string_view comment = take_line(text);
  return {comment,
          {.line = line + 1,
           .separator = kBareWords,
           .source = Header::Source::format,
           .rows = take_lines(text, *count),
           .row_count = count}};
}

}  // namespace

bool is_xyz(std::string_view text, const Import& import) {
  Passage passage{text};
  skip_empty_lines(passage);
  if (!count_in(take_line(passage))) return false;
  const std::string_view comment = take_line(passage);
  if (value_of(comment, "properties") || value_of(comment, "lattice")) return true;
  // A table may have a lone number above it too.
  if (lower_case(import.file).ends_with("xyz")) return true;
  return import.columns.empty() && !titled_header(text);
}

Header xyz_header(std::string_view text, const Import& import, ImportedTable& table) {
  Passage chosen = choose_frame(import, {text}, [](Passage& rest) { take_xyz_frame(rest); });
  auto [comment, header] = take_xyz_frame(chosen);
  table.box = box_in(comment, header.line);
  if (!import.columns.empty()) {
    header.retitle(import);
  } else if (const std::optional<std::string_view> properties = value_of(comment, "properties")) {
    header.titles = titles_of(*properties, import, header.line);
  } else {
    title_plain_rows(header, comment);
  }
  return header;
}

}  // namespace carom
