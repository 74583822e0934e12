#pragma once

#include <span>
#include <string>
#include <string_view>

namespace carom {

/// What to tell somebody who wrote `word` where one of `choices` belongs: the nearest, if it is near, and else all.
std::string spelling_hint(std::string_view word, std::span<const std::string_view> choices);

/// Users' text in quotes, cut short if it is long and with control characters escaped, for a message.
std::string in_quotes(std::string_view text);

}  // namespace carom
