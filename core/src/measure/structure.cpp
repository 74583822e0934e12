#include "measure/structure.hpp"

#include <numbers>

#include "measure/totals.hpp"
#include "model/neighbours.hpp"

namespace carom {
namespace {

constexpr std::size_t kBonds = 6;

/// Holds all that are within `range` of this rank's.
BodyTree tree_of_balls(const Engine& engine, double range) {
  return engine.tree_of_bodies([&](const BodyState& body) { return is_ball(engine.model().species[body.species]); },
                               range);
}

/// Calls `count(tally, ball)` for every ball, where `tally(value)` adds a value to the histogram.
template <class Count>
void add_sample(const Engine& engine, Histogram& histogram, const Count& count) {
  const auto bins = static_cast<double>(histogram.bins());
  const double scale = histogram.range > 0 ? bins / histogram.range : 0;
  PerThread<std::vector<std::int64_t>> parts;
  engine.visit_bodies([&](std::span<const BodyState> bodies) {
    std::vector<std::int64_t>& counts = parts.local();
    counts.resize(histogram.counts.size());
    const auto tally = [&](double value) { ++counts[static_cast<std::size_t>(std::min(value * scale, bins))]; };
    for (const BodyState& body : bodies) {
      if (is_ball(engine.model().species[body.species])) count(tally, body);
    }
  });
  const auto add = [](const std::vector<std::int64_t>& counts, std::vector<std::int64_t>& sums) {
    std::ranges::transform(counts, sums, sums.begin(), std::plus{});
  };
  std::vector<std::int64_t> own(histogram.counts.size());
  for (const std::vector<std::int64_t>& counts : parts) add(counts, own);
  for (Message& counts : engine.ranks().share(Message().put(own)))
    add(counts.take_list<std::int64_t>(), histogram.counts);
  ++histogram.samples;
}

void double_range(Histogram& histogram) {
  for (std::size_t bin = 1; bin < histogram.bins(); ++bin) {
    histogram.counts[bin / 2] += std::exchange(histogram.counts[bin], 0);
  }
  histogram.range *= 2;
}

/// The integral, from 0 to r, of the circumference times the area that a box shares with its copy shifted that far in
/// a random direction. It is in proportion to the pairs of random points that are closer than r.
double pair_measure(const Model& model, Vec2 size, double r) {
  const double walls = (model.box.periodic[0] ? 0 : size.y) + (model.box.periodic[1] ? 0 : size.x);
  const double corners = model.box.is_periodic() ? 0 : 1;
  return r * r * (std::numbers::pi * size.x * size.y - 4 * r * walls / 3 + corners * r * r / 2);
}

/// The box that the centres of balls of this radius can reach.
Vec2 reachable_size(const Model& model, double radius) {
  return *model.box.size - Vec2{model.box.periodic[0] ? 0 : 2 * radius, model.box.periodic[1] ? 0 : 2 * radius};
}

Vec2 complex_product(Vec2 a, Vec2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

/// None if it would have to look further than `reach`.
std::optional<Vec2> psi6_of(const Model& model, const BodyTree& tree, const BodyState& ball, std::size_t bonds,
                            double reach) {
  if (bonds == 0) return Vec2{};
  thread_local std::vector<Neighbour> found;
  found.clear();
  for (double range = 3 * model.species[ball.species].radius; found.size() < bonds; range *= 1.5) {
    if (range > reach) return std::nullopt;
    find_neighbours(model, tree, ball, range, found);
  }
  std::ranges::sort(found, {}, [](const Neighbour& one) { return std::pair(dot(one.offset, one.offset), one.id); });
  Vec2 sum;
  for (const Neighbour& neighbour : std::span(found).first(bonds)) {
    if (neighbour.offset == Vec2{}) continue;
    const Vec2 direction = neighbour.offset / length(neighbour.offset);
    const Vec2 cube = complex_product(direction, complex_product(direction, direction));
    sum += complex_product(cube, cube);
  }
  return sum / static_cast<double>(bonds);
}

}  // namespace

BallScales ball_scales(const Engine& engine) {
  const auto [count, radii, squares] =
      sum_over_bodies<3>(engine, [](auto& sums, const Species& species, const BodyState& body) {
        if (!is_ball(species)) return;
        sums[0].add(1);
        sums[1].add(species.radius);
        sums[2].add(dot(body.velocity, body.velocity));
      });
  if (count > 0) return {count, radii / count, std::sqrt(squares / count)};
  if (engine.feed().sources.empty()) return {};
  const RadiusRange coming = engine.feed().sources.front().source.radius;
  return {0, (coming.smallest + coming.largest) / 2, 0};
}

double longest_distance(const Engine& engine) {
  const Vec2 size = reachable_size(engine.model(), ball_scales(engine).mean_radius);
  return std::min(size.x, size.y) / 2;
}

void count_distances(const Engine& engine, Histogram& histogram) {
  const BodyTree tree = tree_of_balls(engine, histogram.range);
  histogram.pairs += pairs_among(ball_scales(engine).count);
  add_sample(engine, histogram, [&](const auto& tally, const BodyState& ball) {
    thread_local std::vector<Neighbour> found;
    find_neighbours(engine.model(), tree, ball, histogram.range, found);
    for (const Neighbour& other : found) {
      if (other.id > ball.id) tally(length(other.offset));
    }
  });
}

std::vector<double> radial_distribution(const Engine& engine, const Histogram& histogram) {
  const Model& model = engine.model();
  const BallScales balls = ball_scales(engine);
  const Vec2 size = reachable_size(model, balls.mean_radius);
  const double area = size.x * size.y;
  std::vector<double> values;
  for (std::size_t bin = 0; bin < histogram.bins(); ++bin) {
    const double ring =
        pair_measure(model, size, histogram.edge(bin + 1)) - pair_measure(model, size, histogram.edge(bin));
    values.push_back(static_cast<double>(histogram.counts[bin]) / (histogram.pairs * ring / area / area));
  }
  return values;
}

void count_speeds(const Engine& engine, Histogram& histogram) {
  const double rms_speed = ball_scales(engine).rms_speed;
  if (histogram.range == 0) histogram.range = 5 * rms_speed;
  while (histogram.range < 4 * rms_speed) double_range(histogram);
  add_sample(engine, histogram, [](const auto& tally, const BodyState& ball) { tally(length(ball.velocity)); });
}

// Ranks look ever further into each other's balls, until every ball has found its neighbours.
BondOrder bond_order(const Engine& engine) {
  constexpr double kFirstReachInRadii = 24;
  const BallScales balls = ball_scales(engine);
  const double count = std::max(balls.count, 1.0);
  const std::size_t bonds = std::min(kBonds, static_cast<std::size_t>(count) - 1);
  for (double reach = engine.ranks().is_alone() ? kInfinity : kFirstReachInRadii * balls.mean_radius;; reach *= 4) {
    const BodyTree tree = tree_of_balls(engine, reach);
    const auto [real, imaginary, moduli, lonely] =
        sum_over_bodies<4>(engine, [&](auto& sums, const Species& species, const BodyState& body) {
          if (!is_ball(species)) return;
          const std::optional<Vec2> psi = psi6_of(engine.model(), tree, body, bonds, reach);
          if (!psi) return sums[3].add(1);
          sums[0].add(psi->x);
          sums[1].add(psi->y);
          sums[2].add(length(*psi));
        });
    if (lonely == 0) return {Vec2{real, imaginary} / count, moduli / count};
  }
}

}  // namespace carom
