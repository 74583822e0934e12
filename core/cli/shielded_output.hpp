// An output that fails must not take the others with it: the run stops in good order, and reports the failure last.
#pragma once

#include <exception>
#include <new>

#include <carom/errors.hpp>

#include "world/run.hpp"

namespace carom::cli {

/// Passes all on to an output until that fails, and keeps the first failure of all that share `failure`.
class ShieldedOutput : public Observer {
 public:
  ShieldedOutput(Observer& output, std::exception_ptr& failure) : output_(output), failure_(failure) {}

  [[nodiscard]] double next_sample_time() const override { return failed_ ? kInfinity : output_.next_sample_time(); }
  [[nodiscard]] bool wants_events(const Engine& engine) const override { return output_.wants_events(engine); }
  [[nodiscard]] bool wants_paths(const Engine& engine) const override { return output_.wants_paths(engine); }

  void sample(const Engine& engine) override {
    attempt([&] { output_.sample(engine); });
  }
  void record(const Engine& engine, std::span<const EventRecord> events) override {
    attempt([&] { output_.record(engine, events); });
  }
  void trace(const Engine& engine, std::span<const Waypoint> waypoints) override {
    attempt([&] { output_.trace(engine, waypoints); });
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

  template <class Call>
  void attempt(const Call& call) {
    if (failed_) return;
    try {
      call();
    } catch (const OutputError&) {
      note(std::current_exception());
    } catch (const std::bad_alloc&) {
      note(std::make_exception_ptr(OutputError("an output needs more memory than this process may use")));
    }
  }

 private:
  void note(const std::exception_ptr& error) {
    failed_ = true;
    if (!failure_) failure_ = error;
  }

  Observer& output_;
  std::exception_ptr& failure_;
  bool failed_ = false;
};

}  // namespace carom::cli
