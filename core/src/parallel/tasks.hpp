// The two shapes of parallel work that the solvers use, as oneTBB tasks.
#pragma once

#ifndef CAROM_SERIAL
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#endif

#include <cstddef>

#include "parallel/profile.hpp"
#include "parallel/span_meter.hpp"

#ifdef __SANITIZE_THREAD__
#include <future>
#endif

namespace carom {

namespace scheduler {

#if defined(CAROM_SERIAL)

template <class First, class Second>
void both(const First& first, const Second& second) {
  first();
  second();
}

template <class Task>
void ranges(std::size_t count, const Task& task) {
  task(0, count);
}

#elif !defined(__SANITIZE_THREAD__)

template <class First, class Second>
void both(const First& first, const Second& second) {
  tbb::parallel_invoke(first, second);
}

template <class Task>
void ranges(std::size_t count, const Task& task) {
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count), [&](auto range) { task(range.begin(), range.end()); });
}

#else

// The thread sanitizer cannot see how a oneTBB that was built without it orders tasks, and would call each one a race.
// Plain threads show it the same forks and joins, with every pair of branches on different threads.
// They live until the outermost join, or a later one could get the same id, and with it the same working memory.
inline thread_local std::shared_future<void> outermost_join;

template <class First, class Second>
void both(const First& first, const Second& second) {
  std::promise<void> joined;
  const bool outermost = !outermost_join.valid();
  if (outermost) outermost_join = joined.get_future();
  std::packaged_task<void()> task(first);
  std::future<void> done = task.get_future();
  std::thread([task = std::move(task), join = outermost_join]() mutable {
    outermost_join = join;
    task();
    join.wait();
  }).detach();
  second();
  done.get();
  if (outermost) outermost_join = {};
}

template <class Task>
void ranges(std::size_t count, const Task& task) {
  const auto every_other = [&](std::size_t first) {
    for (std::size_t index = first; index < count; index += 2) task(index, index + 1);
  };
  both([&] { every_other(0); }, [&] { every_other(1); });
}

#endif

}  // namespace scheduler

template <class First, class Second>
void fork_join(const First& first, const Second& second) {
  if (current_meter != nullptr) [[unlikely]]
    return current_meter->fork(2, [&](std::size_t index) { index == 0 ? first() : second(); });
  const TaskGroupProfile group;
  scheduler::both([&] { group.run(first, false); }, [&] { group.run(second, false); });
}

/// Calls `task` with 0 to `count` - 1.
template <class Task>
void for_each_index(std::size_t count, const Task& task) {
  if (count == 1) return task(0);
  if (current_meter != nullptr) [[unlikely]]
    return current_meter->fork(count, std::cref(task));
  const TaskGroupProfile group;
  scheduler::ranges(count, [&](std::size_t begin, std::size_t end) {
    group.run(
        [&] {
          for (std::size_t index = begin; index < end; ++index) task(index);
        },
        true);
  });
}

}  // namespace carom
