#include "canvas.hpp"

namespace carom::viz {
namespace {

/// A thinner speck is drawn this wide and fainter, so that it keeps its area and does not twinkle.
constexpr double kLeastRadius = 0.7;

std::array<float, 3> channels(Color color) {
  return {static_cast<float>(color >> 16U & 255U), static_cast<float>(color >> 8U & 255U),
          static_cast<float>(color & 255U)};
}

/// The share of a pixel that a shape covers, if the pixel's centre is this deep inside it.
double cover_at(double depth) { return std::clamp(depth + 0.5, 0.0, 1.0); }

}  // namespace

Color mix(Color from, Color to, double share) {
  Color mixed = 0;
  for (int channel = 0; channel < 3; ++channel) {
    mixed =
        mixed << 8U | static_cast<Color>(std::lround(std::lerp(channels(from)[channel], channels(to)[channel], share)));
  }
  return mixed;
}

Canvas::Canvas(int width, int height, Color color)
    : width_(width),
      height_(height),
      window_{{0, 0}, {static_cast<double>(width), static_cast<double>(height)}},
      pixels_(static_cast<std::size_t>(width) * height, {channels(color)}) {}

void Canvas::clip(const Bounds& window) {
  window_ = {
      {std::max(std::round(window.low.x), window_.low.x), std::max(std::round(window.low.y), window_.low.y)},
      {std::min(std::round(window.high.x), window_.high.x), std::min(std::round(window.high.y), window_.high.y)}};
}

void Canvas::unclip() { window_ = {{0, 0}, {static_cast<double>(width_), static_cast<double>(height_)}}; }

template <class Visit>
void Canvas::for_each_pixel(const Bounds& bounds, const Visit& visit) {
  if (window_.empty() || !window_.overlaps(bounds)) return;
  const auto left = static_cast<int>(std::max(bounds.low.x, window_.low.x));
  const auto top = static_cast<int>(std::max(bounds.low.y, window_.low.y));
  const auto right = static_cast<int>(std::ceil(std::min(bounds.high.x, window_.high.x)));
  const auto bottom = static_cast<int>(std::ceil(std::min(bounds.high.y, window_.high.y)));
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) visit(pixels_[static_cast<std::size_t>(y) * width_ + x], Vec2{x + 0.5, y + 0.5});
  }
}

template <class Cover>
void Canvas::paint(const Bounds& bounds, Color color, const Cover& cover) {
  for_each_pixel(bounds, [&, wanted = channels(color)](Pixel& pixel, Vec2 place) {
    const auto share = static_cast<float>(cover(place));
    if (!(share > 0)) return;
    for (int i = 0; i < 3; ++i) pixel.channels[i] += (wanted[i] - pixel.channels[i]) * share;
  });
}

void Canvas::disk(Vec2 centre, double radius, Color color) {
  paint(Bounds{centre, centre}.grown(radius + 0.5), color,
        [&](Vec2 pixel) { return cover_at(radius - length(pixel - centre)); });
}

void Canvas::speck(Vec2 centre, double radius, Color color, Color floor) {
  const double drawn = std::max(radius, kLeastRadius);
  // A soft edge one pixel wide adds pi / 12 to the area.
  const double opacity = radius * radius / (drawn * drawn + 1.0 / 12);
  const std::array<float, 3> wanted = channels(color);
  const std::array<float, 3> ground = channels(floor);
  for_each_pixel(Bounds{centre, centre}.grown(drawn + 0.5), [&](Pixel& pixel, Vec2 place) {
    const float share =
        std::min(pixel.uncovered, static_cast<float>(opacity * cover_at(drawn - length(place - centre))));
    pixel.uncovered -= share;
    for (int i = 0; i < 3; ++i) pixel.channels[i] += (wanted[i] - ground[i]) * share;
  });
}

void Canvas::circle(Vec2 centre, double radius, double line_width, Color color) {
  paint(Bounds{centre, centre}.grown(radius + line_width), color,
        [&](Vec2 pixel) { return cover_at(line_width / 2 - std::abs(length(pixel - centre) - radius)); });
}

void Canvas::line(Vec2 from, Vec2 to, double line_width, Color color) {
  const Vec2 span = to - from;
  const Vec2 per_length = span == Vec2{} ? Vec2{} : span / dot(span, span);
  paint(Bounds::spanning(from, to).grown(line_width / 2 + 0.5), color, [&](Vec2 pixel) {
    const Vec2 nearest = from + span * std::clamp(dot(pixel - from, per_length), 0.0, 1.0);
    // A line that is thinner than a pixel is that much fainter.
    return cover_at(std::max(line_width, 1.0) / 2 - length(pixel - nearest)) * std::min(line_width, 1.0);
  });
}

void Canvas::box(const Bounds& bounds, Color color, double opacity) {
  paint(bounds, color, [&](Vec2 pixel) {
    const double across = std::min(pixel.x + 0.5, bounds.high.x) - std::max(pixel.x - 0.5, bounds.low.x);
    const double down = std::min(pixel.y + 0.5, bounds.high.y) - std::max(pixel.y - 0.5, bounds.low.y);
    return opacity * across * down;
  });
}

void Canvas::stencil(const Bounds& bounds, std::span<const std::uint8_t> cover, Color color) {
  paint(bounds, color, [&](Vec2 pixel) {
    const Vec2 place = pixel - bounds.low;
    return cover[static_cast<std::size_t>(std::floor(place.y) * bounds.size().x + std::floor(place.x))] / 255.0;
  });
}

std::vector<std::uint8_t> Canvas::rgb() const {
  std::vector<std::uint8_t> bytes(3 * pixels_.size());
  auto byte = bytes.begin();
  for (const Pixel& pixel : pixels_) {
    for (const float level : pixel.channels)
      *byte++ = static_cast<std::uint8_t>(std::clamp(level + 0.5F, 0.0F, 255.0F));
  }
  return bytes;
}

}  // namespace carom::viz
