#include "contact/pace.hpp"

#include <mutex>

#include "model/halt.hpp"

namespace carom::contact {
namespace {

/// Stiffness times the square of the sub-step, over the reduced mass. One pass of impulses is itself a spring of
/// about 2, in series with this one; staying well below that leaves the damper in control.
constexpr double kStiffness = 0.5;
/// The overlap of the most loaded contact, in smallest widths. A large scene trades a little of it for speed.
constexpr double resting_overlap(std::size_t bodies) { return bodies <= 2000 ? 0.009 : 0.016; }
/// A load this many times what contacts are stiff enough for ends the slice, and is followed at once.
constexpr double kOverload = 3;
/// The damper's time constant, in times sqrt(width / gravity).
constexpr double kRingingTime = 0.25;
/// Stiffness follows load within this many of those.
constexpr double kFollowingTime = 4;
/// Bouncing ends below the speed that gravity gives in this many sub-steps.
constexpr double kLeastBounce = 2;
/// Contacts are always stiff enough for this many weights.
constexpr double kLeastLoad = 64;
constexpr double kLeastSubsteps = 4;
constexpr double kMostSubstepsInSlice = 64;
constexpr double kThickestSkin = 0.35;
/// In radii from the origin. Every slice rounds the positions anew, so doubles run out sooner than for an exact flight.
constexpr float kFurthest = 0x1p43F;

struct Survey {
  double top_speed_squared = 0;
  double driven_speed = 0;
  double mass = 0;          ///< In lightest masses.
  double twice_energy = 0;  ///< Likewise.
  Party too_far = kNobody;  ///< The highest id of any body past kFurthest.
};

Survey survey_of(const Tiling& tiling, std::span<const Body> bodies, double width) {
  std::vector<Survey> surveys(tiling.tiles().size());
  for_each_index(surveys.size(), [&](std::size_t index) {
    Survey survey;
    const Run places = tiling.tiles()[index].places;
    for (std::uint32_t place = places.begin; place < places.end; ++place) {
      const double speed_squared = dot(bodies[place].velocity, bodies[place].velocity);
      survey.top_speed_squared = std::max(survey.top_speed_squared, speed_squared);
      const Vec2 distance = absolute(bodies[place].position);
      if (std::max(distance.x, distance.y) > kFurthest * tiling.build(place).radius * width) [[unlikely]]
        survey.too_far = std::max(survey.too_far, bodies[place].id);
      if (tiling.build(place).inverse_mass == 0) {
        survey.driven_speed = std::max(survey.driven_speed, std::sqrt(speed_squared));
        continue;
      }
      const double mass = 1 / tiling.build(place).inverse_mass;
      survey.mass += mass;
      survey.twice_energy += mass * speed_squared;
    }
    surveys[index] = survey;
  });
  Survey all;
  for (const Survey& survey : surveys) {
    all = {std::max(all.top_speed_squared, survey.top_speed_squared), std::max(all.driven_speed, survey.driven_speed),
           all.mass + survey.mass, all.twice_energy + survey.twice_energy, std::max(all.too_far, survey.too_far)};
  }
  return all;
}

/// The speed that only kMostFast bodies exceed. There must be more bodies than that.
double speed_of_crowd(std::span<const Body> bodies) {
  const auto keep_fastest = [](std::vector<double>& squares) {
    if (squares.size() <= kMostFast) return;
    std::ranges::nth_element(squares, squares.begin() + kMostFast, std::greater{});
    squares.resize(kMostFast + 1);
  };
  std::vector<double> fastest;
  std::mutex mutex;
  for_each_run(bodies.size(), [&](Run run) {
    std::vector<double> squares;
    for (const Body& body : bodies.subspan(run.begin, run.end - run.begin)) {
      squares.push_back(dot(body.velocity, body.velocity));
    }
    keep_fastest(squares);
    const std::lock_guard lock(mutex);
    fastest.insert(fastest.end(), squares.begin(), squares.end());
    keep_fastest(fastest);
  });
  return std::sqrt(fastest.back());
}

/// Shortens `substep` until few bodies are fast. One fast body makes every slice one sub-step long, which costs more
/// than four times the sub-steps, so within that factor none is left fast.
double substep_for_speed(double substep, double width, double top_speed, std::span<const Body> bodies) {
  const double for_all = 0.75 * kFastTravel * width / top_speed;
  if (for_all >= substep || bodies.size() <= kMostFast) return substep;
  if (4 * for_all < substep) substep = std::min(substep, 0.5 * kFastTravel * width / speed_of_crowd(bodies));
  return 4 * for_all < substep ? substep : for_all;
}

bool is_crushing(double gravity, double driven_speed, double width, double substep, double time_step) {
  const bool beyond_any_weight = gravity * substep * substep < 1e-11 * width;
  const bool beyond_any_blow = driven_speed > 0 && driven_speed * substep < 1e-6 * width;
  return beyond_any_weight && beyond_any_blow && 4096 * substep < time_step;
}

/// `spring_time` is the sub-step for which kStiffness holds. A shorter one leaves the contact law as it is.
/// `weight_time` is that for the part of the load that can last. A blow stiffens the damper alone, which stores
/// nothing.
void set_contact_law(Plan& plan, double gravity, double time_step, double spring_time, double weight_time,
                     double overlap) {
  // A pile at rest sinks by a fixed share of a width, so it rings with a period that follows from gravity alone.
  // The damper is matched to that. It must not quicken with the spring, or an overlap that was made while the spring
  // was soft would throw the bodies apart.
  const double ringing = gravity > 0 ? kRingingTime * std::sqrt(plan.scales.width / gravity) : 16 * time_step;
  const double relaxation_time = std::max(ringing, 16 * spring_time);
  plan.following_time = kFollowingTime * std::min(relaxation_time, (gravity > 0 ? 4096 : 64) * spring_time);
  const double share = plan.substep / spring_time;
  const double stiffness = kStiffness * share * share;
  const double damper = stiffness * relaxation_time / plan.substep;
  const double spring = stiffness * std::min(1.0, spring_time / weight_time * (spring_time / weight_time));
  plan.softness = {static_cast<float>((spring + damper) / (1 + spring + damper)),
                   static_cast<float>(spring / (spring + damper))};
  plan.overload = static_cast<float>(kOverload * overlap / plan.scales.width * stiffness);
}

}  // namespace

double default_time_step(const Model& model, const Scales& scales, std::span<const Body> bodies) {
  if (model.has_gravity()) return std::sqrt(scales.width / length(model.gravity)) / 16;
  ExactSum widths;
  ExactSum squared_speeds;
  for (const Body& body : bodies) {
    widths.add(width_of(model.species[body.species]));
    squared_speeds.add(dot(body.velocity, body.velocity));
  }
  if (squared_speeds.value() == 0) return 0;
  return 0.25 * widths.value() / std::sqrt(squared_speeds.value() * static_cast<double>(bodies.size()));
}

Plan plan_slice(const Model& model, const Scales& scales, const Tiling& tiling, const State& state) {
  const Progress& progress = state.progress;
  const Survey survey = survey_of(tiling, state.bodies, scales.width);
  if (survey.too_far != kNobody) throw Halt(Halt::Cause::precision, progress.time(), {survey.too_far});
  const double top_speed = std::sqrt(survey.top_speed_squared);
  const double gravity = length(model.gravity);
  const double overlap = resting_overlap(state.bodies.size()) * scales.width;
  const double load = std::max(progress.load, kLeastLoad * gravity);
  const auto substep_for = [&](double acceleration) {
    return std::min(progress.time_step / kLeastSubsteps, std::sqrt(kStiffness * overlap / acceleration));
  };
  const double for_load = substep_for(load);
  const double whole_weight = std::max(3 * survey.mass, kLeastLoad) * gravity;
  const double for_weight = survey.driven_speed > 0 ? 0 : substep_for(std::min(load, whole_weight));

  const double left = progress.time_step - progress.into_step;
  const double substeps =
      std::ceil(left / substep_for_speed(for_load, scales.width, top_speed, state.bodies) * (1 - 1e-9));
  Plan plan{.scales = scales,
            .substep = left / substeps,
            .substeps = static_cast<int>(std::min(substeps, kMostSubstepsInSlice)),
            .ends_step = substeps <= kMostSubstepsInSlice,
            .crushing = is_crushing(gravity, survey.driven_speed, scales.width, for_load, progress.time_step)};
  if (!plan.ends_step && !(plan.substep > 4 * kRounding * progress.into_step)) {
    const auto slowness = [](const Body& body) { return std::pair(-dot(body.velocity, body.velocity), body.id); };
    throw Halt(Halt::Cause::precision, progress.time(), {std::ranges::min(state.bodies, {}, slowness).id});
  }
  set_contact_law(plan, gravity, progress.time_step, std::min(for_load, 4 * plan.substep), for_weight, overlap);
  plan.gravity = model.gravity * (plan.substep / plan.speed_unit());
  plan.load_limit =
      survey.driven_speed > 0 ? kInfinity : 16 * survey.mass * gravity + 2 * survey.twice_energy / overlap;

  const double pull = length(plan.gravity);
  const double travel = top_speed / plan.speed_unit();
  const double reach =
      travel > kFastTravel ? 2 * kFastTravel : (1.25 * travel + pull * plan.substeps) * (plan.substeps + 2);
  plan.skin = static_cast<float>(std::min(reach + 0.01, kThickestSkin));
  plan.calm_speed = static_cast<float>(kLeastBounce * pull + 0x1p-20 * std::min<double>(travel, kFastTravel));
  return plan;
}

double next_load(const Plan& plan, double load, float peak, double elapsed) {
  const double met = peak * plan.speed_unit() / plan.substep;
  const double share = std::min(1.0, elapsed / plan.following_time);
  // Within a band the stiffness stays as it is, or its own changes would keep a pile from resting.
  if (met > load) load += (peak > plan.overload ? 1 : share) * (1.1 * met - load);
  if (met < 0.7 * load) load += share * (met - load);
  return std::min(load, plan.load_limit);
}

}  // namespace carom::contact
