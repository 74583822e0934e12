#include "frames/gsd_reader.hpp"

#include <numeric>

#include "gsd/hoomd_frame.hpp"

namespace carom::frames {
namespace {

/// A frame that has none of these has the bodies and the walls of the first frame.
constexpr std::array kSettingChunks{"particles/N",      "particles/diameter", "particles/mass",
                                    "particles/typeid", "particles/types",    "particles/type_shapes"};

template <class RowOf>
auto map_rows(const GsdChunk& table, const RowOf& row_of) {
  std::vector<std::invoke_result_t<RowOf, std::span<const double>>> items;
  items.reserve(table.rows);
  for (std::size_t row = 0; row < table.rows; ++row) {
    items.push_back(row_of(std::span(table.values).subspan(row * table.columns, table.columns)));
  }
  return items;
}

template <class Value>
std::vector<Value> column_of(const HoomdFrame& frame, std::string_view name, Value fallback) {
  const std::optional<GsdChunk> found = frame.per_particle(name);
  if (!found) return std::vector<Value>(frame.count(), fallback);
  return map_rows(*found, [](std::span<const double> row) {
    return static_cast<Value>(std::is_integral_v<Value> ? static_cast<double>(std::llround(row[0])) : row[0]);
  });
}

Circle circle_of(std::span<const double> row) { return {{row[0], row[1]}, row[2]}; }

Scenery read_scenery(const HoomdFrame& frame) {
  Scenery scenery;
  if (const GsdChunk title = frame.chunk("carom/title"); title.rows > 0) scenery.title = title.text(0);
  // Other programs' files have no log of ours, and their boxes are periodic.
  const Vec2 size = frame.point("log/size").value_or(frame.box_size());
  const Vec2 periodic = frame.point("log/periodic").value_or(Vec2{1, 1});
  if (size.x > 0 && size.y > 0) {
    scenery.size = size;
    scenery.periodic = {periodic.x != 0, periodic.y != 0};
  }
  scenery.gravity = frame.point("log/gravity").value_or(Vec2{});
  scenery.walls = map_rows(frame.log_table("log/walls", 5), [](std::span<const double> row) {
    return Segment{{row[0], row[1]}, {row[2], row[3]}, row[4]};
  });
  scenery.pegs = map_rows(frame.log_table("log/pegs", 3), circle_of);
  scenery.rings = map_rows(frame.log_table("log/rings", 3), circle_of);
  scenery.zones = map_rows(frame.log_table("log/zones", 5), [](std::span<const double> row) {
    const Zone::Kind kind = row[4] == 0 ? Zone::Kind::source : row[4] == 2 ? Zone::Kind::drain : Zone::Kind::sensor;
    return Zone{{{row[0], row[1]}, {row[2], row[3]}}, kind};
  });
  return scenery;
}

Cast read_cast(const HoomdFrame& frame) {
  Cast cast{.ids = column_of(frame, "log/particles/id", -1),
            .radii = frame.diameters().value_or(std::vector(frame.count(), 1.0)),
            .masses = column_of(frame, "particles/mass", 1.0),
            .colors = column_of(frame, "log/particles/color", kNoColor),
            .type_ids = frame.type_ids()};
  for (std::string& name : frame.type_names()) cast.types.push_back({std::move(name)});
  if (cast.size() > 0 && cast.ids[0] < 0) std::iota(cast.ids.begin(), cast.ids.end(), 0);
  for (double& radius : cast.radii) radius /= 2;
  cast.blocks = map_rows(frame.blocks(), [](std::span<const double> row) {
    return BlockShape{static_cast<std::size_t>(row[0]), {row[1], row[2]}, row[3] != 0};
  });
  for (const BlockShape& block : cast.blocks) cast.radii[block.row] = 0;
  return cast;
}

std::shared_ptr<const Setting> read_setting(const HoomdFrame& frame) {
  return std::make_shared<Setting>(Setting{read_scenery(frame), read_cast(frame)});
}

}  // namespace

GsdReader::GsdReader(const std::filesystem::path& path)
    : file_(path), has_velocities_(file_.has_in_any_frame("particles/velocity")) {
  if (size() == 0) file_.refuse("it holds no frames");
  const HoomdFrame first(file_, 0);
  if (!first.is_planar()) file_.refuse("it is not two-dimensional");
  first_setting_ = read_setting(first);
}

double GsdReader::time(std::size_t index) {
  return HoomdFrame(file_, index).number(file_.has(0, "log/time") ? "log/time" : "configuration/step").value_or(0);
}

Frame GsdReader::frame(std::size_t index) {
  const HoomdFrame stored(file_, index);
  const auto is_here = [&](std::string_view name) { return index > 0 && file_.has(index, name); };
  // Carom's own boxes change only in open space, where they stand for nothing.
  const bool has_own_box = !stored.is_caroms() && stored.box_size() != first_setting_->scenery.size;
  Frame frame{
      .setting = has_own_box || std::ranges::any_of(kSettingChunks, is_here) ? read_setting(stored) : first_setting_,
      .number = static_cast<std::uint64_t>(std::llround(stored.number("configuration/step").value_or(0))),
      .time = time(index),
      .has_velocities = has_velocities_};
  if (const std::optional<double> kinetic_energy = stored.number("log/kinetic_energy")) {
    frame.totals = {.collisions = std::llround(stored.number("log/collisions").value_or(0)),
                    .kinetic_energy = *kinetic_energy,
                    .potential_energy = stored.number("log/potential_energy").value_or(0),
                    .momentum = stored.point("log/momentum").value_or(Vec2{})};
  }
  frame.positions = stored.positions(frame.scenery().size.value_or(Vec2{}) / 2);
  frame.velocities = stored.velocities().value_or(std::vector<Vec2>());
  frame.velocities.resize(frame.positions.size());
  frame.spins = stored.spins().value_or(std::vector<double>());
  frame.spins.resize(frame.positions.size());
  if (file_.has(index, "carom/chains")) {
    const Vec2 origin = stored.point("log/origin").value_or(Vec2{});
    frame.chains = map_rows(stored.chunk("carom/chains", 5), [origin](std::span<const double> row) {
      return ChainLink{origin + Vec2{row[0], row[1]}, origin + Vec2{row[2], row[3]}, row[4]};
    });
  }
  return frame;
}

}  // namespace carom::frames
