// A world, as sections of a checkpoint.
#pragma once

#include "checkpoint/container.hpp"
#include "world/engine.hpp"

namespace carom::checkpoint {

/// A friend of Engine.
class WorldSections {
 public:
  /// The engine must have been prepared or advanced since anything was added.
  static void write(SectionWriter& file, const Engine& engine);

  static WorldSettings read_settings(const SectionReader& file);
  /// `settings` are those of the file, but for the threads and any change of restitution.
  static Engine read(const SectionReader& file, const WorldSettings& settings, const Ranks& ranks);

 private:
  static void read_setting(const SectionReader& file, Engine& engine);
  static void read_feed(const SectionReader& file, Engine& engine);
  static void read_exact(const SectionReader& file, Engine& engine);
  static void read_contact(const SectionReader& file, Engine& engine);
  static void strike_off_drained(Engine& engine);
};

}  // namespace carom::checkpoint
