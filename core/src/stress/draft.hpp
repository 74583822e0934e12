// A random scene in the making. Lengths are in diameters of its smallest ball until it is rescaled.
#pragma once

#include "base/random.hpp"
#include "scene/writer.hpp"

namespace carom::stress {

/// Draws that are the same on every machine, as long as no two stand among the arguments or operands of one call.
class Dice {
 public:
  Dice(std::uint64_t seed, std::int64_t trial) : draws_(seed, Draws::Purpose::shift, trial) {}

  double between(double low, double high) { return low + (high - low) * draws_.in_square().x; }
  int below(int count) { return static_cast<int>(between(0, count)); }
  bool one_in(int count) { return below(count) == 0; }
  /// From 2^low to 2^high, and as likely in each octave.
  double octaves(int low, int high) {
    const int octave = low + below(high - low);
    return std::ldexp(between(1, 2), octave);
  }
  double either_sign(double value) { return one_in(2) ? value : -value; }
  Vec2 within(Vec2 low, Vec2 high) { return low + scaled(high - low, draws_.in_square()); }
  /// A unit vector. One in four lies along an axis, where ties and exact zeros are.
  Vec2 direction();
  /// A unit vector whose tangent to `heading` is at most `slope`.
  Vec2 near(Vec2 heading, double slope);

 private:
  Draws draws_;
};

struct Draft {
  Dice& dice;
  double speed;
  ScenePlan plan;
  double flight_time = 0;  ///< From the start to the moment that shots are aimed at.
  Vec2 offset;             ///< Where rescale() puts the origin.

  /// Half of the shots start close by, and the others as far off as they fly in up to one unit of time.
  void choose_run_up();
  /// Gravity that bends a path of this many diameters well, in one scene of three.
  void maybe_add_gravity(double path);
  /// Restitution and friction, in one scene of three. The exact solver gets none under gravity, where any loss ends in
  /// lasting contact.
  void maybe_add_loss();

  /// Adds a ball that would be at a place, with a velocity in units of `speed`, at `flight_time`.
  Ball& aim(Vec2 place, Vec2 velocity);
  /// Adds a wall of no thickness.
  Wall& add_wall(std::vector<Vec2> points);
  /// Adds a gas whose rms speed is this.
  Fill& add_gas(int count, Region region, double rms_speed);
  /// The run lasts as long after `flight_time` as it takes to cover this many diameters.
  void run_for(double path) { plan.run.until = flight_time + path / speed; }

  [[nodiscard]] bool is_stepped() const { return plan.world.solver == SolverKind::contact; }
  /// For the contact solver: its default in half of the short runs, and otherwise a step that ignores the speeds.
  void choose_time_step();

  /// Makes a diameter this long.
  void rescale(double diameter);
};

}  // namespace carom::stress
