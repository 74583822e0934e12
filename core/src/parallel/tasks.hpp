// The two shapes of parallel work that the solvers use, as oneTBB tasks.
#pragma once

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <cstddef>

namespace carom {

template <class First, class Second>
void fork_join(const First& first, const Second& second) {
  tbb::parallel_invoke(first, second);
}

/// Calls `task` with 0 to `count` - 1.
template <class Task>
void for_each_index(std::size_t count, const Task& task) {
  if (count == 1) return task(0);
  tbb::parallel_for(std::size_t{0}, count, task);
}

}  // namespace carom
