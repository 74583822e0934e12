#include "import/frame_choice.hpp"

#include <fmt/format.h>

#include <utility>

namespace carom {

std::size_t choose_frame(const Import& import, std::size_t count) {
  if (count == 0) throw TableFault{0, "holds no frames"};
  if (!import.frame && count > 1) {
    throw TableFault{0, fmt::format("holds {} frames: say which under [[import]], as frame = 0 for the first or "
                                    "frame = -1 for the last",
                                    count)};
  }
  const std::int64_t frame = import.frame.value_or(0);
  const auto frames = static_cast<std::int64_t>(count);
  if (frame < -frames || frame >= frames) {
    throw TableFault{0, fmt::format("has no frame {}: its frames count from 0 to {}", frame, frames - 1)};
  }
  return static_cast<std::size_t>(frame < 0 ? frame + frames : frame);
}

Passage choose_frame(const Import& import, Passage text, const std::function<void(Passage&)>& skip_frame) {
  std::vector<Passage> frames;
  // What follows the wanted frame may still be being written.
  const auto is_found = [&] { return import.frame >= 0 && std::cmp_greater(frames.size(), *import.frame); };
  for (skip_empty_lines(text); !text.text.empty() && !is_found(); skip_empty_lines(text)) {
    const Passage start = text;
    skip_frame(text);
    frames.push_back(start.up_to(text));
  }
  return frames[choose_frame(import, frames.size())];
}

}  // namespace carom
