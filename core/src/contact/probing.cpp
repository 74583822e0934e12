// What a sub-step does for each body: it ends the last parabola, sets up the probe, and looks whether the body keeps
// to its sweep. Four bodies are taken at a time.
#include <Eigen/Core>
#include <bit>
#include <cstring>

#include "contact/slice.hpp"

namespace carom::contact {
namespace {

constexpr std::uint32_t kAtOnce = 4;
/// Bodies are asked for this far ahead, which is about the wait for memory.
constexpr std::uint32_t kAhead = 32;
using Quad [[gnu::vector_size(32)]] = double;
using Floats [[gnu::vector_size(16)]] = float;
using Four = std::array<SolverBody*, kAtOnce>;

/// A vector of each of four bodies.
struct Quads {
  Quad x, y;

  Quads operator+(const Quads& other) const { return {x + other.x, y + other.y}; }
  Quads operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
  Quads operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
  Quads operator*(const auto& factor) const { return {x * factor, y * factor}; }
};

std::array<Quad, 4> transposed(const std::array<Quad, 4>& rows) {
  const auto halves = [](Quad a, Quad b) {
    return std::array{__builtin_shufflevector(a, b, 0, 1, 4, 5), __builtin_shufflevector(a, b, 2, 3, 6, 7)};
  };
  const auto [even_low, even_high] = halves(rows[0], rows[2]);
  const auto [odd_low, odd_high] = halves(rows[1], rows[3]);
  return {__builtin_shufflevector(even_low, odd_low, 0, 4, 2, 6),
          __builtin_shufflevector(even_low, odd_low, 1, 5, 3, 7),
          __builtin_shufflevector(even_high, odd_high, 0, 4, 2, 6),
          __builtin_shufflevector(even_high, odd_high, 1, 5, 3, 7)};
}

/// A body is three rows of four fields.
std::byte* row_of(SolverBody* body, std::size_t row) {
  static_assert(offsetof(SolverBody, displacement) == sizeof(Quad) &&
                offsetof(SolverBody, inverse_mass) == 2 * sizeof(Quad));
  return &std::as_writable_bytes(std::span(body, 1))[row * sizeof(Quad)];
}

std::array<Quad, 4> fields_of(const Four& bodies, std::size_t row) {
  const auto load = [&](int index) {
    Quad quad;
    std::memcpy(&quad, row_of(bodies[index], row), sizeof quad);
    return quad;
  };
  return transposed({load(0), load(1), load(2), load(3)});
}

std::array<Floats, 4> transposed(const std::array<Floats, 4>& rows) {
  const auto shuffled = [](const std::array<Floats, 4>& in) -> std::array<Floats, 4> {
    return {__builtin_shufflevector(in[0], in[2], 0, 4, 1, 5), __builtin_shufflevector(in[0], in[2], 2, 6, 3, 7),
            __builtin_shufflevector(in[1], in[3], 0, 4, 1, 5), __builtin_shufflevector(in[1], in[3], 2, 6, 3, 7)};
  };
  return shuffled(shuffled(rows));
}

Floats bounded_floats(Quad values, float most) {
  const Floats floats = __builtin_convertvector(values, Floats);
  // Eigen's bounds take one instruction each, and the compiler's two.
  const Eigen::Array4f lanes = Eigen::Array4f(floats[0], floats[1], floats[2], floats[3]).min(most).max(-most);
  return Floats{lanes[0], lanes[1], lanes[2], lanes[3]};
}

/// By the steps that the compiler takes a vector at a time.
Quad widened(const std::int16_t* four) {
  using Shorts [[gnu::vector_size(8)]] = std::int16_t;
  using Ints [[gnu::vector_size(16)]] = std::int32_t;
  Shorts shorts;
  std::memcpy(&shorts, four, sizeof shorts);
  const auto ints = std::bit_cast<Ints>(__builtin_shufflevector(shorts, shorts, 0, 0, 1, 1, 2, 2, 3, 3)) >> 16;
  const Floats floats = __builtin_convertvector(ints, Floats);
  return Quad{floats[0], floats[1], floats[2], floats[3]};
}

Quad larger_square(Quad a, Quad b) { return a * a > b * b ? a * a : b * b; }

struct Motions {
  Quads displacement, velocity, acceleration;
  Quad rim_speed;
};

/// As Slice::move_up(), to the bit, and takes their forces away.
Motions end_parabolas(const Four& bodies, Vec2 gravity, double now) {
  const auto [force_x, force_y, rim_force, time] = fields_of(bodies, 0);
  const auto [x, y, vx, vy] = fields_of(bodies, 1);
  const auto [inverse_x, inverse_y, rim_speed, radius] = fields_of(bodies, 2);
  const Quad age = now - time;
  const Quads velocity{vx, vy};
  const Quads acceleration{inverse_x > 0 ? gravity.x + force_x * inverse_x : 0,
                           inverse_y > 0 ? gravity.y + force_y * inverse_y : 0};
  const Motions after{Quads{x, y} + (velocity + acceleration * (0.5 * age)) * age, velocity + acceleration * age,
                      acceleration, rim_speed + rim_force * (radius > 0 ? 2 * inverse_x : 0) * age};
  const auto rows = transposed({after.displacement.x, after.displacement.y, after.velocity.x, after.velocity.y});
  const Quad no_force{0, 0, 0, now};
#pragma GCC unroll 4
  for (std::uint32_t index = 0; index < kAtOnce; ++index) {
    std::memcpy(row_of(bodies[index], 0), &no_force, sizeof(Quad));
    std::memcpy(row_of(bodies[index], 1), &rows[index], sizeof(Quad));
    bodies[index]->rim_speed = after.rim_speed[index];
  }
  return after;
}

}  // namespace

void Slice::Leashes::reset(std::size_t count) {
  renew_snugly(count + kAtOnce - 1, travel_x, travel_y, room);
  for (std::size_t spare = count; spare < room.size(); ++spare) travel_x[spare] = travel_y[spare] = room[spare] = 0;
}

void Slice::set_leash(std::uint32_t place, const Sweep& sweep) {
  const double per_unit = per_width_ / Leashes::kUnit;
  const Vec2 travel = sweep.velocity * plan_.length * per_unit;
  // Short of the sweep's room by more than its own rounding, and that of the travel to whole units.
  const double room = (Plan::kUsableSkin * sweep.skin - rounding_at(sweep.start, 0)) * per_unit - 2;
  const bool holds = sweep.expiry == plan_.length && room > 0 &&
                     std::max(taxicab_length(travel), room) < std::numeric_limits<std::int16_t>::max();
  leashes_.travel_x[place] = static_cast<std::int16_t>(holds ? travel.x : 0);
  leashes_.travel_y[place] = static_cast<std::int16_t>(holds ? travel.y : 0);
  leashes_.room[place] = static_cast<std::int16_t>(holds ? room : 0);
}

// Whether a body that has this motion now is sure to stay within its sweep, to the end of the sub-step.
bool Slice::is_held_by_leash(std::uint32_t place, const Motion& motion) const {
  const double unit = plan_.width * Leashes::kUnit;
  const double left = substep_end_ - now_;
  const Vec2 travel{leashes_.travel_x[place] * unit, leashes_.travel_y[place] * unit};
  const Vec2 off_line = motion.displacement - plan_.frame_at(now_) - travel * (now_ * per_length_);
  const Vec2 drift = (motion.velocity - plan_.frame_velocity_at(now_)) * left - travel * (left * per_length_);
  const double fall = taxicab_length(motion.acceleration - plan_.frame_acceleration) * left * left / 2;
  return taxicab_length(off_line) + taxicab_length(drift) + fall < leashes_.room[place] * unit;
}

[[gnu::flatten]] void Slice::probe_bodies(Node tile) {
  std::vector<std::uint32_t>& straying = patches_[tile].straying;
  straying.clear();
  const double now = now_;
  const double step = substep_end_ - now;
  const Vec2 gravity = gravity_;
  const Vec2 frame = plan_.frame_at(now);
  const Vec2 frame_velocity = plan_.frame_velocity_at(now);
  const Vec2 frame_acceleration = plan_.frame_acceleration;
  const double unit = plan_.width * Leashes::kUnit;
  const double per_width = per_width_;
  const double per_speed = 1 / speed_unit();
  const double travelled = substep_end_ * per_length_ * unit;
  // A body past these bounds is leaving its sweep, and all its pairs are looked at one by one.
  constexpr float kFurthest = 0x1p20F;
  constexpr float kFastest = 0x1p40F;
  const Run places = tiling_.tile(tile).places;
  SolverBody* const bodies = solver_bodies_.data();
  Probe* const probes = probes_.data();
  const std::array leashes{leashes_.travel_x.data(), leashes_.travel_y.data(), leashes_.room.data()};
  // Where fewer than four are left, the last is taken several times.
  const auto take_four = [&](std::uint32_t first, std::uint32_t count) {
    const auto place_of = [&](std::uint32_t index) { return std::size_t{first} + std::min(index, count - 1); };
    const Motions motions = end_parabolas(
        {bodies + place_of(0), bodies + place_of(1), bodies + place_of(2), bodies + place_of(3)}, gravity, now);
    const Quads moved = motions.displacement - frame;
    const Quads drift = motions.velocity - frame_velocity;
    const Quads middle = (moved + drift * (step / 2)) * per_width;
    const auto rows =
        transposed({bounded_floats(middle.x, kFurthest), bounded_floats(middle.y, kFurthest),
                    bounded_floats(drift.x * per_speed, kFastest), bounded_floats(drift.y * per_speed, kFastest)});
    const Floats rim_speeds = bounded_floats(motions.rim_speed * per_speed, kFastest);
    for (std::uint32_t index = 0; index < count; ++index) {
      std::memcpy(static_cast<void*>(&probes[place_of(index)]), &rows[index], sizeof(Floats));
      probes[place_of(index)].rim_speed = rim_speeds[index];
    }

    const auto leash = [&](int column) { return widened(leashes[column] + first); };
    const Quads coasted = moved + drift * step;
    const Quads fall = (motions.acceleration - frame_acceleration) * (step * step / 2);
    const Quads coasting = coasted + Quads{leash(0), leash(1)} * -travelled;
    const Quads falling = coasting + fall;
    const Quad room = leash(2) * unit;
    const auto is_held = larger_square(coasting.x, falling.x) + larger_square(coasting.y, falling.y) < room * room;
    if ((is_held[0] & is_held[1] & is_held[2] & is_held[3]) != 0) [[likely]]
      return;
    for (std::uint32_t index = 0; index < count; ++index) {
      if (is_held[index] == 0 &&
          may_stray(first + index, {coasted.x[index], coasted.y[index]}, {fall.x[index], fall.y[index]}))
        straying.push_back(first + index);
    }
  };
  std::uint32_t first = places.begin;
  for (; first + kAtOnce <= places.end; first += kAtOnce) {
    if (first + kAhead + kAtOnce <= places.end) {
      prefetch_all(std::span(bodies + first + kAhead, kAtOnce));
      prefetch_all(std::span(probes + first + kAhead, kAtOnce));
    }
    take_four(first, kAtOnce);
  }
  if (first < places.end) take_four(first, places.end - first);
}

// Whether a body may leave its sweep in this sub-step. By its end it will have `coasted` so far in the frame, and its
// last acceleration would add `fall`.
[[gnu::noinline]] bool Slice::may_stray(std::uint32_t place, Vec2 coasted, Vec2 fall) const {
  const Sweep sweep = sweep_of(place);
  const Vec2 coasting = (bodies_[place].position - sweep.at(substep_end_)) + coasted;
  const Vec2 falling = coasting + fall;
  const double room = Plan::kUsableSkin * sweep.skin;
  return std::max(coasting.x * coasting.x, falling.x * falling.x) +
                 std::max(coasting.y * coasting.y, falling.y * falling.y) >
             room * room ||
         sweep.expiry < substep_end_;
}

}  // namespace carom::contact
