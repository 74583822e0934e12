#include "exact/window.hpp"

namespace carom::exact {

namespace {

double largest_component(Vec2 a) { return std::max(std::abs(a.x), std::abs(a.y)); }

/// The largest box within `whole` that lies to one side of `taken`.
Bounds largest_part_beside(const Bounds& whole, const Bounds& taken) {
  const auto area = [](const Bounds& part) { return part.empty() ? 0 : part.size().x * part.size().y; };
  Bounds largest;
  for (const int axis : {0, 1}) {
    std::array<Bounds, 2> parts{whole, whole};
    along(parts[0].high, axis) = along(taken.low, axis);
    along(parts[1].low, axis) = along(taken.high, axis);
    for (const Bounds& part : parts) {
      if (area(part) > area(largest)) largest = part;
    }
  }
  return largest;
}

Vec2 period_of(const Model& model) {
  const Vec2 size = model.box.size.value_or(Vec2{});
  return {model.box.periodic[0] ? size.x : kInfinity, model.box.periodic[1] ? size.y : kInfinity};
}

/// The second factor is the most that a shear by this strain stretches any length.
double swell_of(const Model& model, double end, double strain) {
  if (!model.is_strained()) return 1;
  return model.swell_at(end) / model.swell_at(model.now) * (length({1, strain / 2}) + std::abs(strain) / 2) *
         (1 + kTouch);
}

}  // namespace

Window::Window(const Model& world, double from, double until, Vec2 shared_drift)
    : model(world),
      start(from),
      end(until),
      length(until - from),
      periodic(world.box.is_periodic()),
      period(period_of(world)),
      drift(shared_drift),
      skew(world.box.skew_at(from)),
      strain(world.box.shears() ? world.box.shear_rate * length : 0),
      swell(swell_of(world, until, strain)),
      // The reciprocal of a subnormal length would be infinite.
      per_length_(std::min(1 / length, std::numeric_limits<double>::max())),
      pull_(taxicab_length(world.gravity)),
      // In a box, the frame is thrown so as to come back: drift aside, it then moves g t^2 / 8 at most.
      frame_velocity_(world.box.size ? drift + world.gravity * (-0.5 * length) : drift),
      frame_slack_(kDoublePadding *
                   (taxicab_length(world.box.size.value_or(Vec2{})) +
                    (taxicab_length(frame_velocity_) + pull_ * length + 2 * std::abs(world.box.shear_speed())) * end)) {
}

Sweep Window::strained(Sweep sweep, const Flight& flight) const {
  if (strain != 0) {
    sweep.step.x -= strain * model.position_at(flight, end).y;
    sweep.position = model.position_at(flight, start) + sweep.step * sweep.start;
  }
  sweep.radius = sweep.radius * swell + sag() * std::abs(sweep.step.y);
  sweep.half_size = {sweep.radius, sweep.radius};
  return sweep;
}

Bounds Window::clear_box(const Bounds& wanted) const {
  const double fall = model.box.size ? pull_ * length * length / 8 : pull_ * length * length;
  Vec2 frame_travel = absolute(drift) * length + Vec2{fall, fall};
  if (strain != 0) {
    const auto travel_at = [&](double y) { return std::abs(drift.x * length + strain * std::clamp(y, 0.0, period.y)); };
    frame_travel.x = std::max(travel_at(wanted.low.y), travel_at(wanted.high.y));
  }
  Bounds clear = model.box.size ? Bounds{{0, 0}, *model.box.size}.grown(-frame_travel) : kPlane;
  for (const BoxSide side : kBoxSides) {
    along(side.is_low() ? clear.low : clear.high, side.axis()) +=
        (side.is_low() ? 1 : -1) * model.deepest_inset_of(side);
  }
  if (model.fixtures.all().empty() && !model.has_drains && strain == 0) return clear;
  clear = intersection(clear, wanted);
  for (const SensorZone& zone : model.sensors) {
    if (!zone.sensor.remove) continue;
    model.box.for_each_image(zone.region.grown(frame_travel), [&](const Bounds& taken) {
      if (!clear.empty() && clear.overlaps(taken)) clear = largest_part_beside(clear, taken);
    });
  }
  const auto take = [&](const Bounds& bounds) {
    const Bounds taken =
        bounds.grown(frame_travel).grown(kDoublePadding * (taxicab_length(bounds.low) + taxicab_length(bounds.high)));
    if (!clear.empty() && clear.overlaps(taken)) clear = largest_part_beside(clear, taken);
  };
  if (clear.empty()) return clear;
  const Bounds around = clear.grown(frame_travel);
  model.fixtures.grid().visit(around, [&](int index) { take(model.fixtures.feature(index).bounds()); });
  model.fixtures.visit_carriers(around, [&](const Carrier& carrier) {
    carrier.visit_near(around, start, end, [&](const Feature& feature, Vec2 laps) {
      take(carrier.sweep_of(feature, start, end).shifted(scaled(laps, model.box.period())));
    });
  });
  return clear;
}

double precision_limit(const Model& model, const Flight& flight) {
  const double size = 0.5 * width_of(model.species_of(flight));
  // Solves 2^-52 (position + speed x (birth + age)) = size / 16 for the age, with the greatest speed along an axis so
  // far.
  const double room = 0x1p48 * size - largest_component(flight.position);
  const double first_speed = largest_component(flight.velocity);
  if (!(room > first_speed * flight.time)) return flight.time;
  double limit = room / first_speed;
  for (const int axis : {0, 1}) {
    const double acceleration = along(model.acceleration_of(flight), axis);
    if (acceleration == 0) continue;
    const double pull = std::abs(acceleration);
    const double speed = along(flight.velocity, axis) * std::copysign(1.0, acceleration);
    const double left = room - speed * flight.time;
    const double rate = speed + pull * flight.time;
    const double root = std::sqrt(rate * rate + 4 * pull * left);
    limit = std::min(limit, flight.time + (rate > 0 ? 2 * left / (rate + root) : (root - rate) / (2 * pull)));
  }
  return std::max(limit, flight.time);
}

}  // namespace carom::exact
