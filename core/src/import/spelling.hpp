#pragma once

#include <span>
#include <string>
#include <string_view>

#include <carom/definitions.hpp>

namespace carom {

/// The number of slips: letters added, dropped, changed, or swapped with the next. Blind to letter case in `word`.
std::size_t edit_distance(std::string_view word, std::string_view choice);

/// The colour that is written #rrggbb.
std::optional<Color> color_in(std::string_view text);

/// What to tell somebody who wrote `word` where one of `choices` belongs: the nearest, if it is near, and else all.
std::string spelling_hint(std::string_view word, std::span<const std::string_view> choices);

/// Users' text in quotes, cut short if it is long and with control characters escaped, for a message.
std::string in_quotes(std::string_view text);

}  // namespace carom
