// Fills: where each ball goes, and how it moves.
#pragma once

#include <functional>
#include <vector>

#include <carom/world.hpp>

#include "collision/overlap.hpp"
#include "fill/clear_sites.hpp"

namespace carom {

/// The number of balls that a fill asks for, in a world that has `present` bodies. Throws DefinitionError.
std::int64_t fill_count(const Model& model, const Fill& fill, std::int64_t present, int ranks = 1);

/// The square box in which a fill that has both a count and an area fraction covers just that fraction.
Vec2 box_for(const Fill& fill, int ranks = 1);

/// The rectangle that a fill's balls go in. Throws DefinitionError.
Bounds fill_region(const Model& model, const Fill& fill);

/// The rectangle around the regions of some fills.
Bounds shared_region(const Model& model, std::span<const Fill> fills);

/// How many fills, from the first on, share their room: random ones whose regions overlap. At least one.
std::size_t fills_placed_together(const Model& model, std::span<const Fill> fills);

/// What was there before a fill.
struct Surroundings {
  IsClear is_clear;
  /// Those of a ball whose gap is under a margin, but for the sides of the box. Called from several threads at once.
  std::function<std::vector<Contact>(Vec2 position, double radius, double margin)> contacts;
  ClearSites& sites;
  const Ranks& ranks;
  /// Comes before those two are asked about balls within these bounds. All ranks call it together.
  std::function<void(const Bounds&)> look_at;
};

/// The balls of a fill. Each is a pure function of its index, so they can be made in any order, a few at a time.
class FillPlan {
 public:
  /// For fills that are placed together. Throws DefinitionError unless all of their balls fit.
  static std::vector<FillPlan> plan(const Model& model, std::span<const Fill> fills, std::span<const BodyRange> ids,
                                    const Surroundings& surroundings);

  /// Those that this rank is to make. It knows the position and the velocity of no others.
  [[nodiscard]] Share own_balls() const { return own_balls_; }
  [[nodiscard]] double radius(std::int64_t ball) const;
  [[nodiscard]] double mass(std::int64_t ball) const;
  [[nodiscard]] Vec2 position(std::int64_t ball) const;
  [[nodiscard]] Vec2 velocity(std::int64_t ball) const;

 private:
  FillPlan(const Model& model, const Fill& fill, std::int64_t count, const Surroundings& surroundings);

  [[nodiscard]] Vec2 raw_velocity(std::int64_t ball) const;
  void set_temperature(const Model& model, std::int64_t count, const Ranks& ranks);

  Fill fill_;
  Share own_balls_;
  Lattice lattice_;
  std::vector<std::int64_t> sites_;
  std::vector<Vec2> places_;  ///< Of a random layout, which has no lattice.
  std::vector<Vec2> raw_velocities_;
  Vec2 raw_drift_;
  double velocity_scale_ = 0;
};

}  // namespace carom
