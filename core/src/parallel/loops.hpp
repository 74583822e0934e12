// Loops with little work for each of very many indices, which are dealt out to tasks in runs.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <numeric>
#include <vector>

#include "parallel/tasks.hpp"

namespace carom {

inline constexpr std::int64_t kIndicesPerRun = 1024;

constexpr std::size_t run_count(std::int64_t count) { return (count + kIndicesPerRun - 1) / kIndicesPerRun; }

/// Calls `body` with 0 to `count` - 1. Those of one run come in order, on one thread.
template <class Body>
void for_each_in_runs(std::int64_t count, const Body& body) {
  for_each_index(run_count(count), [&](std::size_t run) {
    const std::int64_t first = static_cast<std::int64_t>(run) * kIndicesPerRun;
    for (std::int64_t index = first; index < std::min(count, first + kIndicesPerRun); ++index) body(index);
  });
}

/// The least index for which `holds` is true, or `count`.
template <class Predicate>
std::int64_t first_index_where(std::int64_t count, const Predicate& holds) {
  std::atomic<std::int64_t> first = count;
  for_each_in_runs(count, [&](std::int64_t index) {
    std::int64_t known = first.load(std::memory_order_relaxed);
    if (index > known || !holds(index)) return;
    while (index < known && !first.compare_exchange_weak(known, index)) {
    }
  });
  return first;
}

/// The sum of `term` over each run of the indices.
template <class Term>
auto sums_of_runs(std::int64_t count, const Term& term) {
  using Sum = decltype(term(count));
  std::vector<Sum> sums(run_count(count));
  for_each_in_runs(count, [&](std::int64_t index) {
    Sum& sum = sums[index / kIndicesPerRun];
    sum = sum + term(index);
  });
  return sums;
}

/// The sum over all of them, in an order that the count alone decides.
template <class Term>
auto sum_over_indices(std::int64_t count, const Term& term) {
  const std::vector sums = sums_of_runs(count, term);
  return std::accumulate(sums.begin(), sums.end(), decltype(term(count)){});
}

}  // namespace carom
