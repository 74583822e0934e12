// --checkpoint: at the start, every so many minutes, and where the run ends or is stopped.
#pragma once

#include "base/stopwatch.hpp"
#include "checkpoint/file_marks.hpp"
#include "session.hpp"

namespace carom::cli {

/// Must come after all other observers, so that it saves their samples of the same time. A jam or a failed output
/// leaves the checkpoint before it, from which a run can still go on.
class Checkpointer : public Observer {
 public:
  static constexpr double kDefaultMinutes = 10;

  Checkpointer(const RunOptions& options, const SceneRun& run, double until, std::vector<Observer*> others,
               const std::exception_ptr& failure)
      : path_(*options.checkpoint),
        seconds_between_(60 * options.checkpoint_minutes.value_or(kDefaultMinutes)),
        files_(growing_files(options)),
        run_(run),
        until_(until),
        others_(std::move(others)),
        failure_(failure) {}

  [[nodiscard]] double next_sample_time() const override { return started_ ? kInfinity : 0; }
  void sample(const Engine& /*engine*/) override { write(); }
  void after_window(const Engine& engine) override {
    if (engine.time() >= until_ || engine.ranks().any(since_last_.seconds() >= seconds_between_)) write();
  }

  void write() {
    started_ = true;
    const RunState& start = run_.state;
    RunState state{.title = start.title,
                   .until = until_,
                   .initial_energy = start.initial_energy,
                   .sample_interval = start.sample_interval,
                   .samples_per_decade = start.samples_per_decade,
                   .frame_interval = start.frame_interval};
    for (Observer* observer : others_) observer->save(state);
    if (failure_) return;
    if (run_.scene.engine.ranks().leads()) state.files = mark_files(files_, start.files);
    save_checkpoint(path_, run_.scene, state);
    since_last_ = {};
  }

 private:
  std::string path_;
  double seconds_between_;
  std::vector<GrowingFile> files_;
  const SceneRun& run_;
  double until_;
  std::vector<Observer*> others_;
  const std::exception_ptr& failure_;  ///< Of any of the others.
  bool started_ = false;
  Stopwatch since_last_;
};

}  // namespace carom::cli
