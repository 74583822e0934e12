#include "batch/ball_batch.hpp"

#include <Eigen/Core>

namespace carom {

void BallBatch::flush(const Model& model, Tally& tally) {
  // Whole arrays of a fixed size stay in registers. The lanes past the end hold old hits, and are not used.
  constexpr int kLanes = 8;
  using Lanes = Eigen::Array<double, kLanes, 1>;
  for (int first = 0; first < size_; first += kLanes) {
    const auto lanes = [first](const Column& column) { return Eigen::Map<const Lanes>(&column[first]); };
    const Lanes apart_x = lanes(apart_x_);
    const Lanes apart_y = lanes(apart_y_);
    const Lanes low_inverse_mass = lanes(low_mass_).inverse();
    const Lanes high_inverse_mass = lanes(high_mass_).inverse();
    const Lanes distance_squared = apart_x.square() + apart_y.square();
    const auto strength =
        impulse_per_separation<Lanes>(apart_x * lanes(closing_x_) + apart_y * lanes(closing_y_), distance_squared,
                                      low_inverse_mass + high_inverse_mass, lanes(restitution_));
    const Lanes low_x = apart_x * (strength * low_inverse_mass);
    const Lanes low_y = apart_y * (strength * low_inverse_mass);
    const Lanes high_x = apart_x * (strength * high_inverse_mass);
    const Lanes high_y = apart_y * (strength * high_inverse_mass);

    const int count = std::min(kLanes, size_ - first);
    for (int lane = 0; lane < count; ++lane) {
      low_[first + lane]->velocity += {low_x[lane], low_y[lane]};
      high_[first + lane]->velocity -= {high_x[lane], high_y[lane]};
    }
    if (Tally::keeps_virial(model)) {
      for (int lane = 0; lane < count; ++lane) tally.virial.add(strength[lane] * distance_squared[lane]);
    }
  }
  tally.pair_collisions += size_;
  size_ = 0;
}

}  // namespace carom
