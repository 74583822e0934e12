#include "batch/rolling_batch.hpp"

#include "collision/rolling_law.hpp"

namespace carom {

void update_rolling(std::span<const ContactBatch> batches, std::span<RollingBatch> rolling, const Probe* probes,
                    SolverBody* bodies, BatchStep step) {
  for (std::size_t index = 0; index < batches.size(); ++index) {
    const ContactBatch& batch = batches[index];
    RollingBatch& own = rolling[index];
    ContactBatch::Column<float> speed{};
    ContactBatch::Column<float> frequency{};
    ContactBatch::Column<float> push{};
    ContactBatch::Column<float> mass{};
    ContactBatch::Column<float> memory{};
    for (int lane = 0; lane < ContactBatch::kLanes; ++lane) {
      const Probe& a = probes[batch.first[lane]];
      const Probe& b = probes[batch.second[lane]];
      speed[lane] = a.rim_speed * own.first_arm[lane] - b.rim_speed * own.second_arm[lane];
      frequency[lane] = std::max(a.frequency, b.frequency);
      push[lane] = batch.force[lane][3];
      mass[lane] = std::max(batch.mass[lane], 0x1p-60F);  // A spare lane has none.
      memory[lane] = batch.lasts(lane) ? own.memory[lane] : 0;
    }
    for (int lane = 0; lane < ContactBatch::kLanes; ++lane) {
      float next = memory[lane];
      const float most = own.friction[lane] * push[lane] / mass[lane];
      own.force[lane] = contact_law::rolling_force(frequency[lane], most, speed[lane], step.elapsed, next) * mass[lane];
      // A contact that is too stiff for its batch has been given no force, and goes on by itself with its memory.
      own.memory[lane] = push[lane] > 0 ? next : memory[lane];
    }
    for (int lane = 0; lane < ContactBatch::kLanes; ++lane) {
      const double force = own.force[lane] * step.force_unit;
      bodies[batch.first[lane]].force[2] -= force * own.first_arm[lane];
      bodies[batch.second[lane]].force[2] += force * own.second_arm[lane];
    }
  }
}

}  // namespace carom
