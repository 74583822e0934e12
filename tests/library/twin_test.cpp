// Random edits on twin worlds. One is saved and loaded at random moments, and alone is asked what will be refused.
#include <cstdlib>
#include <map>
#include <set>

#include "library/worlds.hpp"

namespace carom::test {
namespace {

using Edit = std::function<void(World&)>;

constexpr Vec2 kRoom{24, 18};
/// A closed thin ring, which nothing may get into or out of but by being put there.
constexpr Vec2 kPen{17, 9};
constexpr double kPenRadius = 3;

class Twins {
 public:
  Twins(SolverKind solver, int seed) : dice_(seed), is_exact_(solver == SolverKind::exact) {
    // The exact solver cannot follow bodies that come to lie on something.
    const WorldSettings settings{.size = kRoom,
                                 .periodic = {seed % 3 == 0, seed % 6 == 0},
                                 .gravity = {0, is_exact_ || seed % 6 == 0 || seed % 5 == 0 ? 0.0 : -10.0},
                                 .restitution = is_exact_ ? 1 : dice_.between(0.1, 0.9),
                                 .friction = is_exact_ || seed % 2 == 0 ? 0 : 0.4,
                                 .solver = solver,
                                 .threads = 1};
    const bool is_crowd = seed % 6 == 5;  // Enough to be searched by a grid.
    kept_ = World(settings);
    kept_.add(Ring{.position = kPen, .radius = kPenRadius});
    kept_.add(Wall{.points = {{3, 5}, {6, 3}, {9, 4}}});
    if (!is_exact_)
      paddle_ = kept_.add(Block{.position = {4, 15}, .size = {3, 1}, .mass = kInfinity, .max_force = 300});
    kept_.add(Fill{.count = is_crowd ? 280 : 50,
                   .layout = Layout::random,
                   .radius = {0.25, is_crowd ? 0.3 : 0.7},
                   .temperature = 4,
                   .seed = static_cast<std::uint64_t>(seed),
                   .name = "first"});
    reloaded_ = kept_;
  }

  void take_a_turn() {
    for (int edits = dice_.below(4); edits > 0; --edits) {
      edit_both();
      if (dice_.below(4) == 0) reload();
    }
    advance_both();
    if (dice_.below(3) == 0) reload();
    ASSERT_EQ(hash_of(kept_), hash_of(reloaded_));
    ASSERT_THAT(reloaded_.ids(), testing::ElementsAreArray(kept_.ids()));
    ASSERT_EQ(summarize(kept_).escaped, 0);
    ASSERT_LT(summarize(kept_).max_overlap, is_exact_ ? 2e-6 : 0.1);
  }

  void compare_files() const { EXPECT_TRUE(kept_.to_bytes() == reloaded_.to_bytes()); }

  int refusals = 0;
  int pushes = 0;  ///< Edits that moved bodies other than their own.

 private:
  void reload() { reloaded_ = load_bytes(reloaded_.to_bytes(), {.threads = 1 + dice_.below(2)}).world; }

  static std::map<BodyId, BodyInfo> bodies_in(const World& world) {
    std::map<BodyId, BodyInfo> bodies;
    for (const BodyId id : std::vector(world.ids().begin(), world.ids().end())) bodies[id] = world.body(id);
    return bodies;
  }

  static bool is_in_pen(const BodyInfo& body) { return length(body.position - kPen) < kPenRadius; }

  Edit choose_edit(BodyId id) {
    const Vec2 place = dice_.in_box(kRoom * 1.1) - kRoom * 0.05;
    const Vec2 vector = dice_.in_disk(8);
    const double size = dice_.between(0.2, dice_.below(6) == 0 ? 3.5 : 1.2);
    const auto overlap = static_cast<OnOverlap>(dice_.below(3));
    const auto fixture = FixtureId{1 + dice_.below(5)};
    const Ball ball{.position = place, .velocity = vector, .radius = size, .mass = size, .name = "later"};
    const std::vector balls{ball, {.position = place + vector / 8}, {.position = place}};
    const std::vector<Fill> fills{{.count = 3, .layout = Layout::random, .radius = 0.2, .temperature = 1},
                                  {.count = dice_.below(2) == 0 ? 2 : 9000, .radius = 0.3, .temperature = 1}};
    const std::vector<Edit> edits{
        [=](World& world) { world.add(ball, overlap); },
        [=](World& world) { world.add(ball, OnOverlap::push); },
        [=](World& world) { world.add(balls, overlap); },
        [=](World& world) {
          world.add(Block{.position = place, .velocity = vector, .size = {1, size}}, overlap);
        },
        [=](World& world) { world.add(fills); },
        [=](World& world) { world.add(Peg{.position = place, .radius = 0.3}); },
        [=](World& world) { world.remove(id); },
        [=](World& world) {
          world.remove(std::array{id, id + 1});
        },
        [=](World& world) { world.remove(fixture); },
        [=](World& world) {
          world.set_motion(fixture, {.oscillation = {vector / 200, 2, size}, .belt_speed = size > 0.7 ? vector.x : 0});
        },
        [=](World& world) { world.set_position(id, place, overlap); },
        [=](World& world) { world.set_radius(id, size); },
        [=](World& world) { world.set_velocity(id, vector); },
        [=](World& world) { world.set_spin(id, vector.x); },
        [=](World& world) { world.set_mass(id, size * size * std::copysign(1.0, vector.x + 6)); },
        [=](World& world) { world.set_color(id, static_cast<Color>(size * 1000)); },
        [=, this](World& world) { world.set_gravity(vector.x > 5 ? Vec2{} : vector * (is_exact_ ? 0.01 : 1.5)); },
        [=, this](World& world) {
          world.set_velocity(paddle_, vector.x > 4 ? Vec2{} : Vec2{vector.y * 3, 0});
        },
        [=, this](World& world) {
          world.grab(id, place, 100 * size);
          grabbed_.insert(id);
        },
        [this](World& world) {
          for (const BodyId one : grabbed_) {
            if (world.contains(one)) world.release(one);
          }
          if (&world == &kept_) grabbed_.clear();
        }};
    return edits[dice_.below(edits.size())];
  }

  void edit_both() {
    const BodyId id = dice_.below(kept_.ids().back() + 2);
    const Edit edit = choose_edit(id);
    const std::map<BodyId, BodyInfo> before = bodies_in(kept_);
    try {
      edit(reloaded_);
    } catch (const InputError&) {
      ++refusals;
      return;
    }
    edit(kept_);
    bool pushed = false;
    for (const auto& [other, body] : bodies_in(World(kept_))) {
      const auto old = before.find(other);
      if (other == id || other == paddle_ || old == before.end()) continue;
      ASSERT_EQ(body.velocity, old->second.velocity) << "an edit threw " << other;
      ASSERT_EQ(is_in_pen(body), is_in_pen(old->second)) << "an edit pushed " << other << " through the ring";
      pushed = pushed || body.position != old->second.position;
    }
    pushes += pushed ? 1 : 0;
  }

  void advance_both() {
    const double duration = dice_.between(0, dice_.below(10) == 0 ? 1.5 : 0.2);
    const World first = kept_;
    reloaded_.advance(duration);
    kept_.advance_to(first.time() + duration / 3);
    kept_.advance_to(reloaded_.time());
    for (const auto& [id, body] : bodies_in(first)) ASSERT_EQ(is_in_pen(kept_.body(id)), is_in_pen(body)) << id;
    const double before = energy_of(first) + energy_of_laps(first);
    const double work = summarize(kept_).work - summarize(first).work;
    const double scale = std::abs(energy_of(first)) + summarize(first).kinetic_energy;
    ASSERT_LE(energy_of(kept_) + energy_of_laps(kept_), before + work + scale * (is_exact_ ? 1e-11 : 1e-3));
  }

  /// The potential energy that wrapping into the box hides.
  static double energy_of_laps(const World& world) {
    const std::vector<Vec2> unwrapped = world.unwrapped_positions();
    double energy = 0;
    for (std::size_t row = 0; row < unwrapped.size(); ++row) {
      const double mass = world.masses()[row];
      if (mass < kInfinity) energy -= mass * dot(world.settings().gravity, unwrapped[row] - world.positions()[row]);
    }
    return energy;
  }

  Dice dice_;
  bool is_exact_;
  BodyId paddle_ = -1;
  std::set<BodyId> grabbed_;
  World kept_;
  World reloaded_;
};

class TwinWorlds : public testing::TestWithParam<SolverKind> {};

TEST_P(TwinWorlds, KeepOneStateAndTheLawsUnderRandomEdits) {
  const char* asked = std::getenv("CAROM_TEST_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  const int seeds = asked != nullptr ? std::stoi(asked) : 6;
  int refusals = 0;
  int pushes = 0;
  for (int seed = 1; seed <= seeds; ++seed) {
    Twins twins(GetParam(), seed);
    for (int turn = 0; turn < 25; ++turn) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", turn " << turn);
      ASSERT_NO_FATAL_FAILURE(twins.take_a_turn());
    }
    twins.compare_files();
    refusals += twins.refusals;
    pushes += twins.pushes;
  }
  EXPECT_GT(refusals, 3 * seeds);
  EXPECT_GT(pushes, seeds);
}

INSTANTIATE_TEST_SUITE_P(BothSolvers, TwinWorlds, testing::Values(SolverKind::exact, SolverKind::contact),
                         [](const auto& solver) { return std::string(word_of(solver.param)); });

}  // namespace
}  // namespace carom::test
