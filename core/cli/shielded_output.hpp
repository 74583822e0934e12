// An output that fails must not take the others with it: the run stops in good order, and reports the failure last.
#pragma once

#include <exception>
#include <new>

#include <carom/errors.hpp>

#include "world/run.hpp"

namespace carom::cli {

/// Passes all on to an output until that fails, and keeps the first failure of all that share `failure`. It fails
/// on all ranks at once.
class ShieldedOutput : public Observer {
 public:
  ShieldedOutput(Observer& output, std::exception_ptr& failure, const Ranks& ranks)
      : output_(output), failure_(failure), ranks_(ranks) {}

  [[nodiscard]] double next_sample_time() const override { return failed_ ? kInfinity : output_.next_sample_time(); }
  [[nodiscard]] bool wants_events(const Engine& engine) const override { return output_.wants_events(engine); }
  [[nodiscard]] bool wants_pairs() const override { return output_.wants_pairs(); }
  [[nodiscard]] bool wants_paths(const Engine& engine) const override { return output_.wants_paths(engine); }

  void sample(const Engine& engine) override {
    attempt([&] { output_.sample(engine); });
  }
  void record(const Engine& engine, std::span<const EventRecord> events) override {
    attempt_alone([&] { output_.record(engine, events); });
  }
  void trace(const Engine& engine, std::span<const Waypoint> waypoints) override {
    attempt_alone([&] { output_.trace(engine, waypoints); });
  }
  void after_window(const Engine& engine) override {
    attempt([&] { output_.after_window(engine); });
  }
  void save(RunState& state) override {
    attempt([&] { output_.save(state); });
  }
  void finish(const Engine& engine) override {
    attempt([&] { output_.finish(engine); });
  }

  void attempt(const std::function<void()>& call) {
    if (failed_) return;
    const std::exception_ptr error =
        failure_of([&] { ranks_.together([&] { untold_ ? std::rethrow_exception(untold_) : call(); }); });
    failed_ = static_cast<bool>(error);
    if (!failure_) failure_ = error;
  }

 private:
  static std::exception_ptr failure_of(const std::function<void()>& call) {
    try {
      call();
    } catch (const OutputError&) {
      return std::current_exception();
    } catch (const std::bad_alloc&) {
      return std::make_exception_ptr(OutputError("an output needs more memory than this process may use"));
    }
    return {};
  }

  /// For calls that the ranks do not make in step. The others hear of a failure in the next that they do.
  void attempt_alone(const std::function<void()>& call) {
    if (!failed_ && !untold_) untold_ = failure_of(call);
  }

  Observer& output_;
  std::exception_ptr& failure_;
  const Ranks& ranks_;
  std::exception_ptr untold_;
  bool failed_ = false;
};

}  // namespace carom::cli
