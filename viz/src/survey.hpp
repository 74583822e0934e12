// Looks at a few frames to fix the view and the scale of speeds for a whole film, by the same rules as the viewer.
#pragma once

#include <span>

#include "frames/gsd_reader.hpp"

namespace carom::viz {

struct Survey {
  Bounds view;
  double top_speed = 1;
};

/// At most `most` evenly spread places below `count`, with the first and the last among them.
std::vector<std::size_t> spread(std::size_t count, std::size_t most);

/// `chosen` is not empty.
Survey survey_frames(frames::GsdReader& reader, std::span<const std::size_t> chosen);

}  // namespace carom::viz
