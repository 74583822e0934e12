// Living with the interpreter: the GIL, Ctrl-C, and threads that are still at work when Python exits.
#pragma once

#include <nanobind/nanobind.h>

#include "base/stopwatch.hpp"
#include "world/run.hpp"

namespace carom::python {

/// Gives up the GIL while it lives. A daemon thread that wants it back after Python has begun to exit sleeps for ever.
class WithoutGil {
 public:
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

  /// Whether any thread is within one. It needs the GIL.
  static bool is_anywhere();

 private:
  PyThreadState* outer_;
};

/// Lets Ctrl-C end an advance between two windows, within a WithoutGil. Taking the GIL can mean a wait, so it does
/// that only now and then.
class SignalPoll : public Observer {
 public:
  void after_window(const Engine& engine) override;

 private:
  Stopwatch watch_;
  double due_ = 0;
};

}  // namespace carom::python
