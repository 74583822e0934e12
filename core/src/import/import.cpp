#include "import/import.hpp"

#include <fmt/ranges.h>

#include <carom/errors.hpp>

#include "base/plane.hpp"
#include "gsd/file.hpp"
#include "import/formats.hpp"
#include "import/frame_choice.hpp"
#include "import/rows.hpp"
#include "import/spelling.hpp"
#include "model/limits.hpp"
#include "system/read_file.hpp"

namespace carom {
namespace {

/// Two lengths of a box are the same within this share, as when one was kept as a float or typed with six digits.
constexpr double kSameLength = 1e-5;

std::string read_text(const std::string& path) {
  const auto limit = static_cast<std::size_t>(memory_limit() / 4);
  std::error_code unsized;
  const bool too_large = std::filesystem::file_size(path, unsized) > limit && !unsized;
  std::string text = too_large ? std::string() : read_file(path, limit);
  if (too_large || text.size() > limit) {
    throw InputError(fmt::format("{}: is larger than the limit for a table, a quarter of this process's memory", path));
  }
  if (text.find('\0') != std::string::npos) {
    throw InputError(fmt::format(
        "{}: is not text in UTF-8, and may be UTF-16, a workbook or packed: unpack it, or save it as CSV UTF-8", path));
  }
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

Header find_header(std::string_view text, const Import& import, ImportedTable& table) {
  constexpr std::string_view kByteOrderMark = "\ufeff";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (is_lammps_dump(text)) return lammps_header(text, import, table);
  if (is_xyz(text, import)) return xyz_header(text, import, table);
  return table_header(text, import, table);
}

void warn_of_columns(const Header& header, ImportedTable& table) {
  if (table.balls.empty() && table.blocks.empty()) return table.warn(header.line, "there are no rows below the header");
  if (header.has_trackpy_mass()) {
    table.warn(header.line,
               "mass is taken as each ball's mass, but in trackpy's tables it is a brightness: if this is one, give "
               "ignore = [\"mass\"]");
  }
  std::vector<std::string> unknown(header.unknown.size());
  std::ranges::transform(header.unknown, unknown.begin(), in_quotes);
  if (unknown.empty()) return;
  table.warn(header.line, fmt::format("unknown columns are left out; if that is right, give ignore = [{}]",
                                      fmt::join(unknown, ", ")));
}

void read_text_table(const Import& import, ImportedTable& table) {
  const std::string text = read_text(table.path);
  Header header = find_header(text, import, table);
  interpret(header, import);
  // Nothing tells frames apart, so there is one.
  if (!header.row_count && !header.has(Column::frame)) choose_frame(import, 1);
  read_rows(import, header, table);
  table.is_final_state = header.is_final_state();
  warn_of_columns(header, table);
}

void move_into_box(ImportedTable& table, const FileBox& box, Vec2 size, std::array<bool, 2> periodic) {
  if (box.tilted) throw TableFault{0, "its box is tilted, and the scene's is a rectangle"};
  for (Ball& ball : table.balls) ball.position -= box.corner;
  for (ImportedTable::BlockRow& block : table.blocks) block.position -= box.corner;
  for (int axis = 0; axis < 2; ++axis) {
    const double difference = std::abs(along(box.size - size, axis));
    if (!box.periodic[axis] || !periodic[axis] || difference <= kSameLength * along(size, axis)) continue;
    return table.warn(0, fmt::format("its periodic box has the size [{}, {}], and the scene's [{}, {}]", box.size.x,
                                     box.size.y, size.x, size.y));
  }
}

}  // namespace

void ImportedTable::warn(std::size_t line, std::string_view remark) {
  warnings.push_back(fmt::format("{}: {}", place(line), remark));
}

ImportedTable read_table(const Import& import, const std::filesystem::path& folder, const WorldSettings& world) {
  ImportedTable table{.path = folder / import.file};
  try {
    is_gsd_file(table.path) ? read_gsd(import, table) : read_text_table(import, table);
    if (table.box && world.size) move_into_box(table, *table.box, *world.size, world.periodic);
  } catch (const TableFault& fault) {
    throw InputError(fmt::format("{}: {}", table.place(fault.line), fault.cause));
  }
  return table;
}

}  // namespace carom
