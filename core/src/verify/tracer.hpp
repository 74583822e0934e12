// Turns the places that a stepping solver reports into straight legs for the judge.
#pragma once

#include "verify/judge.hpp"

namespace carom::verify {

/// A body at rest or in free flight passes many places on one line, and judging each step apart would take far longer
/// than the run. So steps are joined for as long as one leg, at even speed, stays within slack() of every place.
class Tracer {
 public:
  /// The judge has admitted all bodies, and they have no acceleration.
  explicit Tracer(Judge& judge);

  /// Takes each body's places in order of time. A second place at the same time is a periodic wrap, or as far on as
  /// `speed` goes in a rounding of the time.
  void pass(std::int32_t id, double time, Vec2 position, double speed = 0);

  /// After the judge has admitted more bodies.
  void admit_new();
  /// Ends a body's path at its last place.
  void dismiss(std::int32_t id);

  /// Ends every leg at its last place, as must be done before the judge settles.
  void flush();

  [[nodiscard]] double slack() const { return width_ / 1024; }
  /// How far a body has gone in all, not counting wraps. Up to date after flush().
  [[nodiscard]] Vec2 displacement(std::int32_t id) const { return trails_[id].displacement; }

 private:
  struct Trail {
    Vec2 last;
    double time = -kInfinity;  ///< Of `last`. No later than the leg's start while the judge has heard all.
    Bounds velocities;         ///< Those that keep the leg near all its places so far.
    Vec2 displacement;
  };

  void end_leg(std::int32_t id);

  Judge& judge_;
  std::vector<Trail> trails_;
  double width_ = kInfinity;  ///< Of the smallest body.
};

}  // namespace carom::verify
