#include "import/spelling.hpp"

#include <fmt/ranges.h>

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
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(word[i - 1])) == choice[j - 1];
  };
  // The distances between the first i letters of the word and each beginning of the choice, and those for i - 1 and i
  // - 2.
  std::vector<std::size_t> row(choice.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> last = row;
  std::vector<std::size_t> before_last = row;
  for (std::size_t i = 1; i <= word.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= choice.size(); ++j) {
      row[j] = std::min({last[j - 1] + (same(i, j) ? 0 : 1), last[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], before_last[j - 2] + 1);
    }
  }
  return row.back();
}

std::optional<Color> color_in(std::string_view text) {
  Color color = 0;
  const bool fits = text.size() == std::string_view("#rrggbb").size() && text[0] == '#';
  const char* const end = text.data() + text.size();
  if (!fits || std::from_chars(text.data() + 1, end, color, 16).ptr != end) return std::nullopt;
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
