#include "collision/sensing.hpp"

#include "model/tolerance.hpp"

namespace carom {
namespace {

/// The time for which one coordinate is within a region. An end that lies outside the stretch is infinite.
struct Stay {
  double from;
  double until;
};

/// When a coordinate that is rising, or else falling, reaches a border. The position at that time is not short of it.
double time_at_border(const Parabola& path, int axis, double border, bool rising) {
  const double way = border - along(path.origin, axis) - along(path.position, axis);
  const double speed = along(path.velocity, axis);
  const double pull = along(path.acceleration, axis);
  const double sign = rising ? 1 : -1;
  const double arrival = pull == 0 ? speed : sign * std::sqrt(std::max(speed * speed + 2 * pull * way, 0.0));
  if (pull == 0 && speed == 0) return path.time;
  const double age = pull == 0 || sign * speed > 0 ? 2 * way / (speed + arrival) : (arrival - speed) / pull;
  const double root = path.time + std::max(age, 0.0);
  if (arrival == 0) return root;
  const double rounding = 0x1p-53 * (std::abs(root) + (std::abs(border) + std::abs(way)) / std::abs(arrival));
  double time = root;
  for (int roundings = 1; roundings <= 8 && sign * (along(path.at(time), axis) - border) < 0; roundings *= 2) {
    time = root + roundings * rounding;
  }
  return time;
}

/// Calls `visit` with the ends of each periodic image of a region that reaches between `least` and `most` on an axis.
template <class Visit>
void for_each_slab(const Box& box, const Bounds& region, int axis, double least, double most, const Visit& visit) {
  const double low = along(region.low, axis);
  const double high = along(region.high, axis);
  const double period = along(box.period(), axis);
  if (period == 0 || std::isinf(low)) {
    if (least <= high && low <= most) visit(low, high);
    return;
  }
  const std::int64_t last = std::llround((most - low) / period);
  for (std::int64_t image = std::llround((least - high) / period); image <= last; ++image) {
    const double shift = static_cast<double>(image) * period;
    if (least <= high + shift && low + shift <= most) visit(low + shift, high + shift);
  }
}

bool overlaps_region(const Box& box, const Bounds& region, const Bounds& bounds) {
  std::array<bool, 2> overlaps{};
  for (int axis = 0; axis < 2; ++axis) {
    for_each_slab(box, region, axis, along(bounds.low, axis), along(bounds.high, axis),
                  [&](double /*low*/, double /*high*/) { overlaps[axis] = true; });
  }
  return overlaps[0] && overlaps[1];
}

/// For a stretch on which the coordinate only rises or only falls.
template <class Visit>
void for_each_stay(const Box& box, const Bounds& region, const Stretch& stretch, int axis, const Visit& visit) {
  const double start = along(stretch.start, axis);
  const double end = along(stretch.end, axis);
  const bool rising = end > start;
  for_each_slab(box, region, axis, std::min(start, end), std::max(start, end), [&](double low, double high) {
    const auto time_at = [&](double border) { return time_at_border(stretch.path, axis, border, rising); };
    const double from = start >= low && start <= high ? -kInfinity : time_at(rising ? low : high);
    visit(Stay{from, end >= low && end <= high ? kInfinity : std::max(from, time_at(rising ? high : low))});
  });
}

/// Calls `visit` with the time of each passage, and whether it leads in.
template <class Visit>
void for_each_passage(const Box& box, const Bounds& region, const Stretch& whole, const Visit& visit) {
  const Parabola& path = whole.path;
  for (int axis = 0; axis < 2; ++axis) {
    if (along(path.acceleration, axis) == 0) continue;
    const double turn = path.time - along(path.velocity, axis) / along(path.acceleration, axis);
    if (!(turn > whole.from && turn < whole.until)) continue;
    for_each_passage(box, region, {path, whole.from, turn, whole.start, path.at(turn)}, visit);
    return for_each_passage(box, region, {path, turn, whole.until, path.at(turn), whole.end}, visit);
  }
  for_each_stay(box, region, whole, 0, [&](Stay x) {
    for_each_stay(box, region, whole, 1, [&](Stay y) {
      const Stay both{std::max(x.from, y.from), std::min(x.until, y.until)};
      if (both.from > both.until) return;
      if (both.from > -kInfinity) visit(both.from, true);
      if (both.until < kInfinity) visit(both.until, false);
    });
  });
}

Vec2 end_of(const Parabola& path, double until) {
  if (until < kInfinity) return path.at(until);
  Vec2 end = path.origin + path.position;
  for (int axis = 0; axis < 2; ++axis) {
    const double pull = along(path.acceleration, axis);
    const double heading = pull != 0 ? pull : along(path.velocity, axis);
    if (heading != 0) along(end, axis) = std::copysign(kInfinity, heading);
  }
  return path.limited(end);
}

double entry_time(const Box& box, const Bounds& region, const Parabola& path, double from, double until) {
  const Vec2 start = path.at(from);
  // A path that is rewritten at the very time of its entry may begin a rounding past a gate.
  const double blur = 2 * rounding_at(start, taxicab_length(path.velocity_at(from)) * std::abs(from));
  if (overlaps_region(box, region, Bounds{start, start}.grown(blur))) return from;
  double first = kInfinity;
  for_each_passage(box, region, {path, from, until, start, end_of(path, until)},
                   [&](double time, bool /*enters*/) { first = std::min(first, std::clamp(time, from, until)); });
  return first;
}

}  // namespace

SensorZone zone_of(const Box& box, SensorId id, const Sensor& sensor, double since) {
  Bounds region{sensor.region.low, sensor.region.high};
  for (int axis = 0; axis < 2; ++axis) {
    if (!box.periodic[axis]) continue;
    const double period = along(*box.size, axis);
    double& low = along(region.low, axis);
    double& high = along(region.high, axis);
    if (const double width = high - low; width >= period) {
      low = -kInfinity;
      high = kInfinity;
    } else if (std::abs(low) > period) {
      low = std::fmod(low, period);
      high = low + width;
    }
  }
  return {id, sensor, since, region};
}

bool may_sense(const Box& box, const SensorZone& zone, const Bounds& bounds) {
  if (!zone.sensor.remove && zone.region.contains(bounds)) return false;
  return box.is_periodic() ? overlaps_region(box, zone.region, bounds) : zone.region.overlaps(bounds);
}

void add_passages(const Box& box, const SensorZone& zone, BodyId body, const Stretch& stretch,
                  std::vector<SensorEvent>& events) {
  for_each_passage(box, zone.region, stretch, [&](double time, bool enters) {
    if (stretch.is_last) time = std::min(time, stretch.until);
    events.push_back(
        {time, zone.id, body, enters, false, box.wrapped(stretch.path.at(time)), stretch.path.velocity_at(time)});
  });
}

void add_leap(const Box& box, const SensorZone& zone, BodyId body, Vec2 from, const Parabola& next,
              std::vector<SensorEvent>& events) {
  const Vec2 to = next.at(next.time);
  const bool is_inside = overlaps_region(box, zone.region, {to, to});
  if (is_inside == overlaps_region(box, zone.region, {from, from})) return;
  events.push_back({next.time, zone.id, body, is_inside, false, box.wrapped(to), next.velocity});
}

Impact drain_impact(const Model& model, const Parabola& path, double from, double until) {
  Impact first;
  for (std::size_t place = 0; place < model.sensors.size(); ++place) {
    const SensorZone& zone = model.sensors[place];
    if (zone.sensor.remove)
      first = std::min(first, {entry_time(model.box, zone.region, path, from, until), static_cast<Touch>(place)});
  }
  return first;
}

FixedImpact drain_impact(const Model& model, const Flight& flight) {
  if (model.species_of(flight).shape != Shape::ball) return {};
  const Parabola path = Parabola::of(model, flight);
  FixedImpact first;
  for (std::size_t place = 0; place < model.sensors.size(); ++place) {
    const SensorZone& zone = model.sensors[place];
    if (!zone.sensor.remove) continue;
    const double time = entry_time(model.box, zone.region, path, std::max(flight.time, zone.since), kInfinity);
    if (time < first.time) first = {time, kDrain, static_cast<Touch>(place)};
  }
  return first;
}

}  // namespace carom
