// A few bodies among fixed shapes, and their events one by one.
#pragma once

#include <random>
#include <vector>

#include "collision/events.hpp"
#include "jam/jam.hpp"
#include "model/tolerance.hpp"
#include "support/furniture.hpp"

namespace carom::test {

inline Species ball(double radius = 0.5, double mass = 1) { return {.radius = radius, .mass = mass}; }
inline Species block(Vec2 size, double mass = 1) {
  return {.radius = length(size) / 2, .mass = mass, .shape = Shape::block, .half_size = size / 2};
}
inline Species frame(Vec2 size, double mass = 1) {
  Species species = block(size, mass);
  species.shape = Shape::frame;
  return species;
}
inline Species on_rail(Species species, int axis) {
  species.mobility = on_axis(axis, 1);
  return species;
}
inline Species driven(Species species) {
  species.mass = kInfinity;
  species.mobility = {};
  return species;
}
inline Species lossy(Species species, double restitution, double friction = 0) {
  species.restitution = restitution;
  species.friction = friction;
  return species;
}

/// Seeded numbers that are the same with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}
  double between(double low, double high) {
    return low + (high - low) * 0x1p-53 * static_cast<double>(engine_() >> 11);
  }
  int below(int count) { return static_cast<int>(engine_() % count); }
  Vec2 within(double low, double high) { return {between(low, high), between(low, high)}; }

 private:
  std::mt19937_64 engine_;
};

struct Arena {
  Model model;
  Furniture shapes;
  std::vector<Flight> flights;
  std::vector<double> spins;
  double time = 0;
  int hits = 0;
  int crossings = 0;
  Outcome last;

  void add(const Species& species, Vec2 position, Vec2 velocity = {}) {
    const auto id = static_cast<Party>(flights.size());
    flights.push_back({.position = position,
                       .velocity = scaled(velocity, species.mass == kInfinity ? Vec2{1, 1} : species.mobility),
                       .time = time,
                       .id = id,
                       .species = static_cast<std::uint32_t>(id)});
    model.species.push_back(species);
    spins.push_back(0);
  }
  void add_wall(std::vector<Vec2> points, double thickness = 0) {
    shapes.walls.push_back({std::move(points), thickness});
    furnish();
  }
  void add_peg(Vec2 centre, double radius) {
    shapes.pegs.push_back({centre, radius});
    furnish();
  }
  void add_ring(Vec2 centre, double radius) {
    shapes.rings.push_back({centre, radius});
    furnish();
  }
  void furnish() { model.fixtures = shapes.fixtures(model.box.period()); }

  [[nodiscard]] Vec2 position(int body) const { return model.position_at(flights[body], time); }
  [[nodiscard]] Vec2 velocity(int body) const { return model.velocity_at(flights[body], time); }

  /// Of the bodies that are not driven.
  [[nodiscard]] double energy() const {
    double sum = 0;
    for (const Flight& flight : flights) {
      const Species& species = model.species_of(flight);
      if (species.mass == kInfinity) continue;
      const double rim_speed = spins[flight.id] * species.radius;
      sum += species.mass * (dot(flight.velocity, flight.velocity) / 2 + rim_speed * rim_speed / 4 -
                             dot(model.gravity, flight.position));
    }
    return sum;
  }

  struct Event {
    EventKey key;
    Touch touch = 0;
  };

  [[nodiscard]] Event next_event(double until) const {
    Event next{{until, 0, kNobody, kNobody}};
    const auto consider = [&](const EventKey& key, Touch touch) {
      if (key < next.key) next = {key, touch};
    };
    for (const Flight& high : flights) {
      const FixedImpact fixed = first_fixed_impact(model, high, time, until);
      consider(fixed_key(high, fixed.party, fixed.time), fixed.touch);
      for (const Flight& low : std::span(flights).first(high.id)) {
        const Impact impact = pair_impact(model, low, high);
        consider(pair_key(low, high, impact.time), impact.touch);
      }
    }
    return next;
  }

  /// Takes the next event, if that is before `until` and has a continuation.
  bool step(double until = kInfinity) {
    const auto [key, touch] = next_event(until);
    if (key.time < kInfinity) time = key.time;
    if (key.low == kNobody) return false;
    if (key.low < 0) {
      last = collide(model, flights[key.high], {time, key.low, touch}, &spins[key.high]);
    } else {
      std::array both{spins[key.low], spins[key.high]};
      last = collide(model, flights[key.low], flights[key.high], {time, touch}, &both);
      spins[key.low] = both[0];
      spins[key.high] = both[1];
    }
    ++(model.is_crossing(key.low) ? crossings : hits);
    return last.fault == Fault::none;
  }

  /// Stops early at a fault, or after `most` events.
  Fault run(double until = kInfinity, int most = 100'000) {
    while (most-- > 0 && step(until)) {
    }
    return last.fault;
  }

  [[nodiscard]] std::vector<Party> jam() const {
    return find_jam(model, time, flights, [this](const Bounds& box) {
      std::vector<Flight> near;
      for (const Flight& flight : flights) {
        const Bounds reach = box.grown(half_extent(model.species_of(flight))).grown(model.box.period());
        if (reach.overlaps({position(flight.id), position(flight.id)})) near.push_back(flight);
      }
      return near;
    });
  }
};

}  // namespace carom::test
