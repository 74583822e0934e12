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

void upgrade_exact(SectionReader& file, const Fixtures& fixtures) {
  std::vector<double> by_id;
  file.rewrite("exact", [&](Decoder in, Encoder& out) {
    out(in.next<double>());
    out(in.next<Tally>());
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

void upgrade_contact(SectionReader& file, const Fixtures& fixtures) {
  file.rewrite("contact", [&](Decoder in, Encoder& out) {
    out(in.next<double>());
    contact::Progress old;
    std::array<std::vector<Vec2>, 3> by_kind;
    in(old.time_step, old.steps, old.into_step, old.load, old.force_unit, old.tally, old.wall_impulses.sides, by_kind);
    for (const Fixture& fixture : fixtures.all()) {
      const std::vector<Vec2>& of_kind = by_kind[fixture.shape.index()];
      old.wall_impulses.fixtures.push_back(fixture.number < std::ssize(of_kind) ? of_kind[fixture.number] : Vec2{});
    }
    out(old, in.next<std::vector<double>>());
  });
  file.rewrite("grips", [&](Decoder in, Encoder& out) {
    auto grips = in.next<std::vector<GripRecord>>();
    for (GripRecord& record : grips) record.key.low = upgraded(record.key.low, fixtures);
    out(grips);
  });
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
  upgrade_contact(file, fixtures);
}

}  // namespace carom::checkpoint
