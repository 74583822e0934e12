// The drift of a sub-step in which some bodies are fast: their hits one at a time, by the exact solver's formulas.
#include "contact/slice.hpp"
#include "jam/jam.hpp"

namespace carom::contact {
namespace {

/// With more bodies than this in play, the drift ends early and a shorter sub-step takes over.
constexpr std::size_t kMostRunners = 4 * kMostFast;
/// A drift also ends after this many hits and one for each body, so that the caller gets a turn. That leaves the
/// guard against collapse, which starts anew in each drift, time to act.
constexpr std::size_t kMostHits = 1 << 17;
/// Hits at one instant lose all their approach beyond this depth, and are a jam beyond twice that.
constexpr std::uint32_t kDeepestBounce = 20'000;
/// A body that sweeps round the inside of a ring does so in chords of at least twice this angle.
constexpr double kLeastRingAngle = 0.01;

struct Prospect {
  Impact impact;
  Party fixed = kNobody;
  std::uint32_t other = kNoPlace;
};

/// A body that is fast, or has been hit. Its flight counts time from the start of the sub-step.
struct Runner {
  Flight flight;
  std::uint32_t place;
  Prospect next;
};

/// The parties to a hit: the bodies of lower and higher id, or a body and none.
struct Parties {
  std::array<Flight, 2> flights;
  std::array<double, 2> spins{};
  Party fixed = kNobody;

  [[nodiscard]] int count() const { return fixed == kNobody ? 2 : 1; }
};

class Drift {
 public:
  explicit Drift(Slice& slice)
      : slice_(slice),
        model_(slice.model),
        marks_(slice.work.marks),
        end_(slice.horizon * slice.plan.substep),
        fast_speed_(kFastTravel * slice.plan.speed_unit()),
        calm_speed_(slice.plan.calm_speed * slice.plan.speed_unit()) {}

  FastDrift run() {
    for (std::uint32_t place = 0; place < marks_.size(); ++place) {
      const Vec2 velocity = slice_.state.bodies[place].velocity;
      if (dot(velocity, velocity) > fast_speed_ * fast_speed_) enlist(place);
    }
    for (Runner& runner : runners_) predict(runner);
    const double stop = take_hits();
    for (const Runner& runner : runners_) {
      Body& body = slice_.state.bodies[runner.place];
      const Vec2 kick = model_.acceleration_of(runner.flight) * slice_.plan.substep;
      body.position = model_.position_at(runner.flight, stop);
      body.velocity = model_.velocity_at(runner.flight, stop) - kick * (1 - kick_behind(slice_, runner.place));
    }
    return {stop == end_ ? slice_.horizon : stop / slice_.plan.substep, std::move(halt_)};
  }

 private:
  /// Returns the time at which the drift ends.
  double take_hits() {
    for (std::size_t hits = 0; !runners_.empty() && !halt_; ++hits) {
      const Runner& first =
          *std::ranges::min_element(runners_, {}, [](const Runner& one) { return one.next.impact.time; });
      const double time = first.next.impact.time;
      if (time >= end_) return end_;
      if (hits > 0 && runners_.size() > kMostRunners) return now_;
      if (hits > kMostHits + marks_.size() && (time > now_ || hits % kMostHits == 0)) {
        check_progress(first, time > now_);
        if (time > now_) return 0.5 * (now_ + time);
      }
      now_ = time;
      serve(first.place, first.next);
    }
    return halt_ ? now_ : end_;
  }

  void check_progress(const Runner& suspect, bool ending) {
    const double into_step = slice_.state.progress.into_step + slice_.substep * slice_.plan.substep;
    const auto is_driven = [&](const Runner& runner) { return model_.species_of(runner.flight).mass == kInfinity; };
    if (std::ranges::any_of(runners_, is_driven)) {
      std::vector<Party> jam = find_jam(model_, now_, {&suspect.flight, 1}, [&](const Bounds& box) {
        std::vector<Flight> flights;
        for (const Runner& runner : runners_) flights.push_back(runner.flight);
        for (const std::uint32_t place : idlers_near(box)) flights.push_back(flight_of(place));
        return flights;
      });
      if (!jam.empty()) halt(Halt::Cause::jam, std::move(jam));
    }
    if (!halt_ && ending && now_ < kRounding * into_step) halt(Halt::Cause::precision, {suspect.flight.id});
  }

  void halt(Halt::Cause cause, std::vector<Party> parties) { halt_.emplace(cause, clock(now_), std::move(parties)); }
  [[nodiscard]] double clock(double time) const { return slice_.time_at(time / slice_.plan.substep); }

  [[nodiscard]] Flight flight_of(std::uint32_t place) const {
    if (marks_[place] != 0) return runners_[marks_[place] - 1].flight;
    const Body& body = slice_.state.bodies[place];
    Flight flight{.position = model_.box.wrapped(body.position), .id = body.id, .species = body.species};
    flight.velocity =
        body.velocity - model_.acceleration_of(flight) * (slice_.plan.substep * kick_behind(slice_, place));
    return flight;
  }

  Runner& enlist(std::uint32_t place) {
    if (marks_[place] == 0) {
      runners_.push_back({flight_of(place), place});
      marks_[place] = static_cast<std::uint32_t>(runners_.size());
      const Flight& flight = runners_.back().flight;
      note_jump(flight.id, 0, slice_.state.bodies[place].position, flight.position);
    }
    return runners_[marks_[place] - 1];
  }

  /// The bodies that are not runners and may touch `box` during the drift, in any periodic image.
  std::span<const std::uint32_t> idlers_near(const Bounds& box) {
    idlers_.clear();
    const Bounds wide = box.grown((slice_.plan.skin + 4 * kFastTravel) * slice_.plan.scales.width);
    model_.box.for_each_image(wide, [&](const Bounds& image) {
      slice_.work.tiling.visit_near(kRoot, image, [&](std::uint32_t place) {
        if (marks_[place] == 0) idlers_.push_back(place);
      });
    });
    return idlers_;
  }

  [[nodiscard]] Bounds sweep(const Flight& flight, double from, double until) const {
    const Bounds chord = Bounds::spanning(model_.position_at(flight, from), model_.position_at(flight, until));
    return chord.grown(half_extent(model_.species_of(flight))).grown(kFastTravel * slice_.plan.scales.width);
  }

  void predict(Runner& runner) {
    const Flight& flight = runner.flight;
    runner.next = {};
    const double speed = length(flight.velocity);
    if (speed > fast_speed_) predict_fixed(runner);
    for (const Runner& other : runners_) {
      if (other.place != runner.place) consider(runner, other.flight, other.place);
    }
    // Legs lengthen in empty space and shorten in crowds.
    constexpr std::size_t kCrowd = 32;
    const double shortest = 2 * (model_.species_of(flight).radius + slice_.plan.scales.width) / speed;
    double leg = marks_.size() <= kCrowd ? end_ : shortest;
    for (double from = now_; from < std::min(end_, runner.next.impact.time);) {
      const double until = std::min({std::max(from + leg, std::nextafter(from, end_)), end_, runner.next.impact.time});
      const std::span<const std::uint32_t> near = idlers_near(sweep(flight, from, until));
      if (near.size() > kCrowd && leg > shortest) {
        leg /= 2;
        continue;
      }
      for (const std::uint32_t place : near) consider(runner, flight_of(place), place);
      if (2 * near.size() < kCrowd) leg *= 2;
      from = until;
    }
  }

  /// Pairs that are slow to each other cannot pass through each other, and are left to the springs.
  void consider(Runner& runner, const Flight& other, std::uint32_t place) {
    const Vec2 relative = model_.velocity_at(runner.flight, now_) - model_.velocity_at(other, now_);
    if (dot(relative, relative) <= fast_speed_ * fast_speed_) return;
    const Parties parties{runner.flight.id < other.id ? std::array{runner.flight, other}
                                                      : std::array{other, runner.flight}};
    const Impact impact = pair_impact(model_, parties.flights[0], parties.flights[1]);
    // Ties go by place, since the order in which bodies are considered depends on where the drift is to end.
    const bool earlier = std::pair(impact.time, place) < std::pair(runner.next.impact.time, runner.next.other);
    if (earlier && impact.time < end_ && !is_glancing(parties, impact)) {
      runner.next = {.impact = impact, .other = place};
    }
  }

  void predict_fixed(Runner& runner) {
    const auto takes = [&](FixedImpact found) {
      const Impact impact{found.time, found.touch};
      if (found.time >= std::min(end_, runner.next.impact.time)) return true;
      if (is_glancing({.flights = {runner.flight}, .fixed = found.party}, impact)) return false;
      runner.next = {.impact = impact, .fixed = found.party};
      return true;
    };
    if (takes(first_fixed_impact(model_, runner.flight, now_, end_))) return;
    // What the body slides on must not hide what it runs into.
    for (int side = 0; side < kSideCount; ++side) takes(fixed_impact(model_, runner.flight, side_party(side)));
    model_.fixtures.grid().visit(sweep(runner.flight, now_, std::min(end_, runner.next.impact.time)), [&](int index) {
      takes(fixed_impact(model_, runner.flight, model_.fixtures.feature(index).party));
    });
  }

  Outcome collide_parties(Parties& parties, Impact impact) const {
    if (parties.fixed == kNobody)
      return collide(model_, parties.flights[0], parties.flights[1], impact, &parties.spins);
    return collide(model_, parties.flights[0], {impact.time, parties.fixed, impact.touch}, parties.spins.data());
  }

  [[nodiscard]] Vec2 relative_velocity(const Parties& parties, double time) const {
    const Vec2 first = model_.velocity_at(parties.flights[0], time);
    return parties.fixed == kNobody ? first - model_.velocity_at(parties.flights[1], time) : first;
  }

  [[nodiscard]] bool has_frame(const Parties& parties) const {
    return std::ranges::any_of(std::span(parties.flights).first(parties.count()),
                               [&](const Flight& flight) { return model_.species_of(flight).shape == Shape::frame; });
  }

  /// Whether the parties only slide on each other, which is for the springs. That cannot hold within something hollow.
  [[nodiscard]] bool is_glancing(const Parties& parties, Impact impact) const {
    if (model_.is_crossing(parties.fixed) || is_ring(model_, parties.fixed) ||
        (has_frame(parties) && !is_side(parties.fixed)))
      return false;
    Parties trial = parties;
    return dot(relative_velocity(parties, impact.time), collide_parties(trial, impact).normal) <= calm_speed_;
  }

  /// The least speed at which the parties must part for their hits to come to an end.
  [[nodiscard]] double least_rebound(const Parties& parties, Vec2 normal) const {
    const Flight& first = parties.flights[0];
    const Vec2 pull = model_.acceleration_of(first) -
                      (parties.fixed == kNobody ? model_.acceleration_of(parties.flights[1]) : Vec2{});
    const double hop = std::max(0.0, 0.5 * dot(pull, normal) * slice_.plan.substep);
    if (!is_ring(model_, parties.fixed)) return has_frame(parties) ? hop : 0;
    const bool within = dot(first.position - model_.fixtures.feature_of(parties.fixed).centre, normal) > 0;
    return within ? std::max(hop, kLeastRingAngle * length(first.velocity)) : hop;
  }

  /// Changes the speed at which the parties part after a hit.
  void set_rebound(Parties& parties, Outcome& outcome, double rebound) const {
    std::array<InverseMass, 2> gives;
    for (int index = 0; index < parties.count(); ++index)
      gives[index] = InverseMass::of(model_.species_of(parties.flights[index]));
    const double excess = dot(relative_velocity(parties, now_), outcome.normal) + rebound;
    const Vec2 impulse = outcome.normal * (-excess / (gives[0] + gives[1]).between(outcome.normal, outcome.normal));
    parties.flights[0].velocity += scaled(gives[0].per_axis, impulse);
    parties.flights[1].velocity -= scaled(gives[1].per_axis, impulse);
    outcome.impulse += impulse;
  }

  /// Sees to it that hits which would go on for ever come to an end.
  void settle(const Parties& before, Parties& after, Outcome& outcome) const {
    if (after.flights[0].depth > kDeepestBounce) return set_rebound(after, outcome, 0);
    const double least = least_rebound(after, outcome.normal);
    if (least == 0 || -dot(relative_velocity(after, now_), outcome.normal) >= least) return;
    set_rebound(after, outcome, least);
    // A ring turns a body, and gives it no energy.
    const double gain = length(after.flights[0].velocity) / length(relative_velocity(before, now_));
    if (is_ring(model_, after.fixed) && gain > 1) after.flights[0].velocity = after.flights[0].velocity / gain;
  }

  void serve(std::uint32_t place, Prospect prospect) {
    std::array<std::uint32_t, 2> places{place, prospect.other};
    if (prospect.other != kNoPlace && slice_.state.bodies[prospect.other].id < slice_.state.bodies[place].id) {
      std::swap(places[0], places[1]);
    }
    Parties before{.fixed = prospect.fixed};
    for (int index = 0; index < before.count(); ++index) {
      before.flights[index] = enlist(places[index]).flight;
      before.spins[index] = slice_.state.spins[before.flights[index].id];
    }
    Parties after = before;
    Outcome outcome = collide_parties(after, prospect.impact);
    const Party other = after.flights[0].partner;
    if (outcome.fault == Fault::immovables_meet || after.flights[0].depth > 2 * kDeepestBounce) {
      return halt(Halt::Cause::jam, {after.flights[0].id, other});
    }
    if (!model_.is_crossing(other)) settle(before, after, outcome);
    book(before, after, outcome);
    for (int index = 0; index < after.count(); ++index) {
      enlist(places[index]).flight = after.flights[index];
      slice_.state.spins[after.flights[index].id] = after.spins[index];
    }
    const auto changed = [&](std::uint32_t one) { return one != kNoPlace && (one == places[0] || one == places[1]); };
    for (Runner& runner : runners_) {
      if (changed(runner.place) || changed(runner.next.other)) predict(runner);
    }
  }

  void note_jump(Party id, double time, Vec2 from, Vec2 to) {
    if (!slice_.report.wants_paths || from == to) return;
    slice_.report.waypoints.insert(slice_.report.waypoints.end(), {{id, clock(time), from}, {id, clock(time), to}});
  }

  void book(const Parties& before, const Parties& after, const Outcome& outcome) {
    const Flight& first = after.flights[0];
    if (model_.is_crossing(first.partner)) {
      return note_jump(first.id, now_, model_.position_at(before.flights[0], now_), first.position);
    }
    Progress& progress = slice_.state.progress;
    progress.tally.count(model_, first.partner, outcome);
    if (first.partner < 0) progress.wall_impulses.add(model_, first.partner, -outcome.impulse);
    if (slice_.report.wants_paths) {
      for (const Flight& flight : std::span(after.flights).first(after.count())) {
        slice_.report.waypoints.push_back({flight.id, clock(now_), flight.position});
      }
    }
    if (!slice_.report.wants_events) return;
    EventRecord record{after.flights, after.flights, outcome};
    for (int index = 0; index < after.count(); ++index) {
      record.before[index].velocity = model_.velocity_at(before.flights[index], now_);
      record.before[index].time = record.after[index].time = clock(now_);
    }
    slice_.report.events.push_back(record);
    slice_.report.events.back().kind = model_.kind_of(first.partner);
  }

  Slice& slice_;
  const Model& model_;
  std::vector<std::uint32_t>& marks_;  ///< One more than a body's index among the runners.
  double end_;
  double fast_speed_;
  double calm_speed_;
  double now_ = 0;
  std::vector<Runner> runners_;
  std::vector<std::uint32_t> idlers_;
  std::optional<Halt> halt_;
};

}  // namespace

FastDrift drift_fast_bodies(Slice& slice) {
  ++slice.work.statistics.fast_drifts;
  return Drift(slice).run();
}

}  // namespace carom::contact
