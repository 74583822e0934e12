// What becomes of a pair cannot be predicted, so no loop here branches on it.
#include "exact/neighbours.hpp"

#include "collision/ball_pair.hpp"

namespace carom::exact {

template <class Motion>
[[gnu::flatten, gnu::noinline]] void Neighbours::gather(const Model& model, const Motion& motion, const Flight* flights,
                                                        std::span<const Candidate> candidates, Pair* pairs) {
  const Species* const species = model.species.data();
  const auto radius = model.grows() ? &Species::first_radius : &Species::radius;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const Flight& flight = flights[candidates[index].first];
    const Flight& other = flights[candidates[index].second];
    const double start = std::max(flight.time, other.time);
    const bool in_the_log = (other.stamp >= 0) & (other.time >= flight.time);
    const bool blocks = (species[flight.species].shape != Shape::ball) | (species[other.species].shape != Shape::ball);
    const bool partners = ((flight.partner ^ other.id) | (other.partner ^ flight.id)) == 0;
    const double reach = species[flight.species].*radius + species[other.species].*radius;
    const Vec2 apart = motion.position_at(flight, start) - motion.position_at(other, start);
    const Vec2 velocity = motion.velocity_at(flight, start);
    const Vec2 other_velocity = motion.velocity_at(other, start);
    const auto own = static_cast<std::size_t>(flight.id > other.id);
    pairs[index][own] = {candidates[index].first, flight.stamp};
    pairs[index][1 - own] = {candidates[index].second, other.stamp};
    unusual_[index] = in_the_log | partners | blocks;
    start_[index] = start;
    reach_[index] = reach;
    apart_[index] = apart;
    velocity_[index] = velocity;
    other_velocity_[index] = other_velocity;
  }
}

// The compiler makes whole vectors of this. The lanes past the end hold old pairs, and are not used.
template <class... Growth>
[[gnu::flatten, gnu::noinline]] void Neighbours::solve(std::size_t count, double* __restrict times,
                                                       Growth... rate) const {
  constexpr std::size_t kLanes = 8;
  for (std::size_t at = 0; at < (count + kLanes - 1) / kLanes * kLanes; ++at) {
    const double time = Approach::of(start_[at], {apart_[at].x, apart_[at].y}, {velocity_[at].x, velocity_[at].y},
                                     {other_velocity_[at].x, other_velocity_[at].y}, reach_[at])
                            .touch_time(rate...);
    times[at] = unusual_[at] != 0 ? std::numeric_limits<double>::quiet_NaN() : time;
  }
}

void Neighbours::time(const Model& model, std::span<const Flight> flights, std::span<const Candidate> candidates,
                      double end) {
  double* const times = times_.room_for(candidates.size() + kCapacity);
  Pair* const pairs = pairs_.room_for(candidates.size());
  for (std::size_t first = 0; first < candidates.size(); first += kCapacity) {
    const std::span<const Candidate> some = candidates.subspan(first, std::min(kCapacity, candidates.size() - first));
    with_motion(model, [&](const auto& motion) { gather(model, motion, flights.data(), some, pairs + first); });
    model.grows() ? solve(some.size(), times + first, model.growth_rate) : solve(some.size(), times + first);
  }

  hits_.clear();
  rest_.clear();
  std::uint32_t* const hits = hits_.room_for(candidates.size());
  std::uint32_t* const rest = rest_.room_for(candidates.size());
  std::size_t count = 0;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    hits[count] = rest[index - count] = static_cast<std::uint32_t>(index);
    count += static_cast<std::size_t>(times[index] < end);
  }
  hits_.end_at(hits + count);
  rest_.end_at(rest + (candidates.size() - count));
}

}  // namespace carom::exact
