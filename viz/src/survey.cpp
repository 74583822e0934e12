#include "survey.hpp"

namespace carom::viz {
namespace {

constexpr std::size_t kSurveyedBodies = 1'000'000;

/// The speed that one body in a hundred exceeds, so that a bullet does not take the whole colour scale.
double high_speed(const frames::Frame& frame) {
  std::vector<double> speeds;
  for (const std::size_t row : spread(frame.velocities.size(), 10'000)) {
    if (const double speed = length(frame.velocities[row]); std::isfinite(speed)) speeds.push_back(speed);
  }
  std::ranges::sort(speeds);
  return speeds.empty() ? 0 : speeds[speeds.size() * 99 / 100];
}

Bounds box_of(const frames::Frame& frame) {
  return frame.scenery().size ? Bounds{{0, 0}, *frame.scenery().size} : Bounds{};
}

/// The box at its largest, unless everything happens in a small part of it and would be specks.
Bounds choose_view(const frames::Setting& setting, const Bounds& boxes, const Bounds& used) {
  const double extent = std::max(used.size().x, used.size().y);
  if (!boxes.empty()) {
    const double side = std::max(boxes.high.x, boxes.high.y);
    const bool is_lost = extent > 0 && side > 4 * extent && side > 500 * frames::size_range(setting.cast)[1];
    if (!is_lost) return boxes;
  }
  return extent > 0 && std::isfinite(extent) ? used.grown(0.06 * extent) : Bounds{{-1, -1}, {1, 1}};
}

}  // namespace

std::vector<std::size_t> spread(std::size_t count, std::size_t most) {
  std::vector<std::size_t> places(std::min(count, most));
  for (std::size_t i = 1; i < places.size(); ++i) places[i] = i * (count - 1) / (places.size() - 1);
  return places;
}

Survey survey_frames(frames::GsdReader& reader, std::span<const std::size_t> chosen) {
  const frames::Frame first = reader.frame(chosen.front());
  Bounds used = frames::contents_bounds(first);
  Bounds boxes = box_of(first);
  double top_speed = high_speed(first);
  const std::size_t most = std::clamp<std::size_t>(kSurveyedBodies / (first.cast().size() + 1), 2, 48);
  for (const std::size_t place : spread(chosen.size(), most)) {
    if (place == 0) continue;
    const frames::Frame frame = reader.frame(chosen[place]);
    used.include(frames::contents_bounds(frame));
    boxes.include(box_of(frame));
    top_speed = std::max(top_speed, high_speed(frame));
  }
  return {choose_view(*first.setting, boxes, used), top_speed > 0 ? top_speed : 1};
}

}  // namespace carom::viz
