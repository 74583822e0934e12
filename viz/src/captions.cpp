// What a picture says in words: names, a scale and a clock.
#include <fmt/format.h>

#include <optional>

#include "lettering.hpp"
#include "painter.hpp"

namespace carom::viz {
namespace {

/// A name that more bodies than this share goes in a key, if they share a colour too. That has so many lines.
constexpr std::size_t kMostNamesakes = 8;
constexpr std::size_t kMostKeyLines = 12;

/// The greatest of 1, 2 and 5 times a power of ten that is no more than a value.
double round_length(double most) {
  const double power = std::pow(10.0, std::floor(std::log10(most)));
  return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

bool is_light(Color color) { return 3 * (color >> 16U) + 6 * (color >> 8U & 255U) + (color & 255U) > 1280; }

}  // namespace

double Painter::text_height() const { return std::max(std::max(style_.width, style_.height) / 44.0, 12.0); }

/// Keeps words legible over a crowd.
void Painter::paint_plate(Canvas& canvas, const Bounds& text) const {
  canvas.box(text.grown(Vec2{0.3, 0.12} * text_height()), style_.palette.background, 0.8);
}

void Painter::paint_clock(Canvas& canvas, double time) const {
  // As many decimals in every frame as it takes to tell one from the next.
  constexpr int kMostDecimals = 6;
  const double decimals = std::max(std::ceil(-std::log10(style_.time_step * (1 + 1e-9))), 0.0);
  const Lettering text(decimals <= kMostDecimals && std::abs(time) < 1e9
                           ? fmt::format("t = {:.{}f}", time, static_cast<int>(decimals))
                           : fmt::format("t = {:.6g}", time),
                       text_height());
  const Vec2 corner = Vec2{1, 1} * (style_.margin + 0.7 * text_height());
  paint_plate(canvas, {corner, corner + text.size()});
  text.draw(canvas, corner, style_.palette.ink);
}

void Painter::paint_scale(Canvas& canvas) const {
  const double height = text_height();
  const double span = round_length(style_.width / 4.0 / scale_);
  const Lettering text(fmt::format("{:g}", span), height);
  const double inset = style_.margin + 0.7 * height;
  const Vec2 left{inset, style_.height - inset - height / 2};
  const Vec2 right = left + Vec2{span * scale_, 0};
  const Vec2 corner = right + Vec2{height / 2, -height / 2};
  paint_plate(canvas, {left - Vec2{0, height / 2}, corner + text.size()});
  canvas.line(left, right, thin_line_, style_.palette.ink);
  for (const Vec2 end : {left, right}) {
    canvas.line(end - Vec2{0, height / 4}, end + Vec2{0, height / 4}, thin_line_, style_.palette.ink);
  }
  text.draw(canvas, corner, style_.palette.ink);
}

void Painter::paint_names(Canvas& canvas, const frames::Frame& frame, std::span<const Color> colors) const {
  const frames::Cast& cast = frame.cast();
  const double height = text_height();
  std::vector<std::size_t> counts(cast.types.size());
  std::vector<std::optional<Color>> shared(cast.types.size());
  for (std::size_t row = 0; row < cast.size(); ++row) {
    std::optional<Color>& color = shared[cast.type_ids[row]];
    if (counts[cast.type_ids[row]]++ == 0) color = colors[row];
    if (color != colors[row]) color.reset();
  }
  std::vector<Vec2> halves;
  for (const double radius : cast.radii) halves.push_back({radius, radius});
  for (const frames::BlockShape& block : cast.blocks) halves[block.row] = block.size / 2;

  const Bounds picture{{}, {static_cast<double>(style_.width), static_cast<double>(style_.height)}};
  std::vector<Bounds> taken;
  std::size_t key_lines = 0;
  for (std::size_t row = 0; row < cast.size(); ++row) {
    const frames::BodyType& type = cast.types[cast.type_ids[row]];
    std::size_t& count = counts[cast.type_ids[row]];
    if (!type.is_name || count == 0) continue;
    if (count > kMostNamesakes) {
      count = 0;
      if (style_.coloring == Coloring::own && shared[cast.type_ids[row]] && key_lines < kMostKeyLines) {
        paint_key_line(canvas, type.label, colors[row], key_lines++);
      }
      continue;
    }
    const Vec2 centre = to_pixels(frame.positions[row]);
    if (!picture.contains({centre, centre})) continue;
    const Lettering text(type.label, 0.8 * height);
    const Vec2 half = halves[row] * scale_;
    const bool fits = cast.radii[row] > 0 && length(text.size()) < 2 * half.x;
    Vec2 corner = centre - text.size() / 2 - Vec2{0, fits ? 0 : half.y + 0.65 * height};
    corner = {std::max(std::min(corner.x, style_.width - text.size().x), 0.0), std::max(corner.y, 0.0)};
    const Bounds place{corner, corner + text.size()};
    if (std::ranges::any_of(taken, [&](const Bounds& other) { return other.overlaps(place); })) continue;
    taken.push_back(place);
    if (!fits) paint_plate(canvas, place);
    const Color on_body = (is_light(colors[row]) ? kLightPalette : kDarkPalette).ink;
    text.draw(canvas, corner, fits ? on_body : style_.palette.ink);
  }
}

void Painter::paint_key_line(Canvas& canvas, std::string_view name, Color color, std::size_t line) const {
  const double height = text_height();
  const Lettering text(name, 0.8 * height);
  const double inset = style_.margin + 0.7 * height;
  const Vec2 dot{style_.width - inset - 0.3 * height, inset + (0.4 + 1.04 * static_cast<double>(line)) * height};
  const Vec2 corner = dot - Vec2{text.size().x + 0.6 * height, text.size().y / 2};
  paint_plate(canvas, {corner, dot + Vec2{0.3, 0.4} * height});
  canvas.disk(dot, 0.3 * height, color);
  text.draw(canvas, corner, style_.palette.ink);
}

}  // namespace carom::viz
