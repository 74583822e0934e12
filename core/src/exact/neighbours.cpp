// What becomes of a pair cannot be predicted, so no loop here branches on it.
#include "exact/neighbours.hpp"

#include "collision/ball_pair.hpp"

namespace carom::exact {

template <class Motion>
[[gnu::flatten]] void Neighbours::gather(const Model& model, const Motion& motion, const Flight* flights,
                                         std::span<const Candidate> candidates) {
  static constexpr std::array kNanIfUnusual{0.0, std::numeric_limits<double>::quiet_NaN()};
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const Flight& flight = flights[candidates[index].first];
    const Flight& other = flights[candidates[index].second];
    const bool in_the_log = (other.stamp >= 0) & (other.time >= flight.time);
    const bool partners = ((flight.partner ^ other.id) | (other.partner ^ flight.id)) == 0;
    const Shape shape = model.species_of(flight).shape;
    const Shape other_shape = model.species_of(other).shape;
    const bool blocks = (shape != Shape::ball) | (other_shape != Shape::ball);
    const Approach approach = approach_of(model, motion, flight, other, {});
    start_[index] = approach.start + kNanIfUnusual[in_the_log | partners | blocks];
    apart_x_[index] = approach.apart.x;
    apart_y_[index] = approach.apart.y;
    closing_x_[index] = approach.closing.x;
    closing_y_[index] = approach.closing.y;
    reach_[index] = approach.reach;
    speeds_squared_[index] = approach.speeds_squared;
  }
}

// The compiler makes whole vectors of this. The lanes past the end hold old pairs, and are not used.
[[gnu::flatten, gnu::noinline]] void Neighbours::solve(std::size_t count, double* __restrict times) const {
  constexpr std::size_t kLanes = 8;
  for (std::size_t at = 0; at < (count + kLanes - 1) / kLanes * kLanes; ++at) {
    const Approach approach{
        start_[at], {apart_x_[at], apart_y_[at]}, {closing_x_[at], closing_y_[at]}, reach_[at], speeds_squared_[at]};
    times[at] = approach.touch_time();
  }
}

void Neighbours::time(const Model& model, std::span<const Flight> flights, std::span<const Candidate> candidates,
                      double end) {
  double* const times = times_.room_for(candidates.size() + kCapacity);
  for (std::size_t first = 0; first < candidates.size(); first += kCapacity) {
    const std::span<const Candidate> some = candidates.subspan(first, std::min(kCapacity, candidates.size() - first));
    with_motion(model, [&](const auto& motion) { gather(model, motion, flights.data(), some); });
    solve(some.size(), times + first);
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
