// Seeded random scenes of every kind that the exact solver takes, built straight from flights.
#pragma once

#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace carom::test {

struct RandomScene {
  Model model;
  std::vector<Flight> flights;  ///< In id order.
  std::vector<double> spins;
  double until = 0;
};

enum class Family : std::uint8_t {
  gas,         ///< Dilute to dense, equal or unequal, elastic or lossy, in any kind of box.
  lattice,     ///< Whole-number places and velocities: full of simultaneous hits.
  rows,        ///< Rows of touching balls, struck.
  collapsing,  ///< So lossy that the guard against collapse has to act.
  uneven,      ///< Giants, bullets and far-off clusters.
  narrow,      ///< A period of little more than two diameters.
  falling,     ///< Under gravity.
  furnished,   ///< Walls, pegs, rings, blocks, frames and pistons, with or without gravity.
  rough,       ///< Friction and spin, or the per-axis law.
  few,         ///< The first few bodies of a scene of another family, for longer.
  driven,      ///< Fixtures that slide, turn and oscillate, arcs, belts, shaken sides and warm walls.
  sheared,     ///< Lees-Edwards sides, from a slow flow to one far faster than the balls.
  growing,     ///< Growing balls, in any box, among fixtures or under shear.
};

inline constexpr std::array kFamilies{Family::gas,    Family::lattice, Family::rows,    Family::collapsing,
                                      Family::uneven, Family::narrow,  Family::falling, Family::furnished,
                                      Family::rough,  Family::few,     Family::driven,  Family::sheared,
                                      Family::growing};

std::string_view name_of(Family family);

RandomScene random_scene(Family family, std::uint64_t seed);

/// Carries all bodies along the periodic axes at this many times their mean speed.
void add_drift(RandomScene& scene, double times);

}  // namespace carom::test
