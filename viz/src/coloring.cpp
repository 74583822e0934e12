#include "coloring.hpp"

#include "canvas.hpp"

namespace carom::viz {
namespace {

class Ramp {
 public:
  Ramp(const Palette& palette, double low, double high) : low_(low), scale_(high > low ? kLastStep / (high - low) : 0) {
    const std::size_t last_stop = palette.ramp.size() - 1;
    for (std::size_t step = 0; step < colors_.size(); ++step) {
      const double place = static_cast<double>(step * last_stop) / kLastStep;
      const std::size_t stop = std::min(static_cast<std::size_t>(place), last_stop - 1);
      colors_[step] = mix(palette.ramp[stop], palette.ramp[stop + 1], place - static_cast<double>(stop));
    }
  }

  Color operator()(double value) const {
    return colors_[static_cast<std::size_t>(std::fmax(std::fmin((value - low_) * scale_ + 0.5, kLastStep), 0))];
  }

 private:
  static constexpr int kLastStep = 255;
  std::array<Color, kLastStep + 1> colors_{};
  double low_;
  double scale_;
};

/// A few bodies are told apart, unless their count may change.
Color own_color(const frames::Cast& cast, std::size_t row, const Palette& palette, bool are_few) {
  if (cast.colors[row] >= 0) return static_cast<Color>(cast.colors[row]);
  if (are_few) return palette.series[static_cast<std::size_t>(cast.ids[row]) % palette.series.size()];
  return cast.radii[row] > 0 ? palette.series[cast.type_ids[row] % palette.series.size()] : palette.wall;
}

Ramp radius_ramp(const frames::Cast& cast, const Palette& palette) {
  const auto [least, greatest] = frames::size_range({.radii = cast.radii});
  return {palette, least, greatest};
}

}  // namespace

Coloring default_coloring(const frames::Cast& cast) {
  std::optional<std::uint32_t> ball_type;
  for (std::size_t row = 0; row < cast.size(); ++row) {
    if (cast.radii[row] == 0) continue;
    if (cast.colors[row] >= 0 || cast.type_ids[row] != ball_type.value_or(cast.type_ids[row])) return Coloring::own;
    ball_type = cast.type_ids[row];
  }
  return cast.size() <= kFewBodies ? Coloring::own : Coloring::speed;
}

std::vector<Color> color_bodies(const frames::Frame& frame, Coloring coloring, const Palette& palette,
                                double top_speed) {
  const frames::Cast& cast = frame.cast();
  const Ramp ramp = coloring == Coloring::size ? radius_ramp(cast, palette) : Ramp(palette, 0, top_speed);
  const bool are_few = cast.size() <= kFewBodies && !frame.scenery().has_turnover();
  std::vector<Color> colors(cast.size());
  for (std::size_t row = 0; row < cast.size(); ++row) {
    if (coloring == Coloring::own) {
      colors[row] = own_color(cast, row, palette, are_few);
    } else {
      colors[row] = ramp(coloring == Coloring::speed ? length(frame.velocities[row]) : cast.radii[row]);
    }
  }
  if (coloring == Coloring::own) return colors;
  // A block has no radius, and a driven one is part of the apparatus.
  for (const frames::BlockShape& block : cast.blocks) {
    if (coloring == Coloring::size || cast.masses[block.row] == kInfinity) colors[block.row] = palette.wall;
  }
  return colors;
}

}  // namespace carom::viz
