// How the balls lie and move at one instant. Blocks are left out.
#pragma once

#include "measure/run_state.hpp"
#include "world/engine.hpp"

namespace carom {

struct BallScales {
  double count = 0;
  double mean_radius = 0;
  double rms_speed = 0;
};

BallScales ball_scales(const Engine& engine);

/// The longest distance for which g(r) is defined: half the shorter side of the box.
double longest_distance(const Engine& engine);

/// Adds a sample: the distance of every pair of balls that is within the histogram's range.
void count_distances(const Engine& engine, Histogram& histogram);

/// g(r) for each bin: its count over that of as many points scattered at random in the same box.
std::vector<double> radial_distribution(const Engine& engine, const Histogram& histogram);

/// Adds a sample: every ball's speed. First doubles the range as often as it must to reach 4 root mean squares.
void count_speeds(const Engine& engine, Histogram& histogram);

/// From each ball's psi6, the mean of exp(6 i angle) over the directions to its six nearest neighbours.
struct BondOrder {
  Vec2 mean;         ///< Real and imaginary part.
  double local = 0;  ///< The mean of the moduli.
};

BondOrder bond_order(const Engine& engine);

constexpr double pairs_among(double count) { return count * (count - 1) / 2; }

}  // namespace carom
