// The defaults and the limits of the tables, for the command and the library alike. `dashes` is what messages put
// before the name of an option.
#pragma once

#include "world/engine.hpp"

namespace carom {

inline constexpr std::int64_t kDefaultBins = 200;
inline constexpr std::int64_t kMaxBins = 1'000'000;
inline constexpr std::int64_t kMaxCells = 1'000'000;
inline constexpr std::int64_t kMaxSamplesPerDecade = 10'000;

double default_sample_interval(double duration, int per_decade);

/// Throws InputError if that would be too many samples.
void check_sample_count(std::string_view option, double interval, double duration);

/// The range of g(r): `asked`, or else the default. Throws InputError if the world has no g(r) that far.
double distance_range(const Engine& engine, std::optional<double> asked, std::string_view dashes);

/// Columns and rows for the fields. Throws InputError in open space.
std::array<std::int32_t, 2> default_grid(const Engine& engine, std::string_view dashes);

}  // namespace carom
