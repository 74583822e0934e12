// The fields of each record, in the order of the file. These lists are the format, as docs/checkpoints.md gives it:
// none may change. What a later version must save goes in a section of its own.
#pragma once

#include "checkpoint/codec.hpp"
#include "measure/run_state.hpp"
#include "world/engine.hpp"

namespace carom::checkpoint {

struct LabelRecord {
  BodyRange bodies;
  Label label;
};

struct GripRecord {
  PairKey key{};
  contact::Grip grip;
};

void fields(auto& io, Is<Vec2> auto& v) { io(v.x, v.y); }

void fields(auto& io, Is<WorldSettings> auto& v) {
  io(v.size, v.periodic, v.gravity, v.restitution, v.wall_restitution, v.friction, v.tangential_restitution,
     v.contact_duration, v.law, v.solver, v.time_step);
}
void fields(auto& io, Is<Species> auto& v) {
  io(v.radius, v.mass, v.restitution, v.friction, v.shape, v.half_size, v.mobility);
}
void fields(auto& io, Is<LabelRecord> auto& v) { io(v.bodies.first, v.bodies.count, v.label.name, v.label.color); }
void fields(auto& io, Is<Surface> auto& v) { io(v.restitution, v.friction); }
void fields(auto& io, Is<WallShape> auto& v) { io(v.points, v.thickness, v.closed, v.surface); }
void fields(auto& io, Is<CircleShape> auto& v) { io(v.centre, v.radius, v.surface); }

void fields(auto& io, Is<ExactSum::Part> auto& v) { io(v.exponent, v.low, v.high); }
inline void fields(Encoder& io, const ExactSum& v) { io(v.parts()); }
inline void fields(Decoder& io, ExactSum& v) {
  for (const ExactSum::Part& part : io.next<std::vector<ExactSum::Part>>()) require(v.add(part), "a sum is malformed");
}
void fields(auto& io, Is<Tally> auto& v) {
  io(v.pair_collisions, v.wall_collisions, v.guarded_collisions, v.virial, v.side_impulse);
}
void fields(auto& io, Is<Flight> auto& v) {
  io(v.id, v.species, v.position, v.velocity, v.time, v.partner, v.depth, v.touch, v.tight_hits);
}

void fields(auto& io, Is<contact::Progress> auto& v) {
  io(v.time_step, v.steps, v.into_step, v.load, v.force_unit, v.tally, v.wall_impulses.sides, v.wall_impulses.fixtures);
}
void fields(auto& io, Is<contact::Body> auto& v) { io(v.id, v.species, v.position, v.velocity); }
void fields(auto& io, Is<GripRecord> auto& v) {
  io(v.key.low, v.key.high, v.grip.part, v.grip.force_x, v.grip.force_y, v.grip.drag, v.grip.just_hit);
}

void fields(auto& io, Is<FileMark> auto& v) { io(v.kind, v.name, v.length, v.digest); }
void fields(auto& io, Is<PressureReading> auto& v) { io(v.time, v.collisional, v.kinetic, v.hits); }
void fields(auto& io, Is<PressureBlocks> auto& v) { io(v.length, v.first, v.last, v.integrals); }
void fields(auto& io, Is<RateReading> auto& v) { io(v.time, v.pair_collisions, v.impulses); }
void fields(auto& io, Is<RateState> auto& v) { io(v.impulses, v.first); }
void fields(auto& io, Is<SeriesState> auto& v) { io(v.pressure, v.rates); }
void fields(auto& io, Is<Histogram> auto& v) { io(v.range, v.samples, v.counts); }
void fields(auto& io, Is<Track> auto& v) { io(v.start, v.laps); }
void fields(auto& io, Is<DisplacementState> auto& v) { io(v.origin, v.tracks); }

}  // namespace carom::checkpoint
