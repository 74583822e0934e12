#include "batch/ball_batch.hpp"

#include <Eigen/Core>

namespace carom {

template <bool kGrows, class Motion>
[[gnu::flatten]] void BallBatch::gather(const Model& model, const Motion& motion, Tally& tally) {
  int guarded = 0;
  for (int index = 0, size = size_; index < size; ++index) {
    Flight* const low = hits_[index].low;
    Flight* const high = hits_[index].high;
    low_mass_[index] = model.species_of(*low).mass;
    high_mass_[index] = model.species_of(*high).mass;
    const BallMeeting meeting = meet<kGrows>(model, motion, *low, *high, {hits_[index].time, hits_[index].touch});
    guarded += static_cast<int>(meeting.guarded);
    if (Contribution* contribution = hits_[index].contribution) *contribution = {.guarded = meeting.guarded};
    apart_x_[index] = meeting.apart.x;
    apart_y_[index] = meeting.apart.y;
    closing_x_[index] = meeting.closing.x;
    closing_y_[index] = meeting.closing.y;
    restitution_[index] = meeting.restitution;
  }
  tally.guarded_collisions += guarded;
}

void BallBatch::book_growth(const Model& model, Tally& tally) const {
  Column work;
  for (int index = 0; index < size_; ++index) {
    work[index] = virial_[index] * model.expansion_at(hits_[index].time);
    if (Contribution* contribution = hits_[index].contribution) contribution->work = work[index];
  }
  tally.work.add(std::span(work).first(size_));
}

void BallBatch::flush(const Model& model, Tally& tally) {
  with_motion(model, [&](const auto& motion) {
    model.grows() ? gather<true>(model, motion, tally) : gather<false>(model, motion, tally);
  });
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
      hits_[first + lane].low->velocity += {low_x[lane], low_y[lane]};
      hits_[first + lane].high->velocity -= {high_x[lane], high_y[lane]};
    }
    Eigen::Map<Lanes>{&virial_[first]} = strength * distance_squared;
    Eigen::Map<Lanes>{&deviator_x_[first]} = apart_x * strength * apart_x - apart_y * strength * apart_y;
    Eigen::Map<Lanes>{&deviator_y_[first]} = apart_x * strength * apart_y + apart_y * strength * apart_x;
  }
  if (Tally::keeps_virial(model)) {
    tally.virial.add(std::span(virial_).first(size_));
    tally.deviator[0].add(std::span(deviator_x_).first(size_));
    tally.deviator[1].add(std::span(deviator_y_).first(size_));
    for (int index = 0; index < size_; ++index) {
      if (Contribution* contribution = hits_[index].contribution) {
        contribution->virial = {virial_[index], {deviator_x_[index], deviator_y_[index]}};
      }
    }
  }
  if (model.grows()) book_growth(model, tally);
  tally.pair_collisions += size_;
  size_ = 0;
}

}  // namespace carom
