#include "scene/writer.hpp"

#include <fmt/format.h>

namespace carom {
namespace {

/// TOML would take "-0" for the integer 0, and a long run of digits for an integer too large.
std::string spelt(double value) {
  std::string text = fmt::format("{}", value);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

std::string spelt(bool value) { return value ? "true" : "false"; }
std::string spelt(std::int64_t value) { return fmt::format("{}", value); }
std::string spelt(std::uint64_t value) { return fmt::format("{}", value); }
std::string spelt(Color color) { return fmt::format("\"#{:06x}\"", color); }
std::string spelt(Axis axis) { return axis == Axis::x ? "\"x\"" : "\"y\""; }
std::string spelt(Law law) { return law == Law::normal ? "\"normal\"" : "\"per_axis\""; }
std::string spelt(Vec2 point) { return fmt::format("[{}, {}]", spelt(point.x), spelt(point.y)); }
std::string spelt(std::array<bool, 2> flags) { return fmt::format("[{}, {}]", flags[0], flags[1]); }
std::string spelt(const Region& region) { return fmt::format("[{}, {}]", spelt(region.low), spelt(region.high)); }

std::string spelt(RadiusRange range) {
  return range.smallest == range.largest ? spelt(range.smallest) : spelt(Vec2{range.smallest, range.largest});
}

std::string spelt(Layout layout) {
  constexpr std::array kNames{"lattice", "square", "hexagonal", "random"};
  return fmt::format("\"{}\"", kNames.at(static_cast<std::size_t>(layout)));
}

std::string spelt(SolverKind solver) { return fmt::format("\"{}\"", solver_word(solver)); }

std::string spelt(const std::vector<Vec2>& points) {
  std::string text = "[";
  for (const Vec2 point : points) text += (text.size() > 1 ? ", " : "") + spelt(point);
  return text + "]";
}

std::string spelt(const std::string& words) {
  std::string text = "\"";
  for (const char letter : words) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\') text += '\\';
    text += code < ' ' || code == 0x7f ? fmt::format("\\u{:04x}", code) : std::string(1, letter);
  }
  return text + '"';
}

template <class Value>
std::string spelt(const std::optional<Value>& value) {
  return value ? spelt(*value) : "";
}

template <class Definition>
class TableWriter {
 public:
  TableWriter(std::string& text, const Definition& definition) : text_(text), definition_(definition) {}

  template <class Value>
  void require(std::string_view key, Value Definition::*field) {
    add_line(key, spelt(definition_.*field));
  }

  template <class Value>
  void write(std::string_view key, Value Definition::*field) {
    static const Definition defaults{};
    if (const std::string value = spelt(definition_.*field); value != spelt(defaults.*field)) add_line(key, value);
  }

  void write_surface() {
    write("restitution", &Definition::restitution);
    write("friction", &Definition::friction);
    write("name", &Definition::name);
  }

  void write_body() {
    write("velocity", &Definition::velocity);
    write("mass", &Definition::mass);
    write_surface();
    write("color", &Definition::color);
  }

 private:
  void add_line(std::string_view key, const std::string& value) { text_ += fmt::format("{} = {}\n", key, value); }

  std::string& text_;
  const Definition& definition_;
};

void write(TableWriter<WorldSettings> table) {
  table.write("size", &WorldSettings::size);
  table.write("periodic", &WorldSettings::periodic);
  table.write("gravity", &WorldSettings::gravity);
  table.write("restitution", &WorldSettings::restitution);
  table.write("wall_restitution", &WorldSettings::wall_restitution);
  table.write("tangential_restitution", &WorldSettings::tangential_restitution);
  table.write("contact_duration", &WorldSettings::contact_duration);
  table.write("friction", &WorldSettings::friction);
  table.write("law", &WorldSettings::law);
}

void write(TableWriter<RunSettings> table, TableWriter<WorldSettings> world) {
  table.write("until", &RunSettings::until);
  world.write("solver", &WorldSettings::solver);
  world.write("time_step", &WorldSettings::time_step);
  table.write("measure_from", &RunSettings::measure_from);
  table.write("side_forces", &RunSettings::side_forces);
}

void write(TableWriter<Ball> table) {
  table.require("position", &Ball::position);
  table.write("spin", &Ball::spin);
  table.write("radius", &Ball::radius);
  table.write("density", &Ball::density);
  table.write_body();
}

void write(TableWriter<Fill> table) {
  table.write("count", &Fill::count);
  table.write("area_fraction", &Fill::area_fraction);
  table.write("region", &Fill::region);
  table.write("layout", &Fill::layout);
  table.write("spacing", &Fill::spacing);
  table.write("jitter", &Fill::jitter);
  table.write("temperature", &Fill::temperature);
  table.write("seed", &Fill::seed);
  table.write("spin", &Fill::spin);
  table.write("radius", &Fill::radius);
  table.write("density", &Fill::density);
  table.write_body();
}

void write(TableWriter<Block> table) {
  table.require("position", &Block::position);
  table.require("size", &Block::size);
  table.write("hollow", &Block::hollow);
  table.write("axis", &Block::axis);
  table.write_body();
}

void write(TableWriter<Wall> table) {
  table.require("points", &Wall::points);
  table.write("thickness", &Wall::thickness);
  table.write("closed", &Wall::closed);
  table.write_surface();
}

template <class Circle>
void write(TableWriter<Circle> table) {
  table.require("position", &Circle::position);
  table.require("radius", &Circle::radius);
  table.write_surface();
}

template <class Definition>
void write_all(std::string& text, std::string_view key, const std::vector<Definition>& definitions) {
  for (const Definition& definition : definitions) {
    text += fmt::format("\n[[{}]]\n", key);
    write(TableWriter(text, definition));
  }
}

}  // namespace

std::string scene_text(const ScenePlan& plan) {
  std::string text = "[world]\n";
  write(TableWriter(text, plan.world));
  text += "\n[run]\n";
  write(TableWriter(text, plan.run), TableWriter(text, plan.world));
  write_all(text, "ball", plan.balls);
  write_all(text, "fill", plan.fills);
  write_all(text, "block", plan.blocks);
  write_all(text, "wall", plan.walls);
  write_all(text, "peg", plan.pegs);
  write_all(text, "ring", plan.rings);
  return text;
}

}  // namespace carom
