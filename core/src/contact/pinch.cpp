// A light body that is pinched between far heavier ones only passes a force on, and its own mass plays no part. But it
// rings ever faster as that mass goes to zero, and would need steps without end. So while it is pinched, it is given
// more inertia: selective mass scaling, as in explicit finite elements. Its contacts keep their springs.
#include <map>

#include "contact/slice.hpp"

namespace carom::contact {
namespace {

struct Pinch {
  double wanted = 0;    ///< The mass at which it would ring no faster than below the knee.
  double heaviest = 0;  ///< Of the bodies that it is pressed against, directly or through others.
  Vec2 carrier;
  int immovables = 0;
  bool has_free_partner = false;
};

double stiffening_of(const ScalarContact& contact) {
  return contact_law::stiffening(contact.spring, -contact.barrier.at({}).gap - contact.dent);
}

void spread_heaviest(std::span<const Link> links, std::map<std::uint32_t, Pinch>& pinches) {
  for (bool spreading = true; std::exchange(spreading, false);) {
    for (const Link link : links) {
      double& a = pinches[link.first].heaviest;
      double& b = pinches[link.second].heaviest;
      spreading = spreading || a != b;
      a = b = std::max(a, b);
    }
  }
}

}  // namespace

// Returns whether `mass` is at least twice what the body had. It keeps that to the end of the slice. What it gains
// comes at the velocity `carrier`, that of what drives it, and so brings no energy.
bool Slice::give_inertia(std::uint32_t place, double mass, Vec2 carrier) {
  History& history = histories_[place];
  const int octaves = std::clamp(std::ilogb(mass / species(place).mass), 0, 255);
  if (octaves <= history.inertia) return false;
  has_pinched_ = true;
  move_up(place);
  SolverBody& body = solver_bodies_[place];
  const double share = std::ldexp(1.0, history.inertia - octaves);
  body.inverse_mass = body.inverse_mass * share;
  body.rim_inverse_mass *= share;
  // As the slice begins, its velocity is still that of the inertia with which it ended the last slice.
  const double kept = round_ > 0 ? share : std::min(std::ldexp(1.0, bodies_[place].inertia - octaves), 1.0);
  carrier = scaled(carrier, species(place).mobility);
  body.velocity = carrier + (body.velocity - carrier) * kept;
  body.rim_speed *= kept;
  history.inertia = static_cast<std::uint8_t>(octaves);
  for (const Edge edge : edges_.of(place)) {
    if (is_lane(edge.link) && !is_dropped(edge.link)) promote(edge.link, read_lane(edge.link));
  }
  return true;
}

// How many times more slowly a pair rings for the inertia that it was given. Its dashpot is that much stronger, which
// keeps the damping ratio.
double Slice::slowing_of(const ScalarContact& contact) const {
  if (!has_pinched_) return 1;
  double inverse_mass = 0;
  for (const std::uint32_t place : {contact.first, contact.second}) {
    if (place != kNoPlace) inverse_mass += std::ldexp(1 / species(place).mass, -histories_[place].inertia);
  }
  return 1 / std::sqrt(contact.mass * inverse_mass);
}

void Slice::weigh_down_pinched() {
  constexpr double kAtTheStop = 1 + contact_law::kStop;
  const auto patches = std::span(patches_).subspan(kRoot);
  if (std::ranges::none_of(patches, [](const Patch& patch) { return patch.deepest > kAtTheStop; })) return;

  std::map<std::uint32_t, Pinch> pinches;
  std::vector<Link> links;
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
      if (both_free) continue;
      ++pinch.immovables;
      const std::uint32_t other = place == contact.first ? contact.second : contact.first;
      if (other != kNoPlace) pinch.carrier = bodies_[other].velocity;
    }
  });
  spread_heaviest(links, pinches);
  bool changed = false;
  for (const auto& [place, pinch] : pinches) {
    const bool in_a_vice = pinch.immovables > 1 && !pinch.has_free_partner;
    const double mass = in_a_vice ? pinch.wanted : std::min(pinch.wanted, pinch.heaviest / kMostMassRatio);
    changed |= give_inertia(place, mass, pinch.carrier);
  }
  if (changed) recount_steps();
}

void Slice::recount_steps() {
  const auto patches = std::span(patches_).subspan(kRoot);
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
