#pragma once

#include <optional>

#include "frames/sampler.hpp"
#include "page.hpp"
#include "world/run.hpp"

namespace carom::viz {

/// Fills a page with a run: the frames of a clock, the last moment and, in a small scene, a frame just after each hit.
class PageRecorder : public Observer {
 public:
  PageRecorder(std::string title, const Engine& engine, SampleClock clock, const Page::Limit& limit,
               bool with_chains = false);

  [[nodiscard]] double next_sample_time() const override { return clock_.next(); }
  void sample(const Engine& engine) override;
  void finish(const Engine& engine) override;

  /// For a caller that chooses the times itself, in place of sample() and finish().
  void add(const Engine& engine);
  void finish_at_last_frame();
  /// The run cannot be repeated to find its hits. With a title, the next frame is of another world.
  void note_edit(const std::optional<std::string>& title);

  [[nodiscard]] const Page& page() const { return page_; }

 private:
  void note_hits(const Engine& engine);
  void add_hits();

  frames::Sampler sampler_;
  SampleClock clock_;
  Page page_;
  frames::Frame frame_;
  /// Hits are found by running a copy again, so that a run which has too many for a page pays nothing for them.
  std::optional<Engine> start_;
  std::int64_t hits_ = 0;
  double hits_end_ = 0;  ///< A time that no hit so far comes after.
};

}  // namespace carom::viz
