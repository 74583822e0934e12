// How many threads a computation could keep busy, measured on one.
#pragma once

#include <cstddef>
#include <functional>

namespace carom {

class SpanMeter;

/// The meter that runs this thread's tasks, if any.
inline thread_local constinit SpanMeter* current_meter = nullptr;  // NOLINT(*-non-const-global-variables)

/// While it lives, the tasks that its thread starts through parallel/tasks.hpp run in turn on that thread, and are
/// timed. The *work* is all the time taken. The *span* is that of the longest chain: every serial stretch, and the
/// longest branch of every fork. No number of threads can be faster than one by more than work over span.
class SpanMeter {
 public:
  /// In seconds. A thread's processor time leaves out whatever else the machine does.
  using Clock = std::function<double()>;

  /// thread_count() returns `threads` meanwhile, so that work is divided as for that many.
  SpanMeter(int threads, Clock clock);
  SpanMeter(const SpanMeter&) = delete;
  SpanMeter& operator=(const SpanMeter&) = delete;
  ~SpanMeter() { current_meter = before_; }

  /// Runs tasks 0 to `count` - 1 as the branches of one fork.
  void fork(std::size_t count, const std::function<void(std::size_t)>& task);

  /// Forgets all that has been timed.
  void restart();
  /// Work over span so far.
  [[nodiscard]] double parallelism();
  [[nodiscard]] int threads() const { return threads_; }

 private:
  /// Books the time since the last call to the work and to the present chain.
  void lap();

  int threads_;
  Clock clock_;
  SpanMeter* before_ = current_meter;
  double cost_of_reading_ = 0;  ///< The clock's own. Left in, it would pass for work in every empty task.
  double since_ = 0;
  double work_ = 0;
  double span_ = 0;
};

}  // namespace carom
