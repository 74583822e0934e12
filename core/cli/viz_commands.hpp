// What the command asks of viz/. A build without that folder takes the same options, and says what it lacks.
#pragma once

#include <memory>

#include "command.hpp"
#include "frames/frame.hpp"

namespace carom::cli {

struct ViewOptions {
  std::string frames;
  std::optional<std::string> output;
  std::optional<double> megabytes;
};

struct RenderOptions {
  std::string frames;
  std::optional<std::string> output;
  std::optional<std::int64_t> frame;
  std::optional<double> time;
  std::optional<double> from;
  std::optional<double> to;
  std::optional<std::int64_t> every;
  std::optional<double> fps;
  std::optional<std::string> size;
  std::optional<std::string> region;
  std::optional<std::string> color;
  std::optional<std::string> theme;
  bool arrows = false;
};

// Defined in viz/cli, or else in without_viz.cpp.

/// Throws InputError if this build lacks viz/.
void require_viz(const std::string& feature);
int view(const ViewOptions& options);
int render(const RenderOptions& options);
std::unique_ptr<frames::FrameWriter> open_page(const std::string& path, std::int64_t bodies, std::int64_t frames);

}  // namespace carom::cli
