// What a World holds beside its engine, open to the parts of the library that are built on it.
#pragma once

#include "world/run.hpp"

namespace carom {

/// What a world remembers of the scene that it was loaded from.
struct Provenance;

class WorldState {
 public:
  static WorldState& of(const World& world) { return *world.state_; }
  static World world_of(Engine&& engine) {
    World world;
    world.state_ = std::make_unique<WorldState>(WorldState{std::move(engine)});
    world.state_->engine.count_laps();
    return world;
  }

  /// Advances, and lets meters take their samples on the way.
  void advance_to(double until, std::vector<Observer*> observers = {});

  /// The engine, for a call that may change it.
  Engine& edit() {
    ++edits;
    return engine;
  }

  Engine engine;
  /// Looks on at every advance. What it throws after a window leaves the world whole at the time reached.
  std::unique_ptr<Observer> poll;

  bool records = false;
  std::vector<Collision> collisions;
  std::vector<SensorEvent> sensor_events;
  bool has_removed = false;                      ///< Since the collisions were last searched for what is gone.
  std::shared_ptr<const Provenance> provenance;  ///< Null for a world that was not loaded.
  std::int64_t edits = 0;
  /// Tells this world from its copies, whose counts may come to agree with its own.
  std::shared_ptr<const char> identity = std::make_shared<char>();

  /// A view is built when first asked for, and empty while out of date.
  struct Views {
    std::vector<BodyId> ids;
    std::vector<Vec2> positions;
    std::vector<Vec2> velocities;
    std::vector<double> spins;
    std::vector<double> radii;
    std::vector<double> masses;
  } views;
};

}  // namespace carom
