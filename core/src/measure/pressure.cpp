#include "measure/pressure.hpp"

#include <numbers>
#include <numeric>
#include <utility>

#include "measure/totals.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostBlocks = 32;
/// With fewer whole blocks than this, their scatter says too little.
constexpr std::size_t kFewestBlocks = 3;
/// Long enough to forget most of the last block, and to hold a few of the solver's windows.
constexpr double kFreeTimesPerBlock = 3;

/// Roughly the mean time between a body's collisions, by Enskog's theory.
double free_time(const Engine& engine) {
  enum Term { kWidth, kArea, kMoving, kRootSpeed, kTermCount };
  const auto sum = sum_over_bodies<kTermCount>(engine, [](auto& sums, const Species& species, const BodyState& body) {
    sums[kWidth].add(width_of(species));
    if (is_ball(species)) sums[kArea].add(std::numbers::pi * species.radius * species.radius);
    if (body.velocity != Vec2{}) sums[kMoving].add(1);
    sums[kRootSpeed].add(std::sqrt(length(body.velocity)));  // The root keeps one bullet from setting the mean.
  });
  const Vec2 size = *engine.model().box.size;
  const double side = std::min(size.x, size.y);
  const double open = 1 - sum[kArea] / (size.x * size.y);
  const double path = std::min(side, open * open * size.x * size.y / (2 * std::numbers::sqrt2 * sum[kWidth]));
  const double root_speed = sum[kRootSpeed] / std::max(sum[kMoving], 1.0);
  return path / (root_speed * root_speed + std::sqrt(length(engine.model().gravity) * path));
}

/// What each block adds to the variance of their sum. Where neighbours are alike, with a correlation rho that is taken
/// to fall geometrically with distance, that is (1 + rho) / (1 - rho) times its own variance.
double variance_per_block(std::span<const double> integrals) {
  constexpr double kMostCorrelation = 0.9;
  const auto blocks = static_cast<double>(integrals.size());
  const double mean = std::accumulate(integrals.begin(), integrals.end(), 0.0) / blocks;
  double squares = 0;
  double products = 0;
  double last = 0;
  for (const double integral : integrals) {
    const double deviation = integral - mean;
    squares += deviation * deviation;
    products += deviation * std::exchange(last, deviation);
  }
  if (squares == 0) return 0;
  // Deviations from their own mean have a correlation of -1 / blocks by construction.
  const double rho = std::clamp(products / squares + 1 / blocks, 0.0, kMostCorrelation);
  return squares / (blocks - 1) * (1 + rho) / (1 - rho);
}

}  // namespace

PressureReading read_pressure(const Engine& engine) {
  return read_pressure(engine, engine.model().box.is_fully_periodic() ? totals_of(engine) : Totals{});
}

PressureReading read_pressure(const Engine& engine, const Totals& totals) {
  const Model& model = engine.model();
  const Tally& tally = engine.tally();
  const Vec2 size = *model.box.size;
  if (model.box.is_fully_periodic()) {
    const double area = size.x * size.y;
    return {engine.time(), collisional_pressure(model, tally),
            static_cast<double>(totals.balls) * totals.temperature / area, tally.pair_collisions};
  }
  return {engine.time(), collisional_pressure(model, tally), 0, tally.wall_collisions};
}

double pressure_integral(const PressureReading& from, const PressureReading& to) {
  return to.collisional - from.collisional + (from.kinetic + to.kinetic) / 2 * (to.time - from.time);
}

double first_block_length(const Engine& engine) {
  double length = kFreeTimesPerBlock * free_time(engine);
  // What is empty or at rest now may not stay so.
  if (!(length < kInfinity)) length = engine.next_action_time() - engine.time();
  return std::max(length, kRounding * engine.time());
}

double PressureMeter::next_sample_time() const {
  return blocks_.first ? from_ + static_cast<double>(blocks_.integrals.size() + 1) * blocks_.length : from_;
}

void PressureMeter::sample(const Engine& engine) {
  if (!engine.model().box.size) {
    from_ = kInfinity;
    return;
  }
  const PressureReading reading = read_pressure(engine);
  if (blocks_.first) {
    blocks_.integrals.push_back(pressure_integral(blocks_.last, reading));
  } else {
    blocks_.first = reading;
    blocks_.length = first_block_length(engine);
  }
  blocks_.last = reading;
  if (blocks_.integrals.size() < kMostBlocks) return;
  for (std::size_t block = 0; block < kMostBlocks / 2; ++block) {
    blocks_.integrals[block] = blocks_.integrals[2 * block] + blocks_.integrals[2 * block + 1];
  }
  blocks_.integrals.resize(kMostBlocks / 2);
  blocks_.length *= 2;
}

std::optional<PressureEstimate> PressureMeter::estimate(const Engine& engine) const {
  if (!blocks_.first || engine.time() == from_) return std::nullopt;
  const PressureReading now = read_pressure(engine);
  const double duration = now.time - from_;
  const double in_blocks = std::accumulate(blocks_.integrals.begin(), blocks_.integrals.end(), 0.0);
  const double mean = (in_blocks + pressure_integral(blocks_.last, now)) / duration;
  if (blocks_.integrals.size() < kFewestBlocks) {
    // Counting noise: hits come at random, and the mean square of their impulses is 4 / pi of their squared mean.
    const auto hits = static_cast<double>(std::max<std::int64_t>(now.hits - blocks_.first->hits, 1));
    const double collisional = (now.collisional - blocks_.first->collisional) / duration;
    return {{mean, std::abs(collisional) * std::sqrt(4 / std::numbers::pi / hits)}};
  }
  // The variance of an integral grows as its length, which carries it from one block to the whole.
  return {{mean, std::sqrt(variance_per_block(blocks_.integrals) / (blocks_.length * duration))}};
}

}  // namespace carom
