#include <carom/world.hpp>

#include <fmt/format.h>

#include "fill/fill.hpp"
#include "model/validation.hpp"
#include "world/cast.hpp"
#include "world/world_state.hpp"

namespace carom {
namespace {

/// Keeps the views valid if the change fails.
template <class Definition>
BodyRange add_bodies(WorldState& state, std::span<const Definition> definitions, OnOverlap overlap) {
  state.engine.expect_searches();
  const BodyRange ids = state.edit().add(definitions, overlap);
  if (ids.count > 0) state.views = {};
  return ids;
}

std::optional<BodyId> first_of(BodyRange ids) { return ids.count > 0 ? std::optional(ids.first) : std::nullopt; }

/// May fail after it has placed some.
std::vector<BodyRange> add_fills(Engine& engine, std::span<const Fill> fills) {
  std::vector<BodyRange> ids;
  for (const Fill& fill : fills) ids.push_back(engine.reserve_ids(fill));
  for (std::size_t first = 0, count = 0; first < fills.size(); first += count) {
    count = fills_placed_together(engine.model(), fills.subspan(first));
    engine.add(fills.subspan(first, count), {&ids[first], count});
  }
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

World::World(const WorldSettings& settings) : state_(std::make_unique<WorldState>(WorldState{Engine(settings)})) {
  state_->engine.count_laps();
}
World::World(const World& other)
    : state_(std::make_unique<WorldState>(WorldState{.engine = other.state_->engine,
                                                     .records = other.state_->records,
                                                     .collisions = other.state_->collisions,
                                                     .sensor_events = other.state_->sensor_events,
                                                     .has_removed = true,
                                                     .provenance = other.state_->provenance})) {}
World::World(World&& other) noexcept = default;
World& World::operator=(const World& other) { return *this = World(other); }
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

BodyId World::add(const Ball& ball) { return add(std::span(&ball, 1), OnOverlap::refuse).first; }
BodyRange World::add(std::span<const Ball> balls) { return add(balls, OnOverlap::refuse); }
BodyId World::add(const Block& block) { return add_bodies<Block>(*state_, {&block, 1}, OnOverlap::refuse).first; }
std::optional<BodyId> World::add(const Ball& ball, OnOverlap overlap) {
  return first_of(add(std::span(&ball, 1), overlap));
}
BodyRange World::add(std::span<const Ball> balls, OnOverlap overlap) { return add_bodies(*state_, balls, overlap); }

std::optional<BodyId> World::add(const Block& block, OnOverlap overlap) {
  return first_of(add_bodies<Block>(*state_, {&block, 1}, overlap));
}

BodyRange World::add(const Fill& fill) {
  const BodyRange ids = state_->edit().add(fill);
  state_->views = {};
  return ids;
}

std::vector<BodyRange> World::add(std::span<const Fill> fills) {
  Engine trial = state_->edit();
  std::vector<BodyRange> ids = add_fills(trial, fills);
  std::destroy_at(&state_->engine);
  std::construct_at(&state_->engine, std::move(trial));
  state_->views = {};
  return ids;
}

FixtureId World::add(const Wall& wall) { return state_->edit().add({&wall, 1}, Engine::Rebuild::when_needed); }
FixtureId World::add(const Peg& peg) { return state_->edit().add({&peg, 1}, Engine::Rebuild::when_needed); }
FixtureId World::add(const Ring& ring) { return state_->edit().add({&ring, 1}, Engine::Rebuild::when_needed); }
SourceId World::add(const Source& source) { return state_->edit().add({&source, 1}); }
SensorId World::add(const Sensor& sensor) { return state_->edit().add({&sensor, 1}); }
void World::set_thermostat(const std::optional<Thermostat>& thermostat) { state_->edit().set_thermostat(thermostat); }

void World::remove(BodyId id) { remove(std::span<const BodyId>(&id, 1)); }

void World::remove(FixtureId id) {
  state_->edit().remove(id);
  state_->has_removed = true;
}

void World::set_motion(FixtureId id, const FixtureMotion& motion) { state_->edit().set_motion(id, motion); }

void World::remove(SourceId id) { state_->edit().remove(id); }
void World::remove(SensorId id) { state_->edit().remove(id); }

void World::remove(std::span<const BodyId> ids) {
  state_->edit().remove(ids);
  state_->has_removed = true;
  state_->views = {};
}

void World::set_velocity(BodyId id, Vec2 velocity) {
  state_->edit().set_velocity(id, velocity);
  if (state_->views.velocities.empty()) return;
  state_->views.velocities[state_->engine.bodies().row_of(id)] = state_->engine.body(id).velocity;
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

bool World::set_position(BodyId id, Vec2 position, OnOverlap overlap) {
  const bool is_there = state_->edit().set_position(id, position, overlap);
  state_->views.positions.clear();
  return is_there;
}

void World::set_radius(BodyId id, double radius) {
  state_->edit().set_radius(id, radius);
  state_->views.positions.clear();
  state_->views.radii.clear();
}

void World::set_spin(BodyId id, double spin) {
  state_->edit().set_spin(id, spin);
  state_->views.spins.clear();
}

void World::set_mass(BodyId id, double mass) {
  state_->edit().set_mass(id, mass);
  state_->views.masses.clear();
}

void World::set_color(BodyId id, std::optional<Color> color) { state_->edit().set_color(id, color); }
void World::set_gravity(Vec2 gravity) { state_->edit().set_gravity(gravity); }
void World::grab(BodyId id, Vec2 point, double max_force) { state_->edit().grab(id, point, max_force); }
void World::release(BodyId id) { state_->edit().release(id); }

void World::advance(double duration) {
  validate_time("duration", duration, 0);
  advance_to(time() + duration);
}

void World::advance_to(double time) { state_->advance_to(time); }

const WorldSettings& World::settings() const { return state_->engine.settings(); }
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

std::optional<CastHit> World::cast(Vec2 origin, Vec2 direction, double radius, double max_distance) const {
  return carom::cast(state_->engine, origin, direction, radius, max_distance);
}

std::vector<ContactInfo> World::contacts() const {
  Engine& engine = state_->engine;
  engine.launch_arrivals();
  std::vector<ContactInfo> all;
  for (const ContactForce& contact : engine.contacts()) {
    ContactInfo& info = all.emplace_back(
        ContactInfo{.a = contact.a, .point = contact.point, .normal = contact.normal, .force = contact.force});
    if (is_body(contact.other)) {
      info.b = contact.other;
    } else if (is_side(contact.other)) {
      info.side = static_cast<Side>(side_of(contact.other));
    } else {
      info.fixture = engine.model().fixtures.feature_of(contact.other).fixture;
    }
  }
  return all;
}

void World::record_collisions(bool on) { state_->records = on; }

std::span<const Collision> World::collisions() const {
  if (!state_->records) throw InputError("collisions are not recorded: call record_collisions() before advancing");
  if (std::exchange(state_->has_removed, false)) {
    std::erase_if(state_->collisions, [this](const Collision& hit) {
      return !contains(hit.a) || (hit.b && !contains(*hit.b)) ||
             (hit.fixture && !state_->engine.model().fixtures.contains(*hit.fixture));
    });
  }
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

std::vector<Vec2> World::unwrapped_positions() const {
  const Engine& engine = state_->engine;
  const Laps laps = engine.laps();
  std::vector<Vec2> positions(body_count());
  engine.visit_unwrapped_bodies([&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) {
      const auto [across, up] = laps.of(body.id);
      positions[engine.bodies().row_of(body.id)] =
          body.position + scaled({static_cast<double>(across), static_cast<double>(up)}, engine.model().box.period());
      positions[engine.bodies().row_of(body.id)].x +=
          static_cast<double>(up) * engine.model().box.shear_speed() * time();
    }
  });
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
