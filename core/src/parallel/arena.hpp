// Which threads parallel work runs on.
#pragma once

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <optional>

namespace carom {

/// A number of threads. A copy has as many of its own.
class Arena {
 public:
  /// 0 stands for core_count().
  explicit Arena(int threads = 0) : arena_(threads == 0 ? tbb::task_arena::automatic : threads) {}

  /// Runs a task, and any parallel work within it, on these threads.
  template <class Task>
  decltype(auto) execute(const Task& task) const {
    return arena_.execute(task);
  }
  [[nodiscard]] int threads() const { return arena_.max_concurrency(); }

 private:
  mutable tbb::task_arena arena_;
};

/// The threads of the caller's arena.
inline int thread_count() { return tbb::this_task_arena::max_concurrency(); }
/// The cores that the process may use.
inline int core_count() { return tbb::info::default_concurrency(); }

/// While it lives, arenas get as many threads as they ask for, even past the number of cores. It holds for
/// the whole process, so it is for programs and not for the library.
class ThreadAllowance {
 public:
  /// 0 leaves one thread for each core.
  explicit ThreadAllowance(int threads) {
    if (threads > 0) control_.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }

 private:
  std::optional<tbb::global_control> control_;
};

}  // namespace carom
