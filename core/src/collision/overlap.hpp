// Bodies at one instant: where they touch, and how deeply they overlap.
#pragma once

#include <functional>

#include "collision/nesting.hpp"
#include "model/body_state.hpp"

namespace carom {

/// A place where a body touches another party, or nearly does.
struct Contact {
  double gap;   ///< Negative in an overlap.
  Vec2 normal;  ///< Unit, from the body towards the other party.
};

/// The contact with a face, unless one of its tips is nearer.
std::optional<Contact> face_contact(const Feature& face, Placed body);

struct OutlineContacts {
  std::array<Contact, 4> parts;
  int count = 0;
};

/// The contacts with one outline that is `offset` away, whatever their gaps. Their order stays as the body moves.
OutlineContacts outline_contacts(Placed body, const Outline& other, Vec2 offset, std::span<const Vec2> shoulders = {});

/// Visits each contact of two bodies whose gap is under `margin`. There can be several: with the sides of a frame from
/// within, and with periodic images.
void visit_contacts(const Model& model, Placed body, Placed other, double margin,
                    const std::function<void(const Contact&)>& visit);

/// The same for a body against the walled sides of the box and all features, each contact once, as they stand at a
/// time.
void visit_fixed_contacts(const Model& model, Placed body, double margin, double time,
                          const std::function<void(Party, const Contact&)>& visit);
inline void visit_fixed_contacts(const Model& model, Placed body, double margin,
                                 const std::function<void(Party, const Contact&)>& visit) {
  visit_fixed_contacts(model, body, margin, model.now, visit);
}

/// The velocity of a side or a feature at a place near it, belts and spinning on the spot aside.
Vec2 shape_velocity(const Model& model, Party fixed, Vec2 place, double time);

/// How deeply two bodies overlap, or 0. Compare it with touch_depth().
double overlap_depth(const Model& model, Placed body, Placed other);

struct FixedOverlap {
  double depth = 0;
  Party party = kNobody;
};

/// A body's deepest overlap with a walled side or a feature at Model::now, if any. Beyond a side, the depth keeps
/// growing.
FixedOverlap deepest_fixed_overlap(const Model& model, Placed body);

}  // namespace carom
