// A light body that is pinched between far heavier ones only passes a force on, and its own mass plays no part. But it
// rings ever faster as that mass goes to zero, and would need steps without end. So while it is pinched, it is given
// more inertia: selective mass scaling, as in explicit finite elements. Its contacts keep their springs.
#include <map>

#include "contact/slice.hpp"

namespace carom::contact {
namespace {

/// In knees.
constexpr double kAtTheStop = 1 + contact_law::kStop;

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

bool is_at_the_stop(const ScalarContact& contact, double gap) {
  return (-gap - contact.dent) * contact.spring.per_knee > kAtTheStop;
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
  const int before = incidents_of(place).inertia;
  const int octaves = std::clamp(std::ilogb(mass / species(place).mass), 0, 255);
  if (octaves <= before) return false;
  if (before == 0) pinched_.push_back(place);
  move_up(place);
  add_lift(place, -1);
  SolverBody& body = solver_bodies_[place];
  const double share = std::ldexp(1.0, before - octaves);
  body.inverse_mass = body.inverse_mass * share;
  // As the slice begins, its velocity is still that of the inertia with which it ended the last slice.
  const double kept = round_ > 0 ? share : std::min(std::ldexp(1.0, bodies_[place].inertia - octaves), 1.0);
  carrier = scaled(carrier, species(place).mobility);
  body.velocity = carrier + (body.velocity - carrier) * kept;
  body.rim_speed *= kept;
  note_incident(place).inertia = static_cast<std::uint8_t>(octaves);
  add_lift(place);
  for (const LinkId edge : edges_.of(place)) {
    if (is_lane(edge) && !is_dropped(edge)) promote(edge, read_lane(edge));
  }
  return true;
}

// What a body merely lies on has springs for its own weight, and it would fall through them with that of the inertia
// that it was given. So this force bears that weight, but for the part with which it is free to slide.
void Slice::add_lift(std::uint32_t place, double sign) {
  if (incidents_of(place).inertia == 0) return;
  std::vector<Vec2> normals;
  for (const LinkId edge : edges_.of(place)) {
    if (!is_lasting(edge)) continue;
    const ScalarContact contact = is_lane(edge) ? read_lane(edge) : contact_of(edge);
    const auto [gap, normal] = contact.barrier.at(relative_motion(contact).displacement);
    if (!is_at_the_stop(contact, gap)) normals.push_back(contact.first == place ? normal : -normal);
  }
  const Vec2 weight = gravity_ - plan_.frame_acceleration;
  const auto below = std::ranges::max_element(normals, {}, [&](Vec2 normal) { return dot(weight, normal); });
  if (below == normals.end() || dot(weight, *below) <= 0) return;
  const Vec2 across = *below * dot(weight, *below);
  normals.erase(below);
  const bool is_wedged = std::ranges::any_of(normals, [&](Vec2 normal) { return dot(weight - across, normal) > 0; });
  const double added = species(place).mass * (std::ldexp(1.0, incidents_of(place).inertia) - 1);
  const Vec2 lift = (is_wedged ? weight : across) * (-sign * added);
  solver_bodies_[place].force[0] += lift.x;
  solver_bodies_[place].force[1] += lift.y;
}

// How many times more slowly a pair rings for the inertia that it was given. Its dashpot is that much stronger, which
// keeps the damping ratio.
double Slice::slowing_of(const ScalarContact& contact) const {
  if (pinched_.empty()) return 1;
  double inverse_mass = 0;
  for (const std::uint32_t place : {contact.first, contact.second}) {
    if (place != kNoPlace) inverse_mass += std::ldexp(1 / species(place).mass, -incidents_of(place).inertia);
  }
  return 1 / std::sqrt(contact.mass * inverse_mass);
}

void Slice::weigh_down_pinched() {
  const auto patches = std::span(patches_).subspan(kRoot);
  if (std::ranges::none_of(patches, [](const Patch& patch) { return patch.deepest > kAtTheStop; })) return;

  std::map<std::uint32_t, Pinch> pinches;
  std::vector<Link> links;
  for_each_lasting([&](const ScalarContact& contact) {
    if (!is_at_the_stop(contact, contact.barrier.at({}).gap)) return;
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
  for (LinkId lane = 0; lane < lane_count(); ++lane) {
    if (!is_lasting(lane)) continue;
    const ScalarContact contact = read_lane(lane);
    const double step = longest_step(contact);
    batches_[lane / kLanes].longest_step[lane % kLanes] = lane_step(step / plan_.length);
    count_steps(step, stiffening_of(contact), patches.front());
  }
  for (ScalarContact& contact : contacts_) {
    if (!contact.lasting) continue;
    contact.longest_step = longest_step(contact);
    count_steps(contact.longest_step, stiffening_of(contact), patches.front());
  }
}

}  // namespace carom::contact
