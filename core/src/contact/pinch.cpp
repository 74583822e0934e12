// A light body that is pinched between far heavier ones only passes a force on, and its own mass plays no part. But it
// rings ever faster as that mass goes to zero, and would need steps without end. So while it is pinched, it is given
// more inertia: selective mass scaling, as in explicit finite elements. Its contacts keep their law.
#include <map>

#include "contact/slice.hpp"

namespace carom::contact {

// Returns whether that is at least twice what the body had. It keeps it to the end of the slice.
bool Slice::give_inertia(std::uint32_t place, double mass) {
  SolverBody& body = solver_bodies_[place];
  const double share = 1 / (mass * std::max(body.inverse_mass.x, body.inverse_mass.y));
  if (!(share < 0.5)) return false;
  move_up(place);
  body.inverse_mass = body.inverse_mass * share;
  body.rim_inverse_mass *= share;
  return true;
}

void Slice::weigh_down_pinched() {
  constexpr double kAtTheStop = 1 + contact_law::kStop;
  const auto patches = std::span(patches_).subspan(kRoot);
  if (std::ranges::none_of(patches, [](const Patch& patch) { return patch.deepest > kAtTheStop; })) return;

  struct Pinch {
    double wanted = 0;    ///< The mass at which it would ring no faster than below the knee.
    double heaviest = 0;  ///< Of the bodies that it is pressed against, directly or through others.
    int immovables = 0;
    bool has_free_partner = false;
  };
  std::map<std::uint32_t, Pinch> pinches;
  std::vector<Link> links;
  const auto stiffening_of = [](const ScalarContact& one) {
    return contact_law::stiffening(one.spring, -one.barrier.at({}).gap - one.dent);
  };
  for_each_lasting([&](const ScalarContact& contact) {
    if ((-contact.barrier.at({}).gap - contact.dent) * contact.spring.per_knee <= kAtTheStop) return;
    const bool both_free = can_move(contact.first) && can_move(contact.second);
    if (both_free) links.push_back({contact.first, contact.second});
    for (const std::uint32_t place : {contact.first, contact.second}) {
      if (!can_move(place)) continue;
      Pinch& pinch = pinches[place];
      pinch.wanted = std::max(pinch.wanted, contact.mass * stiffening_of(contact));
      pinch.heaviest = species(place).mass;
      pinch.has_free_partner = pinch.has_free_partner || both_free;
      pinch.immovables += both_free ? 0 : 1;
    }
  });
  for (bool spreading = true; std::exchange(spreading, false);) {
    for (const Link link : links) {
      double& a = pinches[link.first].heaviest;
      double& b = pinches[link.second].heaviest;
      spreading = spreading || a != b;
      a = b = std::max(a, b);
    }
  }
  bool changed = false;
  for (const auto& [place, pinch] : pinches) {
    const bool in_a_vice = pinch.immovables > 1 && !pinch.has_free_partner;
    changed |= give_inertia(place, in_a_vice ? pinch.wanted : std::min(pinch.wanted, pinch.heaviest / kMostMassRatio));
  }
  if (!changed) return;

  for (Patch& patch : patches) patch.step_counts = {};
  for (LinkId lane = 0; lane < lane_extras_.size(); ++lane) {
    if (!is_lasting(lane)) continue;
    const ScalarContact contact = read_lane(lane);
    const double step = longest_step(contact);
    batches_[lane / kLanes].longest_step[lane % kLanes] =
        static_cast<float>(std::min(step / plan_.length, kLongestLaneStep));
    count_steps(step, stiffening_of(contact), patches.front());
  }
  for (ScalarContact& contact : contacts_) {
    if (!contact.lasting) continue;
    contact.longest_step = longest_step(contact);
    count_steps(contact.longest_step, stiffening_of(contact), patches.front());
  }
}

}  // namespace carom::contact
