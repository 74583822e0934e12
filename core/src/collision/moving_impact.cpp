#include "collision/moving_impact.hpp"

#include "collision/pursuit.hpp"

namespace carom {
namespace {

/// The beats of one motion. An endless one is number 0.
class Beats {
 public:
  Beats(const RigidMotion& motion, double beat) : since_(motion.since), beat_(beat) {}

  [[nodiscard]] double start_of(double number) const { return number == 0 ? since_ : since_ + number * beat_; }
  /// The one that holds a time.
  [[nodiscard]] double at(double time) const {
    const double number = std::max(std::floor((time - since_) / beat_), 0.0);
    return number > 0 && start_of(number) > time ? number - 1 : start_of(number + 1) <= time ? number + 1 : number;
  }

 private:
  double since_;
  double beat_;
};

/// Holds a body between two times, and more than any slack of an impact.
Bounds sweep_of(const Model& model, const Flight& flight, double from, double until) {
  Bounds path = Bounds::spanning(model.position_at(flight, from), model.position_at(flight, until));
  // A parabola strays from its chord against the acceleration, by at most this.
  if (model.has_gravity())
    path.include(path.shifted(model.acceleration_of(flight) * (-0.125 * (until - from) * (until - from))));
  const Vec2 extent = half_extent(model.species_at(flight, until));
  const double speed = taxicab_length(flight.velocity) + taxicab_length(model.gravity) * (until - flight.time);
  return path.grown(extent).grown(64 * kRounding *
                                  (taxicab_length(flight.position) + taxicab_length(extent) + speed * until));
}

/// Goes through the beats of one motion in order, and halves away those in which the body is nowhere near.
class BeatSearch {
 public:
  BeatSearch(const Model& model, const Flight& flight, double from, double until, FixedImpact first)
      : model_(model), flight_(flight), from_(from), until_(until), first_(first) {}

  [[nodiscard]] FixedImpact first() const { return first_; }

  void search(BoxSide side) {
    const RigidMotion& motion = model_.side_motions[side.index];
    const Beats beats(motion, motion.beat({}));
    const double blur = 64 * kRounding * (taxicab_length(*model_.box.size) + motion.top_speed(0) * until_);
    const auto is_near = [&](const Bounds& path, double /*from*/, double /*until*/) {
      return model_.box.distance_to(side, side.is_low() ? path.low : path.high) <= model_.deepest_inset_of(side) + blur;
    };
    const auto in_beat = [&](const Bounds& /*path*/, double /*from*/, double /*until*/, double number) {
      pursue(Pursuit(model_, flight_, side), beats, number);
    };
    if (from_ <= last()) descend(beats, beats.at(from_), beats.at(last()), is_near, in_beat);
  }

  void search(const Carrier& carrier) {
    const Beats beats(carrier.motion(), carrier.beat());
    const auto is_near = [&](const Bounds& path, double from, double until) {
      return model_.box.is_periodic() || carrier.envelope(from, until).overlaps(path);
    };
    const auto in_beat = [&](const Bounds& path, double from, double until, double number) {
      carrier.visit_near(path, from, until, [&](const Feature& feature, Vec2 laps) {
        pursue(Pursuit(model_, flight_, feature, laps), beats, number);
      });
    };
    if (from_ <= last()) descend(beats, beats.at(from_), beats.at(last()), is_near, in_beat);
  }

 private:
  [[nodiscard]] double last() const { return std::min(until_, first_.time); }

  void pursue(const Pursuit& pursuit, const Beats& beats, double number) {
    first_ = std::min(first_, pursuit.first_impact(std::max(flight_.time, beats.start_of(number)),
                                                   beats.start_of(number + 1), last()));
  }

  template <class IsNear, class InBeat>
  void descend(const Beats& beats, double low, double high, const IsNear& is_near, const InBeat& in_beat) {
    const double from = std::max(from_, beats.start_of(low));
    const double until = std::min(last(), beats.start_of(high + 1));
    if (from > until) return;
    const Bounds path = sweep_of(model_, flight_, from, until);
    if (!is_near(path, from, until)) return;
    if (low == high) return in_beat(path, from, until, low);
    const double middle = std::floor((low + high) / 2);
    descend(beats, low, middle, is_near, in_beat);
    descend(beats, middle + 1, high, is_near, in_beat);
  }

  const Model& model_;
  const Flight& flight_;
  double from_;
  double until_;
  FixedImpact first_;
};

}  // namespace

FixedImpact moving_impact(const Model& model, const Flight& flight, Party fixed, double until) {
  CAROM_ASSERT(std::isfinite(until));
  const Feature* feature = is_side(fixed) ? nullptr : &model.fixtures.feature_of(fixed);
  const Carrier* carrier = feature != nullptr ? &model.fixtures.carrier_of(*feature) : nullptr;
  const RigidMotion& motion = carrier != nullptr ? carrier->motion() : model.side_motions[side_of(fixed)];
  const Beats beats(motion, motion.beat(model.box.period()));
  FixedImpact first;
  for (double number = beats.at(flight.time); first.time == kInfinity && beats.start_of(number) <= until; number += 1) {
    const double start = std::max(flight.time, beats.start_of(number));
    const double end = beats.start_of(number + 1);
    if (carrier == nullptr) {
      first = Pursuit(model, flight, BoxSide::of(fixed)).first_impact(start, end, until);
      continue;
    }
    const double last = std::min(end, until);
    for_each_lap(model.box.period(), carrier->envelope(start, last), sweep_of(model, flight, start, last),
                 [&](Vec2 laps) {
                   first = std::min(first, Pursuit(model, flight, *feature, laps).first_impact(start, end, until));
                 });
  }
  return first;
}

FixedImpact first_moving_impact(const Model& model, const Flight& flight, double from, double until,
                                FixedImpact first) {
  BeatSearch search(model, flight, from, until, first);
  for (const BoxSide side : kBoxSides) {
    if (model.side_motions[side.index].oscillates()) search.search(side);
  }
  const double last = std::min(until, search.first().time);
  if (model.fixtures.carriers().empty() || last < from) return search.first();
  model.fixtures.visit_carriers(sweep_of(model, flight, from, last),
                                [&](const Carrier& carrier) { search.search(carrier); });
  return search.first();
}

}  // namespace carom
