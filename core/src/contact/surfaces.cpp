// Flush pieces act as one surface. A body that lies on one piece has sunk in a little, and would else stub itself on
// the edge of the next, or be held up by both.
#include "contact/slice.hpp"

namespace carom::contact {
namespace {

/// Of the smaller width. Pieces this far out of line are flush, as boxes are a touch smaller than they are said to be.
constexpr double kFlush = 2 * kTouch;
/// A free piece sinks under its load, so its neighbours may stand this many times the compression higher.
constexpr double kSinking = 4;

double width_in(const ScalarContact& contact, const Settings& settings) {
  return 1 / (contact.spring.per_knee * contact_law::kKneeShare * settings.overlap);
}

}  // namespace

// Whether all of the other party to `contact` lies behind the plane on which `support` holds the body at `place`.
bool Slice::is_behind(const ScalarContact& contact, const ScalarContact& support, std::uint32_t place) const {
  const auto is_held = [&](const ScalarContact& one) {
    return one.first == place ? one.other_is_immovable : !can_move(one.first);
  };
  const Motion own = relative_motion(contact);
  const Motion held = relative_motion(support);
  const Vec2 bearing = support.other_is_posed ? support.barrier.at(held.displacement).normal : support.normal;
  const Vec2 normal = (contact.first == place) == (support.first == place) ? bearing : -bearing;
  const double gap = support.barrier.gap_along(held.displacement, bearing);
  double allowed = kFlush * width_of(species(place)) + 2 * rounding_at(bodies_[place].position, 0);
  if (!is_held(contact) || !is_held(support)) {
    // A free piece that is squarely under the body takes its share of the load.
    if (dot(contact.barrier.at(own.displacement).normal, normal) > 1 - kTouch) return false;
    allowed += kSinking * std::max(-gap - support.dent, 0.0);
  }
  const double rise = (dot(own.velocity, normal) - dot(held.velocity, bearing)) * (substep_end_ - now_);
  return gap > -kInfinity && contact.barrier.gap_along(own.displacement, normal) - std::max(rise, 0.0) >= gap - allowed;
}

[[gnu::noinline]] bool Slice::is_shadowed(LinkId link) const {
  const ScalarContact& contact = contact_of(link);
  const auto is_with_ball = [&](const ScalarContact& one, std::uint32_t place) {
    return one.first == place ? one.other_is_ball : solver_bodies_[one.first].radius > 0;
  };
  for (const std::uint32_t place : {contact.first, contact.second}) {
    if (!can_move(place) || is_with_ball(contact, place)) continue;
    for (const LinkId edge : edges_.of(place)) {
      if (is_lane(edge) || edge == link) continue;
      const ScalarContact& support = contact_of(edge);
      if (support.lasting && !is_with_ball(support, place) && is_behind(contact, support, place)) return true;
    }
  }
  return false;
}

// The immovable piece that, after `delay`, is deeper in a body than the one that it lies on, and hides that one.
std::optional<LinkId> Slice::successor_of(LinkId link, double delay) const {
  const ScalarContact& contact = contact_of(link);
  const std::uint32_t place = can_move(contact.first) ? contact.first : contact.second;
  if (can_move(contact.first) && !contact.other_is_immovable) return std::nullopt;
  const auto displacement_of = [&](const ScalarContact& one) {
    const Motion motion = relative_motion(one);
    return motion.displacement + motion.velocity * delay;
  };
  const double blur = 2 * rounding_at(bodies_[place].position, width_in(contact, plan_.settings));
  std::optional<LinkId> deepest;
  std::optional<double> least_gap;
  for (const LinkId edge : edges_.of(place)) {
    if (is_lane(edge) || edge == link) continue;
    const ScalarContact& next = contact_of(edge);
    if (next.lasting || next.dropped || !(next.first == place ? next.other_is_immovable : !can_move(next.first)))
      continue;
    if (!least_gap) least_gap = std::min(contact.barrier.at(displacement_of(contact)).gap - blur, blur);
    const auto [gap, normal] = next.barrier.at(displacement_of(next));
    if (!(gap < *least_gap)) continue;
    const Vec2 direction = (contact.first == place) == (next.first == place) ? normal : -normal;
    const double behind = contact.barrier.gap_along(displacement_of(contact), direction) - gap;
    // One that stands higher is a step.
    if (std::abs(behind) > kFlush * width_of(species(place)) + blur) continue;
    deepest = edge;
    least_gap = gap;
  }
  return deepest;
}

// The heir bears the same force after `delay`. A narrower piece is stiffer, and so is compressed by less.
void Slice::hand_on(const ScalarContact& contact, ScalarContact& heir, double delay) const {
  const Motion motion = relative_motion(heir);
  const double overlap = -heir.barrier.at(motion.displacement + motion.velocity * delay).gap;
  const double share = contact.spring.per_knee / heir.spring.per_knee;
  heir.lasting = true;
  heir.dent = overlap - (overlap - contact.dent) * share;
  heir.memory = {contact.memory.relaxing * std::sqrt(share), contact.memory.shear * std::sqrt(share)};
  heir.rolling_memory = (heir.first == contact.first ? 1 : -1) * contact.rolling_memory * std::sqrt(share);
  heir.memory_time = contact.memory_time;
}

}  // namespace carom::contact
