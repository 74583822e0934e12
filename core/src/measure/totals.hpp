// Energy, momentum and temperature.
#pragma once

#include "parallel/per_thread.hpp"
#include "world/engine.hpp"

namespace carom {

/// Driven blocks are left out.
struct Totals {
  std::int64_t balls = 0;
  double kinetic_energy = 0;
  double potential_energy = 0;
  Vec2 momentum;
  double temperature = 0;

  [[nodiscard]] double energy() const { return kinetic_energy + potential_energy; }
};

Totals totals_of(const Engine& engine);

/// Gives the bits of totals_of() for one world, again and again. Where few bodies have turned, it reads only those.
class RunningTotals {
 public:
  RunningTotals();
  ~RunningTotals();
  Totals read(const Engine& engine);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// With that of its spin, as a uniform disk.
inline double kinetic_energy_of(const Species& species, const BodyState& body) {
  const double rim_speed = species.radius * body.spin;
  return species.mass * (dot(body.velocity, body.velocity) + rim_speed * rim_speed / 2) / 2;
}

/// Terms are gathered this many at a time, to be summed on whole vectors.
inline constexpr std::size_t kTermsAtOnce = 128;

/// The sums of all threads and ranks.
template <std::size_t N>
std::array<ExactSum, N> add_up(const Ranks& ranks, PerThread<std::array<ExactSum, N>>& parts) {
  std::array<ExactSum, N> sums;
  for (const std::array<ExactSum, N>& part : parts) {
    for (std::size_t index = 0; index < N; ++index) sums[index] += part[index];
  }
  ranks.add_up(sums);
  return sums;
}

/// Calls `add(sums, bodies)` with all bodies, up to kTermsAtOnce at a time.
template <std::size_t N, class Add>
std::array<ExactSum, N> sum_over_runs(const Engine& engine, const Add& add) {
  PerThread<std::array<ExactSum, N>> parts;
  engine.visit_bodies([&](std::span<const BodyState> bodies) {
    for (std::size_t first = 0; first < bodies.size(); first += kTermsAtOnce) {
      add(parts.local(), bodies.subspan(first, std::min(kTermsAtOnce, bodies.size() - first)));
    }
  });
  return add_up(engine.ranks(), parts);
}

/// Calls `add(sums, species, body)` for every body. Each of the N sums is exact, so the order does not matter.
template <std::size_t N, class Add>
std::array<double, N> sum_over_bodies(const Engine& engine, const Add& add) {
  PerThread<std::array<ExactSum, N>> parts;
  engine.visit_bodies([&](std::span<const BodyState> bodies) {
    std::array<ExactSum, N>& sums = parts.local();
    for (const BodyState& body : bodies) add(sums, engine.model().species[body.species], body);
  });
  std::array<double, N> values{};
  std::ranges::transform(add_up(engine.ranks(), parts), values.begin(), &ExactSum::value);
  return values;
}

}  // namespace carom
