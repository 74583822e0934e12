// What the command asks of viz/. A build without that folder takes the same options, and says what it lacks.
#pragma once

#include <memory>

#include <carom/recorder.hpp>

#include "command.hpp"
#include "world/run.hpp"

namespace carom::cli {

struct ViewOptions {
  std::string frames;
  std::optional<std::string> output;
  std::optional<double> megabytes;
};

struct PlayOptions {
  std::optional<std::string> scene;
  std::optional<std::string> output;
};

struct RenderOptions {
  std::string frames;
  std::optional<std::string> output;
  std::optional<std::int64_t> frame;
  std::optional<double> time;
  std::optional<double> from;
  std::optional<double> to;
  std::optional<std::int64_t> every;
  std::optional<std::string> size;
  std::optional<std::string> region;
  FilmStyle style;  ///< Without what those two spell.
};

// Defined in viz/cli, or else in without_viz.cpp.

/// Throws InputError if this build lacks viz/.
void require_viz(const std::string& feature);
int view(const ViewOptions& options);
int play(const PlayOptions& options);
int render(const RenderOptions& options);
/// `scene` is the path or the name that the run was given. No file is touched until the run ends.
std::unique_ptr<Observer> open_page(const std::string& path, const std::string& scene, const Engine& engine,
                                    SampleClock clock, bool interval_was_asked, bool with_chains);

}  // namespace carom::cli
