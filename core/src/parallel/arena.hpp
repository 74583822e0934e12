// Which threads parallel work runs on.
#pragma once

#ifdef CAROM_SERIAL
#include "parallel/serial.hpp"
#else

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <new>

#include "parallel/span_meter.hpp"

namespace carom {

/// As many of the wanted threads as can be started and are of use. 0 wants one for each core that the process may use.
/// It asks the system, and so is defined in system/.
int usable_threads(int wanted);

/// A number of threads. A copy has as many of its own.
class Arena {
 public:
  /// 0 stands for core_count().
  explicit Arena(int threads = 0) : arena_(make_arena(usable_threads(threads))) {}

  /// Runs a task, and any parallel work within it, on these threads.
  template <class Task>
  decltype(auto) execute(const Task& task) const {
    return arena_.execute(task);
  }
  [[nodiscard]] int threads() const { return arena_.max_concurrency(); }
  /// Lets go of the workers until the next task. No task may be running.
  void release() const { arena_.terminate(); }

 private:
  /// oneTBB prints a warning if it is asked for more workers than the process allows, so their places are reserved.
  static tbb::task_arena make_arena(int threads) {
    const auto allowed =
        static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
    return {threads, static_cast<unsigned>(1 + std::max(threads - allowed, 0))};
  }

  mutable tbb::task_arena arena_;
};

/// The processors that the process may be scheduled on, whatever its quota.
inline int hardware_threads() { return tbb::info::default_concurrency(); }
inline std::size_t worker_stack_bytes() {
  return tbb::global_control::active_value(tbb::global_control::thread_stack_size);
}

/// The threads of the caller's arena, or those that a SpanMeter stands for.
inline int thread_count() {
  return current_meter != nullptr ? current_meter->threads() : tbb::this_task_arena::max_concurrency();
}
/// The cores that the process may use.
inline int core_count() { return usable_threads(0); }

/// Ends the workers, so that a forked child can start its own. It does nothing unless every arena has been released,
/// and no other thread that has run a task is alive.
inline void stop_workers() {
  tbb::task_scheduler_handle scheduler{tbb::attach{}};
  tbb::finalize(scheduler, std::nothrow);
}

/// While it lives, arenas get as many threads as they ask for, even past the number of cores. It holds for
/// the whole process, so it is for programs and not for the library.
class ThreadAllowance {
 public:
  /// 0 leaves one thread for each core.
  explicit ThreadAllowance(int threads)
      : control_(tbb::global_control::max_allowed_parallelism, usable_threads(threads)) {}

 private:
  tbb::global_control control_;
};

}  // namespace carom

#endif
