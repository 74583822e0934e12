// Carom and its peers on the same scenes, each with its error beside its time.
#include <benchmark/benchmark.h>

#include "base/stopwatch.hpp"
#include "contact/state.hpp"
#include "peers/peer.hpp"
#include "scenes.hpp"

namespace carom::bench {
namespace {

constexpr int kThreads = 2;

struct Trial {
  std::string_view scene;
  int balls;
  double head_start;  ///< Carom runs the scene this far, and every engine goes on from there:
  int warm_up_steps;  ///< first untimed,
  int steps;          ///< and then timed.

  [[nodiscard]] Scene load_scene(double overlap) const {
    std::vector<std::string> overrides{with_count(balls), fmt::format("run.overlap={}", overlap)};
    if (scene != "gas") overrides.push_back(fmt::format("world.size=[{}, 90]", 0.018 * balls));
    Scene loaded = load(scene, overrides, kThreads);
    loaded.engine.advance_to(head_start);
    return loaded;
  }
};

// Each engine drops its own pile, and all of that is timed.
constexpr std::array kTrials{Trial{"gas", 2, 0, 0, 600'000},
                             Trial{"gas", 4, 0, 0, 600'000},
                             Trial{"gas", 16, 0, 0, 60'000},
                             Trial{"gas", 24, 0, 0, 60'000},
                             Trial{"gas", 32, 0, 0, 60'000},
                             Trial{"gas", 48, 0, 0, 60'000},
                             Trial{"gas", 100, 0, 0, 6000},
                             Trial{"gas", 1000, 0, 0, 600},
                             Trial{"gas", 100'000, 2, 5, 20},
                             Trial{"pile", 10'000, 0, 0, 600},
                             Trial{"pile", 100'000, 0, 0, 600},
                             Trial{"pile-stirred", 10'000, 0, 0, 600},
                             Trial{"pile-stirred", 100'000, 0, 0, 600}};

std::vector<Disk> disks_of(const Engine& engine) {
  std::vector<Disk> disks;
  engine.visit_in_id_order([&](std::span<const BodyState> bodies) {
    for (const BodyState& body : bodies) {
      const Species& species = engine.model().species[body.species];
      if (is_ball(species)) disks.push_back({body.position, body.velocity, species.radius, species.mass});
    }
  });
  return disks;
}

double kinetic_energy(const std::vector<Disk>& disks) {
  double energy = 0;
  for (const Disk& disk : disks) energy += 0.5 * disk.mass * dot(disk.velocity, disk.velocity);
  return energy;
}

/// As a share of the smaller diameter.
double worst_overlap(std::vector<Disk> disks) {
  std::ranges::sort(disks, {}, [](const Disk& disk) { return disk.position.x - disk.radius; });
  double worst = 0;
  for (auto one = disks.begin(); one != disks.end(); ++one) {
    for (auto other = one + 1; other != disks.end(); ++other) {
      if (other->position.x - other->radius > one->position.x + one->radius) break;
      const double depth = one->radius + other->radius - length(one->position - other->position);
      worst = std::max(worst, depth / (2 * std::min(one->radius, other->radius)));
    }
  }
  return worst;
}

void run_trial(benchmark::State& state, const Trial& trial, Peer& peer, const std::vector<Disk>& start) {
  peer.advance(trial.warm_up_steps);
  while (state.KeepRunning()) {
    const Stopwatch stopwatch;
    peer.advance(trial.steps);
    state.SetIterationTime(stopwatch.seconds() / trial.steps);
  }
  std::vector<Disk> disks = start;
  peer.read(disks);
  state.counters["overlap"] = worst_overlap(disks);
  if (trial.scene == "gas") {
    state.counters["energy_error"] = kinetic_energy(disks) / kinetic_energy(start) - 1;
  } else {
    state.counters["rms_speed"] = std::sqrt(2 * kinetic_energy(disks) / trial.balls);
  }
}

class Carom : public Peer {
 public:
  explicit Carom(Engine& engine) : engine_(engine), step_(std::lround(engine.time() / kTimeStep)) {}
  void advance(int steps) override { engine_.advance_to(static_cast<double>(step_ += steps) * kTimeStep); }
  void read(std::vector<Disk>& disks) const override { disks = disks_of(engine_); }

 private:
  Engine& engine_;
  std::int64_t step_;
};

void compare(benchmark::State& state, const Trial& trial, PeerMaker make, double overlap) {
  Scene scene = trial.load_scene(overlap);
  const Model& model = scene.engine.model();
  Setup setup{model.box.size.value(),    model.gravity, model.species[0].restitution,
              model.species[0].friction, kThreads,      disks_of(scene.engine)};
  const auto is_block = [&](const BodyState& body) { return !is_ball(model.species[body.species]); };
  for (const BodyState& block : scene.engine.bodies_where(is_block)) {
    setup.paddle = {block.position, block.velocity, model.species[block.species].half_size};
  }
  const std::unique_ptr<Peer> peer = make != nullptr ? make(setup) : std::make_unique<Carom>(scene.engine);
  run_trial(state, trial, *peer, setup.disks);
}

void add_trials(const char* name, PeerMaker make, int most_balls, Scenes scenes, double overlap) {
  for (const Trial& trial : kTrials) {
    const Scenes needed = trial.scene == "gas" ? Scenes::gas : trial.scene == "pile" ? Scenes::pile : Scenes::stirred;
    if (trial.balls > most_balls || needed > scenes) continue;
    if (needed == Scenes::gas && overlap != contact::kDefaultOverlap) continue;
    benchmark::RegisterBenchmark(fmt::format("peers/{}/{}/{}", trial.scene, trial.balls, name).c_str(), compare, trial,
                                 make, overlap)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
}

const bool kAdded = []() noexcept {
  add_trials("carom", nullptr, 100'000, Scenes::stirred, contact::kDefaultOverlap);
  // The overlap that Box2D 3 leaves.
  add_trials("carom_soft", nullptr, 100'000, Scenes::stirred, 0.1);
  return true;
}();

}  // namespace

bool add_peer(const char* name, PeerMaker make, int most_balls, Scenes scenes) noexcept {
  add_trials(name, make, most_balls, scenes, contact::kDefaultOverlap);
  return true;
}

}  // namespace carom::bench
