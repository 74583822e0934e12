// The vector test that the filters share.
#pragma once

#include <hwy/highway.h>

#include <cstdint>
#include <limits>

namespace carom::lanes {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr hn::CappedTag<float, 16> kTag;
inline constexpr std::uint32_t kCount = hn::MaxLanes(kTag);
using Floats = decltype(hn::Zero(kTag));

inline Floats all(float value) { return hn::Set(kTag, value); }
inline Floats load(const float* first) { return hn::LoadU(kTag, first); }

/// The lowest `count` bits, for a count of up to kCount.
constexpr std::uint32_t first_bits(std::uint32_t count) { return (1U << count) - 1; }

/// A bit for each lane in which (x, y) + s (step_x, step_y) comes within `reach` of the origin for some s from 0 to
/// `duration`. A lane that overflows to NaN passes.
inline std::uint32_t come_within(Floats x, Floats y, Floats step_x, Floats step_y, Floats duration, Floats reach) {
  const Floats tiny = all(std::numeric_limits<float>::min());  // Keeps bodies at relative rest from giving 0 / 0.
  const Floats speed_squared = hn::MulAdd(step_x, step_x, hn::MulAdd(step_y, step_y, tiny));
  const Floats closing = hn::NegMulAdd(x, step_x, hn::Neg(y * step_y));
  const Floats nearest = hn::Min(hn::Max(closing / speed_squared, hn::Zero(kTag)), duration);
  const Floats miss_x = hn::MulAdd(step_x, nearest, x);
  const Floats miss_y = hn::MulAdd(step_y, nearest, y);
  std::uint8_t bytes[8] = {};  // NOLINT(modernize-avoid-c-arrays): Highway may write this many.
  hn::StoreMaskBits(kTag, hn::MulAdd(miss_x, miss_x, miss_y * miss_y) > reach * reach, bytes);
  return ~(bytes[0] | static_cast<std::uint32_t>(bytes[1]) << 8);
}

}  // namespace carom::lanes
