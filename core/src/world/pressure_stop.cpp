#include "world/pressure_stop.hpp"

#include "parallel/per_thread.hpp"
#include "world/engine.hpp"

namespace carom {
namespace {

/// A mean over this many hits is good to a few per cent. The looks are spaced for the second number, or for the third
/// times the balls of a periodic box.
constexpr std::int64_t kLeastHits = 256;
constexpr double kUsualHits = 1024;
constexpr double kHitsPerBall = 4;
/// Near a jam, the pressure over that of an ideal gas is the balls' width over their gaps. Between two looks, they
/// grow by at most this share of those gaps.
constexpr double kShareOfGaps = 1.0 / 8;
/// The first interval, in the time in which anything moves by a width. Each is at most twice the last.
constexpr double kFirstInterval = 0x1p-30;
/// In the same time: the interval where forces last, and hits say little.
constexpr double kLastingInterval = 0.25;

struct Stir {
  ExactSum energy;  ///< Of the balls' translation, beside the flow of a sheared box.
  double speed = 0;
  double width = kInfinity;
};

Stir stir_of(const Engine& engine) {
  const Model& model = engine.model();
  PerThread<Stir> parts;
  engine.visit_bodies([&](std::span<const BodyState> bodies) {
    Stir& part = parts.local();
    for (const BodyState& body : bodies) {
      const Species& species = model.species[body.species];
      const Vec2 velocity = body.velocity - model.box.flow_at(body.position);
      if (is_ball(species)) part.energy.add(species.mass * dot(velocity, velocity) / 2);
      part.speed = std::max(part.speed, taxicab_length(body.velocity));
      part.width = std::min(part.width, width_of(species));
    }
  });
  Stir all;
  for (const Stir& part : parts) {
    all.energy += part.energy;
    all.speed = std::max(all.speed, part.speed);
    all.width = std::min(all.width, part.width);
  }
  const Ranks& ranks = engine.ranks();
  ranks.add_up({&all.energy, 1});
  return {all.energy, ranks.most(all.speed), ranks.least(all.width)};
}

/// In which anything moves by a width. Where nothing moves, any time will do.
double stirring_time(const Model& model, const Stir& stir) {
  const double rate = (stir.speed + model.top_surface_speed()) / stir.width +
                      std::sqrt(length(model.gravity) / stir.width) + model.growth_rate +
                      std::abs(model.box.shear_rate);
  return rate > 0 ? 1 / rate : std::max(model.now, 1.0);
}

std::int64_t hits_of(const Engine& engine) {
  return engine.model().box.is_fully_periodic() ? engine.tally().pair_collisions : engine.tally().wall_collisions;
}

}  // namespace

double collisional_pressure(const Model& model, const Tally& tally) {
  const Vec2 size = *model.box.size;
  if (model.box.is_fully_periodic()) return tally.virial.value() / (2 * (size.x * size.y));
  return tally.side_impulse.value() /
         (2 * ((model.box.periodic[0] ? 0 : size.y) + (model.box.periodic[1] ? 0 : size.x)));
}

void PressureStop::begin(const Engine& engine) {
  if (due) return;
  from = engine.time();
  collisional = collisional_pressure(engine.model(), engine.tally());
  hits = hits_of(engine);
  interval = kFirstInterval * stirring_time(engine.model(), stir_of(engine));
  due = std::max(from + interval, std::nextafter(from, kInfinity));
}

void PressureStop::look(const Engine& engine) {
  const Model& model = engine.model();
  const double now = engine.time();
  const Stir stir = stir_of(engine);
  const bool periodic = model.box.is_fully_periodic();
  const double ideal = stir.energy.value() / (model.box.size->x * model.box.size->y);
  const double integral = collisional_pressure(model, engine.tally());
  const double pressure = (integral - collisional) / (now - from) + (periodic ? ideal : 0);
  const std::int64_t new_hits = hits_of(engine) - hits;

  interval *= 2;
  bool is_sound = new_hits >= kLeastHits;
  if (engine.solver_kind() == SolverKind::contact) {
    const double lasting = kLastingInterval * stirring_time(model, stir);
    // A few hits could not make so much more than the pressure of a gas.
    is_sound = is_sound || (now - from >= lasting && pressure > kLeastHits * ideal);
    interval = std::min(interval, lasting);
  } else if (new_hits > 0) {
    const double wanted = std::max(kUsualHits, periodic ? kHitsPerBall * static_cast<double>(engine.body_count()) : 0);
    interval = std::min(interval, (now - from) * wanted / static_cast<double>(new_hits));
  }
  if (model.grows()) {
    const double gaps = ideal > 0 && pressure > ideal ? ideal / pressure : 1;
    interval = std::min(interval, kShareOfGaps * gaps / model.expansion_at(now));
  }
  due = std::max(now + interval, std::nextafter(now, kInfinity));
  if (!is_sound) return;
  from = now;
  collisional = integral;
  hits += new_hits;
  if (pressure < *model.settings.until_pressure) return;
  due = kInfinity;
  reached = now;
}

}  // namespace carom
