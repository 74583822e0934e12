// What the build makes of viz/viewer and viz/play, and the pieces that every page adds to it.
#pragma once

#include <string>
#include <string_view>

namespace carom::viz {

/// A page up to its data.
extern const std::string_view kViewerMarkup;
/// The same with the live app and the engine. Empty in a build without CAROM_PLAY.
extern const std::string_view kPlayMarkup;

inline constexpr std::string_view kPageEnd = "</body>\n</html>\n";

/// The palettes, and a notice to show at the start, which must need no escapes in JSON.
std::string manifest_markup(std::string_view notice);

}  // namespace carom::viz
