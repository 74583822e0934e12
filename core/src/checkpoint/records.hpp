// The fields of each record, in the order of the file. These lists are the format, as docs/checkpoints.md gives it:
// none may change without a new format number. What a later version must save is a key, or a section of its own.
#pragma once

#include "checkpoint/codec.hpp"
#include "contact/solver.hpp"
#include "import/spelling.hpp"
#include "measure/run_state.hpp"
#include "model/keys.hpp"
#include "world/feed.hpp"
#include "world/labels.hpp"
#include "world/pressure_stop.hpp"

namespace carom::checkpoint {

struct LabelRecord {
  BodyRange bodies;
  Label label;
};

struct LapRecord {
  BodyId id = 0;
  std::array<std::int64_t, 2> laps{};
};
void fields(auto& io, Is<LapRecord> auto& v) { io(v.id, v.laps); }

void fields(auto& io, Is<Vec2> auto& v) { io(v.x, v.y); }
void fields(auto& io, Is<Region> auto& v) { io(v.low, v.high); }
void fields(auto& io, Is<RadiusRange> auto& v) { io(v.smallest, v.largest); }

/// One key of a definition.
struct KeyRecord {
  std::string name;
  std::string value;
};
void fields(auto& io, Is<KeyRecord> auto& v) { io(v.name, v.value); }

std::string bytes_of(const auto& value) {
  Encoder encoder;
  encoder(value);
  return std::string(encoder.bytes());
}

/// A definition is the keys that differ from their defaults. So a later key is absent from an older file, and an older
/// reader refuses only a file that makes use of it.
template <HasKeys Definition>
void fields(Encoder& io, const Definition& v) {
  std::vector<KeyRecord> records;
  for_each_key<Definition>([&](const auto& key) {
    std::string value = bytes_of(v.*key.member);
    if (value != bytes_of(kDefaults<Definition>.*key.member))
      records.push_back({std::string(key.name), std::move(value)});
  });
  io(records);
}

template <HasKeys Definition>
void fields(Decoder& io, Definition& v) {
  for (const KeyRecord& record : io.next<std::vector<KeyRecord>>()) {
    bool known = false;
    for_each_key<Definition>([&](const auto& key) {
      if (key.name != record.name) return;
      Decoder(record.value)(v.*key.member);
      known = true;
    });
    if (!known) throw Unreadable("it has a key that this version of Carom does not know: " + in_quotes(record.name));
  }
}

void fields(auto& io, Is<Species> auto& v) {
  io(v.radius, v.mass, v.restitution, v.friction, v.shape, v.half_size, v.mobility);
}
void fields(auto& io, Is<LabelRecord> auto& v) { io(v.bodies.first, v.bodies.count, v.label.name, v.label.color); }
void fields(auto& io, Is<Fixture> auto& v) { io(v.id, v.number, v.first_piece, v.shape, v.since); }
void fields(auto& io, Is<PressureStop> auto& v) { io(v.due, v.reached, v.interval, v.from, v.collisional, v.hits); }
inline void fields(Encoder& io, const Fixtures::Issued& v) {
  io(v.ids, v.serials, std::vector(v.numbers.begin(), v.numbers.end()));
}
inline void fields(Decoder& io, Fixtures::Issued& v) {
  io(v.ids, v.serials);
  const auto numbers = io.next<std::vector<std::int32_t>>();
  std::copy_n(numbers.begin(), std::min(numbers.size(), v.numbers.size()), v.numbers.begin());
}

void fields(auto& io, Is<ExactSum::Part> auto& v) { io(v.exponent, v.low, v.high); }
inline void fields(Encoder& io, const ExactSum& v) { io(v.parts()); }
inline void fields(Decoder& io, ExactSum& v) {
  for (const ExactSum::Part& part : io.next<std::vector<ExactSum::Part>>()) require(v.add(part), "a sum is malformed");
}
void fields(auto& io, Is<Virial> auto& v) { io(v.trace, v.deviator); }
void fields(auto& io, Is<Tally> auto& v) {
  io(v.pair_collisions, v.wall_collisions, v.guarded_collisions, v.virial, v.side_impulse, v.work, v.deviator);
}
void fields(auto& io, Is<Flight> auto& v) {
  io(v.id, v.species, v.position, v.velocity, v.time, v.partner, v.depth, v.touch, v.tight_hits);
}

void fields(auto& io, Is<SensorZone> auto& v) { io(v.id, v.sensor, v.since); }
void fields(auto& io, Is<SourceState> auto& v) {
  io(v.id, v.source, v.start, v.turns, v.made, v.searches, v.next_time);
}
void fields(auto& io, Is<ThermostatState> auto& v) {
  io(v.thermostat, v.acts, v.planned_count, v.next_time, v.heat_from, v.heat_until);
}
void fields(auto& io, Is<Feed::Count> auto& v) { io(v.entered, v.left); }
void fields(auto& io, Is<Feed> auto& v) { io(v.sources, v.sources_issued, v.counts, v.thermostat, v.absence); }

void fields(auto& io, Is<contact::Progress> auto& v) {
  io(v.clock.coarse, v.clock.fine, v.slice_length, v.weight, v.since_look, v.most_energy, v.stored_energy,
     v.has_contacts, v.is_supported, v.books.tally, v.books.wall_impulses.sides, v.books.wall_impulses.fixtures);
}
void fields(auto& io, Is<contact::Body> auto& v) {
  io(v.id, v.species, v.position, v.velocity, v.spin, v.last_hit, v.unrest.peak, v.unrest.last_peak, v.calm_looks,
     v.inertia, v.struck, v.arrived, v.moved);
}
void fields(auto& io, Is<contact::Steering> auto& v) {
  io(v.id, v.kind, v.goal, v.max_force, v.weight, v.inertia, v.pressed);
}
void fields(auto& io, Is<contact::KeyedContact> auto& v) {
  io(v.key.low, v.key.high, v.contact.part, v.contact.compression, v.contact.memory.relaxing, v.contact.memory.shear,
     v.contact.rolling_memory);
}
void fields(auto& io, Is<contact::Load> auto& v) { io(v.party, v.amount); }
void fields(auto& io, Is<contact::Island> auto& v) { io(v.bodies, v.contacts, v.forces, v.virial, v.energy); }

void fields(auto& io, Is<FileMark> auto& v) { io(v.kind, v.name, v.length, v.digest); }
void fields(auto& io, Is<PressureReading> auto& v) { io(v.time, v.collisional, v.kinetic, v.hits); }
void fields(auto& io, Is<PressureBlocks> auto& v) { io(v.length, v.first, v.last, v.integrals); }
void fields(auto& io, Is<StressState> auto& v) {
  io(v.from, v.first_virial, v.interval, v.intervals, v.last_kinetic, v.kinetic_integral);
}
void fields(auto& io, Is<RateReading> auto& v) { io(v.time, v.pair_collisions, v.impulses); }
void fields(auto& io, Is<RateState> auto& v) { io(v.impulses, v.first); }
void fields(auto& io, Is<SeriesState> auto& v) { io(v.pressure, v.rates); }
void fields(auto& io, Is<Histogram> auto& v) { io(v.range, v.samples, v.counts); }
void fields(auto& io, Is<FieldCell> auto& v) { io(v.balls, v.area, v.mass, v.momentum, v.kinetic, v.lasting, v.hits); }
void fields(auto& io, Is<FieldSums> auto& v) { io(v.grid, v.samples, v.from, v.cells); }
void fields(auto& io, Is<Track> auto& v) { io(v.start, v.laps); }

}  // namespace carom::checkpoint
