#include "scene/scene.hpp"

#include <fmt/format.h>

#include "fill/fill.hpp"
#include "measure/summary.hpp"
#include "model/validation.hpp"
#include "scene/definitions.hpp"
#include "world/solver_choice.hpp"

namespace carom {
namespace {

/// When growing balls would cover all of their box, and so have long since reached any pressure.
std::optional<double> filling_time(const Engine& engine) {
  const double covered = engine.model().grows() ? summarize(engine).area_fraction.value_or(0) : 0;
  return covered > 0 ? std::optional((1 / std::sqrt(covered) - 1) / engine.model().growth_rate) : std::nullopt;
}

/// Builds the world of a scene, and points each of the world's refusals at the line that caused it.
class SceneBuilder {
 public:
  SceneBuilder(SceneDefinitions& definitions, std::filesystem::path folder)
      : scene_(definitions), folder_(std::move(folder)) {}

  Scene build(const SceneOptions& options) {
    blaming({&scene_.run_table, 1}, [&] {
      validate_keys(scene_.run, Home::run);
      validate_solver(scene_.world);
    });
    validate_controls(scene_);
    std::vector<std::string> warnings = settle_size(options);
    scene_.world.threads = options.threads;
    blaming({&scene_.top, 1}, [&] { validate_sides(scene_.world); });
    if (scene_.world.until_pressure && !scene_.world.size) {
      scene_.run_table.refuse("until_pressure", "until_pressure needs a world with a size");
    }
    blaming({&scene_.world_table, 1}, [&] { validate(scene_.world); });
    Engine engine(scene_.world, options.tuning, options.ranks);
    blaming(scene_.walls.tables, [&] { engine.add(scene_.walls.items); });
    blaming(scene_.pegs.tables, [&] { engine.add(scene_.pegs.items); });
    blaming(scene_.rings.tables, [&] { engine.add(scene_.rings.items); });
    std::vector<BodyRange> fills = add_bodies(engine);
    blaming(scene_.sources.tables, [&] { engine.add(scene_.sources.items); });
    blaming(scene_.sensors.tables, [&] { engine.add(scene_.sensors.items); });
    for (const Thermostat& one : scene_.thermostat.items)
      blaming(scene_.thermostat.tables, [&] { engine.set_thermostat(one); });
    std::vector<std::string> imported_files;
    for (const ImportedTable& table : imported_) {
      warnings.insert(warnings.end(), table.warnings.begin(), table.warnings.end());
      imported_files.push_back(table.path);
    }
    engine.prepare();
    if (!scene_.run.until && scene_.world.until_pressure) scene_.run.until = filling_time(engine);
    for (const auto& [key, value] :
         {std::pair("time_step", scene_.world.time_step), {"overlap", scene_.world.overlap}}) {
      if (!value || engine.solver_kind() == SolverKind::contact) continue;
      if (may_need_contact_solver(scene_.world, engine.model())) continue;
      warnings.push_back(
          scene_.run_table.remark(key, fmt::format("{} has no effect: this run uses the exact solver", key)));
    }
    return {std::move(engine), scene_.run, std::move(warnings), std::move(imported_files), std::move(fills)};
  }

 private:
  /// Runs a call that was given the definitions of `tables`.
  template <class Call>
  void blaming(std::span<const TableReader> tables, const Call& call) const {
    try {
      call();
    } catch (const DefinitionError& error) {
      tables[error.index].refuse(error.key, cause_of(error));
    }
  }

  [[nodiscard]] std::string cause_of(const DefinitionError& error) const {
    if (!error.other) return error.what();
    if (const TableReader* other = table_of(*error.other)) {
      return fmt::format("{} (see {})", error.what(), other->place("position"));
    }
    std::size_t row = *error.other - scene_.balls.tables.size();
    for (const ImportedTable& table : imported_) {
      if (row < table.lines.size()) return fmt::format("{} (see {})", error.what(), table.place(table.lines[row]));
      row -= table.lines.size();
    }
    return error.what();
  }

  void add_import(Engine& engine, const Import& import, const TableReader& keys) {
    blaming({&keys, 1}, [&] { validate(import.defaults); });
    ImportedTable& table =
        imported_.emplace_back(engine.execute([&] { return read_table(import, folder_, scene_.world); }));
    // The contact solver leaves its bodies pressed into each other, and takes them back so.
    if (table.is_final_state) fit_ = Engine::Fit::pressed;
    try {
      engine.add(table.balls, fit_, table.slack);
    } catch (const DefinitionError& error) {
      throw InputError(fmt::format("{}: {}", table.place(table.lines[error.index]), cause_of(error)));
    }
    table.balls = std::vector<Ball>();
    for (const ImportedTable::BlockRow& row : table.blocks) {
      if (blocks_placed_ == scene_.blocks.items.size()) {
        throw InputError(fmt::format("{}: a table has no sizes for blocks, so this row needs a [[block]] of the scene",
                                     table.place(row.line)));
      }
      Block& block = scene_.blocks.items[blocks_placed_++];
      block.position = row.position;
      block.velocity = row.velocity;
    }
  }

  [[nodiscard]] const TableReader* table_of(BodyId id) const {
    if (id < std::ssize(scene_.balls.tables)) return &scene_.balls.tables[id];
    const BodyId block = id - first_block_;
    return block >= 0 && block < std::ssize(scene_.blocks.tables) ? &scene_.blocks.tables[block] : nullptr;
  }

  /// Lets the first fill that can do so size a world that has no size. Warns of any other that says too much.
  std::vector<std::string> settle_size(const SceneOptions& options) {
    std::vector<std::string> warnings;
    for (std::size_t index = 0; index < scene_.fills.items.size(); ++index) {
      const Fill& fill = scene_.fills.items[index];
      const TableReader& table = scene_.fills.tables[index];
      if (!fill.count || !fill.area_fraction) continue;
      if (scene_.world.size) {
        warnings.push_back(
            table.remark("area_fraction", "area_fraction has no effect: the fill has a count, and the world a size"));
      } else {
        blaming({&table, 1}, [&] {
          scene_.world.size = Arena(options.threads).execute([&] { return box_for(fill, options.ranks.size()); });
        });
      }
    }
    return warnings;
  }

  /// Blocks are numbered after the fills but placed before them, so that the fills can avoid them. Returns
  /// the ids of each fill.
  std::vector<BodyRange> add_bodies(Engine& engine) {
    std::vector<BodyRange> fill_ids;
    blaming(scene_.balls.tables, [&] { engine.add(scene_.balls.items); });
    for (std::size_t index = 0; index < scene_.imports.items.size(); ++index) {
      add_import(engine, scene_.imports.items[index], scene_.imports.tables[index]);
    }
    for (std::size_t index = 0; index < scene_.fills.items.size(); ++index) {
      blaming({&scene_.fills.tables[index], 1},
              [&] { fill_ids.push_back(engine.reserve_ids(scene_.fills.items[index])); });
    }
    first_block_ = engine.next_id();
    blaming(scene_.blocks.tables, [&] { engine.add(scene_.blocks.items, fit_); });
    for (std::size_t first = 0, count = 0; first < fill_ids.size(); first += count) {
      const auto rest = std::span<const Fill>(scene_.fills.items).subspan(first);
      count = fills_placed_together(engine.model(), rest);
      blaming({&scene_.fills.tables[first], count}, [&] { engine.add(rest.first(count), {&fill_ids[first], count}); });
    }
    return fill_ids;
  }

  SceneDefinitions& scene_;
  std::filesystem::path folder_;
  std::vector<ImportedTable> imported_;
  std::size_t blocks_placed_ = 0;  ///< By rows of tables.
  Engine::Fit fit_ = Engine::Fit::touching;
  BodyId first_block_ = 0;
};

}  // namespace

Scene load_scene(const SceneSource& source, const SceneOptions& options) {
  const toml::table document = parse_document(source, options.overrides);
  SceneDefinitions definitions(document);
  return SceneBuilder(definitions, std::filesystem::path(source.name).parent_path()).build(options);
}

}  // namespace carom
