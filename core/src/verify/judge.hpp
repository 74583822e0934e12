// The judge follows every body along the path that it is told of, and finds what no true motion would do. It is a
// check on the engine, so it must never share a formula for collisions, or a broadphase, with it.
#pragma once

#include "verify/court.hpp"

namespace carom::verify {

/// Takes calls in order of time.
class Judge {
 public:
  Judge(Court court, double time);

  /// Returns its index.
  std::uint32_t add_build(const Build& build);
  /// Enters a body, at the time when the judge began or last settled. `build` is an index into the court's builds.
  void admit(std::int32_t id, std::uint32_t build, Vec2 position, Vec2 velocity);
  /// A body leaves the world, at the time when it was last heard of.
  void dismiss(std::int32_t id);

  /// A body sets off on a new course, from where the last one has brought it or from a periodic image of that.
  void turn(std::int32_t id, double time, Vec2 position, Vec2 velocity);

  /// For a solver that tells places and no velocities: a body has come straight here since it was last heard of.
  void arrive(std::int32_t id, double time, Vec2 position);
  /// Likewise, but at once: the place must be the last one or a periodic image of it, to within `slack`.
  void reappear(std::int32_t id, Vec2 position, double slack);

  /// A body is said to be at a place, which must be on its course.
  void expect_at(std::int32_t id, double time, Vec2 position, double slack = 0);

  /// Two bodies are said to hit each other.
  void expect_touching(std::int32_t id, std::int32_t other, double time);
  /// A body is said to hit something fixed.
  void expect_touching_fixed(std::int32_t id, double time);

  /// Judges all motion up to a time. Every turn before that time must have been told.
  void settle(double time);
  /// Whether enough turns wait for that to be worth while. Settling then keeps memory flat.
  [[nodiscard]] bool is_due() const { return legs_.size() >= 3 * id_count_ + kLeastLegs; }

  /// Of the motion that has been settled.
  [[nodiscard]] const Verdict& verdict() const { return verdict_; }
  [[nodiscard]] const Court& court() const { return court_; }
  /// The leg that a body is on.
  [[nodiscard]] const Leg& leg_of(std::int32_t id) const { return legs_[id]; }
  [[nodiscard]] std::size_t id_count() const { return id_count_; }
  /// The greatest blur of any body, in its own widths.
  [[nodiscard]] double coarsest_blur() const;

 private:
  static constexpr std::size_t kLeastLegs = 2048;

  void begin_leg(std::int32_t id, double time, Vec2 position, Vec2 velocity);
  /// Brings a body's leg and its blur up to a time, and returns where it is then.
  Wide extend(Leg& leg, double time);
  void note_distance(Offence offence, double time, Who first, Who second, double widths);

  Court court_;
  BoxTree obstacles_;
  double settled_;
  std::vector<Leg> legs_;  ///< The present leg of each body by id, and then the ended ones that wait to be judged.
  std::size_t id_count_ = 0;
  Verdict verdict_;
};

}  // namespace carom::verify
