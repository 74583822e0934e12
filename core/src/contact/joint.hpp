// Contacts of any shape, one at a time. All values are in the units of the plan.
#pragma once

#include "contact/slice.hpp"

namespace carom::contact {

/// A frame that sank into a wall of no thickness would have the wall inside it. So it stops this far short.
inline constexpr double kFrameSkin = 0.02;

/// From the first body to the second, as the slice began.
Vec2 apart_at_start(const Slice& slice, const Joint& joint);

/// The contact as the sub-step begins, with the first body moved on by `ahead`. None where another joint covers it.
std::optional<Contact> contact_of(const Slice& slice, const Joint& joint, Vec2 ahead = {});

/// How readily the body at `place` gives way. kNoPlace does not.
InverseMass give_of(const Slice& slice, std::uint32_t place);

/// Gives the movers an impulse.
void apply_impulse(Slice& slice, const Joint& joint, Vec2 impulse, double drag);

/// Takes a hit within the sub-step at its true time, or else corrects the joint's impulse as a batch would.
void solve_joint(Slice& slice, Patch& patch, Joint& joint);

/// Does the same for a lane of the patch's batches.
void solve_lane(Slice& slice, Patch& patch, std::uint32_t index);

/// A lane of a batch, as a joint.
Joint joint_of(const Slice& slice, const ContactBatch& batch, std::uint32_t lane);

}  // namespace carom::contact
