// The batch update for hits between smooth balls: gather, impulses on Eigen arrays, scatter.
#pragma once

#include <array>

#include "geometry/ball_collision.hpp"
#include "geometry/record.hpp"

namespace carom {

/// Gives the bits of collide_smooth_balls(), for hits that share no body.
class BallBatch {
 public:
  /// The flights are not whole again until flush().
  void add(const Model& model, Flight& low, Flight& high, Impact impact, Tally& tally) {
    const BallMeeting meeting = meet(model, low, high, impact);
    tally.guarded_collisions += static_cast<int>(meeting.guarded);
    low_[size_] = &low;
    high_[size_] = &high;
    apart_x_[size_] = meeting.apart.x;
    apart_y_[size_] = meeting.apart.y;
    closing_x_[size_] = meeting.closing.x;
    closing_y_[size_] = meeting.closing.y;
    restitution_[size_] = meeting.restitution;
    low_mass_[size_] = model.species_of(low).mass;
    high_mass_[size_] = model.species_of(high).mass;
    if (++size_ == kCapacity) flush(model, tally);
  }

  /// Applies the impulses of the hits added so far, and counts them.
  void flush(const Model& model, Tally& tally);

 private:
  static constexpr int kCapacity = 64;
  using Column = std::array<double, kCapacity>;

  alignas(64) Column apart_x_{}, apart_y_{}, closing_x_{}, closing_y_{}, restitution_{}, low_mass_{}, high_mass_{};
  std::array<Flight*, kCapacity> low_{}, high_{};
  int size_ = 0;
};

}  // namespace carom
