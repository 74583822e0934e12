#include "world/world_state.hpp"

#include "contact/solver.hpp"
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
  }
  return collision;
}

/// Fills WorldState::collisions during one advance.
class CollisionList : public Observer {
 public:
  CollisionList(WorldState& state, double until) : state_(state), until_(until) { after_window(state.engine); }

  [[nodiscard]] bool wants_events(const Engine& /*engine*/) const override { return true; }

  void record(const Engine& engine, std::span<const EventRecord> events) override {
    WorldState::Reported& reported = state_.reported;
    if (reported.slice_start != slice_start_) reported = {slice_start_};
    auto repeats = reported.pairs;
    for (const EventRecord& event : events) {
      const std::pair pair{event.after[0].id, event.after[0].partner};
      if (const auto repeat = repeats.find(pair); repeat != repeats.end()) {
        repeats.erase(repeat);
      } else if (event.kind != EventKind::crossing) {
        state_.collisions.push_back(collision_of(engine, event));
        if (unfinished_) reported.pairs.insert(pair);
      }
    }
  }

  void after_window(const Engine& engine) override {
    const auto* solver = engine.solver_as<contact::Solver>();
    slice_start_ = solver != nullptr ? solver->slice_start() : -kInfinity;
    unfinished_ = engine.time() >= until_;
  }

 private:
  WorldState& state_;
  double until_;
  double slice_start_ = 0;
  bool unfinished_ = false;  ///< What is still reported comes from an unfinished slice.
};

}  // namespace

void WorldState::advance_to(double until, Observer* meter) {
  validate_time("time", until, engine.time());
  collisions.clear();
  views.positions.clear();
  views.velocities.clear();
  views.spins.clear();
  CollisionList list(*this, until);
  std::vector<Observer*> observers{meter, records && until > engine.time() ? &list : nullptr, poll.get()};
  std::erase(observers, nullptr);
  run_until(engine, until, observers);
}

}  // namespace carom
