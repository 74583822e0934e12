#include "contact/plan.hpp"

namespace carom::contact {
namespace {

/// In fall times. Beside bodies that lie on something, a slice lasts at most the first, and a skin has room for a fall
/// of the second. Bodies that fall for longer are listed again, and that keeps the slices short while many do.
constexpr double kLongestSupportedSlice = 0.75;
constexpr double kFallInSkin = 0.25;
/// Each lap round a periodic box is reported, so a slice has only so many.
constexpr double kMostLaps = 64;
/// A body is listed with all that sweeps by in a slice, so a slice has only this many beats of any motion.
constexpr double kMostBeats = 4;
/// With no gravity, contacts are scaled as if typical speeds came from a fall of this many half widths.
constexpr double kFallBehindSpeed = 16;

template <class Value>
double median_of(std::span<const Body> bodies, const Value& value) {
  constexpr std::size_t kSamples = 63;
  std::array<double, kSamples> values{};
  const std::size_t count = std::min(kSamples, bodies.size());
  for (std::size_t index = 0; index < count; ++index) {
    values[index] = value(bodies[(2 * index + 1) * bodies.size() / (2 * count)]);
  }
  std::nth_element(values.begin(), values.begin() + count / 2, values.begin() + count);
  return values[count / 2];
}

/// Of the bodies among themselves; of the fastest if most are at rest; in the world if all move as one.
double typical_speed(std::span<const Body> bodies, Vec2 drift) {
  const auto speed = [drift](const Body& body) { return length(body.velocity - drift); };
  if (const double median = median_of(bodies, speed); median > 0) return median;
  const double fastest = speed(std::ranges::max(bodies, {}, speed));
  return fastest > 0 ? fastest : length(drift);
}

/// A stiffer law would add to the energy that contacts hold, so it can stiffen only while there are none. It softens
/// as a crowd cools, but not under one that is squeezed.
double weight_from_speeds(const Model& model, const Progress& progress, std::span<const Body> bodies, double wanted) {
  constexpr double kSlightest = 1e-150;
  if (!progress.has_contacts) return std::max(wanted, kSlightest);
  constexpr double kSlack = 4;
  if (wanted == 0 || progress.weight < kSlack * wanted) return std::max(progress.weight, kSlightest);
  double energy = 0;
  for (const Body& body : bodies) {
    const Species& species = model.species[body.species];
    if (!is_driven(species)) energy += species.mass * dot(body.velocity, body.velocity) / 2;
  }
  return energy > kSlack * kSlack * progress.stored_energy ? progress.weight / 2 : progress.weight;
}

}  // namespace

Bounds Plan::in_world(const Sweep& sweep, double from) const {
  Bounds path = Bounds::spanning(sweep.at(from) + frame_at(from), sweep.at(sweep.expiry) + frame_at(sweep.expiry));
  const double duration = sweep.expiry - from;
  path.include(path.shifted(frame_acceleration * (-0.125 * duration * duration)));
  return path.grown(sweep.half_size).grown(sweep.skin);
}

Plan plan_slice(const Model& model, const Settings& settings, const Progress& progress, std::span<const Body> bodies,
                bool has_sleepers, double least_weight) {
  Plan plan{.settings = settings};
  plan.width = median_of(bodies, [&](const Body& body) { return width_of(model.species[body.species]); });
  // Where most bodies are driven, any finite unit of mass will do.
  plan.mass = std::min(median_of(bodies, [&](const Body& body) { return model.species[body.species].mass; }), 1e50);
  plan.frame_velocity = {median_of(bodies, [](const Body& body) { return body.velocity.x; }),
                         median_of(bodies, [](const Body& body) { return body.velocity.y; })};
  if (!progress.is_supported) plan.frame_acceleration = model.gravity;

  plan.weight = length(model.gravity);
  plan.length = progress.slice_length;
  if (plan.weight == 0 || plan.length == 0) {
    const double speed = std::max(typical_speed(bodies, plan.frame_velocity), model.top_surface_speed());
    if (plan.weight == 0) {
      const double wanted = std::max(speed * speed / (kFallBehindSpeed * plan.width), least_weight);
      plan.weight = weight_from_speeds(model, progress, bodies, wanted);
    }
    if (plan.length == 0) plan.length = std::min(plan.fall_time() / 16, plan.width / speed / 4);
  }
  if (progress.has_contacts) {
    plan.length = std::min(plan.length, kLongestSupportedSlice * plan.fall_time());
    plan.longest_fall = kFallInSkin * plan.fall_time();
  }
  // Drag bends every path away from its sweep.
  if (model.settings.drag > 0) plan.length = std::min(plan.length, 1 / model.settings.drag);
  plan.length = std::min(plan.length, kMostBeats * model.beat());

  // Features and sleepers stay behind as the frame moves, and have images only near the box.
  const double laps = model.fixtures.empty() && !has_sleepers ? kMostLaps : 2 * Plan::kPeriodShare;
  for (int axis = 0; axis < 2; ++axis) {
    if (!model.box.periodic[axis]) continue;
    const double period = along(*model.box.size, axis);
    plan.longest_travel = std::min(plan.longest_travel, Plan::kPeriodShare * period);
    const double speed = std::abs(along(plan.frame_velocity, axis)) +
                         std::sqrt(std::abs(along(plan.frame_acceleration, axis)) * laps * period);
    plan.length = std::min(plan.length, laps * period / speed);
  }
  return plan;
}

}  // namespace carom::contact
