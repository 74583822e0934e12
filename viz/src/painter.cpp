#include "painter.hpp"

namespace carom::viz {
namespace {

/// How far the rim of a body leans to the ink. It keeps a body visible on a floor of its own colour.
constexpr double kRimInk = 0.28;
/// How far bodies fade to the floor under force chains.
constexpr double kFadeUnderChains = 0.68;
/// The width of a link at the mean force, and at most, in mean lengths of a link.
constexpr double kMeanLinkWidth = 0.1;
constexpr double kWidestLink = 0.5;

/// Calls `draw` at each place where a body shows: more than one if it lies across a periodic side.
template <class Draw>
void for_each_image(const frames::Scenery& scenery, Vec2 centre, Vec2 reach, const Draw& draw) {
  Vec2 shift;
  for (int axis = 0; axis < 2; ++axis) {
    if (!scenery.size || !scenery.periodic[axis]) continue;
    const double period = along(*scenery.size, axis);
    if (along(centre, axis) < along(reach, axis)) along(shift, axis) = period;
    if (along(centre, axis) > period - along(reach, axis)) along(shift, axis) = -period;
  }
  draw(centre);
  if (shift.x != 0) draw(centre + Vec2{shift.x, 0});
  if (shift.y != 0) draw(centre + Vec2{0, shift.y});
  if (shift.x != 0 && shift.y != 0) draw(centre + shift);
}

/// Where bodies show: a periodic side cuts them off.
Bounds visible_part(const frames::Scenery& scenery) {
  Bounds part{{-kInfinity, -kInfinity}, {kInfinity, kInfinity}};
  for (int axis = 0; axis < 2; ++axis) {
    if (!scenery.size || !scenery.periodic[axis]) continue;
    along(part.low, axis) = 0;
    along(part.high, axis) = along(*scenery.size, axis);
  }
  return part;
}

/// Left, right, top and bottom.
std::array<std::array<Vec2, 2>, 4> sides_of(const Bounds& box) {
  const Vec2 low_high{box.low.x, box.high.y};
  const Vec2 high_low{box.high.x, box.low.y};
  return {{{box.low, low_high}, {high_low, box.high}, {box.low, high_low}, {low_high, box.high}}};
}

}  // namespace

Painter::Painter(const Style& style)
    : style_(style),
      scale_(std::min((style.width - 2 * style.margin) / style.survey.view.size().x,
                      (style.height - 2 * style.margin) / style.survey.view.size().y)),
      thin_line_(std::max(std::max(style.width, style.height) / 450.0, 1.5)) {}

Vec2 Painter::to_pixels(Vec2 point) const {
  const Vec2 offset = (point - style_.survey.view.centre()) * scale_;
  return {style_.width / 2.0 + offset.x, style_.height / 2.0 - offset.y};
}

Bounds Painter::to_pixels(const Bounds& bounds) const {
  return Bounds::spanning(to_pixels(bounds.low), to_pixels(bounds.high));
}

/// A walled side is solid and a periodic one dashed. Both lie just outside the box, so that balls touch them.
void Painter::paint_sides(Canvas& canvas, const Bounds& box, std::array<bool, 2> periodic) const {
  const auto sides = sides_of(box.grown(thin_line_ / 2));
  for (int side = 0; side < 4; ++side) {
    const auto [from, to] = sides[side];
    if (!periodic[side / 2]) {
      canvas.line(from, to, thin_line_, style_.palette.wall);
      continue;
    }
    const int axis = 1 - side / 2;
    const double start = std::max(along(from, axis), 0.0);
    const double end = std::min<double>(along(to, axis), axis == 0 ? style_.width : style_.height);
    const double pitch = 5 * thin_line_;
    for (int dash = 0; start + dash * pitch < end; ++dash) {
      std::array ends{from, from};
      along(ends[0], axis) = start + dash * pitch;
      along(ends[1], axis) = std::min(start + (dash + 0.4) * pitch, end);
      canvas.line(ends[0], ends[1], thin_line_ * 0.6, style_.palette.wall);
    }
  }
}

Canvas Painter::paint_scenery(const frames::Scenery& scenery) const {
  const Palette& palette = style_.palette;
  Canvas canvas(style_.width, style_.height, scenery.size ? palette.background : palette.floor);
  if (scenery.size) {
    const Bounds box = to_pixels(Bounds{{0, 0}, *scenery.size});
    canvas.box(box, palette.floor);
    paint_sides(canvas, box, scenery.periodic);
  }
  for (const frames::Zone& zone : scenery.zones) paint_zone(canvas, zone);
  canvas.clip(to_pixels(visible_part(scenery)));
  const auto [across, up] = scenery.periodic;
  for (int x = -int{across}; x <= int{across}; ++x) {
    for (int y = -int{up}; y <= int{up}; ++y) {
      paint_fixtures(canvas, scenery, {x * scenery.size.value_or(Vec2{}).x, y * scenery.size.value_or(Vec2{}).y});
    }
  }
  return canvas;
}

void Painter::paint_fixtures(Canvas& canvas, const frames::Scenery& scenery, Vec2 shift) const {
  const Color color = style_.palette.wall;
  for (const frames::Segment& wall : scenery.walls) {
    const double width = std::max(wall.thickness * scale_, thin_line_);
    canvas.line(to_pixels(wall.from + shift), to_pixels(wall.to + shift), width, color);
  }
  for (const frames::Circle& ring : scenery.rings) {
    canvas.circle(to_pixels(ring.centre + shift), ring.radius * scale_, thin_line_, color);
  }
  for (const frames::Circle& peg : scenery.pegs) canvas.disk(to_pixels(peg.centre + shift), peg.radius * scale_, color);
}

void Painter::paint_zone(Canvas& canvas, const frames::Zone& zone) const {
  constexpr std::array<std::size_t, 3> kSeriesByKind{2, 0, 5};
  const Color color = style_.palette.series[kSeriesByKind[static_cast<std::size_t>(zone.kind)]];
  const auto near_view = [this](Vec2 pixel) {
    const double margin = 4 * thin_line_;
    return Vec2{std::clamp(pixel.x, -margin, style_.width + margin),
                std::clamp(pixel.y, -margin, style_.height + margin)};
  };
  const Bounds whole = to_pixels(zone.region);
  const Bounds box{near_view(whole.low), near_view(whole.high)};
  canvas.box(box, color, 0.1);
  for (const auto& [from, to] : sides_of(box))
    canvas.line(from, to, 0.6 * thin_line_, mix(style_.palette.floor, color, 0.7));
}

void Painter::paint_chains(Canvas& canvas, std::span<const frames::ChainLink> chains) const {
  double forces = 0;
  double lengths = 0;
  for (const frames::ChainLink& link : chains) {
    forces += link.force;
    lengths += length(link.to - link.from);
  }
  const auto count = static_cast<double>(chains.size());
  for (const frames::ChainLink& link : chains) {
    const double width = std::min(kMeanLinkWidth * link.force * count / forces, kWidestLink) * lengths / count * scale_;
    if (width > 0 && width < kInfinity)
      canvas.line(to_pixels(link.from), to_pixels(link.to), width, style_.palette.ink);
  }
}

void Painter::paint_block(Canvas& canvas, const Bounds& bounds, bool hollow, Color color) const {
  if (hollow) {
    canvas.box(bounds, color, 0.08);
    for (const auto& [from, to] : sides_of(bounds)) canvas.line(from, to, 1.5 * thin_line_, color);
    return;
  }
  const bool is_speck = std::min(bounds.size().x, bounds.size().y) < 3;
  canvas.box(is_speck ? bounds.grown(0.5) : bounds, mix(color, style_.palette.ink, kRimInk));
  if (!is_speck) canvas.box(bounds.grown(-1), color);
}

void Painter::paint_ball(Canvas& canvas, Vec2 centre, double radius, Color color) const {
  constexpr double kSpeckRadius = 3;
  if (radius < kSpeckRadius) {
    canvas.speck(centre, radius, color, style_.palette.floor);
    return;
  }
  canvas.disk(centre, radius, mix(color, style_.palette.ink, kRimInk * std::min((radius - kSpeckRadius) / 6, 1.0)));
  canvas.disk(centre, radius - std::min(0.06 * radius + 0.6, 2.5), color);
}

void Painter::paint_arrows(Canvas& canvas, const frames::Frame& frame) const {
  const double least = (frame.cast().size() <= kFewBodies ? 30 : 9) * thin_line_;
  const double top_length = std::clamp(5 * frames::size_range(frame.cast())[0] * scale_, least, 60 * thin_line_);
  const double line_width = thin_line_ * (top_length > 20 * thin_line_ ? 0.9 : 0.55);
  for (std::size_t row = 0; row < frame.positions.size(); ++row) {
    const Vec2 shaft = Vec2{frame.velocities[row].x, -frame.velocities[row].y} * (top_length / style_.survey.top_speed);
    if (!(length(shaft) > thin_line_)) continue;
    const Vec2 tip = to_pixels(frame.positions[row]) + shaft;
    const Vec2 back = shaft * -std::min(0.35, 4 * thin_line_ / length(shaft));
    for (const Vec2 stroke : {-shaft, back + perpendicular(back) * 0.55, back - perpendicular(back) * 0.55}) {
      canvas.line(tip, tip + stroke, line_width, style_.palette.ink);
    }
  }
}

Canvas Painter::paint(const frames::Frame& frame) {
  const frames::Cast& cast = frame.cast();
  if (!backdrop_ || frame.setting != backdrop_setting_) {
    backdrop_ = paint_scenery(frame.scenery());
    backdrop_setting_ = frame.setting;
  }
  Canvas canvas = *backdrop_;
  if (!style_.coloring) style_.coloring = frame.has_velocities ? default_coloring(cast) : Coloring::own;
  std::vector<Color> colors = color_bodies(frame, *style_.coloring, style_.palette, style_.survey.top_speed);
  const bool shows_chains = style_.force_chains && frame.chains;
  if (shows_chains) {
    for (Color& color : colors) color = mix(color, style_.palette.floor, kFadeUnderChains);
  }
  for (const frames::BlockShape& block : cast.blocks) {
    for_each_image(frame.scenery(), frame.positions[block.row], block.size / 2, [&](Vec2 centre) {
      paint_block(canvas, to_pixels(Bounds{centre, centre}.grown(block.size / 2)), block.hollow, colors[block.row]);
    });
  }
  // A few balls in a wide world are drawn larger than life; a crowd keeps its true area.
  const double least_radius =
      std::min(thin_line_, std::sqrt(0.006 * style_.width * style_.height / static_cast<double>(cast.size())));
  for (std::size_t row = 0; row < cast.size(); ++row) {
    const double radius = cast.radii[row];
    if (!(radius > 0)) continue;
    for_each_image(frame.scenery(), frame.positions[row], {radius, radius}, [&](Vec2 centre) {
      paint_ball(canvas, to_pixels(centre), std::max(radius * scale_, least_radius), colors[row]);
    });
  }
  if (shows_chains) paint_chains(canvas, *frame.chains);
  if (style_.arrows) paint_arrows(canvas, frame);
  canvas.unclip();
  if (style_.names) paint_names(canvas, frame, colors);
  if (style_.scale) paint_scale(canvas);
  if (style_.clock) paint_clock(canvas, frame.time);
  return canvas;
}

}  // namespace carom::viz
