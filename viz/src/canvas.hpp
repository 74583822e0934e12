// An anti-aliased picture in memory. Lengths are in pixels, from the top left corner.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <carom/definitions.hpp>
#include "base/plane.hpp"

namespace carom::viz {

/// `from` at share 0, and `to` at share 1.
Color mix(Color from, Color to, double share);

class Canvas {
 public:
  Canvas(int width, int height, Color color);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }

  /// Later shapes show only inside this.
  void clip(const Bounds& window);

  void unclip();

  void disk(Vec2 centre, double radius, Color color);
  /// A disk of a few pixels or less, on ground of the colour `floor`. Specks that share a pixel add up, as balls do not
  /// overlap, so a crowd of any size has its true brightness.
  void speck(Vec2 centre, double radius, Color color, Color floor);
  void circle(Vec2 centre, double radius, double line_width, Color color);
  /// With round ends.
  void line(Vec2 from, Vec2 to, double line_width, Color color);
  void box(const Bounds& bounds, Color color, double opacity = 1);
  /// `cover` has a byte for each pixel of `bounds`, which are whole, row by row.
  void stencil(const Bounds& bounds, std::span<const std::uint8_t> cover, Color color);

  /// Red, green and blue for each pixel, row by row.
  [[nodiscard]] std::vector<std::uint8_t> rgb() const;

 private:
  struct Pixel {
    std::array<float, 3> channels;  ///< Not bytes, or many faint specks would add up to nothing.
    float uncovered = 1;            ///< By specks.
  };

  template <class Visit>
  void for_each_pixel(const Bounds& bounds, const Visit& visit);
  /// Blends in `color` by the share of each pixel that `cover` gives for the pixel's centre.
  template <class Cover>
  void paint(const Bounds& bounds, Color color, const Cover& cover);

  int width_;
  int height_;
  Bounds window_;
  std::vector<Pixel> pixels_;
};

}  // namespace carom::viz
