// The usual case of the exact test, a batch at a time: two balls of one tile, on their current flights.
#pragma once

#include <array>

#include "model/model.hpp"
#include "narrowphase/proxies.hpp"
#include "narrowphase/scratch_list.hpp"

namespace carom::exact {

/// Working memory for one thread.
class Neighbours {
 public:
  struct Side {
    std::uint32_t place;
    std::int32_t stamp;
  };
  /// Lower id first.
  using Pair = std::array<Side, 2>;

  /// Finds when each pair of places in `flights` touches, and parts those that do so before `end` from the rest.
  void time(const Model& model, std::span<const Flight> flights, std::span<const Candidate> candidates, double end);

  /// NaN for a pair that is not usual: it has a block, or has just collided, or the second's log may matter.
  [[nodiscard]] double time_of(std::uint32_t index) const { return times_[index]; }
  [[nodiscard]] const Pair& pair(std::uint32_t index) const { return pairs_[index]; }
  /// Indices of candidates.
  [[nodiscard]] std::span<const std::uint32_t> hits() { return hits_.items(); }
  [[nodiscard]] std::span<const std::uint32_t> rest() { return rest_.items(); }

 private:
  static constexpr std::size_t kCapacity = 64;
  template <class Value>
  using Column = std::array<Value, kCapacity>;

  template <class Motion>
  void gather(const Model& model, const Motion& motion, const Flight* flights, std::span<const Candidate> candidates,
              Pair* pairs);
  /// With the growth rate, or with none.
  template <class... Growth>
  void solve(std::size_t count, double* __restrict times, Growth... rate) const;

  alignas(64) Column<Vec2> apart_{}, velocity_{}, other_velocity_{};
  alignas(64) Column<double> start_{}, reach_{};
  Column<std::int64_t> unusual_{};
  ScratchList<double> times_;
  ScratchList<Pair> pairs_;
  ScratchList<std::uint32_t> hits_, rest_;
};

}  // namespace carom::exact
