// Rolling friction. Its torques move no centre, and so outdate no prediction.
#include "collision/rolling_law.hpp"
#include "contact/slice.hpp"

namespace carom::contact {

// The smaller radius over each party's own, or 0 for one that does not turn.
std::array<double, 2> Slice::rolling_arms(std::uint32_t first, std::uint32_t second) const {
  const double a = solver_bodies_[first].radius;
  const double b = second == kNoPlace ? 0 : solver_bodies_[second].radius;
  if (a == 0 || b == 0) return {a > 0 ? 1.0 : 0.0, b > 0 ? 1.0 : 0.0};
  return {std::min(b / a, 1.0), std::min(a / b, 1.0)};
}

double Slice::rolling_friction_of(std::uint32_t first, std::uint32_t second, Party other) const {
  const double own = species(first).rolling_friction;
  if (second != kNoPlace) return std::min(own, species(second).rolling_friction);
  return is_body(other) ? 0 : model().surface_of(other).rolling_friction.value_or(own);
}

// The cache has the memory as the body of lower id sees it.
double Slice::turned_for_cache(std::uint32_t first, Party other, double memory) const {
  return is_body(other) && other < bodies_[first].id ? -memory : memory;
}

void Slice::fill_rolling_lane(LinkId id, Link link) {
  RollingBatch& batch = rolling_[id / kLanes];
  const std::uint32_t lane = id % kLanes;
  const auto [first_arm, second_arm] = rolling_arms(link.first, link.second);
  batch.first_arm[lane] = static_cast<float>(first_arm);
  batch.second_arm[lane] = static_cast<float>(second_arm);
  batch.friction[lane] = static_cast<float>(std::min(rolling_friction_of(link.first, link.second, 0), 0x1p40));
}

// Brings the memory on to `time`, and gives the force that goes with a normal force of `push`.
double Slice::rolling_force(const ScalarContact& contact, double push, double time, double& memory) const {
  const auto [first_arm, second_arm] = rolling_arms(contact.first, contact.second);
  double speed = motion_at(solver_bodies_[contact.first], now_).rim_speed * first_arm - contact.skin_turning;
  if (contact.second != kNoPlace) speed -= motion_at(solver_bodies_[contact.second], now_).rim_speed * second_arm;
  const double most = contact.rolling_friction * push / contact.mass;
  return contact.mass *
         contact_law::rolling_force(contact.spring.frequency, most, speed, time - contact.memory_time, memory);
}

// Gives the bodies of a contact this force in place of the last.
void Slice::set_rolling_force(ScalarContact& contact, double force) {
  const double change = force - std::exchange(contact.rolling_force, force);
  const auto [first_arm, second_arm] = rolling_arms(contact.first, contact.second);
  for (const auto& [place, arm] : {std::pair(contact.first, -first_arm), std::pair(contact.second, second_arm)}) {
    if (arm * change == 0) continue;
    move_up(place);
    solver_bodies_[place].force[2] += arm * change;
  }
}

// Of a lane whose force has been found on its own. As with the other memory, the lane's stays where all lanes' is.
void Slice::store_rolling_force(LinkId lane, ScalarContact& contact) {
  RollingBatch& batch = rolling_[lane / kLanes];
  batch.force[lane % kLanes] = static_cast<float>(contact.rolling_force / force_unit());
  set_rolling_force(contact, batch.force[lane % kLanes] * force_unit());
  if (!contact.lasting) batch.memory[lane % kLanes] = 0;
}

// Along the rim of one body, from all its contacts.
double Slice::rolling_forces_on(std::uint32_t place) const {
  double sum = 0;
  for (const LinkId edge : edges_.of(place)) {
    if (!is_lasting(edge)) continue;
    const auto [own_arm, other_arm] = rolling_arms(place, other_end(edge, place));
    const bool on_lane = is_lane(edge);
    const std::uint32_t first = on_lane ? batches_[edge / kLanes].first[edge % kLanes] : contact_of(edge).first;
    const double force =
        on_lane ? rolling_[edge / kLanes].force[edge % kLanes] * force_unit() : contact_of(edge).rolling_force;
    sum += (first == place ? -force : force) * own_arm;
  }
  return sum;
}

}  // namespace carom::contact
