// `carom bench`: what it measures, and how that is shown.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace carom::cli {

/// What a rank sends and does in a window, on average.
struct WindowTraffic {
  double rounds = 0;
  double messages = 0;
  double bytes = 0;
  double shared_bytes = 0;
  double copies = 0;
  double repairs = 0;
};

struct BenchRow {
  std::int64_t balls = 0;
  int threads = 0;
  double time = 0;     ///< Simulated, while the clock ran.
  double seconds = 0;  ///< Real.
  std::int64_t collisions = 0;
  double speed_up = 1;     ///< Against the first row of the same count.
  double parallelism = 1;  ///< Work over span. It is the same for all rows of a count.
  double bytes_per_ball = 0;
  std::uint64_t state_hash = 0;
  std::optional<WindowTraffic> per_window;  ///< Over ranks, in place of the parallelism.

  [[nodiscard]] double collisions_per_second() const { return static_cast<double>(collisions) / seconds; }
  /// For one unit of simulated time.
  [[nodiscard]] double seconds_per_ball() const { return seconds / (time * static_cast<double>(balls)); }
};

/// Collisions per second against the count, a line for each number of threads, as an SVG file.
std::string plot_bench(const std::string& title, const std::vector<BenchRow>& rows);

}  // namespace carom::cli
