// Thermostats. In a fully periodic box they keep the balls' momentum, and work on the motion about their common drift,
// of which Summary::temperature is the measure. They leave spins and blocks alone.
#include <numbers>

#include "base/random.hpp"
#include "parallel/loops.hpp"
#include "world/engine.hpp"

namespace carom {
namespace {

/// Unless an interval is given, the temperature should change by no more than this share between two acts.
constexpr double kRipple = 1.0 / 32;

struct GasBall {
  Vec2 position;
  Vec2 velocity;
  double mass = 0;  ///< 0 in the row of a block.
  double radius = 0;
  Party id = kNobody;
};

struct GasSums {
  double count = 0;
  double mass = 0;
  double radii = 0;
  double area = 0;
  double energy = 0;
  Bounds bounds;

  friend GasSums operator+(GasSums a, const GasSums& b) {
    a.bounds.include(b.bounds);
    return {a.count + b.count, a.mass + b.mass, a.radii + b.radii, a.area + b.area, a.energy + b.energy, a.bounds};
  }
};

/// This rank's rows of the balls in order of id, so that sums over them are the same on any threads and ranks.
class Gas {
 public:
  explicit Gas(const Engine& engine) : model_(engine.model()), ranks_(engine.ranks()), balls_(engine.own_rows().count) {
    engine.visit_own_rows([&, first = engine.own_rows().first](std::span<const BodyState> bodies) {
      for (const BodyState& body : bodies) {
        const Species& species = model_.species[body.species];
        if (!is_ball(species)) continue;
        balls_[engine.bodies().row_of(body.id) - first] = {body.position, body.velocity, species.mass, species.radius,
                                                           body.id};
      }
    });
    sums_ = sum([](const GasBall& ball, std::int64_t /*row*/) {
      return GasSums{1,
                     ball.mass,
                     ball.radius,
                     std::numbers::pi * ball.radius * ball.radius,
                     ball.mass * dot(ball.velocity, ball.velocity) / 2,
                     Bounds{ball.position, ball.position}.grown(ball.radius)};
    });
  }

  [[nodiscard]] double count() const { return sums_.count; }
  [[nodiscard]] double mean_mass() const { return sums_.mass / sums_.count; }
  [[nodiscard]] double mean_energy() const { return sums_.energy / sums_.count; }
  [[nodiscard]] bool keeps_momentum() const { return model_.box.is_fully_periodic() && count() > 1; }
  /// The thermal energy over the temperature.
  [[nodiscard]] double freedom() const { return keeps_momentum() ? count() - 1 : count(); }

  /// Roughly, by Enskog's theory. In open space, the rectangle around the balls stands for the box.
  [[nodiscard]] double free_path() const {
    const Vec2 size = model_.box.size.value_or(sums_.bounds.size());
    const double open = std::max(1 - sums_.area / (size.x * size.y), 0.1);
    return std::min({size.x, size.y, open * open * size.x * size.y / (4 * std::numbers::sqrt2 * sums_.radii)});
  }

  /// A vector by row.
  template <class Value>
  [[nodiscard]] std::vector<Vec2> map(const Value& value) const {
    std::vector<Vec2> values(balls_.size());
    for_each_in_runs(std::ssize(balls_), [&](std::int64_t row) {
      if (balls_[row].mass > 0) values[row] = value(balls_[row], row);
    });
    return values;
  }
  template <class Term>
  [[nodiscard]] std::invoke_result_t<Term, GasBall, std::int64_t> sum(const Term& term) const {
    return ranks_.sum_over_shares(std::ssize(balls_), [&](std::int64_t row) {
      return balls_[row].mass > 0 ? term(balls_[row], row) : decltype(term(balls_[row], row)){};
    });
  }

  /// Takes the common drift out of velocities, where momentum is kept.
  [[nodiscard]] std::vector<Vec2> without_drift(std::vector<Vec2> velocities) const {
    if (!keeps_momentum()) return velocities;
    const Vec2 drift =
        sum([&](const GasBall& ball, std::int64_t row) { return velocities[row] * ball.mass; }) / sums_.mass;
    for_each_in_runs(std::ssize(velocities), [&](std::int64_t row) { velocities[row] -= drift; });
    return velocities;
  }
  [[nodiscard]] std::vector<Vec2> thermal_velocities() const {
    return without_drift(map(
        [&](const GasBall& ball, std::int64_t /*row*/) { return ball.velocity - model_.box.flow_at(ball.position); }));
  }
  [[nodiscard]] double temperature_of(std::span<const Vec2> thermal) const {
    return sum([&](const GasBall& ball, std::int64_t row) { return ball.mass * dot(thermal[row], thermal[row]) / 2; }) /
           freedom();
  }

 private:
  const Model& model_;
  const Ranks& ranks_;
  std::vector<GasBall> balls_;
  GasSums sums_;
};

/// Thermal velocities from Maxwell's distribution at temperature 1.
std::vector<Vec2> noise_for(const Gas& gas, const ThermostatState& state) {
  return gas.without_drift(gas.map([&](const GasBall& ball, std::int64_t /*row*/) {
    return Draws(state.thermostat.seed, Draws::Purpose::thermostat, state.acts << 31 ^ ball.id).gaussian() /
           std::sqrt(ball.mass);
  }));
}

/// The new thermal velocities are `kept` times the old ones, plus `added` times `noise`.
Kicks kick(const Gas& gas, const ThermostatState& state, std::span<const Vec2> thermal, double temperature) {
  const Thermostat& thermostat = state.thermostat;
  double kept = 0;
  double added = 0;
  std::vector<Vec2> noise;
  // Balls that move as one have nothing to scale but rounding.
  const bool is_cold = temperature <= 0x1p-60 * gas.mean_energy();
  if (thermostat.kind != ThermostatKind::rescale || is_cold) noise = noise_for(gas, state);
  switch (thermostat.kind) {
    case ThermostatKind::rescale:
      (is_cold ? added : kept) =
          std::sqrt(*thermostat.temperature / (is_cold ? gas.temperature_of(noise) : temperature));
      break;
    case ThermostatKind::andersen:
      added = std::sqrt(*thermostat.temperature);
      break;
    case ThermostatKind::white_noise:
      kept = 1;
      added = std::sqrt(*thermostat.heating * (state.heat_until - state.heat_from) * gas.count() / gas.freedom());
      break;
  }
  Kicks kicks{gas.map([&](const GasBall& ball, std::int64_t row) {
    return (ball.velocity - thermal[row]) + thermal[row] * kept + (noise.empty() ? Vec2{} : noise[row] * added);
  })};
  kicks.work = gas.sum([&](const GasBall& ball, std::int64_t row) {
    return ball.mass * dot(kicks.velocities[row] - ball.velocity, kicks.velocities[row] + ball.velocity) / 2;
  });
  return kicks;
}

double interval_for(const Model& model, const Gas& gas, const Thermostat& thermostat, double temperature) {
  if (thermostat.interval) return *thermostat.interval;
  const double path = gas.free_path();
  if (thermostat.heating) {
    // The time in which the heating alone would take a ball along its free path, to within a factor of two.
    const int exponent = std::ilogb(gas.mean_mass() * path * path / *thermostat.heating);
    const double warming = std::ldexp(1.0, static_cast<int>(std::floor(exponent / 3.0)));
    return power_of_two_below(std::clamp(kRipple * temperature / *thermostat.heating, warming / 64, warming / 4));
  }
  // In a mean free time, hits take (1 - e^2) / 2 of the energy, and friction up to about a third.
  double loss = 0;
  for (const Species& species : model.species) {
    const double rubbed = std::min(species.friction, 1.0 / 3);
    loss = std::max(loss, (1 - species.restitution * species.restitution) / 2 + rubbed);
  }
  return power_of_two_below(path / std::sqrt(2 * *thermostat.temperature / gas.mean_mass()) * kRipple /
                            std::max(loss, kRipple));
}

}  // namespace

double next_time_of(const Engine& engine, const ThermostatState& state) {
  const std::int64_t outgrown = state.next_time == kInfinity ? state.planned_count : 2 * state.planned_count;
  return engine.body_count() > outgrown ? engine.time() : state.next_time;
}

std::optional<Kicks> run_thermostat(const Engine& engine, ThermostatState& state) {
  const double now = engine.time();
  const Gas gas(engine);
  state.planned_count = engine.body_count();
  if (state.next_time == kInfinity) state.heat_from = now;
  if (gas.count() == 0) {
    state.next_time = kInfinity;
    return {};
  }
  const std::vector<Vec2> thermal = gas.thermal_velocities();
  const double temperature = gas.temperature_of(thermal);
  std::optional<Kicks> kicks;
  if (state.next_time <= now) {
    kicks = kick(gas, state, thermal, temperature);
    state.heat_from = state.heat_until;
    ++state.acts;
  }
  const double interval = interval_for(engine.model(), gas, state.thermostat, temperature);
  if (state.thermostat.heating) {
    state.heat_until = next_multiple(interval, std::max(state.heat_from, now));
    state.next_time = std::max((state.heat_from + state.heat_until) / 2, std::nextafter(now, kInfinity));
  } else {
    state.next_time = next_multiple(interval, now);
  }
  return kicks;
}

}  // namespace carom
