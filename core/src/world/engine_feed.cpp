// Adding and removing sources, sensors and the thermostat, and letting them act.
#include <fmt/format.h>

#include <map>
#include <tuple>

#include "collision/sensing.hpp"
#include "model/limits.hpp"
#include "model/validation.hpp"
#include "world/engine.hpp"

namespace carom {

SourceId Engine::add(std::span<const Source> sources) {
  const SourceId first{feed_.sources_issued};
  std::vector<SourceState> added;
  validate_each(sources, [&](const Source& source) {
    added.push_back(start_source(*this, SourceId{feed_.sources_issued + static_cast<int>(added.size())}, source));
  });
  feed_.sources.insert(feed_.sources.end(), added.begin(), added.end());
  feed_.sources_issued += static_cast<int>(added.size());
  return first;
}

void Engine::remove(SourceId id) {
  if (std::erase_if(feed_.sources, [id](const SourceState& one) { return one.id == id; }) > 0) return;
  refuse_absent("source", static_cast<std::int32_t>(id), feed_.sources_issued);
}

SensorId Engine::add(std::span<const Sensor> sensors) {
  const auto next_id = [this] { return SensorId{static_cast<std::int32_t>(feed_.counts.size())}; };
  const SensorId first = next_id();
  if (sensors.empty()) return first;
  std::int64_t count = std::ssize(model_.sensors);
  validate_each(sensors, [&](const Sensor& /*sensor*/) {
    if (++count > kMaxSensors)
      throw DefinitionError("", fmt::format("a world has no more than {} sensors", kMaxSensors));
  });
  execute([&] { solver_->before_model_changes(model_); });
  for (const Sensor& sensor : sensors) {
    model_.sensors.push_back(zone_of(model_.box, next_id(), sensor, time()));
    model_.has_drains = model_.has_drains || sensor.remove;
    feed_.counts.emplace_back();
  }
  return first;
}

void Engine::remove(SensorId id) {
  const auto found = std::ranges::find(model_.sensors, id, &SensorZone::id);
  if (found == model_.sensors.end()) {
    refuse_absent("sensor", static_cast<std::int32_t>(id), static_cast<std::int32_t>(feed_.counts.size()));
  }
  execute([&] { solver_->before_model_changes(model_); });
  model_.sensors.erase(found);
  model_.has_drains = std::ranges::any_of(model_.sensors, [](const SensorZone& zone) { return zone.sensor.remove; });
}

std::vector<SensorCount> Engine::sensor_counts() const {
  std::vector<SensorCount> counts;
  std::map<std::string, std::size_t> rows;
  for (const SensorZone& zone : model_.sensors) {
    const auto id = static_cast<std::size_t>(zone.id);
    const std::string name = zone.sensor.name.empty() ? fmt::format("sensor.{}", id) : zone.sensor.name;
    const auto [row, is_new] = rows.try_emplace(name, counts.size());
    if (is_new) counts.push_back({name});
    counts[row->second].entered += feed_.counts[id].entered;
    counts[row->second].left += feed_.counts[id].left;
  }
  return counts;
}

void Engine::book(std::vector<SensorEvent>& events, const Sinks& sinks) {
  if (events.empty()) return;
  std::ranges::stable_sort(
      events, {}, [](const SensorEvent& one) { return std::tuple(one.time, one.body, one.removed, one.sensor); });
  std::vector<BodyId> removed;
  for (const SensorEvent& event : events) {
    Feed::Count& count = feed_.counts[static_cast<std::size_t>(event.sensor)];
    ++(event.entered ? count.entered : count.left);
    if (!event.removed) continue;
    removed.push_back(event.body);
    feed_.absence.add(-event.time);
  }
  if (!removed.empty()) bodies_.strike_off(removed);
  if (sinks.sensors) sinks.sensors(events);
}

void Engine::set_thermostat(const std::optional<Thermostat>& thermostat) {
  if (thermostat) validate(*thermostat);
  // The count of acts goes on, or a thermostat that is set again and again would repeat its draws.
  const std::int64_t acts = feed_.thermostat ? feed_.thermostat->acts : 0;
  feed_.thermostat = thermostat ? std::optional(ThermostatState{*thermostat, acts}) : std::nullopt;
}

double Engine::next_action_time() const {
  double next = feed_.thermostat ? next_time_of(*this, *feed_.thermostat) : kInfinity;
  for (const SourceState& source : feed_.sources) next = std::min(next, source.next_time);
  return next;
}

void Engine::act() {
  hand_over();
  const auto is_due = [this](const SourceState& source) { return source.next_time <= time(); };
  if (std::ranges::none_of(feed_.sources, is_due)) {
    return execute([&] {
      if (const std::optional<Kicks> kicks = run_thermostat(*this, feed_.thermostat.value())) kick_balls(*kicks);
    });
  }
  for (SourceState& source : feed_.sources) {
    if (!is_due(source)) continue;
    const std::vector<Ball> balls = execute([&] { return run_source(*this, source); });
    if (balls.empty()) continue;
    drop_unused_species();
    add(balls);
    hand_over();
    for (std::size_t ball = 0; ball < balls.size(); ++ball) feed_.absence.add(time());
  }
}

}  // namespace carom
