// Sensors. Passages are counted on each parabola once it is over. A removal must come at its time, and so is predicted.
#include "contact/slice.hpp"

namespace carom::contact {

void Slice::begin_watching() {
  if (model().sensors.empty()) return;
  watches_.resize(bodies_.size());
  for (std::uint32_t place = 0; place < bodies_.size(); ++place) watch_if_near(place);
}

// After a body has been given a sweep.
void Slice::watch_if_near(std::uint32_t place) {
  if (watches_[place].is_on || solver_bodies_[place].radius == 0) return;
  const Bounds path = plan_.in_world(sweep_of(place), now_);
  if (std::ranges::none_of(model().sensors, [&](const SensorZone& zone) { return may_sense(model().box, zone, path); }))
    return;
  watches_[place] = {.is_on = true, .time = now_, .position = parabola_of(place).at(now_)};
  watched_.push_back(place);
  note_new_parabola(place);
}

Parabola Slice::parabola_of(std::uint32_t place) const {
  const SolverBody& body = solver_bodies_[place];
  return {bodies_[place].position, body.displacement, body.velocity, acceleration_of(body), body.time};
}

void Slice::follow(std::uint32_t place, double time) {
  Watch& watch = watches_[place];
  if (watch.drained || !(time > watch.time)) return;
  const Parabola path = parabola_of(place);
  const Stretch stretch{path, watch.time, time, watch.position, path.at(time), time == now_};
  watch.time = time;
  watch.position = stretch.end;
  std::vector<SensorEvent>& events = context_->report.sensor_events;
  const std::size_t known = events.size();
  const Bounds bounds = stretch.bounds();
  for (const SensorZone& zone : model().sensors) {
    if (zone.sensor.remove || !may_sense(model().box, zone, bounds)) continue;
    add_passages(model().box, zone, bodies_[place].id, stretch, events);
  }
  for (SensorEvent& event : std::span(events).subspan(known)) {
    event.time = context_->state.progress.clock.after(event.time);
  }
}

void Slice::follow_watched(Context& context, double time) {
  context_.emplace(Context(context));
  for (const std::uint32_t place : watched_) follow(place, time);
}

// Comes before the change.
void Slice::note_new_parabola(std::uint32_t place) {
  Watch& watch = watches_[place];
  if (!watch.is_on || watch.drained) return;
  follow(place, now_);
  if (model().has_drains && !std::exchange(watch.changed, true)) unpredicted_.push_back(place);
}

void Slice::predict_drains() {
  for (const std::uint32_t place : unpredicted_) {
    Watch& watch = watches_[place];
    watch.changed = false;
    if (watch.drained) continue;
    watch.drain = drain_impact(model(), parabola_of(place), now_, substep_end_);
    if (watch.drain.time < kInfinity) {
      events_.push({.time = watch.drain.time, .kind = Event::Kind::drain, .subject = place});
    }
  }
  unpredicted_.clear();
}

void Slice::drain(std::uint32_t place) {
  move_up(place);
  const BodyState last = wrapped(model(), state_at(place, now_));
  context_->report.sensor_events.push_back({context_->state.progress.clock.after(now_),
                                            model().sensors[watches_[place].drain.touch].id, last.id, true, true,
                                            last.position, last.velocity});
  watches_[place].drained = true;
  drained_.push_back(last.id);
  for (const LinkId edge : edges_.of(place)) {
    if (is_dropped(edge)) continue;
    ScalarContact& contact = contact_of(is_lane(edge) ? promote(edge, read_lane(edge)) : edge);
    const std::array<double, 4> old = contact.force;
    find_force(contact, {}, {.compression = -kInfinity}, false);
    change_force(contact, old);
    contact.dropped = true;
  }
  SolverBody& body = solver_bodies_[place];
  body.velocity = body.inverse_mass = {};
}

}  // namespace carom::contact
