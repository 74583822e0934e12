// Draws frames without a display.
#pragma once

#include <span>

#include "canvas.hpp"
#include "coloring.hpp"
#include "survey.hpp"

namespace carom::viz {

struct Style {
  int width = 0;
  int height = 0;
  Survey survey;
  double margin = 0;  ///< In pixels, round the survey's view.
  Palette palette = kDarkPalette;
  std::optional<Coloring> coloring;  ///< By default it follows from the scene.
  bool arrows = false;
  bool names = false;
  bool scale = false;
  bool clock = false;
  double time_step = 0;  ///< Between the frames of a film, for the clock's digits.
  bool force_chains = false;
};

class Painter {
 public:
  explicit Painter(const Style& style);

  Canvas paint(const frames::Frame& frame);

 private:
  [[nodiscard]] Vec2 to_pixels(Vec2 point) const;
  [[nodiscard]] Bounds to_pixels(const Bounds& bounds) const;
  [[nodiscard]] Canvas paint_scenery(const frames::Scenery& scenery) const;
  void paint_fixtures(Canvas& canvas, const frames::Scenery& scenery, Vec2 shift) const;
  void paint_sides(Canvas& canvas, const Bounds& box, std::array<bool, 2> periodic) const;
  void paint_block(Canvas& canvas, const Bounds& bounds, bool hollow, Color color) const;
  void paint_ball(Canvas& canvas, Vec2 centre, double radius, Color color) const;
  void paint_arrows(Canvas& canvas, const frames::Frame& frame) const;
  void paint_zone(Canvas& canvas, const frames::Zone& zone) const;
  void paint_chains(Canvas& canvas, std::span<const frames::ChainLink> chains) const;

  // captions.cpp
  [[nodiscard]] double text_height() const;
  void paint_plate(Canvas& canvas, const Bounds& text) const;
  void paint_clock(Canvas& canvas, double time) const;
  void paint_scale(Canvas& canvas) const;
  void paint_names(Canvas& canvas, const frames::Frame& frame, std::span<const Color> colors) const;
  void paint_key_line(Canvas& canvas, std::string_view name, Color color, std::size_t line) const;

  Style style_;
  double scale_;      ///< Pixels per unit of length.
  double thin_line_;  ///< The width in pixels of a wall that has no thickness.
  std::shared_ptr<const frames::Setting> backdrop_setting_;
  std::optional<Canvas> backdrop_;
};

}  // namespace carom::viz
