#include "scene/definitions.hpp"

#include <fmt/core.h>

namespace carom {
namespace {

constexpr std::int64_t kSceneFormat = 1;

template <class Definition>
void read_surface(TableReader& table, Definition& definition) {
  table.read("restitution", definition.restitution);
  table.read("friction", definition.friction);
  table.read("name", definition.name);
}

template <class Definition>
void read_body(TableReader& table, Definition& body) {
  table.read("velocity", body.velocity);
  table.read("mass", body.mass);
  read_surface(table, body);
  table.read("color", body.color);
}

void read(TableReader& table, WorldSettings& world) {
  table.read("size", world.size);
  table.read("periodic", world.periodic);
  table.read("gravity", world.gravity);
  table.read("restitution", world.restitution);
  table.read("wall_restitution", world.wall_restitution);
  table.read("friction", world.friction);
  table.read("tangential_restitution", world.tangential_restitution);
  table.read("contact_duration", world.contact_duration);
  table.choose<Law, Law>("law", world.law, {{"normal", Law::normal}, {"per_axis", Law::per_axis}});
}

void read(TableReader& table, RunSettings& run, WorldSettings& world) {
  table.read("until", run.until);
  table.choose<SolverKind, SolverKind>(
      "solver", world.solver,
      {{"auto", SolverKind::automatic}, {"exact", SolverKind::exact}, {"contact", SolverKind::contact}});
  table.read("time_step", world.time_step);
  table.read("measure_from", run.measure_from);
  table.read("side_forces", run.side_forces);
}

void read_all_but_position(TableReader& table, Ball& ball) {
  table.read("spin", ball.spin);
  table.read("radius", ball.radius);
  table.read("density", ball.density);
  read_body(table, ball);
}

void read(TableReader& table, Ball& ball) {
  table.require("position", ball.position);
  read_all_but_position(table, ball);
}

void read(TableReader& table, Import& import) {
  table.require("file", import.file);
  table.read("ignore", import.ignore);
  table.choose<std::optional<DecimalMark>, DecimalMark>("decimal", import.decimal,
                                                        {{"point", DecimalMark::point}, {"comma", DecimalMark::comma}});
  read_all_but_position(table, import.defaults);
}

void read(TableReader& table, Fill& fill) {
  table.read("count", fill.count);
  table.read("area_fraction", fill.area_fraction);
  table.read("region", fill.region);
  table.choose<Layout, Layout>("layout", fill.layout,
                               {{"lattice", Layout::lattice},
                                {"square", Layout::square},
                                {"hexagonal", Layout::hexagonal},
                                {"random", Layout::random}});
  table.read("spacing", fill.spacing);
  table.read("jitter", fill.jitter);
  table.read("temperature", fill.temperature);
  table.read("seed", fill.seed);
  table.read("spin", fill.spin);
  table.read("radius", fill.radius);
  table.read("density", fill.density);
  read_body(table, fill);
}

void read(TableReader& table, Block& block) {
  table.require("position", block.position);
  table.require("size", block.size);
  table.read("hollow", block.hollow);
  table.choose<std::optional<Axis>, Axis>("axis", block.axis, {{"x", Axis::x}, {"y", Axis::y}});
  read_body(table, block);
}

void read(TableReader& table, Wall& wall) {
  table.require("points", wall.points);
  table.read("thickness", wall.thickness);
  table.read("closed", wall.closed);
  read_surface(table, wall);
}

void read(TableReader& table, Peg& peg) {
  table.require("position", peg.position);
  table.read("radius", peg.radius);
  read_surface(table, peg);
}

void read(TableReader& table, Ring& ring) {
  table.require("position", ring.position);
  table.require("radius", ring.radius);
  read_surface(table, ring);
}

template <class Definition>
void read_all(SceneDefinitions& scene, std::string_view key, Listed<Definition>& listed) {
  listed.tables = scene.top.tables(key);
  for (TableReader table : listed.tables) {  // A copy, so that the list of keys is not kept for every table.
    read(table, listed.items.emplace_back());
    table.finish({&scene.top, &scene.world_table, &scene.run_table});
  }
}

/// A newer format may have keys that this reader does not know, so its number is looked at first.
TableReader top_level(const toml::table& document) {
  TableReader top(document, "");
  std::int64_t format = kSceneFormat;
  top.read("format", format);
  if (format != kSceneFormat) {
    top.refuse("format", fmt::format("format is {}, and this version of Carom reads format {}", format, kSceneFormat));
  }
  return top;
}

}  // namespace

SceneDefinitions::SceneDefinitions(const toml::table& document)
    : top(top_level(document)), world_table(top.table("world")), run_table(top.table("run")) {
  read(world_table, world);
  read(run_table, run, world);
  world_table.finish({&top, &run_table});
  run_table.finish({&top, &world_table});
  read_all(*this, "ball", balls);
  read_all(*this, "import", imports);
  read_all(*this, "fill", fills);
  read_all(*this, "block", blocks);
  read_all(*this, "wall", walls);
  read_all(*this, "peg", pegs);
  read_all(*this, "ring", rings);
  top.finish({&world_table, &run_table});
}

}  // namespace carom
