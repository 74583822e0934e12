// A run: advancing a world while scheduled actions change it, and writers, meters and displays look on.
#pragma once

#include "world/engine.hpp"

namespace carom {

struct RunState;

/// Looks on, and cannot change the result. Every call comes from the thread that runs it.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// The time at which sample() is next due. Each call of sample() must move it on.
  [[nodiscard]] virtual double next_sample_time() const { return kInfinity; }
  virtual void sample(const Engine& /*engine*/) {}

  /// Events cost time to put in order, so record() is called only where this says so. It is asked before
  /// every window, because the solver may change.
  [[nodiscard]] virtual bool wants_events(const Engine& /*engine*/) const { return false; }
  /// Whether it needs the hits between two bodies too, which are most of that cost.
  [[nodiscard]] virtual bool wants_pairs() const { return true; }
  virtual void record(const Engine& /*engine*/, std::span<const EventRecord> /*events*/) {}

  /// Likewise for the paths that bodies take in the contact solver. Each call ends with all bodies at one time.
  [[nodiscard]] virtual bool wants_paths(const Engine& /*engine*/) const { return false; }
  virtual void trace(const Engine& /*engine*/, std::span<const Waypoint> /*waypoints*/) {}

  /// What the sensors have seen in a window, after its events and paths. The balls that they removed are gone.
  virtual void sense(const Engine& /*engine*/, std::span<const SensorEvent> /*events*/) {}
  /// Around each Engine::act().
  virtual void before_actions(const Engine& /*engine*/) {}
  virtual void after_actions(const Engine& /*engine*/) {}

  /// For what goes by real time. Windows fall differently on different machines.
  virtual void after_window(const Engine& /*engine*/) {}

  /// A checkpoint is being written: add what has been gathered, and flush any file.
  virtual void save(RunState& /*state*/) {}

  /// The run is over: at its end, on a request to stop, or where the motion has no continuation.
  virtual void finish(const Engine& /*engine*/) {}
};

/// Changes the world at times of its own, where windows then end. At one time, actions come in the order of their list,
/// and before any sample.
class Action {
 public:
  virtual ~Action() = default;

  /// The time at which act() is next due. Each call of act() must move it on.
  [[nodiscard]] virtual double next_time() const = 0;
  virtual void act(Engine& engine) = 0;
};

/// An origin, and after it the multiples of an interval, or the interval times the powers of a root of ten.
struct Spacing {
  double interval = 0;
  int per_decade = 0;  ///< 0 for even spacing.
  double origin = 0;
};

/// The times of a spacing from `from` to `until`.
class SampleClock {
 public:
  /// An interval of 0 gives the one time `until`.
  SampleClock(const Spacing& spacing, double from, double until);

  /// Infinite after the last. A multiple that only rounding keeps from `until` is `until`.
  [[nodiscard]] double next() const;
  void tick() { ++count_; }
  /// Which multiple next() is.
  [[nodiscard]] std::int64_t count() const { return count_; }
  /// How many evenly spaced times are still to come.
  [[nodiscard]] std::int64_t remaining() const;

 private:
  [[nodiscard]] double time_of(std::int64_t count) const;

  Spacing spacing_;
  double until_;
  std::int64_t count_ = 0;
};

/// Advances to `until`, or less far if `should_stop` says so after a window, and then finishes the observers, also
/// before it throws MotionError. Returns the seconds spent in stepping.
double run_until(Engine& engine, double until, std::span<Observer* const> observers = {},
                 const std::function<bool()>& should_stop = {}, std::span<Action* const> actions = {});

}  // namespace carom
