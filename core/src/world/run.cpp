#include "world/run.hpp"

#include "base/stopwatch.hpp"
#include "model/validation.hpp"

namespace carom {
namespace {

/// Takes the samples that are due, and returns the time of the next.
double take_samples(const Engine& engine, std::span<Observer* const> observers) {
  double next = kInfinity;
  for (Observer* observer : observers) {
    while (observer->next_sample_time() <= engine.time()) observer->sample(engine);
    next = std::min(next, observer->next_sample_time());
  }
  return next;
}

/// Passes events or paths on to the observers that want them, and takes the time that they need off `stepping`.
template <class Item>
std::function<void(std::span<const Item>)> sink_for(const Engine& engine, std::span<Observer* const> observers,
                                                    double& stepping, bool (Observer::*wants)() const,
                                                    void (Observer::*take)(const Engine&, std::span<const Item>)) {
  if (std::ranges::none_of(observers, wants)) return {};
  return [&engine, observers, &stepping, wants, take](std::span<const Item> items) {
    const Stopwatch watch;
    for (Observer* observer : observers) {
      if ((observer->*wants)()) (observer->*take)(engine, items);
    }
    stepping -= watch.seconds();
  };
}

}  // namespace

SampleClock::SampleClock(const Spacing& spacing, double from, double until) : spacing_(spacing), until_(until) {
  if (spacing.interval == 0) return;
  const double earliest = from * (1 - kRounding);
  if (spacing.per_decade == 0) {
    count_ = static_cast<std::int64_t>(std::max(earliest - spacing.origin, 0.0) / spacing.interval);
  }
  while (time_of(count_) < earliest) ++count_;
}

double SampleClock::time_of(std::int64_t count) const {
  const auto steps = static_cast<double>(count);
  const bool even = spacing_.per_decade == 0 || count == 0;
  return spacing_.origin + spacing_.interval * (even ? steps : std::pow(10.0, (steps - 1) / spacing_.per_decade));
}

double SampleClock::next() const {
  if (spacing_.interval == 0) return count_ == 0 && spacing_.origin <= until_ ? until_ : kInfinity;
  const double time = time_of(count_);
  if (std::abs(time - until_) <= kRounding * until_) return until_;
  return time < until_ ? time : kInfinity;
}

std::int64_t SampleClock::remaining() const {
  const double intervals = spacing_.interval == 0 ? 0 : (until_ - spacing_.origin) / spacing_.interval;
  return static_cast<std::int64_t>(intervals * (1 + kRounding)) + 1 - count_;
}

double run_until(Engine& engine, double until, std::span<Observer* const> observers,
                 const std::function<bool()>& should_stop) {
  validate_time("until", until, engine.time());
  double stepping = 0;
  const EventSink sink = sink_for(engine, observers, stepping, &Observer::wants_events, &Observer::record);
  const contact::PathSink paths = sink_for(engine, observers, stepping, &Observer::wants_paths, &Observer::trace);
  const auto finish = [&] {
    for (Observer* observer : observers) observer->finish(engine);
  };
  try {
    double next_sample = take_samples(engine, observers);
    while (engine.time() < until && !(should_stop && should_stop())) {
      const Stopwatch watch;
      engine.advance_window(std::min(until, next_sample), sink, paths);
      stepping += watch.seconds();
      next_sample = take_samples(engine, observers);
      for (Observer* observer : observers) observer->after_window(engine);
    }
  } catch (const MotionError&) {
    finish();
    throw;
  }
  engine.report_unfinished(sink, paths);
  finish();
  return stepping;
}

}  // namespace carom
