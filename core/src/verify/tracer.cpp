#include "verify/tracer.hpp"

namespace carom::verify {

Tracer::Tracer(Judge& judge) : judge_(judge) { admit_new(); }

void Tracer::admit_new() {
  trails_.resize(judge_.id_count());
  for (const Build& build : judge_.court().builds) width_ = std::min(width_, build.width());
}

void Tracer::dismiss(std::int32_t id) {
  end_leg(id);
  trails_[id].time = -kInfinity;
}

void Tracer::pass(std::int32_t id, double time, Vec2 position, double speed) {
  Trail& trail = trails_[id];
  if (time <= std::max(trail.time, judge_.leg_of(id).from)) {
    end_leg(id);
    return judge_.reappear(id, position, slack() + std::min(0x1p-50 * time * speed, width_ / 4));
  }
  const auto velocities_to_here = [&] {
    const Leg& leg = judge_.leg_of(id);
    const double rate = 1 / (time - leg.from);
    const Vec2 velocity = (position - leg.position) * rate;
    return Bounds{velocity, velocity}.grown(slack() * rate);
  };
  Bounds fitting = velocities_to_here();
  if (trail.time > judge_.leg_of(id).from) {
    if (const Bounds& old = trail.velocities; old.contains({fitting.centre(), fitting.centre()})) {
      fitting = {{std::max(old.low.x, fitting.low.x), std::max(old.low.y, fitting.low.y)},
                 {std::min(old.high.x, fitting.high.x), std::min(old.high.y, fitting.high.y)}};
    } else {
      end_leg(id);
      fitting = velocities_to_here();
    }
  }
  trail = {position, time, fitting, trail.displacement};
}

void Tracer::end_leg(std::int32_t id) {
  Trail& trail = trails_[id];
  const Leg& leg = judge_.leg_of(id);
  if (trail.time <= leg.from) return;
  trail.displacement += trail.last - leg.position;
  judge_.arrive(id, trail.time, trail.last);
}

void Tracer::flush() {
  for (std::int32_t id = 0; id < std::ssize(trails_); ++id) end_leg(id);
}

}  // namespace carom::verify
