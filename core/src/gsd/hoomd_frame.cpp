#include "gsd/hoomd_frame.hpp"

#include <fmt/format.h>

#include <charconv>

namespace carom {
namespace {

/// The value of a key in the JSON of a shape, without quotes: {"type": "Sphere", "diameter": 2.0}.
std::string_view shape_value(std::string_view shape, std::string_view key) {
  const std::size_t colon = shape.find(':', shape.find(fmt::format("\"{}\"", key)));
  const std::size_t start = shape.find_first_not_of(": \t\r\n\"", colon);
  if (start == std::string_view::npos) return {};
  return shape.substr(start, shape.find_first_of(" \t\r\n\",}", start) - start);
}

std::optional<double> sphere_diameter(std::string_view shape) {
  const std::string_view text = shape_value(shape, "diameter");
  double diameter = 0;
  const bool is_number = std::from_chars(text.begin(), text.end(), diameter).ec == std::errc();
  return is_number && shape_value(shape, "type") == "Sphere" ? std::optional(diameter) : std::nullopt;
}

std::vector<double> first_column(const GsdChunk& chunk) {
  std::vector<double> values(chunk.rows);
  for (std::size_t row = 0; row < chunk.rows; ++row) values[row] = chunk.at(row);
  return values;
}

}  // namespace

GsdChunk HoomdFrame::chunk(std::string_view name, std::size_t least_columns) const {
  GsdChunk found = file_.read(file_.has(index_, name) ? index_ : 0, name);
  if (found.rows > 0 && found.columns < least_columns) file_.refuse(fmt::format("{} has too few columns", name));
  return found;
}

std::optional<GsdChunk> HoomdFrame::per_particle(std::string_view name, std::size_t least_columns) const {
  GsdChunk found = chunk(name, least_columns);
  if (found.rows > 0 && found.rows == count()) return found;
  if (found.rows == 0 || !file_.has(index_, name)) return std::nullopt;
  file_.refuse(fmt::format("in frame {}, {} does not have a row for each body", index_, name));
}

GsdChunk HoomdFrame::log_table(std::string_view name, std::size_t least_columns) const {
  GsdChunk table = chunk(name, least_columns);
  const std::span values(table.values);
  if (table.rows == 2 && std::ranges::equal(values.first(table.columns), values.last(table.columns))) {
    table.rows = 1;
    table.values.resize(table.columns);
  }
  return table;
}

std::optional<double> HoomdFrame::number(std::string_view name) const {
  const GsdChunk found = chunk(name);
  return found.rows > 0 ? std::optional(found.values[0]) : std::nullopt;
}

std::optional<Vec2> HoomdFrame::point(std::string_view name) const {
  const GsdChunk found = chunk(name);
  return found.values.size() >= 2 ? std::optional(Vec2{found.values[0], found.values[1]}) : std::nullopt;
}

bool HoomdFrame::is_tilted() const {
  const std::vector<double> box = chunk("configuration/box").values;
  return box.size() > 3 && box[3] != 0;
}

std::size_t HoomdFrame::count() const {
  const double count = number("particles/N").value_or(0);
  // Writers leave out positions that are all zero, as a lone particle's may be.
  if (count == 0 || count == 1) return static_cast<std::size_t>(count);
  const std::size_t rows = file_.rows(file_.has(index_, "particles/position") ? index_ : 0, "particles/position");
  if (count != static_cast<double>(rows)) file_.refuse(fmt::format("frame {} lacks a position for each body", index_));
  return rows;
}

std::optional<std::vector<Vec2>> HoomdFrame::points(std::string_view name) const {
  const std::optional<GsdChunk> found = per_particle(name, 2);
  if (!found) return std::nullopt;
  std::vector<Vec2> points(found->rows);
  for (std::size_t row = 0; row < points.size(); ++row) points[row] = {found->at(row, 0), found->at(row, 1)};
  return points;
}

std::vector<Vec2> HoomdFrame::positions(Vec2 centre) const {
  const bool has_doubles = file_.has(index_, "carom/position");
  std::optional<std::vector<Vec2>> positions = points(has_doubles ? "carom/position" : "particles/position");
  if (!positions) positions.emplace(count());
  const Vec2 origin = has_doubles ? Vec2{} : point("log/origin").value_or(centre);
  for (Vec2& position : *positions) position += origin;
  return std::move(*positions);
}

std::optional<std::vector<double>> HoomdFrame::spins() const {
  if (const std::optional<GsdChunk> logged = per_particle("log/particles/spin")) return first_column(*logged);
  const std::optional<GsdChunk> momenta = per_particle("particles/angmom", 4);
  const std::optional<GsdChunk> inertias = per_particle("particles/moment_inertia", 3);
  if (!momenta || !inertias) return std::nullopt;
  const std::optional<GsdChunk> turns = per_particle("particles/orientation", 4);
  std::vector<double> spins(momenta->rows);
  for (std::size_t row = 0; row < spins.size(); ++row) {
    // The angular momentum is the vector part of conj(q) p / 2. In the plane, both quaternions have only 1 and k.
    const Vec2 turn = turns ? Vec2{turns->at(row, 0), turns->at(row, 3)} : Vec2{1, 0};
    const double momentum = cross(turn, {momenta->at(row, 0), momenta->at(row, 3)}) / 2;
    if (const double inertia = inertias->at(row, 2); inertia > 0) spins[row] = momentum / inertia;
  }
  return spins;
}

std::optional<std::vector<double>> HoomdFrame::diameters() const {
  std::optional<std::vector<double>> diameters;
  if (const std::optional<GsdChunk> own = per_particle("particles/diameter")) diameters = first_column(*own);
  std::vector<std::optional<double>> by_type;
  for (const std::string& shape : texts("particles/type_shapes")) by_type.push_back(sphere_diameter(shape));
  if (std::ranges::none_of(by_type, [](std::optional<double> one) { return one.has_value(); })) return diameters;
  const std::vector<std::uint32_t> types = type_ids();
  if (!diameters) diameters.emplace(types.size(), 1.0);
  for (std::size_t row = 0; row < types.size(); ++row) {
    if (types[row] < by_type.size()) (*diameters)[row] = by_type[types[row]].value_or((*diameters)[row]);
  }
  return diameters;
}

std::optional<std::string> HoomdFrame::other_shape() const {
  const std::vector<std::string> shapes = texts("particles/type_shapes");
  const std::vector<std::uint32_t> types = type_ids();
  for (std::uint32_t type = 0; type < shapes.size(); ++type) {
    const std::string_view kind = shape_value(shapes[type], "type");
    if (!kind.empty() && kind != "Sphere" && std::ranges::count(types, type) > 0) return std::string(kind);
  }
  return std::nullopt;
}

std::vector<std::string> HoomdFrame::texts(std::string_view name) const {
  const GsdChunk found = chunk(name);
  std::vector<std::string> texts(found.rows);
  for (std::size_t row = 0; row < found.rows; ++row) texts[row] = found.text(row);
  return texts;
}

std::vector<std::string> HoomdFrame::type_names() const {
  std::vector<std::string> names = texts("particles/types");
  if (names.empty()) names.emplace_back("A");
  return names;
}

std::vector<std::uint32_t> HoomdFrame::type_ids() const {
  const std::optional<GsdChunk> found = per_particle("particles/typeid");
  std::vector<std::uint32_t> ids(count());
  const auto types = static_cast<double>(type_names().size());
  // The schema does not make a writer name its types. Those that have no name count as the first.
  for (std::size_t row = 0; found && row < ids.size(); ++row) {
    if (const double id = found->at(row); id >= 0 && id < types) ids[row] = static_cast<std::uint32_t>(id);
  }
  return ids;
}

GsdChunk HoomdFrame::blocks() const {
  GsdChunk blocks = log_table("log/blocks", 4);
  const auto bodies = static_cast<double>(count());
  for (std::size_t block = 0; block < blocks.rows; ++block) {
    if (!(blocks.at(block) >= 0 && blocks.at(block) < bodies))
      file_.refuse("log/blocks names a body that is not there");
  }
  return blocks;
}

}  // namespace carom
