#pragma once

#include <future>

#include "frames/sampler.hpp"
#include "world/run.hpp"

namespace carom::frames {

/// Samples a run at the multiples of an interval, from the engine's time on, and writes each frame on another thread
/// while the run goes on. It holds one frame, so a slow disk holds the run up and costs no memory.
class Recorder : public Observer {
 public:
  Recorder(std::string title, SampleClock clock, std::vector<std::unique_ptr<FrameWriter>> writers);

  [[nodiscard]] double next_sample_time() const override { return clock_.next(); }
  void sample(const Engine& engine) override;
  void after_window(const Engine& engine) override;
  void save(RunState& /*state*/) override { await_writers(); }
  void finish(const Engine& engine) override;

 private:
  void await_writers();

  Sampler sampler_;
  SampleClock clock_;
  std::vector<std::unique_ptr<FrameWriter>> writers_;
  Frame frame_;
  std::future<void> writing_;  ///< Last, so that it ends before what it uses.
};

}  // namespace carom::frames
