// How the judge follows what sources add, what sensors remove, and what a thermostat does.
#include "verify/verifier.hpp"

namespace carom::verify {
namespace {

Real translation_energy(const Engine& engine) {
  Real energy = 0;
  engine.visit_in_id_order([&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies)
      energy += energy_of(engine.model().species[body.species], widen(body.velocity));
  });
  return energy;
}

std::int64_t acts_of(const Engine& engine) { return engine.feed().thermostat ? engine.feed().thermostat->acts : 0; }

/// From a point to the nearest periodic image of a region, along the axis on which that is furthest.
Real distance_to(const Court& court, const Region& region, Vec2 point) {
  Real furthest = 0;
  for (int axis = 0; axis < 2; ++axis) {
    const Real low = along(region.low, axis);
    const Real width = along(region.high, axis) - low;
    const Real place = along(point, axis);
    const Real period = along(court.period, axis);
    if (period == 0) furthest = std::max({furthest, low - place, place - along(region.high, axis)});
    if (period == 0 || width >= period) continue;
    furthest = std::max(furthest, std::abs(std::remainder(place - low - width / 2, period)) - width / 2);
  }
  return furthest;
}

}  // namespace

void Verifier::settle(const Engine& engine) {
  if (tracer_) tracer_->flush();
  engine.execute([&] { judge_.settle(std::max(engine.time(), traced_until_)); });
}

// A ball may vanish only within a sensor that removes, and takes its energy with it.
void Verifier::sense(const Engine& engine, std::span<const SensorEvent> events) {
  for (const SensorEvent& event : events) {
    if (!event.removed) continue;
    const Species& species = species_[judge_.leg_of(event.body).build];
    if (tracer_) {
      tracer_->dismiss(event.body);
      judge_.expect_at(event.body, std::max(event.time, judge_.leg_of(event.body).until), event.position,
                       tracer_->slack());
      const Wide weight = widen(engine.model().gravity) * species.mass;
      ledger_.work += weight.dot(widen(tracer_->displacement(event.body)));
      ledger_.peak += weight.norm() * 2 * species.radius;
      ledger_.after += energy_of(species, widen(event.velocity));
    } else {
      judge_.expect_at(event.body, event.time, event.position);
      ledger_.after += close_leg(event.body, event.time);
      if (const auto spin = spins_.extract(event.body); spin && lossless_)
        ledger_.after += energy_of(species, {}, spin.mapped());
    }
    const Sensor& sensor = std::ranges::find(engine.model().sensors, event.sensor, &SensorZone::id)->sensor;
    const Real miss = sensor.remove ? distance_to(judge_.court(), sensor.region, event.position) : kInfinity;
    const double width = 2 * species.radius;
    if (miss > kExactOverlap * width + 8 * rounding_allowance(width, judge_.leg_of(event.body).blur)) {
      earlier_verdict_.note({event.time,
                             event.time,
                             Offence::jump,
                             {Who::Kind::body, event.body},
                             {},
                             static_cast<double>(miss / width)});
    }
    judge_.dismiss(event.body);
  }
}

void Verifier::before_actions(const Engine& engine) {
  before_ = {engine.next_id(), acts_of(engine), engine.feed().thermostat ? translation_energy(engine) : 0,
             engine.tally().work.value()};
}

void Verifier::after_actions(const Engine& engine) {
  if (engine.next_id() != before_.next_id) admit_arrivals(engine);
  if (acts_of(engine) != before_.acts) audit_thermostat(engine);
}

void Verifier::admit_arrivals(const Engine& engine) {
  settle(engine);
  std::vector<BodyState> arrivals =
      engine.bodies_where([&](const BodyState& body) { return body.id >= before_.next_id; });
  std::ranges::sort(arrivals, {}, &BodyState::id);
  for (const BodyState& ball : arrivals) {
    const Species& species = engine.model().species[ball.species];
    if (species_.empty() || engine.model().grows() || !is_ball(species_.back()) ||
        species_.back().radius != species.radius || species_.back().mass != species.mass) {
      species_.push_back(species);
      judge_.add_build(
          {{.radius = species.radius / (1 + judge_.court().growth_rate * engine.time())}, judge_.court().gravity});
    }
    judge_.admit(ball.id, static_cast<std::uint32_t>(species_.size() - 1), ball.position, ball.velocity);
    smooth_ = smooth_ && species.friction == 0;
    lossless_ = lossless_ && smooth_ && species.restitution == 1;
    if (lossless_ && ball.spin != 0) spins_[ball.id] = ball.spin;
    ledger_.before += energy_of(species, widen(ball.velocity), ball.spin);
  }
  before_.next_id = engine.next_id();
  if (tracer_) tracer_->admit_new();
}

// It may change velocities as it likes, but no position, and must book just the energy that it has put in.
void Verifier::audit_thermostat(const Engine& engine) {
  const double now = engine.time();
  const double booked = engine.tally().work.value();
  const Ledger act{.before = before_.energy,
                   .after = translation_energy(engine),
                   .work = Real{booked} - before_.work,
                   .turnover = std::abs(booked) + std::abs(before_.work)};
  act.audit(true, {.from = now, .until = now}, earlier_verdict_);
  ledger_.turnover += act.turnover + act.before + act.after;
  ledger_.peak = std::max({ledger_.peak, act.before, act.after});
  if (tracer_) return;
  engine.visit_in_id_order([&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) {
      close_leg(body.id, now);
      judge_.turn(body.id, now, body.position, body.velocity);
    }
  });
  if (judge_.is_due()) settle(engine);
}

}  // namespace carom::verify
