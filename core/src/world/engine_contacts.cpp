// What touches what.
#include <tuple>

#include "collision/outline_impact.hpp"
#include "collision/overlap.hpp"
#include "contact/solver.hpp"
#include "parallel/per_thread.hpp"
#include "parallel/sort.hpp"
#include "world/engine.hpp"

namespace carom {
namespace {

/// With fixed things, and with the bodies of greater id.
void add_touches(const Model& model, const BodyTree& tree, const BodyState& body, std::vector<ContactForce>& found) {
  const Species& species = model.species[body.species];
  const auto add = [&](Party other, const Contact& contact, Vec2 lever, Vec2 apart) {
    found.push_back({.a = body.id,
                     .other = other,
                     .centre = body.position,
                     .apart = apart,
                     .point = model.box.wrapped(body.position + lever),
                     .normal = contact.normal,
                     .overlap = -contact.gap});
  };
  const double margin = touch_depth(body.position, width_of(species));
  visit_fixed_contacts(model, placed(model, body), margin, [&](Party party, const Contact& contact) {
    const Feature* feature = is_side(party) ? nullptr : &model.fixtures.feature_of(party);
    const Vec2 lever = feature == nullptr ? lever_towards(Outline::of(species), contact.normal, {}, {})
                                          : lever_towards(Outline::of(species), contact.normal,
                                                          feature->centre - body.position, feature->half_extent());
    add(party, contact, lever, -lever);
  });
  std::vector<BodyState> near;
  tree.near(model, bounds_of(model, body).grown(margin), [&](const BodyState& other) {
    if (other.id > body.id && std::ranges::count(near, other.id, &BodyState::id) == 0) near.push_back(other);
  });
  for (const BodyState& other : near) {
    const Species& kind = model.species[other.species];
    const Vec2 offset = model.box.shortest_offset(other.position - body.position);
    const double touch = std::min(margin, touch_depth(other.position, width_of(kind)));
    visit_contacts(model, placed(model, body), placed(model, other), touch, [&](const Contact& contact) {
      const Vec2 lever = is_ball(kind) && !is_ball(species)
                             ? offset - contact.normal * kind.radius
                             : lever_towards(Outline::of(species), contact.normal, offset, half_extent(kind));
      add(other.id, contact, lever, -offset);
    });
  }
}

std::vector<ContactForce> touches_in(const Engine& engine) {
  const BodyTree tree = engine.tree_of_bodies([](const BodyState& /*any*/) { return true; }, 0);
  PerThread<std::vector<ContactForce>> parts;
  engine.visit_bodies([&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) add_touches(engine.model(), tree, body, parts.local());
  });
  std::vector<ContactForce> all;
  for (const std::vector<ContactForce>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return engine.ranks().gathered(std::move(all));
}

}  // namespace

std::vector<ContactForce> Engine::contacts() const {
  return execute([&] {
    const auto* solver = solver_as<contact::Solver>();
    std::vector<ContactForce> all = solver != nullptr ? solver->contact_forces(model_) : touches_in(*this);
    sort_in_parallel(all, [](const ContactForce& one, const ContactForce& other) {
      return std::tie(one.a, one.other, one.normal.x, one.normal.y) <
             std::tie(other.a, other.other, other.normal.x, other.normal.y);
    });
    return all;
  });
}

}  // namespace carom
