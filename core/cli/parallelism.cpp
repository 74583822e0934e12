#include "parallelism.hpp"

#include <ctime>

#include "parallel/span_meter.hpp"
#include "world/run.hpp"

namespace carom::cli {
namespace {

constexpr int kThreadsOfALargeNode = 64;
/// Not measured: the first cuts the tiles anew, and the next still touches their memory for the first time.
constexpr int kSettlingWindows = 2;
constexpr int kFewestWindows = 4;
/// The stretch is cut off at this many times its duration, for a world whose windows have no end of their own.
constexpr double kMostDurations = 16;

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Takes at least this many whole windows, and goes on for at least this long.
void step_on(Engine& engine, int windows, double duration, double longest) {
  const double start = engine.time();
  run_until(engine, start + longest, {}, [&] { return windows-- <= 0 && engine.time() >= start + duration; });
}

}  // namespace

double measure_parallelism(Engine& engine, double duration) {
  SpanMeter meter(kThreadsOfALargeNode, thread_seconds);
  try {
    step_on(engine, kSettlingWindows, 0, kMostDurations * duration);
    meter.restart();
    step_on(engine, kFewestWindows, duration, kMostDurations * duration);
  } catch (const MotionError&) {
    // It lies past the time that was asked for, so it only ends the stretch.
    return meter.parallelism();
  }
  return meter.parallelism();
}

}  // namespace carom::cli
