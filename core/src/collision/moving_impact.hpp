// Impacts on what moves. Time is cut into the beats of each motion, counted from when that began, and the search in a
// beat starts with the beat or with the flight. So no time depends on where a caller starts or stops looking.
#pragma once

#include "model/model.hpp"

namespace carom {

/// Whether a side or a feature is met by a Pursuit, and by no formula.
inline bool is_pursued(const Model& model, Party fixed) {
  return is_side(fixed) ? model.side_motions[side_of(fixed)].oscillates() : model.fixtures.feature_of(fixed).carried;
}

/// The first impact on one of those, up to `until` at least. It tries every beat since the flight began.
FixedImpact moving_impact(const Model& model, const Flight& flight, Party fixed, double until);

/// The least of `first` and all moving_impact(), up to `until` at least. There is none before `from`.
FixedImpact first_moving_impact(const Model& model, const Flight& flight, double from, double until, FixedImpact first);

}  // namespace carom
