// LAMMPS's dumps of the styles atom and custom. A frame is a run of items, of which ATOMS is the last.
#include <fmt/format.h>

#include <array>

#include "base/plane.hpp"
#include "import/formats.hpp"
#include "import/frame_choice.hpp"
#include "import/spelling.hpp"

namespace carom {
namespace {

constexpr std::string_view kItem = "ITEM: ";

/// Coordinates as they are, unwrapped, as shares of the box, and both. The first that a dump has is taken.
constexpr auto kCoordinateEndings = std::to_array<std::string_view>({"", "u", "s", "su"});

struct DumpFrame {
  Header header;  ///< With LAMMPS's own titles.
  std::optional<FileBox> box;
  std::array<bool, 2> shrink_wrapped{};  ///< The lower side lies wherever the lowest atom is.
};

/// `heading` is as in "BOX BOUNDS xy xz yz pp ff pp". The oldest dumps give no kinds of side.
void take_box(Passage& text, std::string_view heading, DumpFrame& frame) {
  const std::vector<std::string_view> words = words_in(heading);
  if (std::ranges::count(words, "abc") > 0) {
    throw TableFault{text.first_line - 1, "the box is a general triclinic one, and Carom's boxes are rectangles"};
  }
  FileBox& box = frame.box.emplace();
  for (int axis = 0; axis < 2; ++axis) {
    const std::size_t line = text.first_line;
    const std::vector<double> bounds = numbers_in(take_line(text));
    if (bounds.size() < 2) throw TableFault{line, "the two bounds of the box should be here"};
    along(box.corner, axis) = bounds[0];
    along(box.size, axis) = bounds[1] - bounds[0];
    const std::string_view sides = words.size() >= 5 ? words[words.size() - 3 + axis] : "";
    box.periodic[axis] = sides == "pp";
    frame.shrink_wrapped[axis] = sides.starts_with('s');
    box.tilted = box.tilted || (bounds.size() > 2 && bounds[2] != 0);
  }
  take_line(text);
}

DumpFrame take_dump_frame(Passage& text) {
  DumpFrame frame{{.separator = kBareWords, .source = Header::Source::format}};
  Header& header = frame.header;
  while (true) {
    header.line = text.first_line;
    if (text.text.empty()) throw TableFault{header.line - 1, "the dump ends before the ITEM: ATOMS of its last frame"};
    std::string_view item = take_line(text);
    if (!item.starts_with(kItem)) {
      throw TableFault{header.line, fmt::format("an ITEM: of the dump should be here, and not {}", in_quotes(item))};
    }
    item.remove_prefix(kItem.size());
    if (item.starts_with("ATOMS")) {
      const std::vector<std::string_view> words = words_in(item);
      header.titles.assign(words.begin() + 1, words.end());
      break;
    }
    if (item.starts_with("BOX BOUNDS")) {
      take_box(text, item, frame);
    } else if (item.starts_with("NUMBER OF ATOMS")) {
      header.row_count = count_in(take_line(text));
    } else {
      while (!text.text.empty() && !text.text.starts_with(kItem)) take_line(text);
    }
  }
  if (!header.row_count) throw TableFault{header.line, "no ITEM: NUMBER OF ATOMS says how many rows follow"};
  header.rows = take_lines(text, *header.row_count);
  return frame;
}

/// Puts Carom's titles in place of LAMMPS's, and none for all that means nothing here. Returns the axes on which
/// coordinates are shares of the box.
std::array<bool, 2> translate_titles(std::vector<std::string>& titles) {
  constexpr auto kSame = std::to_array<std::string_view>({"vx", "vy", "radius", "diameter", "mass"});
  std::vector<std::string> ours(titles.size());
  const bool has_radius = std::ranges::count(titles, "radius") > 0;
  for (std::size_t index = 0; index < titles.size(); ++index) {
    if (std::ranges::count(kSame, titles[index]) > 0) ours[index] = titles[index];
    if (titles[index] == "omegaz") ours[index] = "spin";
    if (titles[index] == "diameter" && has_radius) ours[index].clear();
  }
  std::array<bool, 3> in_shares{};
  for (std::size_t axis = 0; axis < in_shares.size(); ++axis) {
    const std::string name(1, "xyz"[axis]);
    for (const std::string_view ending : kCoordinateEndings) {
      const auto found = std::ranges::find(titles, name + std::string(ending));
      if (found == titles.end()) continue;
      ours[found - titles.begin()] = name;
      in_shares[axis] = ending.starts_with('s');
      break;
    }
  }
  titles = std::move(ours);
  return {in_shares[0], in_shares[1]};
}

void measure_in_box(Header& header, const std::optional<FileBox>& box, int axis) {
  if (!box || box->tilted) {
    throw TableFault{header.line, "xs and ys are shares of the box, which is tilted or not given: dump x and y"};
  }
  along(header.origin, axis) = along(box->corner, axis);
  along(header.unit, axis) = along(box->size, axis);
}

}  // namespace

bool is_lammps_dump(std::string_view text) {
  Passage passage{text};
  skip_empty_lines(passage);
  const std::string_view first = take_line(passage);
  return first == "ITEM: TIMESTEP" || first == "ITEM: TIME" || first == "ITEM: UNITS";
}

Header lammps_header(std::string_view text, const Import& import, ImportedTable& table) {
  Passage chosen = choose_frame(import, {text}, [](Passage& rest) { take_dump_frame(rest); });
  DumpFrame frame = take_dump_frame(chosen);
  const std::vector<std::string> own_titles = frame.header.titles;
  std::array<bool, 2> in_shares = translate_titles(frame.header.titles);
  if (!import.columns.empty()) frame.header.retitle(import);
  for (int axis = 0; axis < 2; ++axis) {
    if (!import.columns.empty()) {
      const auto place = static_cast<std::size_t>(std::ranges::find(import.columns, axis == 0 ? "x" : "y", bare_title) -
                                                  import.columns.begin());
      in_shares[axis] = place < own_titles.size() && own_titles[place].starts_with(axis == 0 ? "xs" : "ys");
    }
    if (in_shares[axis]) measure_in_box(frame.header, frame.box, axis);
    if (frame.shrink_wrapped[axis]) along(frame.box->corner, axis) = 0;
  }
  table.box = frame.box;
  return frame.header;
}

}  // namespace carom
