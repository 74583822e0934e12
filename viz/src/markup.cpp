#include "markup.hpp"

#include <fmt/ranges.h>

#include "palette.hpp"

namespace carom::viz {
namespace {

std::string palette_json(const Palette& palette) {
  return fmt::format(R"({{"background":{},"floor":{},"wall":{},"ink":{},"ramp":[{}],"series":[{}]}})",
                     palette.background, palette.floor, palette.wall, palette.ink, fmt::join(palette.ramp, ","),
                     fmt::join(palette.series, ","));
}

}  // namespace

std::string manifest_markup(std::string_view notice) {
  return fmt::format(
      R"(<script id="manifest" type="application/json">{{"notice":"{}","palettes":{{"light":{},"dark":{}}}}}</script>{})",
      notice, palette_json(kLightPalette), palette_json(kDarkPalette), '\n');
}

}  // namespace carom::viz
