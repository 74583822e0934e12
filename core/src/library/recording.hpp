// What a Recorder writes to.
#pragma once

#include <carom/recorder.hpp>

#include "frames/sampler.hpp"

namespace carom {

class Recording {
 public:
  /// How the world of a frame has come from that of the one before.
  enum class Since : std::uint8_t { advanced, edited, replaced };

  Recording() = default;
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  virtual ~Recording() = default;

  /// `title` is as in frames::Scenery.
  virtual void add(const Engine& engine, const std::string& title, Since since) = 0;
  /// See Recorder::close().
  virtual std::string finish() = 0;
};

/// A file of frames, in the format that a name's extension asks for.
std::unique_ptr<Recording> open_frame_recording(const std::string& path, bool with_chains);

// These two are defined in viz/, or else in without_viz.cpp.
std::unique_ptr<Recording> open_page_recording(const std::string& path, bool with_chains);
std::unique_ptr<Recording> open_film_recording(const std::string& path, const FilmStyle& style);

}  // namespace carom
