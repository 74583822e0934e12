// Pictures as PNG, and films as GIF or MP4. Every function throws OutputError.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "canvas.hpp"

namespace carom::viz {

struct Film {
  int width = 0;
  int height = 0;
  double frames_per_second = 0;
  std::size_t frame_count = 0;
  std::function<Canvas(std::size_t)> paint;
};

void write_png(const Canvas& canvas, const std::filesystem::path& path);

/// These two run ffmpeg, and hold one picture at a time. An old file stays until the new one is whole.
void write_gif(const Film& film, const std::filesystem::path& path);
void write_mp4(const Film& film, const std::filesystem::path& path);

}  // namespace carom::viz
