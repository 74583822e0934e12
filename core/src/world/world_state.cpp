#include "world/world_state.hpp"

#include "model/validation.hpp"

namespace carom {
namespace {

Collision collision_of(const Engine& engine, const EventRecord& event) {
  const Party other = event.after[0].partner;
  Collision collision{.time = event.after[0].time,
                      .a = event.after[0].id,
                      .point = engine.model().box.wrapped(event.outcome.point),
                      .normal = event.outcome.normal,
                      .impulse = event.outcome.impulse};
  switch (event.kind) {
    case EventKind::pair:
      collision.b = other;
      break;
    case EventKind::side:
    case EventKind::crossing:
      collision.side = static_cast<Side>(side_of(other));
      break;
    case EventKind::fixture:
      collision.fixture = engine.model().fixtures.feature_of(other).fixture;
      break;
    case EventKind::drain:
      break;
  }
  return collision;
}

/// Fills WorldState::collisions during one advance.
class CollisionList : public Observer {
 public:
  explicit CollisionList(std::vector<Collision>& collisions) : collisions_(collisions) {}

  [[nodiscard]] bool wants_events(const Engine& /*engine*/) const override { return true; }
  void record(const Engine& engine, std::span<const EventRecord> events) override {
    for (const EventRecord& event : events) {
      if (event.kind != EventKind::crossing) collisions_.push_back(collision_of(engine, event));
    }
  }

 private:
  std::vector<Collision>& collisions_;
};

/// Likewise for WorldState::sensor_events.
class SensorList : public Observer {
 public:
  explicit SensorList(std::vector<SensorEvent>& events) : events_(events) {}

  void sense(const Engine& /*engine*/, std::span<const SensorEvent> events) override {
    events_.insert(events_.end(), events.begin(), events.end());
  }

 private:
  std::vector<SensorEvent>& events_;
};

}  // namespace

void WorldState::advance_to(double until, std::vector<Observer*> observers) {
  validate_time("time", until, engine.time());
  collisions.clear();
  sensor_events.clear();
  if (engine.has_turnover()) views = {};
  has_removed = true;
  views.positions.clear();
  views.velocities.clear();
  views.spins.clear();
  if (engine.model().grows()) views.radii.clear();
  CollisionList list(collisions);
  SensorList sensor_list(sensor_events);
  observers.insert(observers.end(), {&sensor_list, records ? &list : nullptr, poll.get()});
  std::erase(observers, nullptr);
  run_until(engine, until, observers);
}

}  // namespace carom
