#include <carom/world.hpp>

#include "world/engine.hpp"
#include "world/validation.hpp"

namespace carom {

struct World::State {
  Engine engine;
  // Built when first asked for, and empty while out of date.
  std::vector<Vec2> positions;
  std::vector<Vec2> velocities;
  std::vector<double> spins;

  /// Keeps the views valid if the change fails.
  template <class Definition>
  BodyRange add(const Definition& definition) {
    const BodyRange ids = engine.add(definition);
    drop_views();
    return ids;
  }

  void drop_views() {
    positions.clear();
    velocities.clear();
    spins.clear();
  }

  template <class Value>
  std::span<const Value> view(std::vector<Value>& values, Value BodyState::*field) const {
    if (!values.empty()) return values;
    values.reserve(engine.body_count());
    engine.visit_in_id_order([&](std::span<const BodyState> bodies) {
      for (const BodyState& body : bodies) values.push_back(body.*field);
    });
    return values;
  }
};

const Engine& Engine::of(const World& world) {
  world.state_->engine.rebuild_fixtures();
  return world.state_->engine;
}

World::World(const WorldSettings& settings) : state_(std::make_unique<State>(State{Engine(settings)})) {}
World::World(const World& other) : state_(std::make_unique<State>(State{other.state_->engine})) {}
World::World(World&& other) noexcept = default;
World& World::operator=(const World& other) { return *this = World(other); }
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

BodyId World::add(const Ball& ball) { return state_->add(std::span(&ball, 1)).first; }
BodyId World::add(const Block& block) { return state_->add(std::span(&block, 1)).first; }
BodyRange World::add(const Fill& fill) { return state_->add(fill); }
FixtureId World::add(const Wall& wall) { return state_->engine.add({&wall, 1}, Engine::Rebuild::when_needed); }
FixtureId World::add(const Peg& peg) { return state_->engine.add({&peg, 1}, Engine::Rebuild::when_needed); }
FixtureId World::add(const Ring& ring) { return state_->engine.add({&ring, 1}, Engine::Rebuild::when_needed); }

void World::advance(double duration) {
  validate_time("duration", duration, 0);
  advance_to(time() + duration);
}

void World::advance_to(double time) {
  validate_time("time", time, state_->engine.time());
  state_->drop_views();
  state_->engine.advance_to(time);
}

double World::time() const { return state_->engine.time(); }
std::int64_t World::body_count() const { return state_->engine.body_count(); }
std::span<const Vec2> World::positions() const { return state_->view(state_->positions, &BodyState::position); }
std::span<const Vec2> World::velocities() const { return state_->view(state_->velocities, &BodyState::velocity); }
std::span<const double> World::spins() const { return state_->view(state_->spins, &BodyState::spin); }

}  // namespace carom
