// Room is made by moving bodies and never by a force, so nothing is thrown, and both solvers get the same. It is the
// relaxation method for inequalities (Agmon; Motzkin and Schoenberg; both Canad. J. Math. 6, 1954): part each pair that
// overlaps too far, and look again at what has moved. So the work spreads only as far as the push does.
#include "world/room.hpp"

#include <fmt/format.h>

#include <deque>
#include <unordered_map>

#include "base/random.hpp"
#include "collision/overlap.hpp"
#include "contact/state.hpp"
#include "model/validation.hpp"

namespace carom {
namespace {

// Lengths are in widths, of the smaller body for a pair.

/// The longest step, and how far a body may go before its neighbours are listed again.
constexpr double kStep = 0.25;
/// Hard bodies count as clear with this overlap, and are parted by this gap so that they soon are.
constexpr double kHardOverlap = 0x1p-36;
constexpr double kHardGap = 0x1p-10;
/// Soft ones may be left with this share of the overlap that is allowed at rest. More keeps a push more local.
constexpr double kSoftShare = 0.25;
/// Intruders stand firm for this many rounds after what they cover could have left them. Then they give way too.
constexpr int kFirmRounds = 16;
/// From then on pairs are parted too far, by this share and up to this gap, which carries a push across a crowd in
/// about as many rounds as it is wide and not the square of that.
constexpr double kOvershootShare = 0.9;
constexpr double kMostOvershoot = 0.02;
/// And this far askew, in radians, so that a straight row buckles.
constexpr double kSkew = 0x1p-8;
/// The crowd has stalled if its overlaps have not fallen to this share within this many rounds. The gaps are then
/// made smaller, since it may be a tight fit, and after some tries there is no room.
constexpr double kProgress = 0.9;
constexpr int kPatience = 500;
constexpr int kTries = 4;

class Crowd {
 public:
  Crowd(const Engine& engine, bool is_soft, std::span<const BodyState> intruders, const BodyState* before)
      : engine_(engine),
        model_(engine.model()),
        resting_(is_soft ? contact::Settings::of(engine.settings()).overlap : 0),
        intruders_(intruders.size()),
        are_new_(before == nullptr) {
    for (const BodyState& body : intruders) enter(body, are_new_ ? body : *before);
    for (std::uint32_t index = 0; index < intruders_; ++index) anchor(index);
    for (std::uint32_t index = 0; index < intruders_; ++index) {
      list_neighbours(index);
      enqueue(index);
      for (const Link link : members_[index].links) {
        const double steps = -nearest(index, link.other).gap / (kStep * members_[link.other].width);
        firm_rounds_ = std::max(firm_rounds_, kFirmRounds + std::min<std::int64_t>(std::llround(steps), 1 << 16));
      }
    }
  }

  /// Returns whether there was room.
  bool relax() {
    double least = kInfinity;
    int tries = 0;
    for (std::int64_t last_progress = firm_rounds_; !queue_.empty(); ++round_) {
      excess_ = 0;
      for (const std::uint32_t index : std::exchange(queue_, {})) relieve(index);
      if (round_ < firm_rounds_) continue;
      if (excess_ < kProgress * least) {
        least = excess_;
        last_progress = round_;
      } else if (round_ - last_progress > kPatience) {
        if (++tries == kTries) return false;
        ease_ = tries + 1 == kTries ? 0 : ease_ / 16;
        last_progress = round_;
      }
    }
    return true;
  }

  [[nodiscard]] std::vector<BodyState> moved() const {
    std::vector<BodyState> bodies;
    for (std::size_t index = 0; index < members_.size(); ++index) {
      const Member& member = members_[index];
      if (index < intruders_ || member.body.position != member.before.position) bodies.push_back(member.body);
    }
    return bodies;
  }

  /// One that had not found room when relax() gave up, or else the first.
  [[nodiscard]] std::size_t stuck_intruder() const {
    const std::uint32_t first = std::ranges::min(queue_);
    return first < intruders_ ? first : 0;
  }

 private:
  struct Link {
    std::uint32_t other;
    double allowed;  ///< Overlap.
  };

  struct Member {
    BodyState body;
    BodyState before;
    double width = 0;
    Vec2 mobility;
    double allowed = 0;                      ///< Overlap with fixed geometry.
    std::optional<PlaceGrid::Entry> anchor;  ///< Where it can get without a new list. None until it first moves.
    std::vector<Link> links;
    bool is_near_fixed = false;
    bool is_queued = false;
  };

  [[nodiscard]] Placed at(std::uint32_t index) const { return placed(model_, members_[index].body); }
  [[nodiscard]] bool is_intruder(std::uint32_t index) const { return index < intruders_; }

  /// An overlap that was there before may stay. So may one that a new intruder comes with, if bodies can rest so.
  [[nodiscard]] double allowance(double before, bool is_new, Vec2 position, double width) const {
    const double least = (resting_ > 0 ? kSoftShare * resting_ : kHardOverlap) * width + rounding_at(position, width);
    return is_new && before > resting_ * width + touch_depth(position, width) ? least : std::max(before, least);
  }

  std::uint32_t enter(const BodyState& body, const BodyState& before) {
    const auto [entry, is_new] = indices_.try_emplace(body.id, members_.size());
    if (!is_new) return entry->second;
    const Species& species = model_.species[body.species];
    // The least overlap could put a thin wall on the other side of a frame, so frames stand.
    members_.push_back({body, before, width_of(species), species.shape == Shape::frame ? Vec2{} : species.mobility});
    return entry->second;
  }

  void enqueue(std::uint32_t index) {
    if (!std::exchange(members_[index].is_queued, true)) queue_.push_back(index);
  }

  void anchor(std::uint32_t index) {
    Member& member = members_[index];
    if (member.anchor) {
      anchors_.erase(*member.anchor);
    } else {
      member.allowed = allowance(deepest_fixed_overlap(model_, placed(model_, member.before)).depth,
                                 is_intruder(index) && are_new_, member.body.position, member.width);
    }
    member.anchor = PlaceGrid::Entry::of(model_, member.body);
    member.anchor->reach += kStep * member.width;
    member.anchor->key = static_cast<Party>(index);
    anchors_.insert(*member.anchor);
  }

  /// In an order that follows from the ids alone.
  void list_neighbours(std::uint32_t index) {
    Member& member = members_[index];
    const Bounds bounds = bounds_of(model_, member.body).grown(kStep * member.width);
    std::vector<BodyState> unmoved = engine_.launched_bodies_near(bounds);
    std::ranges::sort(unmoved, {}, &BodyState::id);
    member.links.clear();
    for (const BodyState& body : unmoved) {
      if (const std::uint32_t other = enter(body, body); !members_[other].anchor) link(index, other);
    }
    for (const auto other : anchors_.near(model_.box, bounds)) {
      if (std::cmp_equal(other, index)) continue;
      link(index, other);
      if (std::ranges::count(members_[other].links, index, &Link::other) == 0) link(other, index);
    }
    member.is_near_fixed = false;
    visit_fixed_contacts(model_, at(index), 2 * kStep * member.width,
                         [&](Party, const Contact&) { member.is_near_fixed = true; });
  }

  void link(std::uint32_t index, std::uint32_t other) {
    // Both of the pair must get the same bits.
    const Member& a = members_[std::min(index, other)];
    const Member& b = members_[std::max(index, other)];
    const double before = overlap_depth(model_, placed(model_, a.before), placed(model_, b.before));
    const bool is_new = are_new_ && is_intruder(std::min(index, other));
    members_[index].links.push_back({other, allowance(before, is_new, a.before.position, std::min(a.width, b.width))});
  }

  /// The deepest contact of a pair, if they overlap.
  [[nodiscard]] Contact nearest(std::uint32_t index, std::uint32_t other) const {
    Contact deepest{0, {}};
    visit_contacts(model_, at(std::min(index, other)), at(std::max(index, other)), 0, [&](const Contact& contact) {
      if (contact.gap < deepest.gap) deepest = contact;
    });
    return {deepest.gap, index < other ? deepest.normal : -deepest.normal};
  }

  /// How far to part what overlaps by `excess` too much.
  double parting(double excess, double width) {
    excess_ += excess / width;
    const double gap = (resting_ > 0 ? kSoftShare * resting_ : kHardGap) * width;
    const double overshoot =
        round_ < firm_rounds_ ? 0 : std::min(kOvershootShare * excess, ease_ * kMostOvershoot * width);
    return excess + std::max(ease_ * gap, kHardOverlap * width) + overshoot;
  }

  void relieve(std::uint32_t index) {
    Member& member = members_[index];
    member.is_queued = false;
    // Stepping may list the body anew.
    links_ = member.links;
    for (const Link link : links_) {
      const Contact contact = nearest(index, link.other);
      if (-contact.gap > link.allowed) part(index, link.other, contact.normal, -contact.gap - link.allowed);
    }
    if (!member.is_near_fixed) return;
    Contact deepest{0, {}};
    visit_fixed_contacts(model_, at(index), 0, [&](Party, const Contact& contact) {
      if (contact.gap < deepest.gap) deepest = contact;
    });
    if (-deepest.gap <= member.allowed) return;
    const Vec2 way = scaled(deepest.normal, member.mobility);
    const double distance = parting(-deepest.gap - member.allowed, member.width);
    enqueue(index);
    if (way != Vec2{}) step(index, way * (-distance / dot(way, deepest.normal)));
  }

  /// The smaller body goes further.
  void part(std::uint32_t index, std::uint32_t other, Vec2 normal, double excess) {
    const Member& a = members_[index];
    const Member& b = members_[other];
    if (is_ball(at(index).species) && is_ball(at(other).species)) {
      if (a.body.position == b.body.position) {
        normal = Draws(b.body.id, Draws::Purpose::shift, a.body.id).in_disk();
        normal = normal / length(normal);
      }
      if (round_ >= firm_rounds_) normal += perpendicular(normal) * ((a.body.id ^ b.body.id) % 3 == 0 ? kSkew : -kSkew);
    }
    Vec2 own = scaled(normal, a.mobility) / a.width;
    Vec2 others = scaled(normal, b.mobility) / b.width;
    if (round_ < firm_rounds_ && is_intruder(index) != is_intruder(other) && own != Vec2{} && others != Vec2{}) {
      (is_intruder(index) ? own : others) = {};
    }
    const double distance = parting(excess, std::min(a.width, b.width));
    enqueue(index);
    if (own != Vec2{}) step(index, own * (-distance / dot(own + others, normal)));
    if (others != Vec2{}) step(other, others * (distance / dot(own + others, normal)));
  }

  /// Goes as much of the way as is safe. A centre goes at most half way to a wall or a block, and so never through one.
  void step(std::uint32_t index, Vec2 way) {
    Member& member = members_[index];
    const double longest = kStep * member.width;
    way = way * std::min(longest / length(way), 1.0);
    if (!member.anchor ||
        length(model_.box.shortest_offset(member.body.position - member.anchor->centre) + way) > longest) {
      anchor(index);
      list_neighbours(index);
    }
    const auto keep_off = [&](const Contact& contact, double width) {
      const double touch = touch_depth(member.body.position, width);
      const double clearance = contact.gap + width / 2;
      const double room = std::max(clearance - 2 * touch, 0.0) / 2;
      const double approach = dot(way, contact.normal);
      // An intruder's centre may be inside already.
      if (clearance > touch && approach > room) way = way * (room / approach);
    };
    if (member.is_near_fixed) {
      visit_fixed_contacts(model_, at(index), longest, [&](Party, const Contact& one) { keep_off(one, member.width); });
    }
    const bool is_round = is_ball(at(index).species);
    for (const Link link : member.links) {
      const bool other_is_round = is_ball(at(link.other).species);
      if (is_round && other_is_round) continue;
      const double other_width = members_[link.other].width;
      const double width = is_round ? member.width : other_is_round ? other_width : std::min(member.width, other_width);
      visit_contacts(model_, at(index), at(link.other), longest, [&](const Contact& one) { keep_off(one, width); });
    }
    const Vec2 end = member.body.position + way;
    member.body.position = model_.box.wrapped(end);
    // Across the top of a sheared box, it keeps its velocity beside its neighbours.
    if (model_.box.shears()) {
      member.body.velocity.x +=
          model_.box.shear_speed() * std::round((member.body.position.y - end.y) / model_.box.size->y);
    }
    enqueue(index);
  }

  const Engine& engine_;
  const Model& model_;
  double resting_;  ///< The overlap that soft bodies may have at rest; 0 for hard ones.
  std::size_t intruders_;
  bool are_new_;                ///< Where they are, and not just larger.
  std::deque<Member> members_;  ///< The intruders, and then all that have been found near one that moves.
  std::unordered_map<Party, std::uint32_t> indices_;
  PlaceGrid anchors_;
  std::vector<std::uint32_t> queue_;
  std::vector<Link> links_;
  std::int64_t round_ = 0;
  std::int64_t firm_rounds_ = kFirmRounds;
  double excess_ = 0;  ///< Of the overlaps in this round.
  double ease_ = 1;    ///< The share of the gaps that is in use.
};

}  // namespace

std::vector<BodyState> make_room(const Engine& engine, bool is_soft, std::span<const BodyState> intruders,
                                 const BodyState* before) {
  const Model& model = engine.model();
  const auto refusal = [&](std::size_t index, std::string_view cause) {
    const BodyState& body = intruders[index];
    return DefinitionError("position",
                           fmt::format("{} {} at ({}, {}) {}", kind_name(model.species[body.species].shape), body.id,
                                       body.position.x, body.position.y, cause),
                           index);
  };
  for (std::size_t index = 0; index < intruders.size() && model.box.size; ++index) {
    const Vec2 position = intruders[index].position;
    if (!Bounds{{}, *model.box.size}.contains({position, position})) throw refusal(index, "is outside the box");
  }
  Crowd crowd(engine, is_soft, intruders, before);
  if (!crowd.relax()) throw refusal(crowd.stuck_intruder(), "has no room: what it overlaps cannot give way far enough");
  return crowd.moved();
}

}  // namespace carom
