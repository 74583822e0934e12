// Text on a canvas, in a font that is part of the program, so that a picture is the same on every machine.
#pragma once

#include <string_view>

#include "canvas.hpp"

namespace carom::viz {

/// One line. Lengths are in pixels.
class Lettering {
 public:
  /// `text` is UTF-8. What is long is cut short.
  Lettering(std::string_view text, double height);

  [[nodiscard]] Vec2 size() const { return {width_, height_}; }
  /// `corner` is the top left one.
  void draw(Canvas& canvas, Vec2 corner, Color color) const;

 private:
  struct Glyph {
    int code;
    double x;
  };

  std::vector<Glyph> glyphs_;
  double height_;
  double width_ = 0;
  float scale_;
};

}  // namespace carom::viz
