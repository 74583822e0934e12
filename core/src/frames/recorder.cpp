#include "frames/recorder.hpp"

namespace carom::frames {

Recorder::Recorder(std::string title, SampleClock clock, std::vector<std::unique_ptr<FrameWriter>> writers)
    : sampler_(std::move(title)), clock_(clock), writers_(std::move(writers)) {}

void Recorder::sample(const Engine& engine) {
  await_writers();
  sampler_.sample(engine, frame_);
  frame_.number = clock_.count();
  clock_.tick();
  writing_ = std::async(std::launch::async, [this] {
    for (const auto& writer : writers_) writer->write(frame_);
  });
}

/// A full disk stops the run now, and not at a next frame that may be hours away.
void Recorder::after_window(const Engine& /*engine*/) {
  if (writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) writing_.get();
}

void Recorder::finish(const Engine& /*engine*/) {
  await_writers();
  for (const auto& writer : writers_) writer->finish();
}

void Recorder::await_writers() {
  if (writing_.valid()) writing_.get();
}

}  // namespace carom::frames
