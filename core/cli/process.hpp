// Settings of the whole process, which the library leaves to the program that uses it.
#pragma once

#include <tbb/global_control.h>

#include <optional>

namespace carom::cli {

/// While it lives, worlds get as many threads as they ask for, even past the number of cores.
class ThreadAllowance {
 public:
  /// 0 leaves one thread for each core.
  explicit ThreadAllowance(int threads) {
    if (threads > 0) control_.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }

 private:
  std::optional<tbb::global_control> control_;
};

/// From now on, the first SIGINT or SIGTERM is only noted, so that a run can stop in good order. A later one, if it
/// comes two seconds after or more, ends the process at once.
void catch_stop_signals();

/// The signal that asked for a stop, or 0.
int stop_signal();

}  // namespace carom::cli
