#include "parallel/span_meter.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace carom {

SpanMeter::SpanMeter(int threads, Clock clock) : threads_(threads), clock_(std::move(clock)) {
  std::array<double, 101> costs{};
  since_ = clock_();
  for (double& cost : costs) {
    const double now = clock_();
    cost = now - std::exchange(since_, now);
  }
  std::ranges::sort(costs);
  cost_of_reading_ = costs[costs.size() / 2];
  restart();
  current_meter = this;
}

void SpanMeter::restart() {
  work_ = span_ = 0;
  since_ = clock_();
}

void SpanMeter::lap() {
  const double now = clock_();
  const double elapsed = std::max(now - std::exchange(since_, now) - cost_of_reading_, 0.0);
  work_ += elapsed;
  span_ += elapsed;
}

void SpanMeter::fork(std::size_t count, const std::function<void(std::size_t)>& task) {
  lap();
  const double at_fork = span_;
  double at_join = at_fork;
  for (std::size_t index = 0; index < count; ++index) {
    span_ = at_fork;
    task(index);
    lap();
    at_join = std::max(at_join, span_);
  }
  span_ = at_join;
}

double SpanMeter::parallelism() {
  lap();
  return span_ > 0 ? work_ / span_ : 1;
}

}  // namespace carom
