#include "import/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>
#include <vector>

namespace carom {
namespace {

constexpr std::size_t kLongestQuote = 60;

}  // namespace

std::size_t edit_distance(std::string_view word, std::string_view choice) {
  std::vector<std::size_t> row(choice.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : word) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (std::tolower(letter) == choice[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

std::optional<Color> color_in(std::string_view text) {
  Color color = 0;
  const bool fits = text.size() == std::string_view("#rrggbb").size() && text[0] == '#';
  if (!fits || std::from_chars(text.begin() + 1, text.end(), color, 16).ptr != text.end()) return std::nullopt;
  return color;
}

std::string spelling_hint(std::string_view word, std::span<const std::string_view> choices) {
  word = word.substr(0, kLongestQuote);
  const auto distance = [&](std::string_view choice) { return edit_distance(word, choice); };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest != choices.end() && 2 * distance(*nearest) <= std::max(word.size(), nearest->size()) + 1) {
    return fmt::format("did you mean \"{}\"?", *nearest);
  }
  return fmt::format("the choices are {}", fmt::join(choices, ", "));
}

std::string in_quotes(std::string_view text) {
  return fmt::format("{:?}{}", text.substr(0, kLongestQuote), text.size() > kLongestQuote ? "..." : "");
}

}  // namespace carom
