#include <carom/world.hpp>

#include <fmt/format.h>

#include "model/validation.hpp"
#include "world/world_state.hpp"

namespace carom {
namespace {

/// Keeps the views valid if the change fails.
template <class Definition>
BodyRange add_bodies(WorldState& state, const Definition& definition) {
  const BodyRange ids = state.engine.add(definition);
  state.views = {};
  return ids;
}

template <class Value, class Field>
std::span<const Value> view(const Engine& engine, std::vector<Value>& values, const Field& field) {
  if (!values.empty()) return values;
  values.resize(engine.body_count());
  engine.visit_bodies([&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) values[engine.bodies().row_of(body.id)] = std::invoke(field, body);
  });
  return values;
}

const Species& species_of(const WorldState& state, const BodyState& body) {
  return state.engine.model().species[body.species];
}

}  // namespace

const Engine& Engine::of(const World& world) {
  Engine& engine = WorldState::of(world).engine;
  engine.rebuild_fixtures();
  return engine;
}

World::World(const WorldSettings& settings) : state_(std::make_unique<WorldState>(WorldState{Engine(settings)})) {}
World::World(const World& other)
    : state_(std::make_unique<WorldState>(WorldState{.engine = other.state_->engine,
                                                     .records = other.state_->records,
                                                     .collisions = other.state_->collisions,
                                                     .sensor_events = other.state_->sensor_events})) {}
World::World(World&& other) noexcept = default;
World& World::operator=(const World& other) { return *this = World(other); }
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

BodyId World::add(const Ball& ball) { return add_bodies(*state_, std::span(&ball, 1)).first; }
BodyRange World::add(std::span<const Ball> balls) { return add_bodies(*state_, balls); }
BodyId World::add(const Block& block) { return add_bodies(*state_, std::span(&block, 1)).first; }
BodyRange World::add(const Fill& fill) { return add_bodies(*state_, fill); }
FixtureId World::add(const Wall& wall) { return state_->engine.add({&wall, 1}, Engine::Rebuild::when_needed); }
FixtureId World::add(const Peg& peg) { return state_->engine.add({&peg, 1}, Engine::Rebuild::when_needed); }
FixtureId World::add(const Ring& ring) { return state_->engine.add({&ring, 1}, Engine::Rebuild::when_needed); }
SourceId World::add(const Source& source) { return state_->engine.add({&source, 1}); }
SensorId World::add(const Sensor& sensor) { return state_->engine.add({&sensor, 1}); }
void World::set_thermostat(const std::optional<Thermostat>& thermostat) { state_->engine.set_thermostat(thermostat); }

void World::remove(BodyId id) { remove(std::span<const BodyId>(&id, 1)); }
void World::remove(FixtureId id) { state_->engine.remove(id); }
void World::remove(SourceId id) { state_->engine.remove(id); }
void World::remove(SensorId id) { state_->engine.remove(id); }

void World::remove(std::span<const BodyId> ids) {
  state_->engine.remove(ids);
  state_->views = {};
}

void World::set_velocity(BodyId id, Vec2 velocity) {
  state_->engine.set_velocity(id, velocity);
  if (!state_->views.velocities.empty()) state_->views.velocities[state_->engine.bodies().row_of(id)] = velocity;
}

void World::set_velocities(std::span<const Vec2> velocities) {
  if (std::ssize(velocities) != body_count()) {
    throw InputError(fmt::format("there are {} velocities for {} bodies", velocities.size(), body_count()));
  }
  const std::span<const BodyId> all = ids();
  for (std::size_t row = 0; row < all.size(); ++row) {
    validate_velocity(species_of(*state_, state_->engine.body(all[row])), velocities[row]);
  }
  for (std::size_t row = 0; row < all.size(); ++row) set_velocity(all[row], velocities[row]);
}

void World::apply_impulse(BodyId id, Vec2 impulse) {
  const BodyState now = state_->engine.body(id);
  const Species& species = species_of(*state_, now);
  if (is_driven(species)) throw InputError(fmt::format("block {} is driven: set its velocity instead", id));
  if (!std::isfinite(impulse.x) || !std::isfinite(impulse.y)) throw InputError("impulse must be finite");
  set_velocity(id, now.velocity + scaled(impulse, species.mobility) / species.mass);
}

void World::advance(double duration) {
  validate_time("duration", duration, 0);
  advance_to(time() + duration);
}

void World::advance_to(double time) { state_->advance_to(time); }

double World::time() const { return state_->engine.time(); }
std::int64_t World::body_count() const { return state_->engine.body_count(); }
bool World::contains(BodyId id) const { return state_->engine.bodies().contains(id); }

BodyInfo World::body(BodyId id) const {
  const BodyState now = state_->engine.body(id);
  const Species& species = species_of(*state_, now);
  const Label& label = state_->engine.labels().of(id);
  const auto size = is_ball(species) ? std::nullopt : std::optional(species.half_size * 2);
  return {now.position, now.velocity, now.spin, species.radius, size, species.mass, label.name, label.color};
}

std::optional<BodyId> World::body_at(Vec2 point) const {
  if (!std::isfinite(point.x) || !std::isfinite(point.y)) throw InputError("point must be finite");
  const std::vector<BodyId> found = bodies_in({point, point});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<BodyId> World::bodies_in(const Region& region) const {
  if (region.low.x <= region.high.x && region.low.y <= region.high.y) {
    return state_->engine.bodies_in({region.low, region.high});
  }
  throw InputError("region must give its lower left corner and then its upper right one");
}

void World::record_collisions(bool on) { state_->records = on; }

std::span<const Collision> World::collisions() const {
  if (!state_->records) throw InputError("collisions are not recorded: call record_collisions() before advancing");
  return state_->collisions;
}

std::span<const SensorEvent> World::sensor_events() const {
  std::erase_if(state_->sensor_events, [this](const SensorEvent& one) { return !one.removed && !contains(one.body); });
  return state_->sensor_events;
}

std::span<const BodyId> World::ids() const { return view(state_->engine, state_->views.ids, &BodyState::id); }
std::span<const double> World::spins() const { return view(state_->engine, state_->views.spins, &BodyState::spin); }

std::span<const Vec2> World::positions() const {
  std::vector<Vec2>& positions = state_->views.positions;
  if (!positions.empty()) return positions;
  positions.resize(body_count());
  state_->engine.write_positions(positions);
  return positions;
}

std::span<const Vec2> World::velocities() const {
  return view(state_->engine, state_->views.velocities, &BodyState::velocity);
}

std::span<const double> World::radii() const {
  return view(state_->engine, state_->views.radii,
              [this](const BodyState& one) { return species_of(*state_, one).radius; });
}

std::span<const double> World::masses() const {
  return view(state_->engine, state_->views.masses,
              [this](const BodyState& one) { return species_of(*state_, one).mass; });
}

}  // namespace carom
