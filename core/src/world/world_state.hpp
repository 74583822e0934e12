// What a World holds beside its engine, open to the parts of the library that are built on it.
#pragma once

#include "world/run.hpp"

namespace carom {

class WorldState {
 public:
  static WorldState& of(const World& world) { return *world.state_; }
  static World world_of(Engine&& engine) {
    World world;
    world.state_ = std::make_unique<WorldState>(WorldState{std::move(engine)});
    return world;
  }

  /// Advances, and lets meters take their samples on the way.
  void advance_to(double until, std::vector<Observer*> observers = {});

  Engine engine;
  /// Looks on at every advance. What it throws after a window leaves the world whole at the time reached.
  std::unique_ptr<Observer> poll;

  bool records = false;
  std::vector<Collision> collisions;
  std::vector<SensorEvent> sensor_events;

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
