#pragma once

#include <future>

#include "frames/sampler.hpp"
#include "measure/displacement.hpp"
#include "world/run.hpp"

namespace carom::frames {

/// Samples a run at the multiples of an interval, from the engine's time on, and writes each frame on another thread
/// while the run goes on. It holds one frame, so a slow disk holds the run up and costs no memory.
/// Ranks must pass their rows to the leader, and so write before they go on.
class Recorder : public Observer {
 public:
  /// Frames get images if there are `laps` to count them with.
  Recorder(std::string title, SampleClock clock, std::vector<std::unique_ptr<FrameWriter>> writers,
           std::optional<Displacements> laps = {}, bool with_chains = false);

  [[nodiscard]] double next_sample_time() const override { return clock_.next(); }
  void sample(const Engine& engine) override;
  [[nodiscard]] bool wants_events(const Engine& engine) const override {
    return laps_ && Displacements::needs_events(engine);
  }
  [[nodiscard]] bool wants_pairs() const override { return false; }
  void record(const Engine& engine, std::span<const EventRecord> events) override {
    laps_->record(engine.model(), events, engine.ranks());
  }
  void save(RunState& state) override;
  void after_window(const Engine& engine) override;
  void finish(const Engine& engine) override;

 private:
  void await_writers();
  void write_frame();
  std::exception_ptr for_each_writer(const std::function<void(FrameWriter&)>& call);

  Sampler sampler_;
  SampleClock clock_;
  std::vector<std::unique_ptr<FrameWriter>> writers_;
  std::optional<Displacements> laps_;
  Ranks ranks_;
  Frame frame_;
  std::future<void> writing_;  ///< Last, so that it ends before what it uses.
};

}  // namespace carom::frames
