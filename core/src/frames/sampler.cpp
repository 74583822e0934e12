#include "frames/sampler.hpp"

#include <map>
#include <mutex>

#include "base/overloaded.hpp"
#include "measure/totals.hpp"
#include "model/limits.hpp"
#include "model/validation.hpp"
#include "parallel/loops.hpp"

namespace carom::frames {
namespace {

void add_chords(std::vector<Segment>& walls, const Ring& ring) {
  constexpr double kChordsPerTurn = 96;  // They are then within 0.06 % of the radius.
  const auto [first, last] = *ring.arc;
  const auto count = static_cast<int>(std::ceil((last - first) / kFullTurn * kChordsPerTurn));
  const auto point = [&, from = first, angle = last - first](int number) {
    return ring.position + direction_at(from + angle * number / count) * ring.radius;
  };
  for (int number = 0; number < count; ++number) walls.push_back({point(number), point(number + 1)});
}

void add_shaken_sides(std::vector<Segment>& walls, const Model& model) {
  for (const BoxSide side : kBoxSides) {
    if (model.deepest_inset_of(side) == 0) continue;
    Segment line{{}, *model.box.size};
    along(line.from, side.axis()) = along(line.to, side.axis()) =
        side.is_low() ? model.inset_of(side, model.now)
                      : along(*model.box.size, side.axis()) - model.inset_of(side, model.now);
    walls.push_back(line);
  }
}

std::vector<Zone> zones_of(const Engine& engine) {
  const Box& box = engine.model().box;
  std::vector<Zone> zones;
  for (const SourceState& state : engine.feed().sources) zones.push_back({region_of(engine, state.source)});
  const Bounds world = box.size ? Bounds{{}, *box.size} : kPlane;
  for (const SensorZone& sensor : engine.model().sensors) {
    const std::size_t first = zones.size();
    box.for_each_image(sensor.region, [&](const Bounds& image) {
      const Bounds part{{std::max(image.low.x, world.low.x), std::max(image.low.y, world.low.y)},
                        {std::min(image.high.x, world.high.x), std::min(image.high.y, world.high.y)}};
      const auto holds_it = [&](const Zone& zone) { return zone.region.contains(part); };
      if (part.empty() || std::ranges::any_of(std::span(zones).subspan(first), holds_it)) return;
      zones.push_back({part, sensor.sensor.remove ? Zone::Kind::drain : Zone::Kind::sensor});
    });
  }
  return zones;
}

std::vector<ChainLink> chains_of(const Engine& engine) {
  std::vector<ChainLink> links;
  if (engine.solver_kind() != SolverKind::contact) return links;
  for (const ContactForce& contact : engine.contacts()) {
    const double force = -dot(contact.force, contact.normal);
    if (!(force > 0)) continue;
    const Vec2 end = contact.centre - contact.apart;
    links.push_back({contact.centre, end, force});
    if (const Vec2 image = engine.model().box.wrapped(end); image != end)
      links.push_back({image + contact.apart, image, force});
  }
  return links;
}

Scenery scenery_of(const Engine& engine, const std::string& title) {
  const Model& model = engine.model();
  Scenery scenery{.title = title, .size = model.box.size, .periodic = model.box.periodic, .gravity = model.gravity};
  const auto add_wall = [&](const Wall& wall) {
    for (std::size_t end = 1; end < wall.points.size() + (wall.closed ? 1 : 0); ++end) {
      scenery.walls.push_back({wall.points[end - 1], wall.points[end % wall.points.size()], wall.thickness});
    }
  };
  const auto add_peg = [&](const Peg& peg) { scenery.pegs.push_back({peg.position, peg.radius}); };
  const auto add_ring = [&](const Ring& ring) {
    ring.arc ? add_chords(scenery.walls, ring) : scenery.rings.push_back({ring.position, ring.radius});
  };
  for (const Fixture& fixture : model.fixtures.all()) {
    std::visit(Overloaded{add_wall, add_peg, add_ring}, fixture.shape_at(model.now));
  }
  add_shaken_sides(scenery.walls, model);
  scenery.zones = zones_of(engine);
  return scenery;
}

/// Calls `visit(row, body)` for this rank's rows, which it counts from 0, from several threads.
template <class Visit>
void for_each_row(const Engine& engine, const Visit& visit) {
  engine.visit_own_rows([&, first = engine.own_rows().first](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) visit(engine.bodies().row_of(body.id) - first, body);
  });
}

class TypeNumbers {
 public:
  std::uint32_t of(const Label& label, Shape shape, std::vector<BodyType>& types) {
    if (&label == last_label_ && shape == last_shape_) return last_number_;  // Most bodies are like the one before.
    const bool is_named = !label.name.empty();
    const std::string_view text = is_named ? label.name : kind_name(shape);
    const auto [entry, is_new] = numbers_.try_emplace({text, is_named}, types.size());
    if (is_new) types.push_back({std::string(text), is_named});
    last_label_ = &label;
    last_shape_ = shape;
    return last_number_ = entry->second;
  }

 private:
  std::map<std::pair<std::string_view, bool>, std::uint32_t> numbers_;
  const Label* last_label_ = nullptr;
  Shape last_shape_ = Shape::ball;
  std::uint32_t last_number_ = 0;
};

/// Numbers the types of all ranks as one would that had all rows.
void merge_types(Cast& cast) {
  if (cast.ranks.is_alone()) return;
  Message own;
  for (const BodyType& type : std::exchange(cast.types, {})) {
    own.put(type.label).put(type.is_name);
  }
  std::map<std::pair<std::string, bool>, std::uint32_t> numbers;
  std::vector<std::uint32_t> renumbered;
  for (int rank = 0; Message & message : cast.ranks.share(own)) {
    while (!message.is_read()) {
      const BodyType type{message.take_text(), message.take<bool>()};
      const auto [entry, is_new] = numbers.try_emplace({type.label, type.is_name}, cast.types.size());
      if (is_new) cast.types.push_back(type);
      if (rank == cast.ranks.rank()) renumbered.push_back(entry->second);
    }
    ++rank;
  }
  for (std::uint32_t& number : cast.type_ids) number = renumbered[number];
}

Cast cast_of(const Engine& engine) {
  const auto count = static_cast<std::size_t>(engine.own_rows().count);
  Cast cast{.ids = std::vector<std::int32_t>(count),
            .ranks = engine.ranks(),
            .first_row = static_cast<std::size_t>(engine.own_rows().first)};
  const auto reserve = [count](auto&... columns) { (columns.reserve(count), ...); };
  reserve(cast.radii, cast.masses, cast.colors, cast.type_ids);
  // The types of the sources come first, so that they keep their numbers whichever balls are there.
  std::vector<Label> coming;
  for (const SourceState& state : engine.feed().sources) coming.push_back({state.source.name});
  TypeNumbers type_numbers;
  for (const Label& label : coming) type_numbers.of(label, Shape::ball, cast.types);
  std::vector<std::uint32_t> species_numbers(count);
  for_each_row(engine, [&](std::size_t row, const BodyState& body) {
    cast.ids[row] = body.id;
    species_numbers[row] = body.species;
  });
  for (std::size_t row = 0; row < count; ++row) {
    const Species& species = engine.model().species[species_numbers[row]];
    const Label& label = engine.labels().of(cast.ids[row]);
    if (!is_ball(species)) cast.blocks.push_back({row, species.half_size * 2, species.shape == Shape::frame});
    cast.radii.push_back(is_ball(species) ? species.radius : 0);
    cast.masses.push_back(species.mass);
    cast.colors.push_back(label.color ? static_cast<std::int32_t>(*label.color) : kNoColor);
    cast.type_ids.push_back(type_numbers.of(label, species.shape, cast.types));
  }
  merge_types(cast);
  return cast;
}

struct Sums {
  Vec2 energy;  ///< Kinetic and potential.
  Vec2 momentum;

  friend Sums operator+(const Sums& a, const Sums& b) { return {a.energy + b.energy, a.momentum + b.momentum}; }
};

/// In order of id, and so the same for any number of threads. Exact sums over the engine would cost more than all the
/// rest of a frame.
Sums add_up(const Frame& frame) {
  const Cast& cast = frame.cast();
  const Vec2 gravity = frame.scenery().gravity;
  return cast.ranks.sum_over_shares(std::ssize(cast.ids), [&](std::int64_t row) {
    const Species species{.radius = frame.spins.empty() ? 0 : cast.radii[row], .mass = cast.masses[row]};
    if (is_driven(species)) return Sums{};
    const BodyState body{.velocity = frame.velocities[row], .spin = frame.spin(row)};
    const double potential = gravity == Vec2{} ? 0 : -species.mass * dot(gravity, frame.positions[row]);
    return Sums{{kinetic_energy_of(species, body), potential}, body.velocity * species.mass};
  });
}

}  // namespace

void Sampler::keep_setting_current(const Engine& engine) {
  const Fixtures& fixtures = engine.model().fixtures;
  const Census census{engine.next_id(),
                      engine.body_count(),
                      fixtures.issued().ids,
                      std::ssize(fixtures.all()),
                      engine.revision(),
                      engine.feed().sources_issued + std::ssize(engine.feed().counts),
                      std::ssize(engine.feed().sources) + std::ssize(engine.model().sensors)};
  const Model& model = engine.model();
  const bool moves = !fixtures.carriers().empty() || model.beat() < kInfinity;
  const bool varies = engine.has_turnover() || model.grows();
  if (setting_ && census == census_) {
    if (!moves && !model.grows()) return;
    setting_ = std::make_shared<Setting>(
        Setting{scenery_of(engine, title_), model.grows() ? cast_of(engine) : setting_->cast, varies, moves});
    return;
  }
  census_ = census;
  setting_ = std::make_shared<Setting>(Setting{scenery_of(engine, title_), cast_of(engine), varies, moves});
}

void Sampler::sample(const Engine& engine, Frame& frame) {
  // The first time, both are mostly page faults on new memory.
  const auto make_room = [&] {
    frame.positions.resize(engine.own_rows().count);
    frame.velocities.resize(engine.own_rows().count);
  };
  engine.execute([&] { fork_join([&] { keep_setting_current(engine); }, make_room); });
  frame.setting = setting_;
  frame.time = engine.time();
  if (with_chains_) frame.chains = chains_of(engine);
  frame.spins.clear();
  std::once_flag first_spin;
  for_each_row(engine, [&](std::size_t row, const BodyState& body) {
    frame.positions[row] = body.position;
    frame.velocities[row] = body.velocity;
    if (body.spin == 0) return;
    std::call_once(first_spin, [&frame] { frame.spins.resize(frame.cast().size()); });
    frame.spins[row] = body.spin;
  });
  if (engine.ranks().any(!frame.spins.empty())) frame.spins.resize(frame.cast().size());
  const Sums sums = engine.execute([&frame] { return add_up(frame); });
  frame.totals = {.collisions = engine.tally().pair_collisions + engine.tally().wall_collisions,
                  .kinetic_energy = sums.energy.x,
                  .potential_energy = sums.energy.y,
                  .momentum = sums.momentum};
}

double default_frame_interval(const Engine& engine, double until) {
  // Each divides a power of ten, so that a round end gives round times.
  constexpr auto kCounts = std::to_array<double>({5000, 2500, 2000, 1000, 500, 250, 200, 100, 50, 25, 20});
  constexpr double kLeastCount = 10;
  constexpr double kShortFilm = 500;      // About ten seconds.
  constexpr double kMostSamples = 2.6e6;  // Bodies times frames: a GSD file of about 60 MB.

  auto [squared_speeds, radii] =
      sum_over_bodies<2>(engine, [](auto& sums, const Species& species, const BodyState& body) {
        sums[0].add(dot(body.velocity, body.velocity));
        sums[1].add(species.radius);
      });
  auto bodies = static_cast<double>(engine.body_count());
  for (const SourceState& state : engine.feed().sources) {
    const Source& source = state.source;
    const double coming =
        std::min(source.rate * until, static_cast<double>(source.count.value_or(kMaxBodies) - state.made));
    bodies += coming;
    radii += coming * source.radius.largest;
    squared_speeds += coming * dot(source.velocity, source.velocity);
  }
  bodies = std::max(bodies, 1.0);
  const Model& model = engine.model();
  const double speed =
      std::sqrt(squared_speeds / bodies + dot(absolute(model.gravity), model.box.size.value_or(Vec2{})));
  const double smooth_count = radii > 0 ? 2 * until * speed / (radii / bodies) : 0;  // Half a radius a frame.
  const double count = std::min(std::max(kShortFilm, smooth_count), kMostSamples / bodies);
  // NOLINTNEXTLINE(readability-qualified-auto): it is no pointer in libc++.
  const auto fitting = std::ranges::find_if(kCounts, [count](double candidate) { return candidate <= count; });
  return until / (fitting == kCounts.end() ? kLeastCount : *fitting);
}

}  // namespace carom::frames
