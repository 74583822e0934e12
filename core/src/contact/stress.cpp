// What the contacts pass on: summed as the virial, and listed one by one.
#include "collision/outline_impact.hpp"
#include "contact/slice.hpp"

namespace carom::contact {

// Whether the sub-step that has just begun reads its lanes' forces. Where no pressure rests on them, one reading in
// eight is enough, since a pile takes over a hundred sub-steps to ring once.
bool Slice::reads_virial() const {
  constexpr int kSubstepsPerReading = 8;
  return Tally::keeps_virial(model()) && (model().box.is_fully_periodic() || substeps_ % kSubstepsPerReading == 1);
}

// As complex numbers, a lane's force is F = n (i rim - push), and the deviator of F times -n is -F n. A column of sums
// for each lane lets this run on vectors, with bits that do not depend on their width.
Virial Slice::virial_of(Node node) const {
  ContactBatch::Column<double> trace{};
  ContactBatch::Column<double> real{};
  ContactBatch::Column<double> imaginary{};
  for (std::uint32_t index = patches_[node].batches.begin; index < patches_[node].batches.end; ++index) {
    const ContactBatch& batch = batches_[index];
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
      const double x = batch.force[lane][0];
      const double y = batch.force[lane][1];
      const double rim = batch.force[lane][2];
      const double push = batch.force[lane][3];
      const double reach = batch.distance[lane] + batch.compression[lane];
      const double scale = reach / (push * push + rim * rim + 0x1p-900);
      trace[lane] += push * reach;
      real[lane] += ((x * x - y * y) * push - 2 * x * y * rim) * scale;
      imaginary[lane] += ((x * x - y * y) * rim + 2 * x * y * push) * scale;
    }
  }
  Virial sum;
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) sum += {trace[lane], {real[lane], imaginary[lane]}};
  return sum * (force_unit() * plan_.width);
}

// Of a force or an impulse on the first body, as far as the tally keeps it.
Virial Slice::virial_of(const ScalarContact& contact, Vec2 force, Vec2 normal) const {
  const bool is_kept = contact.second != kNoPlace ? Tally::keeps_virial(model()) : Tally::keeps_fixed_virial(model());
  return is_kept ? Virial::of(force, apart_of(contact, normal)) : Virial{};
}

// As Outcome::apart.
Vec2 Slice::apart_of(const ScalarContact& contact, Vec2 normal) const {
  const SolverBody& first = solver_bodies_[contact.first];
  if (contact.second == kNoPlace) return first.radius > 0 ? normal * -first.radius : -lever_of(contact, normal);
  return bodies_[contact.first].position - bodies_[contact.second].position - contact.shift +
         relative_motion(contact.first, contact.second).displacement;
}

// From the first body's centre to the point of contact.
Vec2 Slice::lever_of(const ScalarContact& contact, Vec2 normal) const {
  if (contact.other_is_ball && contact.second != kNoPlace && solver_bodies_[contact.first].radius == 0) {
    return -apart_of(contact, normal) - normal * solver_bodies_[contact.second].radius;
  }
  const Outline own = Outline::of(species(contact.first));
  const Barrier& barrier = contact.barrier;
  if (barrier.kind != Barrier::Kind::convex) return lever_towards(own, normal, {}, {});
  const Vec2 moved = relative_motion(contact.first, contact.second).displacement;
  const Vec2 other = barrier.half_box - own.half_size + absolute(barrier.half_segment);
  return lever_towards(own, normal, barrier.centre - moved, other);
}

std::vector<ContactForce> Slice::contact_forces() const {
  std::vector<ContactForce> all;
  for_each_lasting([&](const ScalarContact& contact) {
    const Motion motion = relative_motion(contact);
    const auto [gap, normal] = contact.barrier.at(motion.displacement);
    contact_law::Memory<double> memory = contact.memory;
    const auto [push, rub] = contact_law::force_at(contact.spring, -gap - contact.dent, dot(motion.velocity, normal),
                                                   cross(normal, motion.velocity) + motion.rim_speed, 0, memory);
    const Body& body = bodies_[contact.first];
    ContactForce one{.a = body.id,
                     .other = contact.other,
                     .centre = body.position,
                     .apart = apart_of(contact, normal),
                     .point = model().box.wrapped(body.position + lever_of(contact, normal)),
                     .normal = normal,
                     .force = (normal * push + perpendicular(normal) * rub) * -contact.mass,
                     .overlap = -gap};
    if (contact.second != kNoPlace && one.other < one.a) {
      one = {one.other, one.a, bodies_[contact.second].position, -one.apart, one.point, -normal, -one.force, -gap};
    }
    all.push_back(one);
  });
  return all;
}

}  // namespace carom::contact
