#include "collision/overlap.hpp"

#include "collision/nesting.hpp"

namespace carom {
namespace {

Vec2 signs_of(Vec2 a) { return {a.x < 0 ? -1.0 : 1.0, a.y < 0 ? -1.0 : 1.0}; }

Vec2 direction_of(Vec2 a) { return a == Vec2{} ? Vec2{1, 0} : a / length(a); }

/// In all of these, `offset` leads from the first party's centre to the second's.
Contact outside_contact(const Outline& first, const Outline& second, Vec2 offset) {
  const Vec2 half_size = first.half_size + second.half_size;
  const Vec2 beyond = absolute(offset) - half_size;
  const Vec2 outward = beyond.x > 0 && beyond.y > 0 ? direction_of(beyond) : on_axis(beyond.x > beyond.y ? 0 : 1, 1);
  return {distance_to_box(offset, half_size) - first.radius - second.radius, scaled(outward, signs_of(offset))};
}

/// The normals lead from `inner` to `outer`.
template <class Visit>
void visit_within(const Outline& inner, const Outline& outer, Vec2 offset, const Visit& visit) {
  if (!outer.is_round()) {
    const Vec2 room = room_in_frame(outer, inner);
    for (const Vec2 normal : {Vec2{-1, 0}, Vec2{1, 0}, Vec2{0, -1}, Vec2{0, 1}}) {
      visit(Contact{dot(absolute(normal), room) + dot(normal, offset), normal});
    }
    return;
  }
  if (inner.is_round()) {
    // The far side matters to a ball that all but fills the ring.
    const double room = outer.radius - inner.radius;
    visit(Contact{room - length(offset), -direction_of(offset)});
    visit(Contact{room + length(offset), direction_of(offset)});
    return;
  }
  for (const Vec2 signs : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{1, 1}}) {
    const Vec2 corner = scaled(inner.half_size, signs) - offset;
    visit(Contact{outer.radius - length(corner), direction_of(corner)});
  }
}

/// Sharp corners that meet within `blur` may hit along either axis, so they have both contacts.
template <class Visit>
void visit_outside(const Outline& first, const Outline& second, Vec2 offset, double blur, const Visit& visit) {
  const Contact nearest = outside_contact(first, second, offset);
  const Vec2 from_corner = absolute(offset) - first.half_size - second.half_size;
  if (first.radius + second.radius > 0 || taxicab_length(from_corner) > blur) {
    visit(nearest);
    return;
  }
  for (int axis = 0; axis < 2; ++axis) visit(Contact{nearest.gap, on_axis(axis, along(signs_of(offset), axis))});
}

template <class Visit>
void visit_outlines(Placed body, const Outline& second, Vec2 offset, std::span<const Vec2> shoulders,
                    const Visit& visit) {
  const Outline first = Outline::of(body.species);
  switch (nesting_of(first, second, offset, shoulders, rounding_at(body.position + offset, body.species.radius))) {
    case Nesting::apart:
      visit_outside(first, second, offset, 8 * touch_depth(body.position, width_of(body.species)), visit);
      break;
    case Nesting::first_within:
      visit_within(first, second, offset, visit);
      break;
    case Nesting::second_within:
      visit_within(second, first, -offset, [&](Contact contact) { visit(Contact{contact.gap, -contact.normal}); });
      break;
  }
}

template <class Visit>
void visit_pair(const Model& model, Placed body, Placed other, double margin, const Visit& visit) {
  const Vec2 reach = half_extent(body.species) + half_extent(other.species) + Vec2{margin, margin};
  model.box.for_each_image([&](Image image) {
    const Vec2 offset = other.position - body.position + model.box.shift_of(image);
    if (std::abs(offset.x) > reach.x || std::abs(offset.y) > reach.y) return;
    visit_outlines(body, Outline::of(other.species), offset, {}, [&](const Contact& contact) {
      if (contact.gap < margin) visit(contact);
    });
  });
}

template <class Visit>
void visit_sides(const Model& model, Placed body, double time, const Visit& visit) {
  for (const BoxSide side : kBoxSides) {
    if (!model.box.is_walled(side)) continue;
    const double gap = model.box.distance_to(side, body.position) - along(half_extent(body.species), side.axis()) -
                       model.inset_of(side, time);
    visit(side.party(), Contact{gap, side.outward_normal()});
  }
}

/// Whether walls pass through the side of a frame just at a point where they join, so that none of them cuts it.
bool pierces_frame(Vec2 tip, std::span<const Vec2> shoulders, Placed body) {
  if (body.species.shape != Shape::frame) return false;
  const double touch = touch_depth(tip, width_of(body.species));
  const auto distance = [&](Vec2 step) { return distance_to_box(tip - body.position + step, body.species.half_size); };
  if (std::abs(distance({})) > touch) return false;
  const double step = 1000 * touch;
  return std::ranges::any_of(shoulders, [&](Vec2 way) { return distance(way * step) < -touch; }) &&
         std::ranges::any_of(shoulders, [&](Vec2 way) { return distance(way * step) > touch; });
}

template <class Visit>
void visit_feature(const Fixtures& fixtures, const Feature& feature, Placed body, const Visit& visit) {
  if (feature.is_arc()) {
    const Vec2 offset = body.position - feature.centre;
    const double beyond = length(offset) - feature.radius;
    if (!fixtures.arc_of(feature).contains(offset)) return;
    visit(feature.party, Contact{std::abs(beyond) - body.species.radius, direction_of(beyond < 0 ? offset : -offset)});
    return;
  }
  if (feature.kind == Feature::Kind::face) {
    if (const auto contact = face_contact(feature, body)) visit(feature.party, *contact);
    return;
  }
  const std::span<const Vec2> shoulders = fixtures.shoulders(feature);
  if (pierces_frame(feature.centre, shoulders, body)) {
    visit(feature.party, Contact{-width_of(body.species), shoulders.front()});
    return;
  }
  visit_outlines(body, Outline::of(feature), feature.centre - body.position, shoulders, [&](const Contact& contact) {
    if (is_exposed(shoulders, -contact.normal)) visit(feature.party, contact);
  });
}

Bounds surroundings(Placed body, double margin) {
  return Bounds{body.position, body.position}.grown(half_extent(body.species)).grown(margin);
}

}  // namespace

std::optional<Contact> face_contact(const Feature& face, Placed body) {
  const Outline outline = Outline::of(body.species);
  const Vec2 offset = face.centre - body.position;
  if (is_within_frame(face, body.species, body.position)) return std::nullopt;
  const Vec2 normal = perpendicular(face.direction) * (cross(face.direction, offset) < 0 ? -1 : 1);
  const double core_gap = dot(normal, offset) - dot(absolute(normal), outline.half_size);
  const Contact contact{core_gap - outline.radius - face.radius, normal};
  if (core_gap < 0) {
    // The wall's line cuts the block. The wall is in the way if neither axis is a shorter way out.
    const Vec2 core = absolute(face.direction) * face.half_length + outline.half_size;
    const Contact sideways = outside_contact({core, 0}, {{}, face.radius}, offset);
    if (sideways.gap <= contact.gap) return contact;
    return sideways.gap < -face.radius ? std::optional(sideways) : std::nullopt;
  }
  const Vec2 corner = scaled(outline.half_size, signs_of(normal));
  const bool flat = normal.x == 0 || normal.y == 0;
  const double place = dot(face.direction, flat ? offset : offset - corner);
  const double reach = face.half_length + (flat ? dot(absolute(face.direction), outline.half_size) : 0);
  return std::abs(place) <= reach + rounding_at(face.centre, reach) ? std::optional(contact) : std::nullopt;
}

OutlineContacts outline_contacts(Placed body, const Outline& other, Vec2 offset, std::span<const Vec2> shoulders) {
  OutlineContacts contacts;
  visit_outlines(body, other, offset, shoulders, [&](const Contact& one) { contacts.parts[contacts.count++] = one; });
  return contacts;
}

void visit_contacts(const Model& model, Placed body, Placed other, double margin,
                    const std::function<void(const Contact&)>& visit) {
  visit_pair(model, body, other, margin, visit);
}

void visit_fixed_contacts(const Model& model, Placed body, double margin, double time,
                          const std::function<void(Party, const Contact&)>& visit) {
  const auto visit_near = [&](Party party, const Contact& contact) {
    if (contact.gap < margin) visit(party, contact);
  };
  visit_sides(model, body, time, visit_near);
  std::vector<int> near;
  model.fixtures.grid().visit(surroundings(body, margin), [&](int index) { near.push_back(index); });
  std::ranges::sort(near);
  near.erase(std::unique(near.begin(), near.end()), near.end());
  for (const int index : near) visit_feature(model.fixtures, model.fixtures.feature(index), body, visit_near);
  std::vector<Feature> carried;
  model.fixtures.visit_carried(surroundings(body, margin), time, [&](const Feature& feature) {
    const auto is_same = [&](const Feature& other) {
      return other.party == feature.party && other.centre == feature.centre;
    };
    if (std::ranges::none_of(carried, is_same)) carried.push_back(feature);
  });
  for (const Feature& feature : carried) visit_feature(model.fixtures, feature, body, visit_near);
}

Vec2 shape_velocity(const Model& model, Party fixed, Vec2 place, double time) {
  if (is_side(fixed)) return model.side_motions[side_of(fixed)].at(time).velocity;
  const Feature& feature = model.fixtures.feature_of(fixed);
  if (!feature.carried) return {};
  const Pose pose = model.fixtures.carrier_of(feature).motion().at(time);
  const Vec2 centre = pose.place_of(feature.centre);
  Vec2 offset = place - centre;
  for (int axis = 0; axis < 2; ++axis) {
    if (model.box.periodic[axis])
      along(offset, axis) = std::remainder(along(offset, axis), along(*model.box.size, axis));
  }
  return pose.velocity_at(centre + offset);
}

double overlap_depth(const Model& model, Placed body, Placed other) {
  double depth = 0;
  visit_pair(model, body, other, 0, [&](const Contact& contact) { depth = std::max(depth, -contact.gap); });
  return depth;
}

FixedOverlap deepest_fixed_overlap(const Model& model, Placed body) {
  FixedOverlap deepest;
  const auto keep_deepest = [&](Party party, const Contact& contact) {
    if (-contact.gap > deepest.depth) deepest = {-contact.gap, party};
  };
  visit_sides(model, body, model.now, keep_deepest);
  model.fixtures.visit_present(surroundings(body, 0), model.now, [&](const Feature& feature) {
    visit_feature(model.fixtures, feature, body, keep_deepest);
  });
  return deepest;
}

}  // namespace carom
