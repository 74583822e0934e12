#include "world/obstacles.hpp"

#include <fmt/format.h>

#include "model/validation.hpp"
#include "parallel/loops.hpp"

namespace carom {
namespace {

/// A few newcomers may lie far apart, with a whole world between them. Some neighbours may come twice.
std::vector<BodyState> neighbours_of(const Engine& engine, const Bounds& bounds, const BodyTree* newcomers) {
  constexpr std::size_t kFew = 64;
  if (newcomers == nullptr || newcomers->bodies().size() > kFew) return engine.launched_bodies_near(bounds);
  std::vector<BodyState> all;
  for (const BodyState& body : newcomers->bodies()) {
    std::ranges::copy(engine.launched_bodies_near(bounds_of(engine.model(), body)), std::back_inserter(all));
  }
  return all;
}

}  // namespace

Obstacles::Obstacles(const Engine& engine, const Bounds& bounds, const BodyTree* newcomers, double slack)
    : engine_(engine),
      model_(engine.model()),
      in_flight_(model_, neighbours_of(engine, bounds, newcomers)),
      slack_(slack) {
  if (!in_flight_.bodies().empty()) trees_.push_back(&in_flight_);
  for (const BodyTree& tree : engine.bodies().arrivals.trees()) trees_.push_back(&tree);
  if (newcomers != nullptr) trees_.push_back(newcomers);
}

std::optional<double> Obstacles::excess_depth(Placed body, const BodyState& other) const {
  const double depth = overlap_depth(model_, body, placed(model_, other));
  const double smaller = std::min(width_of(body.species), width_of(model_.species[other.species]));
  const double allowed = touch_depth(absolute(body.position) + absolute(other.position), smaller);
  return depth > allowed + slack_ * smaller ? std::optional(depth) : std::nullopt;
}

std::optional<Obstacles::Clash> Obstacles::clash(Placed body, BodyId id, BodyId except) const {
  const double width = width_of(body.species);
  const FixedOverlap fixed = deepest_fixed_overlap(model_, body);
  if (fixed.depth > touch_depth(body.position, width) + slack_ * width)
    return Clash{.party = fixed.party, .depth = fixed.depth};
  std::optional<Clash> first;
  for (const BodyTree* tree : trees_) {
    tree->near(model_, bounds_of(body.species, body.position), [&](const BodyState& other) {
      if (other.id >= (first ? first->party : id) || other.id == except) return;
      if (const auto depth = excess_depth(body, other)) first = {other.id, model_.species[other.species].shape, *depth};
    });
  }
  return first;
}

std::vector<Contact> Obstacles::contacts(Placed body, double margin) const {
  std::vector<Contact> found;
  const auto keep = [&](const Contact& contact) { found.push_back(contact); };
  visit_fixed_contacts(model_, body, margin, [&](Party party, const Contact& contact) {
    if (!is_side(party)) keep(contact);
  });
  for (const BodyTree* tree : trees_) {
    tree->near(model_, bounds_of(body.species, body.position).grown(margin),
               [&](const BodyState& other) { visit_contacts(model_, body, placed(model_, other), margin, keep); });
  }
  std::ranges::sort(found, {}, [](const Contact& one) { return std::array{one.gap, one.normal.x, one.normal.y}; });
  return found;
}

std::int64_t Obstacles::first_clashing(std::span<const BodyState> bodies) const {
  return first_index_where(std::ssize(bodies), [&](std::int64_t at) {
    return clash(placed(model_, bodies[at]), bodies[at].id).has_value();
  });
}

std::vector<BodyId> Obstacles::those_that_fit(std::span<const BodyState> bodies) const {
  std::vector<BodyId> ids;
  PlaceGrid kept;
  for (const BodyState& body : bodies) {
    const auto is_in_the_way = [&](Party id) {
      return excess_depth(placed(model_, body), bodies[id - bodies.front().id]).has_value();
    };
    if (std::ranges::any_of(kept.near(model_.box, bounds_of(model_, body)), is_in_the_way)) continue;
    if (clash(placed(model_, body), bodies.front().id)) continue;
    kept.insert(PlaceGrid::Entry::of(model_, body));
    ids.push_back(body.id);
  }
  return ids;
}

void Obstacles::check(std::span<const BodyState> bodies) const {
  CAROM_ASSERT(std::ranges::is_sorted(bodies, {}, &BodyState::id));
  const std::int64_t index = first_clashing(bodies);
  if (index == std::ssize(bodies)) return;
  const Clash found = *clash(placed(model_, bodies[index]), bodies[index].id);
  throw DefinitionError("position", word(bodies[index], found), index,
                        is_body(found.party) ? std::optional(found.party) : std::nullopt);
}

std::string Obstacles::word(const BodyState& body, const Clash& clash) const {
  const std::string who = fmt::format("{} {} at ({}, {})", kind_name(model_.species[body.species].shape), body.id,
                                      body.position.x, body.position.y);
  const std::string other = engine_.describe(clash.party, clash.shape);
  if (!is_side(clash.party)) return fmt::format("{} overlaps {} by {:.6g}", who, other, clash.depth);
  return fmt::format("{} reaches outside the box, {:.6g} past {}", who, clash.depth, other);
}

}  // namespace carom
