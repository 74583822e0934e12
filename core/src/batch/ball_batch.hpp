// The batch update for hits between smooth balls: gather, impulses on Eigen arrays, scatter.
#pragma once

#include <array>

#include "collision/ball_collision.hpp"
#include "collision/record.hpp"

namespace carom {

/// Gives the bits of collide_smooth_balls(), for hits that share no body.
class BallBatch {
 public:
  /// The flights do not change until flush(), which this calls when the batch is full. That also sets
  /// `contribution`, if it is given.
  void add(const Model& model, Flight& low, Flight& high, Impact impact, Tally& tally,
           Contribution* contribution = nullptr) {
    Pending& hit = hits_[size_];
    hit.low = &low;
    hit.high = &high;
    hit.contribution = contribution;
    hit.time = impact.time;
    hit.touch = impact.touch;
    if (++size_ == kCapacity) flush(model, tally);
  }

  /// Takes the hits added so far, and counts them.
  void flush(const Model& model, Tally& tally);

 private:
  static constexpr int kCapacity = 64;
  using Column = std::array<double, kCapacity>;
  struct Pending {
    Flight* low;
    Flight* high;
    Contribution* contribution;
    double time;
    Touch touch;
  };

  template <bool kGrows, class Motion>
  void gather(const Model& model, const Motion& motion, Tally& tally);
  void book_growth(const Model& model, Tally& tally) const;

  alignas(64) Column apart_x_{}, apart_y_{}, closing_x_{}, closing_y_{}, restitution_{}, low_mass_{},
      high_mass_{}, virial_{}, deviator_x_{}, deviator_y_{};
  std::array<Pending, kCapacity> hits_{};
  int size_ = 0;
};

}  // namespace carom
