// The colours of pictures. The viewer gets them from here too.
#pragma once

#include <array>

#include <carom/definitions.hpp>

namespace carom::viz {

struct Palette {
  Color background;  ///< Outside the box.
  Color floor;
  Color wall;
  Color ink;                    ///< Arrows, and what the rims of bodies lean to.
  std::array<Color, 5> ramp;    ///< From low to high, growing lighter all the way.
  std::array<Color, 8> series;  ///< Tells a few bodies apart.
};

inline constexpr Palette kLightPalette{
    .background = 0xeef1f6,
    .floor = 0xffffff,
    .wall = 0x5b6579,
    .ink = 0x1b2230,
    .ramp = {0x2f46b8, 0x8342cf, 0xdc3f8e, 0xfa7a35, 0xf7bb0c},
    .series = {0x3b82f6, 0xf97338, 0x1fb587, 0xf2b918, 0xa064f0, 0xf0508a, 0x21b3d8, 0x8abd2c}};

inline constexpr Palette kDarkPalette{
    .background = 0x0c0f16,
    .floor = 0x151a26,
    .wall = 0x7c879d,
    .ink = 0xe8ecf4,
    .ramp = {0x3f58dc, 0x9150e2, 0xe44aa0, 0xff8647, 0xffe066},
    .series = {0x4c8dff, 0xff7a45, 0x2fc596, 0xf2c230, 0xb579ff, 0xff5d8f, 0x35c3e8, 0x9bcc3d}};

}  // namespace carom::viz
