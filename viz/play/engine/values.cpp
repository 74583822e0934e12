#include "values.hpp"

#include <bit>

namespace carom::play {
namespace {

/// A copy, which stays good when the engine's memory grows.
template <class Number>
val typed_array(std::span<const Number> numbers) {
  return val(emscripten::typed_memory_view(numbers.size(), numbers.data())).call<val>("slice");
}

template <class Number>
val typed_array(const std::vector<Number>& numbers) {
  return typed_array(std::span(numbers));
}

/// x and y in turn.
val typed_array(const std::vector<Vec2>& vectors) {
  static_assert(sizeof(Vec2) == 2 * sizeof(double));
  return typed_array(std::span(std::bit_cast<const double*>(vectors.data()), 2 * vectors.size()));
}

val numbers(std::initializer_list<double> values) { return val::array(values.begin(), values.end()); }
val point(Vec2 vector) { return object({{"x", val(vector.x)}, {"y", val(vector.y)}}); }
val circle_row(const frames::Circle& circle) { return numbers({circle.centre.x, circle.centre.y, circle.radius}); }
val wall_row(const frames::Segment& wall) {
  return numbers({wall.from.x, wall.from.y, wall.to.x, wall.to.y, wall.thickness});
}
val zone_row(const frames::Zone& zone) {
  const Bounds& region = zone.region;
  return numbers({region.low.x, region.low.y, region.high.x, region.high.y, static_cast<double>(zone.kind)});
}
val block_row(const frames::BlockShape& block) {
  return numbers({static_cast<double>(block.row), block.size.x, block.size.y, block.hollow ? 1.0 : 0.0});
}

val span_of(const toml::source_region& source) {
  return val::array(std::vector{source.begin.line, source.begin.column, source.end.line, source.end.column});
}

}  // namespace

val object(std::initializer_list<std::pair<const char*, val>> fields) {
  val made = val::object();
  for (const auto& [name, value] : fields) made.set(name, value);
  return made;
}

val setting_value(const frames::Setting& setting) {
  const frames::Scenery& scenery = setting.scenery;
  const frames::Cast& cast = setting.cast;
  return object({{"title", val(scenery.title)},
                 {"size", scenery.size ? point(*scenery.size) : val::null()},
                 {"periodic", list_of(scenery.periodic, std::identity{})},
                 {"gravity", point(scenery.gravity)},
                 {"walls", list_of(scenery.walls, wall_row)},
                 {"pegs", list_of(scenery.pegs, circle_row)},
                 {"rings", list_of(scenery.rings, circle_row)},
                 {"zones", list_of(scenery.zones, zone_row)},
                 {"blocks", list_of(cast.blocks, block_row)},
                 {"count", val(cast.size())},
                 {"ids", typed_array(cast.ids)},
                 {"radii", typed_array(cast.radii)},
                 {"masses", typed_array(cast.masses)},
                 {"colours", typed_array(cast.colors)},
                 {"types", typed_array(cast.type_ids)},
                 {"typeNames", list_of(cast.types, [](const frames::BodyType& type) { return type.label; })}});
}

val totals_value(const frames::Frame& frame) {
  const frames::Totals totals = frame.totals.value_or(frames::Totals{});
  return object({{"time", val(frame.time)},
                 {"collisions", val(static_cast<double>(totals.collisions))},
                 {"kinetic", val(totals.kinetic_energy)},
                 {"potential", val(totals.potential_energy)},
                 {"px", val(totals.momentum.x)},
                 {"py", val(totals.momentum.y)}});
}

val state_value(const frames::Frame& frame) {
  const val no_spins = frame.spins.empty() ? val::global("Float64Array").new_(frame.cast().size()) : val::null();
  return object({{"totals", totals_value(frame)},
                 {"positions", typed_array(frame.positions)},
                 {"velocities", typed_array(frame.velocities)},
                 {"spins", frame.spins.empty() ? no_spins : typed_array(frame.spins)}});
}

val chains_value(std::span<const frames::ChainLink> links) {
  static_assert(sizeof(frames::ChainLink) == 5 * sizeof(double));
  return typed_array(std::span(std::bit_cast<const double*>(links.data()), 5 * links.size()));
}

val sensor_value(const SensorCount& count) {
  return object({{"name", val(count.name)},
                 {"entered", val(static_cast<double>(count.entered))},
                 {"left", val(static_cast<double>(count.left))}});
}

val outline_value(const toml::node& node) {
  val outline = object({{"span", span_of(node.source())}});
  if (const toml::table* table = node.as_table()) {
    // With no prototype, since the keys are the user's.
    val fields = val::global("Object").call<val>("create", val::null());
    for (const auto& [key, field] : *table) {
      val part = outline_value(field);
      part.set("keySpan", span_of(key.source()));
      fields.set(std::string(key.str()), part);
    }
    outline.set("fields", fields);
  }
  if (const toml::array* array = node.as_array()) outline.set("items", list_of(*array, outline_value));
  if (const auto* text = node.as_string()) outline.set("value", text->get());
  if (const auto* truth = node.as_boolean()) outline.set("value", truth->get());
  if (const auto* whole = node.as_integer()) outline.set("value", static_cast<double>(whole->get()));
  if (const auto* real = node.as_floating_point()) outline.set("value", real->get());
  return outline;
}

}  // namespace carom::play
