// The keys of a scene, read into the definitions of the same names.
#pragma once

#include "import/import.hpp"
#include "scene/controls.hpp"
#include "scene/table_reader.hpp"

namespace carom {

/// The definitions of one kind, each beside the table that it came from.
template <class Definition>
struct Listed {
  std::vector<TableReader> tables;
  std::vector<Definition> items;
};

/// Refers to the document that it was read from.
struct SceneDefinitions {
  /// Checks keys and types. Values are for the world to check.
  explicit SceneDefinitions(const toml::table& document);

  TableReader top;
  TableReader world_table;
  TableReader run_table;
  WorldSettings world;
  RunSettings run;
  Listed<Ball> balls;
  Listed<Import> imports;
  Listed<Fill> fills;
  Listed<Block> blocks;
  Listed<Wall> walls;
  Listed<Peg> pegs;
  Listed<Ring> rings;
  Listed<Control> controls;
  Listed<Source> sources;
  Listed<Sensor> sensors;
  Listed<Thermostat> thermostat;  ///< One at most.
};

}  // namespace carom
