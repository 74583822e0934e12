// The vector tests that the filters share.
#pragma once

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "broadphase/grid.hpp"
#include "narrowphase/proxies.hpp"

namespace carom::lanes {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr hn::CappedTag<float, 16> kTag;
using IntTag = hn::CappedTag<std::int32_t, 16>;
inline constexpr IntTag kIntTag;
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
inline Ints gather(const std::uint32_t* table, Ints index) {
  return hn::GatherIndex(kIntTag, reinterpret_cast<const std::int32_t*>(table), index);
}
// NOLINTEND(*-reinterpret-cast)
/// `first` and the numbers after it. Highway would set each lane by itself.
inline Ints counting_from(std::int32_t first) { return hn::Iota(kIntTag, 0) + all(first); }
inline float greatest(Floats values) { return hn::GetLane(hn::MaxOfLanes(kTag, values)); }
inline std::int32_t greatest(Ints values) { return hn::GetLane(hn::MaxOfLanes(kIntTag, values)); }
inline std::int32_t least(Ints values) { return hn::GetLane(hn::MinOfLanes(kIntTag, values)); }

/// The lowest `count` bits, for a count of up to kCount.
constexpr std::uint32_t first_bits(std::uint32_t count) { return (1U << count) - 1; }

// For WebAssembly, Highway 1.0.3 shuffles bytes, and gathers the bits of a mask, a lane at a time. So this function,
// bits_of() and Packer name its instructions themselves.

/// 1 shifted left by a count from 0 to 30. Only the bits up to that of kCount can be relied on.
inline Ints bit_at(Ints count) {
#if HWY_TARGET == HWY_WASM
  // It has no shift by lane. A byte whose index is past the table becomes 0.
  return {wasm_i8x16_swizzle(wasm_u64x2_const(0x8040201008040201, 0), (count | all(~0xff)).raw)};
#else
  return all(1) << count;
#endif
}

inline Ints first_bits(Ints count) { return bit_at(count) - all(1); }

/// Grid::Layout::index_of(), for a vector of coordinates.
inline Ints cell_index(Floats coordinate, float origin, float cells_per_unit, float last) {
  const Floats cells = (coordinate - all(origin)) * all(cells_per_unit);
  return hn::ConvertTo(kIntTag, hn::Min(hn::Max(cells, all(0.0F)), all(last)));
}
inline Ints row_of(const Grid::Layout& layout, Floats y) {
  return cell_index(y, layout.bottom, layout.rows_per_unit, layout.last_row);
}
inline Ints column_of(const Grid::Layout& layout, Floats x) {
  return cell_index(x, layout.left, layout.columns_per_unit, layout.last_column);
}

/// A bit for each lane that is set.
inline std::uint32_t bits_of(Mask mask) {
#if HWY_TARGET == HWY_WASM
  return wasm_i32x4_bitmask(mask.raw);
#else
  std::array<std::uint8_t, 8> bytes;  // Highway may write this many. Zeroing them first would stall every loop.
  hn::StoreMaskBits(kTag, mask, bytes.data());
  std::conditional_t<(kCount > 8), std::uint16_t, std::uint8_t> bits = 0;
  std::memcpy(&bits, bytes.data(), sizeof(bits));
  return bits;
#endif
}

/// Moves the lanes that a mask selects to the front of a vector, in order.
class Packer {
 public:
  template <class AnyMask>
  explicit Packer(AnyMask selected)
      : selected_(hn::RebindMask(kIntTag, selected)), bits_(bits_of(hn::RebindMask(kTag, selected))) {}

  [[nodiscard]] std::uint32_t count() const { return std::popcount(bits_); }
  [[nodiscard]] Ints operator()(Ints values) const {
    if constexpr (kCount > kTableLanes) return hn::Compress(values, selected_);
    const hn::Rebind<std::uint8_t, IntTag> bytes;
    const Ints order = hn::PromoteTo(kIntTag, hn::LoadU(bytes, kOrders[bits_].data()));
#if HWY_TARGET == HWY_WASM
    return {wasm_i8x16_swizzle(values.raw, (order * all(0x04040404) + all(0x03020100)).raw)};  // Four bytes a lane.
#else
    return hn::TableLookupLanes(values, hn::IndicesFromVec(kIntTag, order));
#endif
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

  /// As seen from `other`, which shrinks to a point.
  [[nodiscard]] Disks relative_to(const Disks& other) const {
    return {x - other.x, y - other.y, step_x - other.step_x, step_y - other.step_y, radius + other.radius};
  }
};

/// When the disks of `relative` would be nearest to the origin, if they went on for ever.
inline Floats time_nearest(const Disks& relative) {
  const auto& [x, y, step_x, step_y, reach] = relative;
  const Floats tiny = all(-std::numeric_limits<float>::min());  // Keeps bodies at relative rest from giving 0 / 0.
  const Floats minus_speed_squared = hn::NegMulAdd(step_x, step_x, hn::NegMulAdd(step_y, step_y, tiny));
  return hn::MulAdd(x, step_x, y * step_y) / minus_speed_squared;
}

/// A test that has been begun.
struct Passing {
  Disks relative;
  Floats nearest;

  /// From time `from` until `until`.
  Passing(const Disks& disks, Floats from, Floats until)
      : relative(disks), nearest(hn::Min(hn::Max(time_nearest(disks), from), until)) {}

  /// A bit for each lane that stays off the origin. A lane that overflows to NaN gets none.
  [[nodiscard]] std::uint32_t misses() const {
    const Floats miss_x = hn::MulAdd(relative.step_x, nearest, relative.x);
    const Floats miss_y = hn::MulAdd(relative.step_y, nearest, relative.y);
    return bits_of(hn::MulAdd(miss_x, miss_x, miss_y * miss_y) > relative.radius * relative.radius);
  }
};

/// Clears from each of `bits` the lanes that miss in `begin_test(index)`. Each test is finished only once the next
/// has been begun, so that the processor does not fill up with work that waits for a division.
template <class BeginTest>
void clear_misses(std::span<std::uint32_t> bits, BeginTest begin_test) {
  if (bits.empty()) return;
  Passing last = begin_test(0);
  for (std::size_t index = 1; index < bits.size(); ++index) {
    const Passing next = begin_test(index);
    bits[index - 1] &= ~last.misses();
    last = next;
  }
  bits.back() &= ~last.misses();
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

  /// The disks from `first`, grown to hold every course that they have had since time `start`.
  [[nodiscard]] Disks since(Floats start, std::size_t first) const {
    Disks disks = from(first);
    const Floats history = hn::Max(load(born_ + first) - start, hn::Zero(kTag));
    disks.radius = hn::MulAdd(load(swerve_ + first), history, disks.radius);
    return disks;
  }
  [[nodiscard]] Floats all_born(std::size_t place) const { return all(born_[place]); }

 private:
  const float *x_, *y_, *step_x_, *step_y_, *radius_, *born_, *swerve_;
};

}  // namespace carom::lanes
