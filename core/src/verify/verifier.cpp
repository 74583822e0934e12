#include "verify/verifier.hpp"

#include "base/overloaded.hpp"
#include "contact/solver.hpp"

namespace carom::verify {
namespace {

/// `swell` is by how much balls have grown since time 0.
Build build_of(const Species& species, Vec2 gravity, double swell) {
  const Outline outline = is_ball(species)
                              ? Outline{.radius = species.radius / swell}
                              : Outline{.half_box = species.half_size, .hollow = species.shape == Shape::frame};
  return {outline, scaled(gravity, species.mobility)};
}

void add_obstacles(std::vector<Obstacle>& obstacles, const Fixture& fixture) {
  const auto add_wall = [&](const Wall& wall) {
    const std::size_t count = wall.points.size();
    for (std::size_t point = wall.closed ? 0 : 1; point < count; ++point) {
      const Vec2 last = wall.points[(point + count - 1) % count];
      obstacles.push_back(
          Obstacle::between(last, wall.points[point], wall.thickness, {Who::Kind::wall, fixture.number}));
    }
  };
  const auto add_peg = [&](const Peg& peg) {
    obstacles.push_back({{.radius = peg.radius}, widen(peg.position), {Who::Kind::peg, fixture.number}});
  };
  const auto add_ring = [&](const Ring& ring) {
    obstacles.push_back(
        {{.radius = ring.radius, .hollow = true}, widen(ring.position), {Who::Kind::ring, fixture.number}});
  };
  std::visit(Overloaded{add_wall, add_peg, add_ring}, fixture.shape);
}

void add_movers(std::vector<Mover>& movers, const Fixture& fixture) {
  std::vector<Obstacle> pieces;
  add_obstacles(pieces, fixture);
  const auto first_point = Overloaded{[](const Wall& wall) { return wall.points.front(); },
                                      [](const auto& circle) { return circle.position; }};
  const auto drive_of = [&](const auto& keys) {
    return Drive{*fixture.since, keys.velocity, keys.spin, keys.pivot.value_or(first_point(keys)), keys.oscillation};
  };
  const Ring* ring = std::get_if<Ring>(&fixture.shape);
  for (const Obstacle& piece : pieces) {
    movers.push_back({piece.outline, piece.centre, ring != nullptr ? ring->arc : std::nullopt,
                      std::visit(drive_of, fixture.shape), piece.who});
  }
}

/// Whether no body and no surface has a value of this property other than `ideal`.
bool is_everywhere(const Engine& engine, double Species::*of_body, std::optional<double> Surface::*of_surface,
                   double ideal) {
  return std::ranges::all_of(engine.model().species, [&](const Species& one) { return one.*of_body == ideal; }) &&
         !engine.model().has_surface([&](const Surface& one) { return (one.*of_surface).value_or(ideal) != ideal; });
}

bool is_stepped(const Engine& engine) { return engine.solver_kind() == SolverKind::contact; }

Court court_for_solver(const Engine& engine) {
  if (!is_stepped(engine)) return court_of(engine, kExactOverlap);
  Court court = court_of(engine, kBlowOverRest * contact::Settings::of(engine.settings()).overlap);
  court.gravity = {};  // Paths are given as chords.
  for (Build& build : court.builds) build.acceleration = {};
  return court;
}

}  // namespace

Real energy_of(const Species& species, Wide velocity, Real spin) {
  if (is_driven(species)) return 0;
  const Real rim = spin * species.radius;
  return species.mass * (velocity.dot(velocity) / 2 + rim * rim / 4);
}

Court court_of(const Engine& engine, double allowed_overlap) {
  const Model& model = engine.model();
  Court court{.size = model.box.size,
              .period = model.box.period(),
              .gravity = model.gravity,
              .allowed_overlap = allowed_overlap,
              .growth_rate = model.settings.growth_rate,
              .shear_speed = model.settings.shear_rate * model.box.period().y};
  for (const Fixture& fixture : model.fixtures.all()) {
    fixture.since ? add_movers(court.movers, fixture) : add_obstacles(court.obstacles, fixture);
  }
  for (std::size_t side = 0; side < court.sides.size(); ++side) {
    court.sides[side].oscillation = (model.settings.side.*kSideKeys[side]).oscillation;
  }
  court.builds.reserve(model.species.size());
  for (const Species& species : model.species)
    court.builds.push_back(build_of(species, model.gravity, 1 + model.settings.growth_rate * engine.time()));
  return court;
}

Verifier::Verifier(const Engine& engine)
    : judge_(court_for_solver(engine), engine.time()),
      smooth_(is_everywhere(engine, &Species::friction, &Surface::friction, 0)) {
  begin(engine);
}

// The part of the run that each solver takes is judged by that solver's promises.
void Verifier::after_window(const Engine& engine) {
  // Which balls a window has removed is told only at its end.
  if (engine.model().has_drains && judge_.is_due()) settle(engine);
  if (tracer_ || !is_stepped(engine)) return;
  Verifier::finish(engine);
  earlier_verdict_ += judge_.verdict();
  judge_ = Judge(court_for_solver(engine), engine.time());
  begin(engine);
}

void Verifier::begin(const Engine& engine) {
  start_ = engine.time();
  lossless_ = smooth_ && !is_stepped(engine) &&
              is_everywhere(engine, &Species::restitution, &Surface::restitution, 1) &&
              engine.model().side_restitution.value_or(1) == 1;
  ledger_ = {};
  species_ = engine.model().species;
  before_.next_id = engine.next_id();
  booked_ = engine.tally().work.value();
  drive_speed_ = engine.model().top_surface_speed() + std::abs(judge_.court().shear_speed);
  engine.visit_in_id_order([&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) {
      judge_.admit(body.id, body.species, body.position, body.velocity);
      if (lossless_ && body.spin != 0) spins_[body.id] = body.spin;
      ledger_.before += energy_of(engine.model().species[body.species], widen(body.velocity), body.spin);
    }
  });
  if (!is_stepped(engine)) return;
  tracer_.emplace(judge_);
  ledger_.allowed_gain = engine.model().beat() < kInfinity ? kSwungContactGain : kContactGain;
  engine.execute([&] { ledger_.before += engine.solver_as<contact::Solver>()->stored_energy(engine.model()); });
}

void Verifier::trace(const Engine& engine, std::span<const Waypoint> waypoints) {
  for (const Waypoint& waypoint : waypoints)
    tracer_->pass(waypoint.id, waypoint.time, waypoint.position, waypoint.speed);
  traced_until_ = waypoints.back().time;
  if (!judge_.is_due() || engine.model().has_drains) return;
  tracer_->flush();
  judge_.settle(traced_until_);
}

void Verifier::record(const Engine& engine, std::span<const EventRecord> events) {
  for (const EventRecord& event : events) take_event(engine.model(), event);
}

Real Verifier::close_leg(Party id, double time) {
  const Leg& leg = judge_.leg_of(id);
  const Species& species = species_[leg.build];
  const Real launched = energy_of(species, widen(leg.velocity));
  const Real now = energy_of(species, judge_.court().course_of(leg, time).velocity);
  ledger_.work += now - launched;
  ledger_.turnover += now + launched;
  ledger_.peak = std::max({ledger_.peak, now, launched});
  return now;
}

void Verifier::take_event(const Model& model, const EventRecord& event) {
  const double time = event.after[0].time;
  const Party first = event.after[0].id;
  const Party other = event.after[0].partner;
  const bool is_pair = event.kind == EventKind::pair;
  if (is_pair) {
    judge_.expect_touching(first, other, time);
  } else if (event.kind != EventKind::crossing) {
    judge_.expect_touching_fixed(first, time);
  }
  Ledger hit{.work = event.outcome.work, .turnover = std::abs(event.outcome.work)};
  for (const Flight& flight : std::span(event.after).first(is_pair ? 2 : 1)) {
    const Species& species = model.species_of(flight);
    hit.turnover += energy_of(species, widen(judge_.leg_of(flight.id).velocity));
    hit.before += close_leg(flight.id, time);
    hit.after += energy_of(species, widen(flight.velocity));
    if (is_driven(species)) {
      hit.turnover += widen(flight.velocity).norm() * widen(event.outcome.impulse).norm();
    } else if (drive_speed_ > 0) {
      hit.turnover += species.mass * widen(flight.velocity).norm() * drive_speed_;
    }
    judge_.turn(flight.id, time, flight.position, flight.velocity);
  }
  ledger_.turnover += hit.turnover;
  // Events do not tell of spin, so rough hits are audited only in the run's total.
  if (smooth_) {
    hit.peak = hit.turnover;
    const Who second = is_pair ? Who{Who::Kind::body, other} : Who{};
    hit.audit(lossless_, {.from = time, .until = time, .first = {Who::Kind::body, first}, .second = second},
              earlier_verdict_);
  }
  if (judge_.is_due() && !model.has_drains) judge_.settle(time);
}

void Verifier::finish_exact(const BodyState& body, double now) {
  judge_.expect_at(body.id, now, body.position);
  close_leg(body.id, now);
}

void Verifier::finish_traced(const Model& model, const BodyState& body, double now) {
  judge_.expect_at(body.id, now, body.position, tracer_->slack());
  judge_.turn(body.id, now, judge_.leg_of(body.id).position, body.velocity);  // Its speed adds to its blur.
  const Species& species = model.species[body.species];
  if (is_driven(species)) return;
  const Wide weight = widen(scaled(model.gravity, species.mobility)) * species.mass;
  ledger_.work += weight.dot(widen(tracer_->displacement(body.id)));
  // A body at rest has no energy to measure by, but for that of a fall by its own width.
  ledger_.peak += weight.norm() * judge_.court().builds[judge_.leg_of(body.id).build].width();
}

void Verifier::finish(const Engine& engine) {
  // One source may have stopped the run just after another has acted.
  if (engine.next_id() != before_.next_id) admit_arrivals(engine);
  const Model& model = engine.model();
  const double now = std::max(engine.time(), traced_until_);  // The last step may end a rounding after the run.
  if (tracer_) tracer_->flush();
  engine.visit_in_id_order([&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) {
      tracer_ ? finish_traced(model, body, now) : finish_exact(body, now);
      ledger_.after += energy_of(model.species[body.species], widen(body.velocity), body.spin);
    }
  });
  engine.execute([&] { judge_.settle(now); });
  const double booked = engine.tally().work.value();
  ledger_.work += booked - booked_;
  ledger_.turnover += std::abs(booked) + std::abs(booked_);
  ledger_.peak = std::max<Real>(ledger_.peak, std::abs(booked - booked_));
  ledger_.audit(lossless_, {.from = start_, .until = now}, earlier_verdict_);
}

Verdict Verifier::verdict() const {
  Verdict verdict = judge_.verdict();
  return verdict += earlier_verdict_;
}

}  // namespace carom::verify
