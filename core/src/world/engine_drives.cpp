// What moving fixtures, growth and `until_pressure` ask of a world between two windows.
#include <fmt/format.h>

#include "model/halt.hpp"
#include "model/validation.hpp"
#include "world/engine.hpp"

namespace carom {
namespace {

/// Past this many beats, one rounding of the time turns a fixture by a thousandth of a radian.
constexpr double kMostBeatsEver = 0x1p43;

/// When the largest ball is half as wide as a period, and so could touch another in two images at once.
double outgrowing_time(const Model& model) {
  if (!model.grows() || !model.box.is_periodic() || model.species.empty()) return kInfinity;
  const Vec2 period = model.box.period();
  const double shortest = std::min(period.x > 0 ? period.x : kInfinity, period.y > 0 ? period.y : kInfinity);
  const double largest = std::ranges::max(model.species, {}, &Species::first_radius).first_radius;
  return (shortest / (4 * largest) - 1) / model.growth_rate;
}

}  // namespace

// How far the next window may go.
double Engine::drive_limit(double until) {
  if (body_count() > 0 && until > kMostBeatsEver * model_.beat()) {
    throw InputError(
        fmt::format("until {} is too late: doubles cannot follow the fastest spin or oscillation past time {:g}", until,
                    kMostBeatsEver * model_.beat()));
  }
  const double outgrown = outgrowing_time(model_);
  if (time() >= outgrown && until > time()) {
    throw MotionError(fmt::format(
        "at time {}, a ball has grown to half the period of the box, which is the most that it may be", time()));
  }
  if (settings().until_pressure) pressure_stop_.begin(*this);
  return std::min({until, outgrown, pressure_stop_.due.value_or(kInfinity)});
}

// Gaps that are a jam for any other run are where a high pressure only begins.
bool Engine::presses_on_after(const Halt& halt) {
  const bool awaits_pressure = settings().until_pressure && !pressure_stop_.reached;
  if (halt.cause != Halt::Cause::jam || !model_.grows() || !awaits_pressure || model_.presses_on) return false;
  execute([&] { solver_->before_model_changes(model_); });
  model_.presses_on = true;
  pressure_stop_ = {};
  return true;
}

void Engine::catch_up() {
  model_.move_to(time());
  if (pressure_stop_.due != time()) return;
  pressure_stop_.look(*this);
  if (!pressure_stop_.reached || !model_.presses_on) return;
  execute([&] { solver_->before_model_changes(model_); });
  model_.presses_on = false;
}

void Engine::set_motion(FixtureId id, const FixtureMotion& motion) {
  if (!model_.fixtures.contains(id))
    refuse_absent("fixture", static_cast<std::int32_t>(id), model_.fixtures.issued().ids);
  validate_keys(motion);
  const Fixture& fixture = model_.fixtures[id];
  if (motion.belt_speed != 0 && !std::holds_alternative<Wall>(fixture.shape)) {
    throw DefinitionError("belt_speed", fmt::format("belt_speed is for walls: give a {} a spin", fixture.kind()));
  }
  // An oscillation that begins away from its middle must not make the fixture jump.
  const Vec2 swing = RigidMotion{.oscillation = unless_idle(motion.oscillation)}.at(0).shift;
  FixtureShape shape = fixture.shape_at(time(), -swing);
  const auto give_keys = [&](auto& one) {
    one.velocity = motion.velocity;
    one.spin = motion.spin;
    one.oscillation = motion.oscillation;
    if (motion.pivot) one.pivot = *motion.pivot - swing;
  };
  std::visit(give_keys, shape);
  if (Wall* wall = std::get_if<Wall>(&shape)) wall->belt_speed = motion.belt_speed;
  validate_among(model_, shape);
  try {
    if (needs_carrier(shape)) Fixtures::check_carried_size(shape, model_.box.period());
  } catch (const std::length_error& error) {
    throw DefinitionError("", error.what());
  }
  execute([&] { solver_->before_model_changes(model_); });
  model_.fixtures.reshape(id, std::move(shape), time());
  rebuild_fixtures();
  ++revision_;
  hand_over_due_ = true;
}

}  // namespace carom
