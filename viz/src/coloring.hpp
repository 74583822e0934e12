// Which colour each body has, by the same rules as in the viewer.
#pragma once

#include "frames/frame.hpp"
#include "palette.hpp"

namespace carom::viz {

/// Up to this many bodies are told apart by colour.
inline constexpr std::size_t kFewBodies = 16;

enum class Coloring : std::uint8_t { own, speed, size };

/// Own colours if the scene gives a ball one or has few bodies, else speed.
Coloring default_coloring(const frames::Cast& cast);

/// A colour for each row.
std::vector<Color> color_bodies(const frames::Frame& frame, Coloring coloring, const Palette& palette,
                                double top_speed);

}  // namespace carom::viz
