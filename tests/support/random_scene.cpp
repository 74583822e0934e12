#include "support/random_scene.hpp"

#include <array>
#include <random>

#include "collision/overlap.hpp"
#include "support/furniture.hpp"

namespace carom::test {

namespace {

class SceneMaker {
 public:
  explicit SceneMaker(std::uint64_t seed) : random_(seed) {}

  RandomScene make(Family family) {
    using Recipe = void (SceneMaker::*)();
    constexpr std::array<Recipe, 13> kRecipes{
        &SceneMaker::gas,    &SceneMaker::lattice, &SceneMaker::rows,      &SceneMaker::collapsing, &SceneMaker::uneven,
        &SceneMaker::narrow, &SceneMaker::falling, &SceneMaker::furnished, &SceneMaker::rough,      &SceneMaker::few,
        &SceneMaker::driven, &SceneMaker::sheared, &SceneMaker::growing};
    scene_.until = 6;
    (this->*kRecipes.at(static_cast<std::size_t>(family)))();
    scene_.model.move_to(0);
    return std::move(scene_);
  }

 private:
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_() >> 11) * 0x1p-53;
  }
  int whole(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  bool chance(double share) { return between(0, 1) < share; }
  Vec2 within(Vec2 size) { return {between(0, size.x), between(0, size.y)}; }
  Vec2 velocity(double speed) { return {between(-speed, speed), between(-speed, speed)}; }
  double restitution() { return chance(0.5) ? 1 : chance(0.2) ? 0 : between(0, 1); }

  void box(Vec2 size, double periodic_chance = 0.5) {
    scene_.model.box.size = size;
    scene_.model.box.periodic = {chance(periodic_chance), chance(periodic_chance)};
  }

  /// Adds a body unless it would overlap something.
  bool add(const Species& species, Vec2 position, Vec2 body_velocity) {
    Model& model = scene_.model;
    const Placed placed{species, position};
    if (deepest_fixed_overlap(model, placed).depth > 0) return false;
    for (const Flight& other : scene_.flights) {
      if (overlap_depth(model, {model.species_of(other), other.position}, placed) > 0) return false;
    }
    const auto id = static_cast<Party>(scene_.flights.size());
    scene_.flights.push_back({.position = position,
                              .velocity = scaled(body_velocity, species.mobility),
                              .id = id,
                              .species = static_cast<std::uint32_t>(id)});
    model.species.push_back(species);
    return true;
  }

  void scatter(const Species& species, const Bounds& region, double speed, Vec2 drift = {}) {
    for (int tries = 0; tries < 30 && !add(species, region.low + within(region.size()), drift + velocity(speed));)
      ++tries;
  }

  void scatter_balls(int count, const Bounds& region, double bounce, bool unequal, Vec2 drift = {}) {
    for (int ball = 0; ball < count; ++ball) {
      scatter({.radius = unequal ? between(0.15, 0.7) : 0.5,
               .mass = unequal ? std::exp(between(-3, 3)) : 1,
               .restitution = bounce},
              region, 1.5, drift);
    }
  }

  void gas() {
    const int side = whole(4, 11);
    const double pitch = chance(0.5) ? between(1.02, 1.3) : between(1.3, 6);
    const Vec2 size{side * pitch, (side + whole(0, 3)) * pitch};
    if (chance(0.85)) box(size);
    const double bounce = chance(0.6) ? 1 : between(0.7, 1);
    scene_.until = 4 * (pitch - 0.9);
    if (chance(0.4)) return scatter_balls(side * side, {{0, 0}, size}, bounce, true);
    for (int site = 0; site < side * side; ++site) {
      const int row = site / side;
      add({.restitution = bounce}, Vec2{site % side + 0.5, row + 0.5} * pitch, velocity(1.5));
    }
  }

  void lattice() {
    const int side = whole(3, 9);
    box({2.0 * side, 2.0 * side});
    const double bounce = chance(0.6) ? 1 : whole(0, 3) / 4.0;
    for (int site = 0; site < side * side; ++site) {
      const int row = site / side;
      add({.mass = whole(0, 3) == 3 ? 3.0 : 1.0, .restitution = bounce}, {2.0 * (site % side) + 1, 2.0 * row + 1},
          {1.0 * whole(-1, 1), 1.0 * whole(-1, 1)});
    }
  }

  void rows() {
    const int length = whole(4, 14);
    const int count = whole(1, 5);
    const double pitch = chance(0.5) ? 1 : 2;
    box({length + 6.0, count * pitch + 2});
    const double bounce = restitution();
    std::vector<Vec2> sites;
    for (int site = 0; site < length * count; ++site) {
      const int row = site / length;
      sites.push_back({site % length + 3.5, row * pitch + 1.5});
    }
    // Ids in no order along the row, since they break the ties.
    if (chance(0.7)) std::ranges::shuffle(sites, random_);
    for (const Vec2 site : sites) {
      const Vec2 kick = chance(0.2) ? Vec2{1.0 * whole(-2, 2), chance(0.2) ? 1.0 : 0.0} : Vec2{};
      add({.mass = chance(0.2) ? 3.0 : 1.0, .restitution = bounce}, site, kick);
    }
  }

  void collapsing() {
    const Vec2 size{between(7, 10), between(7, 10)};
    box(size);
    scatter_balls(50, {{0, 0}, size}, between(0, 0.3), false);
    scene_.until = 60;
  }

  void uneven() {
    const Vec2 size{between(30, 60), between(20, 40)};
    const bool open = chance(0.4);
    if (!open) box(size);
    const Vec2 corner = open && chance(0.5) ? velocity(1e9) : Vec2{};
    const Vec2 drift = open && chance(0.5) ? velocity(1e3) : Vec2{};
    const Bounds region{corner, corner + size};
    for (int giant = whole(0, 3); giant > 0; --giant) {
      scatter({.radius = between(2, 4.9), .mass = std::exp(between(0, 12))}, region, 1, drift);
    }
    scatter_balls(whole(60, 140), region, 1, chance(0.5), drift);
    for (int bullet = whole(0, 3); bullet > 0; --bullet) {
      scatter({.radius = between(1e-3, 0.5), .mass = std::exp(between(-20, 0))}, region, std::exp(between(2, 9)));
    }
    if (open) scatter_balls(30, Bounds{corner, corner + Vec2{9, 9}}.shifted(velocity(1e6)), 1, false);
  }

  void narrow() {
    const Vec2 size{between(20, 50), between(2.05, 4)};
    box(size);
    scene_.model.box.periodic[1] = true;
    if (chance(0.3)) scene_.model.gravity = {0, -between(0, 3)};
    for (int ball = whole(9, 40); ball > 0; --ball) {
      scatter({.radius = chance(0.5) ? 0.5 : 0.1}, {{0, 0}, size}, 1.5, {0, chance(0.2) ? between(-30, 30) : 0});
    }
  }

  void falling() {
    const Vec2 size{between(10, 25), between(10, 25)};
    if (chance(0.8)) box(size);
    scene_.model.gravity = chance(0.5) ? Vec2{0, -between(0.1, 10)} : velocity(5);
    scatter_balls(whole(20, 90), {{0, 0}, size}, chance(0.8) ? 1 : 0.95, chance(0.5));
  }

  void furnish(Vec2 size) {
    Furniture shapes;
    for (int wall = whole(0, 3); wall > 0; --wall) {
      Wall& shape = shapes.walls.emplace_back(Wall{.thickness = chance(0.5) ? 0 : between(0, 1)});
      for (int point = whole(2, 4); point > 0; --point) shape.points.push_back(within(size));
      shape.closed = chance(0.2);
    }
    for (int peg = whole(0, 12); peg > 0; --peg) shapes.pegs.push_back({within(size), between(0.05, 1)});
    for (int ring = whole(0, 2); ring > 0; --ring) shapes.rings.push_back({within(size), between(1.5, 6)});
    scene_.model.fixtures = shapes.fixtures(scene_.model.box.period());
  }

  void add_blocks(Vec2 size, double bounce) {
    for (int block = whole(1, 8); block > 0; --block) {
      const bool hollow = chance(0.3);
      const Vec2 half = hollow ? Vec2{between(2, 6), between(2, 6)} : Vec2{between(0.2, 1.2), between(0.2, 1.2)};
      Species species{.mass = between(0.5, 20), .restitution = bounce, .shape = hollow ? Shape::frame : Shape::block};
      species.half_size = !hollow && chance(0.15) ? Vec2{half.x, 0.45 * size.y} : half;
      species.radius = length(species.half_size);
      if (chance(0.3)) species.mobility = chance(0.5) ? Vec2{1, 0} : Vec2{0, 1};
      const std::size_t count = scene_.flights.size();
      scatter(species, {{0, 0}, size}, 1);
      if (scene_.flights.size() > count && chance(0.1)) {
        scene_.model.species.back().mass = kInfinity;
        scene_.model.species.back().mobility = {};
        scene_.flights.back().velocity = velocity(0.3);
      }
    }
  }

  void furnished() {
    const Vec2 size{between(25, 35), between(25, 35)};
    if (chance(0.85)) box(size, 0.3);
    if (chance(0.5)) scene_.model.gravity = {0, -between(0.1, 2)};
    const double bounce = chance(0.7) ? 1 : between(0.8, 1);
    if (chance(0.7)) furnish(size);
    add_blocks(size, bounce);
    scatter_balls(whole(5, 90), {{0, 0}, size}, bounce, chance(0.5));
    scene_.until = 12;
  }

  void rough() {
    chance(0.5) ? gas() : furnished();
    if (chance(0.25)) {
      scene_.model.per_axis_law = true;
      return;
    }
    for (Species& species : scene_.model.species) {
      species.friction = chance(0.8) ? between(0, 1) : 0;
      scene_.spins.push_back(species.shape == Shape::ball ? between(-2, 2) : 0);
    }
  }

  void few() {
    chance(0.3) ? lattice() : chance(0.3) ? rows() : rough();
    scene_.flights.resize(std::min<std::size_t>(scene_.flights.size(), whole(2, 16)));
    if (!scene_.spins.empty()) scene_.spins.resize(scene_.flights.size());
    scene_.until = 40;
  }

  Oscillation oscillation() { return {velocity(chance(0.5) ? 1 : 0.1), between(0.1, 2), between(0, 6)}; }

  template <class Fixture>
  Fixture moving(Fixture fixture, Vec2 size) {
    if (chance(0.3)) fixture.velocity = velocity(0.7);
    if (chance(0.5)) fixture.spin = between(-0.6, 0.6);
    if (chance(0.2)) fixture.pivot = within(size);
    if (chance(0.3)) fixture.oscillation = oscillation();
    if (chance(0.15)) fixture.temperature = between(0.1, 3);
    return fixture;
  }

  void add_movers(Vec2 size, bool with_arcs) {
    std::vector<FixtureShape> shapes;
    for (int count = whole(0, 2); count > 0; --count) {
      Wall wall{.points = {within(size)},
                .thickness = chance(0.5) ? 0 : between(0, 1),
                .belt_speed = chance(0.3) ? between(-2, 2) : 0};
      for (int point = whole(1, 3); point > 0; --point) wall.points.push_back(wall.points.back() + velocity(5));
      shapes.emplace_back(moving(wall, size));
    }
    for (int count = chance(0.2) ? 14 : whole(0, 3); count > 0; --count) {
      shapes.emplace_back(moving(Peg{within(size), between(0.05, 1)}, size));
    }
    for (int count = whole(0, 2); count > 0; --count) {
      Ring ring{within(size), between(1.5, 6)};
      if (const double first = between(-6, 6); with_arcs) ring.arc = {first, first + between(0.2, 6.2)};
      shapes.emplace_back(moving(ring, size));
    }
    scene_.model.fixtures = Fixtures(std::move(shapes), scene_.model.box.period(), 0, scene_.model.grows());
  }

  void drive_sides() {
    Model& model = scene_.model;
    for (const BoxSide side : kBoxSides) {
      if (!model.box.is_walled(side)) continue;
      if (chance(0.4)) model.side_motions[side.index].oscillation = oscillation();
      if (chance(0.2)) model.side_surfaces[side.index].temperature = between(0.1, 3);
      if (chance(0.2)) model.side_surfaces[side.index].belt_speed = between(-2, 2);
    }
  }

  void maybe_roughen() {
    if (chance(0.7)) return;
    for (Species& species : scene_.model.species) species.friction = between(0, 1);
    scene_.spins.resize(scene_.flights.size());
  }

  void driven() {
    const Vec2 size{between(20, 30), between(20, 30)};
    if (chance(0.85)) box(size, 0.4);
    if (chance(0.4)) scene_.model.gravity = {0, -between(0.1, 2)};
    const bool with_blocks = chance(0.4);
    drive_sides();
    add_movers(size, !with_blocks);
    for (int block = with_blocks ? whole(1, 6) : 0; block > 0; --block) {
      const Vec2 half{between(0.2, 1), between(0.2, 1)};
      scatter({.radius = length(half), .mass = between(0.5, 5), .shape = Shape::block, .half_size = half},
              {{0, 0}, size}, 1);
    }
    scatter_balls(chance(0.15) ? whole(3, 10) : whole(40, 120), {{0, 0}, size}, chance(0.7) ? 1 : between(0.8, 1),
                  chance(0.5));
    maybe_roughen();
    scene_.until = 12;
  }

  void shear(Vec2 size) {
    box(size, 1);
    scene_.model.box.shear_rate = std::exp(between(-5, 1)) * (chance(0.5) ? 1 : -1);
  }

  void start_with_the_flow() {
    for (Flight& flight : scene_.flights) flight.velocity += scene_.model.box.flow_at(flight.position);
  }

  void sheared() {
    const Vec2 size{between(3, 30), between(3, 30)};
    shear(size);
    scatter_balls(std::min(static_cast<int>(between(0.1, 0.7) * size.x * size.y) + 2, 150), {{0, 0}, size},
                  chance(0.5) ? 1 : between(0.6, 1), chance(0.5));
    if (chance(0.7)) start_with_the_flow();
    maybe_roughen();
    scene_.until = 12;
  }

  void growing() {
    const Vec2 size{between(12, 20), between(12, 20)};
    scene_.model.growth_rate = std::exp(between(-4, 0));
    if (chance(0.25)) {
      shear(size);
    } else {
      if (chance(0.9)) box(size);
      if (chance(0.3)) scene_.model.gravity = {0, -between(0.1, 2)};
      if (chance(0.3)) drive_sides();
      if (chance(0.4)) add_movers(size, true);
    }
    scatter_balls(chance(0.15) ? whole(3, 14) : whole(40, 120), {{0, 0}, size}, chance(0.6) ? 1 : between(0.7, 1),
                  chance(0.5));
    const double calm = chance(0.2) ? 0 : 1;
    for (Flight& flight : scene_.flights) flight.velocity = flight.velocity * calm;
    start_with_the_flow();
    maybe_roughen();
    scene_.until = std::min(12.0, 1 / scene_.model.growth_rate);
  }

  std::mt19937_64 random_;
  RandomScene scene_;
};

}  // namespace

std::string_view name_of(Family family) {
  constexpr std::array kNames{"gas",       "lattice", "rows", "collapsing", "uneven",  "narrow", "falling",
                              "furnished", "rough",   "few",  "driven",     "sheared", "growing"};
  return kNames.at(static_cast<std::size_t>(family));
}

RandomScene random_scene(Family family, std::uint64_t seed) { return SceneMaker(seed).make(family); }

void add_drift(RandomScene& scene, double times) {
  double speeds = 0;
  for (const Flight& flight : scene.flights) speeds += length(flight.velocity);
  const double speed = times * speeds / static_cast<double>(scene.flights.size());
  const Vec2 drift{scene.model.box.periodic[0] ? speed : 0, scene.model.box.periodic[1] ? -speed / 3 : 0};
  for (Flight& flight : scene.flights) flight.velocity += scaled(drift, scene.model.species_of(flight).mobility);
}

}  // namespace carom::test
