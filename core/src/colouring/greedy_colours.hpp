// Greedy graph colouring in a set order, all colours at once.
#pragma once

#include <array>
#include <bit>

#include "colouring/first_colour.hpp"

namespace carom {

/// A link whose bodies have no colour free gets this one. Unlike the others, its links may share bodies.
inline constexpr int kNoColour = 31;

using ColourCounts = std::array<std::uint32_t, kNoColour + 1>;

/// Gives each link in turn the lowest colour that both its bodies have free, and counts the links of each colour.
/// `marks` has a zero for each body, and is left so.
inline ColourCounts colour_in_order(std::span<const Link> links, std::span<std::uint32_t> marks,
                                    std::span<std::uint8_t> colours) {
  constexpr std::uint32_t kAllColours = (1U << kNoColour) - 1;
  CAROM_ASSERT(are_unmarked(links, marks));
  ColourCounts counts{};
  for (std::size_t index = 0; index < links.size(); ++index) {
    const Link link = links[index];
    const int colour = std::countr_one(marks[link.first] | marks[link.second]);
    const std::uint32_t bit = 1U << colour & kAllColours;
    marks[link.first] |= bit;
    marks[link.second] |= bit;
    colours[index] = static_cast<std::uint8_t>(colour);
    ++counts[colour];
  }
  for (const Link link : links) marks[link.first] = marks[link.second] = 0;
  return counts;
}

}  // namespace carom
