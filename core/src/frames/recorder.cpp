#include "frames/recorder.hpp"

#include <carom/errors.hpp>

namespace carom::frames {

Recorder::Recorder(std::string title, SampleClock clock, std::vector<std::unique_ptr<FrameWriter>> writers,
                   std::optional<Displacements> laps, bool with_chains)
    : sampler_(std::move(title), with_chains), clock_(clock), writers_(std::move(writers)), laps_(std::move(laps)) {}

void Recorder::sample(const Engine& engine) {
  await_writers();
  sampler_.sample(engine, frame_);
  frame_.number = clock_.count();
  clock_.tick();
  if (laps_) frame_.images = laps_->images(engine, frame_.cast().ids);
  ranks_ = engine.ranks();
  if (!ranks_.is_alone()) return write_frame();
  // Where no more threads can be started, the frame is written when it is waited for.
  writing_ = std::async(std::launch::async | std::launch::deferred, [this] { write_frame(); });
}

/// A full disk stops the run now, and not at a next frame that may be hours away.
void Recorder::after_window(const Engine& /*engine*/) {
  if (writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) writing_.get();
}

void Recorder::save(RunState& state) {
  await_writers();
  if (laps_) state.images = laps_->state();
}

void Recorder::finish(const Engine& engine) {
  // The state that the run was after has come between two frames.
  if (engine.is_at_until_pressure() && frame_.setting && frame_.time < engine.time()) sample(engine);
  await_writers();
  if (const std::exception_ptr failure = for_each_writer(&FrameWriter::finish)) std::rethrow_exception(failure);
}

/// A failure ends the recording, but only once the other files are whole.
void Recorder::write_frame() {
  const std::exception_ptr failure = for_each_writer([this](FrameWriter& writer) { writer.write(frame_); });
  if (!failure) return;
  for_each_writer(&FrameWriter::finish);
  std::rethrow_exception(failure);
}

/// Drops a writer that fails, and returns the first failure.
std::exception_ptr Recorder::for_each_writer(const std::function<void(FrameWriter&)>& call) {
  std::exception_ptr failure;
  for (std::unique_ptr<FrameWriter>& writer : writers_) {
    try {
      if (writer) ranks_.together([&] { call(*writer); });
    } catch (const OutputError&) {
      writer.reset();
      if (!failure) failure = std::current_exception();
    }
  }
  return failure;
}

void Recorder::await_writers() {
  if (writing_.valid()) writing_.get();
}

}  // namespace carom::frames
