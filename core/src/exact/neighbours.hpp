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
  /// Finds when each pair of places in `flights` touches, and parts those that do so before `end` from the rest.
  void time(const Model& model, std::span<const Flight> flights, std::span<const Candidate> candidates, double end);

  /// NaN for a pair that is not usual: it has a block, or has just collided, or the second's log may matter.
  [[nodiscard]] double time_of(std::uint32_t index) const { return times_[index]; }
  /// Indices of candidates.
  [[nodiscard]] std::span<const std::uint32_t> hits() { return hits_.items(); }
  [[nodiscard]] std::span<const std::uint32_t> rest() { return rest_.items(); }

 private:
  static constexpr std::size_t kCapacity = 64;
  using Column = std::array<double, kCapacity>;

  template <class Motion>
  void gather(const Model& model, const Motion& motion, const Flight* flights, std::span<const Candidate> candidates);
  void solve(std::size_t count, double* __restrict times) const;

  alignas(64) Column start_{}, apart_x_{}, apart_y_{}, closing_x_{}, closing_y_{}, reach_{}, speeds_squared_{};
  ScratchList<double> times_;
  ScratchList<std::uint32_t> hits_, rest_;
};

}  // namespace carom::exact
