// The vector tests that the filters share.
#pragma once

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

#include "narrowphase/proxies.hpp"

namespace carom::lanes {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr hn::CappedTag<float, 16> kTag;
inline constexpr hn::CappedTag<std::int32_t, 16> kIntTag;
inline constexpr std::uint32_t kCount = hn::MaxLanes(kTag);
using Floats = decltype(hn::Zero(kTag));
using Ints = decltype(hn::Zero(kIntTag));
using Mask = decltype(hn::FirstN(kTag, 0));

inline Floats all(float value) { return hn::Set(kTag, value); }
inline Ints all(std::int32_t value) { return hn::Set(kIntTag, value); }
inline Floats load(const float* first) { return hn::LoadU(kTag, first); }
inline Ints load(const std::int32_t* first) { return hn::LoadU(kIntTag, first); }
inline void store(Floats values, float* first) { hn::StoreU(values, kTag, first); }
inline void store(Ints values, std::int32_t* first) { hn::StoreU(values, kIntTag, first); }
// Places and masks are below 2^31, and so the same with a sign as without.
// NOLINTBEGIN(*-reinterpret-cast)
inline Ints load(const std::uint32_t* first) { return load(reinterpret_cast<const std::int32_t*>(first)); }
inline void store(Ints values, std::uint32_t* first) { store(values, reinterpret_cast<std::int32_t*>(first)); }
// NOLINTEND(*-reinterpret-cast)
inline float greatest(Floats values) { return hn::GetLane(hn::MaxOfLanes(kTag, values)); }

/// The lowest `count` bits, for a count of up to kCount.
constexpr std::uint32_t first_bits(std::uint32_t count) { return (1U << count) - 1; }

/// A bit for each lane that is set.
inline std::uint32_t bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes;  // Highway may write this many. Zeroing them first would stall every loop.
  hn::StoreMaskBits(kTag, mask, bytes.data());
  return kCount > 8 ? bytes[0] | bytes[1] << 8U : bytes[0];
}

/// Moves the lanes that a mask selects to the front of a vector, in order.
class Packer {
 public:
  template <class AnyMask>
  explicit Packer(AnyMask selected) : selected_(hn::RebindMask(kIntTag, selected)), bits_(bits_of(hn::RebindMask(kTag, selected))) {}

  [[nodiscard]] std::uint32_t count() const { return std::popcount(bits_); }
  [[nodiscard]] Ints operator()(Ints values) const {
    if constexpr (kCount > kTableLanes) return hn::Compress(values, selected_);
    const hn::Rebind<std::uint8_t, decltype(hn::CappedTag<std::int32_t, 16>())> bytes;
    const Ints order = hn::PromoteTo(kIntTag, hn::LoadU(bytes, kOrders[bits_].data()));
    return hn::TableLookupLanes(values, hn::IndicesFromVec(kIntTag, order));
  }

 private:
  // Short of AVX-512, Highway 1.0.3 has a table too, but copies all of it to the stack at every call.
  static constexpr std::uint32_t kTableLanes = 8;
  static constexpr auto kOrders = [] {
    std::array<std::array<std::uint8_t, kTableLanes>, 1U << kTableLanes> orders{};
    for (std::uint32_t bits = 0; bits < orders.size(); ++bits) {
      for (std::uint32_t lane = 0, count = 0; lane < kTableLanes; ++lane) {
        if ((bits >> lane & 1U) != 0) orders[bits][count++] = static_cast<std::uint8_t>(lane);
      }
    }
    return orders;
  }();

  decltype(hn::FirstN(kIntTag, 0)) selected_;
  std::uint32_t bits_;
};

/// Calls `visit` with the number of each bit that is set.
template <class Visit>
void for_each_bit(std::uint32_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
}

/// A moving disk in each lane.
struct Disks {
  Floats x, y, step_x, step_y, radius;
};

/// A bit for each lane in which `relative` stays off the origin from time 0 to `duration`. A lane that overflows to
/// NaN gets none.
inline std::uint32_t misses(const Disks& relative, Floats duration) {
  const auto& [x, y, step_x, step_y, reach] = relative;
  const Floats tiny = all(-std::numeric_limits<float>::min());  // Keeps bodies at relative rest from giving 0 / 0.
  const Floats minus_speed_squared = hn::NegMulAdd(step_x, step_x, hn::NegMulAdd(step_y, step_y, tiny));
  const Floats parting = hn::MulAdd(x, step_x, y * step_y);
  const Floats nearest = hn::Min(hn::Max(parting / minus_speed_squared, hn::Zero(kTag)), duration);
  const Floats miss_x = hn::MulAdd(step_x, nearest, x);
  const Floats miss_y = hn::MulAdd(step_y, nearest, y);
  return bits_of(hn::MulAdd(miss_x, miss_x, miss_y * miss_y) > reach * reach);
}

/// The columns of a Proxies, where the compiler can keep them in registers.
class Columns {
 public:
  explicit Columns(const Proxies& proxies)
      : x_(proxies.x.data()),
        y_(proxies.y.data()),
        step_x_(proxies.step_x.data()),
        step_y_(proxies.step_y.data()),
        radius_(proxies.radius.data()),
        born_(proxies.born.data()),
        swerve_(proxies.swerve.data()) {}

  [[nodiscard]] Disks from(std::size_t first) const {
    return {load(x_ + first), load(y_ + first), load(step_x_ + first), load(step_y_ + first), load(radius_ + first)};
  }
  [[nodiscard]] Disks all_of(std::size_t place) const {
    return {all(x_[place]), all(y_[place]), all(step_x_[place]), all(step_y_[place]), all(radius_[place])};
  }

  /// A bit for each of the places from `first` that misses `query`, which is given at time `start`, for `duration`,
  /// on every course that it has had.
  [[nodiscard]] std::uint32_t misses_query(std::size_t first, const Disks& query, Floats start, Floats duration) const {
    const Disks other = from(first);
    const Floats history = hn::Max(load(born_ + first) - start, hn::Zero(kTag));
    return misses(
        {hn::MulAdd(other.step_x, start, other.x) - query.x, hn::MulAdd(other.step_y, start, other.y) - query.y,
         other.step_x - query.step_x, other.step_y - query.step_y,
         hn::MulAdd(load(swerve_ + first), history, other.radius + query.radius)},
        duration);
  }

 private:
  const float *x_, *y_, *step_x_, *step_y_, *radius_, *born_, *swerve_;
};

}  // namespace carom::lanes
