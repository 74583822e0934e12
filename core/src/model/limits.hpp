// The limits that docs/limits.md states for a world.
#pragma once

#include <cstdint>

namespace carom {

inline constexpr std::int64_t kMaxBodies = 2'000'000'000;
inline constexpr std::int64_t kMaxWallPoints = 1'000'000;
inline constexpr std::int64_t kMaxNameBytes = 1000;
inline constexpr int kMaxThreads = 1024;
/// At one time. Each is looked at for every tile of the exact solver, and for every body of the contact solver.
inline constexpr std::int64_t kMaxSensors = 10'000;

/// The formulas multiply up to six quantities, and the product must stay within the range of a double.
inline constexpr double kMaxMagnitude = 1e50;
/// For sizes and masses.
inline constexpr double kMinMagnitude = 1e-50;
/// In radii from the origin. There, neighbouring doubles are a sixteenth of a radius apart.
inline constexpr double kMaxDistance = 0x1p48;

/// What a scene may let the contact solver leave at rest, in widths. A blow can make five times as much, and half a
/// width would take a centre through a thin wall. The least costs 14 times the sub-steps of the default.
inline constexpr double kLeastOverlap = 1e-4;
inline constexpr double kMostOverlap = 0.1;

/// What a ball takes at the peak of a run.
inline constexpr std::int64_t kBytesPerBall = 200;

/// The most memory that this process could take: the least of the machine's, its control group's and its own limits.
std::int64_t memory_limit();
/// How much more it could take now.
std::int64_t memory_left();
/// From now on, both leave this process only its share of the machine's memory and of its control group's.
void share_memory_among(int processes);

}  // namespace carom
