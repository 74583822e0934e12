// How often each body has gone round a periodic box.
#pragma once

#include <array>
#include <vector>

#include "collision/record.hpp"

namespace carom {

struct Laps {
  /// The periods to add to a body's position on each axis.
  using Count = std::array<std::int64_t, 2>;

  [[nodiscard]] Count of(BodyId id) const { return id < std::ssize(by_id) ? by_id[id] : Count{}; }

  void record(const Model& model, std::span<const EventRecord> events) {
    for (const EventRecord& event : events) {
      if (event.kind != EventKind::crossing) continue;
      const Count laps = laps_in(model, event);
      for (int axis = 0; axis < 2; ++axis) add(event.after[0].id, axis, laps[axis]);
    }
  }

  /// The whole periods that come nearest to a way.
  static Count nearest(const Box& box, Vec2 way) {
    const auto on = [&](int axis) { return box.periodic[axis] ? along(way, axis) / along(box.period(), axis) : 0; };
    return {std::llround(on(0)), std::llround(on(1))};
  }

  void add(const Box& box, BodyId id, Vec2 way) {
    const Count laps = nearest(box, way);
    for (int axis = 0; axis < 2; ++axis) add(id, axis, laps[axis]);
  }

  void add(BodyId id, int axis, std::int64_t laps) {
    if (laps == 0) return;
    if (id >= std::ssize(by_id)) by_id.resize(id + std::size_t{1});
    by_id[id][axis] += laps;
  }

  std::vector<Count> by_id;  ///< Those past the end have made none.
};

}  // namespace carom
