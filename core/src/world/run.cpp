#include "world/run.hpp"

#include "base/stopwatch.hpp"
#include "model/validation.hpp"

namespace carom {
namespace {

/// Passes events and paths on to the observers that want them.
class Reporter {
 public:
  Reporter(const Engine& engine, std::span<Observer* const> observers) : engine_(engine), observers_(observers) {}

  /// For what they want now.
  Sinks sinks() {
    const auto wants_pairs = [this](const Observer* one) { return one->wants_events(engine_) && one->wants_pairs(); };
    return {sink_for<EventRecord, &Observer::wants_events, &Observer::record>(),
            sink_for<Waypoint, &Observer::wants_paths, &Observer::trace>(),
            std::ranges::any_of(observers_, wants_pairs), [this](std::span<const SensorEvent> events) {
              for (Observer* observer : observers_) observer->sense(engine_, events);
            }};
  }
  /// The time that the observers have taken.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  template <class Item, auto kWants, auto kTake>
  std::function<void(std::span<const Item>)> sink_for() {
    const auto wants = [this](const Observer* observer) { return (observer->*kWants)(engine_); };
    if (std::ranges::none_of(observers_, wants)) return {};
    return [this, wants](std::span<const Item> items) {
      const Stopwatch watch;
      for (Observer* observer : observers_) {
        if (wants(observer)) (observer->*kTake)(engine_, items);
      }
      seconds_ += watch.seconds();
    };
  }

  const Engine& engine_;
  std::span<Observer* const> observers_;
  double seconds_ = 0;
};

/// Takes the actions and then the samples that are due, and returns the time of the next of either.
double take_due(Engine& engine, std::span<Action* const> actions, std::span<Observer* const> observers) {
  double next = kInfinity;
  while (engine.next_action_time() <= engine.time()) {
    for (Observer* observer : observers) observer->before_actions(engine);
    engine.act();
    for (Observer* observer : observers) observer->after_actions(engine);
  }
  for (Action* action : actions) {
    while (action->next_time() <= engine.time()) {
      const double due = action->next_time();
      action->act(engine);
      CAROM_ASSERT(action->next_time() > due);
      engine.hand_over();
    }
    next = std::min(next, action->next_time());
  }
  for (Observer* observer : observers) {
    while (observer->next_sample_time() <= engine.time()) observer->sample(engine);
    next = std::min(next, observer->next_sample_time());
  }
  return next;
}

class SinkObserver : public Observer {
 public:
  explicit SinkObserver(const EventSink& sink) : sink_(sink) {}
  [[nodiscard]] bool wants_events(const Engine& /*engine*/) const override { return static_cast<bool>(sink_); }
  void record(const Engine& /*engine*/, std::span<const EventRecord> events) override { sink_(events); }

 private:
  const EventSink& sink_;
};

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
                 const std::function<bool()>& should_stop, std::span<Action* const> actions) {
  validate_time("until", until, engine.time());
  Reporter reporter(engine, observers);
  const auto finish = [&] {
    for (Observer* observer : observers) observer->finish(engine);
  };
  double seconds = 0;
  try {
    double next_due = take_due(engine, actions, observers);
    while (engine.time() < until && !(should_stop && should_stop())) {
      const Stopwatch watch;
      engine.hand_over();
      engine.advance_window(std::min(until, next_due), reporter.sinks());
      seconds += watch.seconds();
      next_due = take_due(engine, actions, observers);
      for (Observer* observer : observers) observer->after_window(engine);
      if (engine.is_at_until_pressure()) break;
    }
  } catch (const MotionError&) {
    finish();
    throw;
  }
  seconds -= reporter.seconds();
  finish();
  return seconds;
}

void Engine::advance_to(double until, const EventSink& sink) {
  SinkObserver observer(sink);
  run_until(*this, until, std::array<Observer*, 1>{&observer});
}

}  // namespace carom
