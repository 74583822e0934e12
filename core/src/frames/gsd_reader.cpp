#include "frames/gsd_reader.hpp"

#include <fmt/format.h>

#include <numeric>

namespace carom::frames {
namespace {

/// A frame that has none of these has the setting of the first frame.
constexpr std::array kSettingChunks{"particles/N", "particles/diameter", "particles/mass", "particles/typeid"};

template <class RowOf>
auto map_rows(const Table& table, const RowOf& row_of) {
  std::vector<std::invoke_result_t<RowOf, std::span<const double>>> items;
  items.reserve(table.rows);
  for (std::size_t row = 0; row < table.rows; ++row) {
    items.push_back(row_of(std::span(table.values).subspan(row * table.columns, table.columns)));
  }
  return items;
}

std::string text_of(std::span<const double> bytes) {
  std::string text;
  for (const double byte : std::span(bytes.begin(), std::ranges::find(bytes, 0.0))) {
    text.push_back(static_cast<char>(std::lround(byte)));
  }
  return text;
}

Circle circle_of(std::span<const double> row) { return {{row[0], row[1]}, row[2]}; }

}  // namespace

GsdReader::GsdReader(const std::filesystem::path& path) : file_(path) {
  if (size() == 0) file_.refuse("it holds no frames");
  if (number(0, "configuration/dimensions") != 2) file_.refuse("it is not two-dimensional");
  first_setting_ = std::make_shared<Setting>(Setting{scenery(0), cast(0)});
}

/// A chunk that a frame lacks is that of the first frame.
Table GsdReader::table(std::size_t index, std::string_view name, std::size_t least_columns) {
  Table found = file_.read(file_.has(index, name) ? index : 0, name);
  if (found.rows > 0 && found.columns < least_columns) file_.refuse(fmt::format("{} has too few columns", name));
  return found;
}

std::optional<double> GsdReader::number(std::size_t index, std::string_view name) {
  const Table found = table(index, name);
  return found.rows > 0 ? std::optional(found.values[0]) : std::nullopt;
}

std::optional<Vec2> GsdReader::point(std::size_t index, std::string_view name) {
  const Table found = table(index, name);
  return found.values.size() >= 2 ? std::optional(Vec2{found.values[0], found.values[1]}) : std::nullopt;
}

std::vector<Vec2> GsdReader::points(std::size_t index, std::string_view name, std::size_t count) {
  const Table found = table(index, name, 2);
  if (found.rows != count) return std::vector<Vec2>(count);
  return map_rows(found, [](std::span<const double> row) { return Vec2{row[0], row[1]}; });
}

template <class Value>
std::vector<Value> GsdReader::column(std::size_t index, std::string_view name, std::size_t count, Value fallback) {
  const Table found = table(index, name);
  if (found.rows != count) return std::vector<Value>(count, fallback);
  return map_rows(found, [](std::span<const double> row) {
    return static_cast<Value>(std::is_integral_v<Value> ? static_cast<double>(std::llround(row[0])) : row[0]);
  });
}

Scenery GsdReader::scenery(std::size_t index) {
  Scenery scenery;
  scenery.title = text_of(table(index, "carom/title").values);
  // Other programs' files have no log of ours, and their boxes are periodic.
  const Vec2 size = point(index, "log/size").value_or(point(index, "configuration/box").value_or(Vec2{1, 1}));
  const Vec2 periodic = point(index, "log/periodic").value_or(Vec2{1, 1});
  if (size.x > 0 && size.y > 0) {
    scenery.size = size;
    scenery.periodic = {periodic.x != 0, periodic.y != 0};
  }
  scenery.gravity = point(index, "log/gravity").value_or(Vec2{});
  scenery.walls = map_rows(table(index, "log/walls", 5), [](std::span<const double> row) {
    return Segment{{row[0], row[1]}, {row[2], row[3]}, row[4]};
  });
  scenery.pegs = map_rows(table(index, "log/pegs", 3), circle_of);
  scenery.rings = map_rows(table(index, "log/rings", 3), circle_of);
  return scenery;
}

Cast GsdReader::cast(std::size_t index) {
  const std::size_t count = table(index, "particles/position").rows;
  if (number(index, "particles/N").value_or(0) != static_cast<double>(count)) {
    file_.refuse(fmt::format("frame {} lacks a position for each body", index));
  }
  Cast cast{.ids = column(index, "log/particles/id", count, -1),
            .radii = column(index, "particles/diameter", count, 1.0),
            .masses = column(index, "particles/mass", count, 1.0),
            .colors = column(index, "log/particles/color", count, kNoColor),
            .type_ids = column(index, "particles/typeid", count, 0U),
            .types = map_rows(table(index, "particles/types"), [](auto row) { return BodyType{text_of(row)}; })};
  if (count > 0 && cast.ids[0] < 0) std::iota(cast.ids.begin(), cast.ids.end(), 0);
  for (double& radius : cast.radii) radius /= 2;
  cast.blocks = map_rows(table(index, "log/blocks", 4), [&](std::span<const double> row) {
    if (!(row[0] >= 0 && row[0] < static_cast<double>(count)))
      file_.refuse("log/blocks names a body that is not there");
    return BlockShape{static_cast<std::size_t>(row[0]), {row[1], row[2]}, row[3] != 0};
  });
  for (const BlockShape& block : cast.blocks) cast.radii[block.row] = 0;
  return cast;
}

double GsdReader::time(std::size_t index) {
  return number(index, file_.has(0, "log/time") ? "log/time" : "configuration/step").value_or(0);
}

Frame GsdReader::frame(std::size_t index) {
  const auto is_here = [&](std::string_view name) { return file_.has(index, name); };
  const bool has_own_setting = index > 0 && std::ranges::any_of(kSettingChunks, is_here);
  Frame frame{
      .setting = has_own_setting ? std::make_shared<Setting>(Setting{scenery(index), cast(index)}) : first_setting_,
      .number = static_cast<std::uint64_t>(std::llround(number(index, "configuration/step").value_or(0))),
      .time = time(index)};
  if (const std::optional<double> kinetic_energy = number(index, "log/kinetic_energy")) {
    frame.totals = {.collisions = std::llround(number(index, "log/collisions").value_or(0)),
                    .kinetic_energy = *kinetic_energy,
                    .potential_energy = number(index, "log/potential_energy").value_or(0),
                    .momentum = point(index, "log/momentum").value_or(Vec2{})};
  }
  const std::size_t count = frame.cast().size();
  if (is_here("carom/position")) {
    frame.positions = points(index, "carom/position", count);
  } else {
    const Vec2 origin = point(index, "log/origin").value_or(frame.scenery().size.value_or(Vec2{}) / 2);
    frame.positions = points(index, "particles/position", count);
    for (Vec2& position : frame.positions) position += origin;
  }
  frame.velocities = points(index, "particles/velocity", count);
  frame.spins = column(index, "log/particles/spin", count, 0.0);
  return frame;
}

}  // namespace carom::frames
