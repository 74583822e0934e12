// Format 1 has settings by position, fixtures in three lists without ids, features by their place, and spins by id.
#include "checkpoint/format_1.hpp"

#include "checkpoint/records.hpp"
#include "model/validation.hpp"
#include "scene/scene.hpp"

namespace carom::checkpoint {
namespace {

/// In the order of the file, which is also that of their ids: walls, pegs, rings.
std::vector<FixtureShape> read_shapes(Decoder& in) {
  std::vector<FixtureShape> shapes;
  std::array<std::uint64_t, 3> counts{};
  const auto read_all = [&](auto blank, const auto& read) {
    auto& count = counts[FixtureShape(blank).index()];
    in(count);
    for (std::uint64_t index = 0; index < count; ++index) {
      auto shape = blank;
      read(shape);
      in(shape.restitution, shape.friction);
      shapes.emplace_back(std::move(shape));
    }
  };
  const auto read_circle = [&](auto& circle) { in(circle.position, circle.radius); };
  read_all(Wall{}, [&](Wall& wall) { in(wall.points, wall.thickness, wall.closed); });
  read_all(Peg{}, read_circle);
  read_all(Ring{}, read_circle);
  for (auto shape = shapes.begin(); const std::uint64_t count : counts) {
    const auto names = in.next<std::vector<std::string>>();
    require(names.size() == count, "the lengths of its lists disagree");
    for (const std::string& name : names) std::visit([&](auto& one) { one.name = name; }, *shape++);
  }
  return shapes;
}

Party upgraded(Party party, const Fixtures& fixtures) {
  if (is_body(party) || is_side(party) || party == kNobody) return party;
  const int index = -1 - kSideCount - party;
  require(index < fixtures.feature_count(), "a body touches something that is not there");
  return fixtures.feature(index).party;
}

/// The fields that a tally had then.
auto fields_of(Tally& v) {
  return std::tie(v.pair_collisions, v.wall_collisions, v.guarded_collisions, v.virial, v.side_impulse);
}

void upgrade_exact(SectionReader& file, const Fixtures& fixtures) {
  std::vector<double> by_id;
  file.rewrite("exact", [&](Decoder in, Encoder& out) {
    out(in.next<double>());
    Tally tally;
    std::apply(in, fields_of(tally));
    out(tally);
    in(by_id);
  });
  file.rewrite("flights", [&](Decoder in, Encoder& out) {
    auto flights = in.next<std::vector<Flight>>();
    std::vector<double> spins;
    for (Flight& flight : flights) {
      flight.partner = upgraded(flight.partner, fixtures);
      if (by_id.empty()) continue;
      require(flight.id >= 0 && flight.id < std::ssize(by_id), "a body has no spin");
      spins.push_back(by_id[flight.id]);
    }
    out(flights, spins);
  });
}

/// The compression at which a contact bears this force, per reduced mass.
double compression_under(const contact_law::Spring<double>& spring, double force) {
  double low = 0;
  double high = 1 / (contact_law::kKneeShare * spring.per_knee) * 4;
  for (int halving = 0; halving < 64; ++halving) {
    const double middle = (low + high) / 2;
    (contact_law::resting_force(spring, middle) < force ? low : high) = middle;
  }
  return low;
}

/// A contact of format 1 holds its force. It goes on with that force, whatever its overlap, so a pile stays at rest.
void upgrade_grips(Decoder in, double force_unit, const Model& model, contact::Snapshot& snapshot) {
  const auto species_of = [&](Party id) -> const Species& {
    const auto body = std::ranges::lower_bound(snapshot.bodies, id, {}, &contact::Body::id);
    require(body != snapshot.bodies.end() && body->id == id && body->species < model.species.size(),
            "a body touches something that is not there");
    return model.species[body->species];
  };
  for (auto count = in.next<std::uint64_t>(); count > 0; --count) {
    PairKey key{};
    std::uint16_t part = 0;
    std::array<float, 3> force{};  // x, y, and along the surface.
    bool just_hit = false;
    in(key.low, key.high, part, force, just_hit);
    const Species& own = species_of(key.high);
    const Species other = is_body(key.low) ? species_of(key.low) : Species{.radius = kInfinity, .mass = kInfinity};
    const double unit = force_unit * (1 / own.mass + 1 / other.mass);
    const double normal =
        std::sqrt(std::max(dot({force[0], force[1]}, {force[0], force[1]}) - force[2] * force[2], 0.0));
    if (!model.has_gravity() || !(normal * unit > 0)) continue;
    const auto spring = contact_law::spring_for(length(model.gravity), contact::kDefaultOverlap,
                                                std::min(width_of(own), width_of(other)), 0);
    const double compression = compression_under(spring, normal * unit);
    const double rate =
        spring.frequency * std::sqrt(contact_law::hardening(compression * spring.per_knee).rate_squared());
    snapshot.contacts.push_back({{upgraded(key.low, model.fixtures), key.high},
                                 {compression, {.shear = -force[2] * unit / rate}, contact::CachedContact::kAnyPart}});
  }
  snapshot.progress.has_contacts = snapshot.progress.is_supported = !snapshot.contacts.empty();
}

void upgrade_contact(SectionReader& file, Model model) {
  if (!file.has("contact")) return;
  contact::Snapshot snapshot;
  contact::Books& books = snapshot.progress.books;
  double time_step = 0;
  std::int64_t steps = 0;
  double into_step = 0;
  double load = 0;
  double force_unit = 0;
  std::array<std::vector<Vec2>, 3> by_kind;
  std::vector<double> spins;
  file.each("contact", [&](Decoder in) {
    in(snapshot.time, time_step, steps, into_step, load, force_unit);
    std::apply(in, fields_of(books.tally));
    in(books.wall_impulses.sides, by_kind, spins);
  });
  // The bodies are as the last whole slice left them. A time that only rounding keeps from its end is that end.
  const double slice_end = static_cast<double>(steps) * time_step + into_step;
  const bool is_behind = time_step > 0 && snapshot.time - slice_end > kRounding * snapshot.time;
  snapshot.progress.clock = {is_behind ? slice_end : snapshot.time};
  for (const Fixture& fixture : model.fixtures.all()) {
    const std::vector<Vec2>& of_kind = by_kind[fixture.shape.index()];
    books.wall_impulses.fixtures.push_back(fixture.number < std::ssize(of_kind) ? of_kind[fixture.number] : Vec2{});
  }
  file.rewrite("bodies", [&](Decoder in, Encoder& out) {
    for (auto count = in.next<std::uint64_t>(); count > 0; --count) {
      contact::Body& body = snapshot.bodies.emplace_back();
      in(body.id, body.species, body.position, body.velocity);
      require(body.id >= 0 && body.id < std::ssize(spins), "a body has no spin");
      body.spin = spins[body.id];
    }
    out(snapshot.bodies);
  });
  BodyId next_id = 0;
  file.section("species", next_id, model.species);
  file.rewrite("grips", [&](Decoder in, Encoder& out) {
    upgrade_grips(in, force_unit, model, snapshot);
    out(snapshot.contacts, snapshot.islands);
  });
  file.rewrite("contact", [&](Decoder /*in*/, Encoder& out) { out(snapshot.time, snapshot.progress); });
}

}  // namespace

void upgrade_format_1(SectionReader& file) {
  file.rewrite("run", [](Decoder in, Encoder& out) {
    RunState state;
    RunSettings run;
    in(state.title, run.until, run.measure_from, run.side_forces, state.until, state.initial_energy);
    out(state.title, run, state.until, state.initial_energy);
  });
  WorldSettings world;
  file.rewrite("world", [&](Decoder in, Encoder& out) {
    in(world.size, world.periodic, world.gravity, world.restitution, world.wall_restitution, world.friction,
       world.tangential_restitution, world.contact_duration, world.law, world.solver, world.time_step);
    validate(world);
    out(world);
  });
  Fixtures fixtures;
  file.rewrite("fixtures", [&](Decoder in, Encoder& out) {
    fixtures = Fixtures(read_shapes(in), Box{world.size, world.periodic}.period());
    out(fixtures.issued(), fixtures.all());
  });
  upgrade_exact(file, fixtures);
  upgrade_contact(file, {.gravity = world.gravity, .fixtures = std::move(fixtures)});
}

}  // namespace carom::checkpoint
