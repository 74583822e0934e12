// Rolling friction for the lanes of contact batches. It is kept apart, so that a world without it pays nothing.
#pragma once

#include "batch/contact_batch.hpp"

namespace carom {

/// Goes with the ContactBatch of the same index, and has its units.
struct alignas(64) RollingBatch {
  ContactBatch::Column<float> first_arm{}, second_arm{};  ///< The smaller radius over each ball's own.
  ContactBatch::Column<float> friction{};
  ContactBatch::Column<float> memory{};
  ContactBatch::Column<float> force{};  ///< The torque against the first ball's spin, over the smaller radius.
};

/// After update_contacts(): finds the torques that go with its forces, and adds them to the bodies.
void update_rolling(std::span<const ContactBatch> batches, std::span<RollingBatch> rolling, const Probe* probes,
                    SolverBody* bodies, BatchStep step);

}  // namespace carom
