#include "output/table_defaults.hpp"

#include <fmt/format.h>

#include "measure/structure.hpp"

namespace carom {

double default_sample_interval(double duration, int per_decade) {
  constexpr double kSamples = 200;
  constexpr double kDecades = 1e4;  // The run over the time of its first logarithmic sample.
  return duration / (per_decade == 0 ? kSamples : kDecades);
}

void check_sample_count(std::string_view option, double interval, double duration) {
  constexpr double kMaxSamples = 1e9;
  if (duration <= interval * kMaxSamples) return;
  throw InputError(fmt::format("{} {} would take more than the limit of {:g} samples", option, interval, kMaxSamples));
}

double distance_range(const Engine& engine, std::optional<double> asked, std::string_view dashes) {
  constexpr double kRangeInRadii = 10;
  if (!engine.model().box.size) {
    throw InputError(fmt::format("{}rdf needs a box: open space has no mean density to compare with", dashes));
  }
  const BallScales balls = ball_scales(engine);
  const double longest = longest_distance(engine);
  if ((balls.count < 2 && engine.feed().sources.empty()) || longest <= 0) {
    throw InputError(fmt::format("{}rdf needs at least two balls, with room to move", dashes));
  }
  if (asked > longest) {
    throw InputError(fmt::format("{} {} is past the limit of {}, which is half the way across this box",
                                 dashes.empty() ? "rdf_range" : "--rdf-range", *asked, longest));
  }
  return asked.value_or(std::min(longest, kRangeInRadii * balls.mean_radius));
}

std::array<std::int32_t, 2> default_grid(const Engine& engine, std::string_view dashes) {
  constexpr double kCells = 20;
  const std::optional<Vec2>& size = engine.model().box.size;
  if (!size) throw InputError(fmt::format("{}fields needs a box to lay its grid over: give the world a size", dashes));
  const auto cells_along = [&](double side) {
    return std::max(static_cast<std::int32_t>(std::lround(kCells * side / std::max(size->x, size->y))), 1);
  };
  return {cells_along(size->x), cells_along(size->y)};
}

}  // namespace carom
