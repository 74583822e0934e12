#include "lettering.hpp"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

#include <bit>

/// DejaVu Sans, which CMakeLists.txt embeds.
extern "C" const unsigned char carom_font[];  // NOLINT(modernize-avoid-c-arrays,readability-identifier-naming)

namespace carom::viz {
namespace {

const stbtt_fontinfo* font() {
  static const stbtt_fontinfo kFont = [] {
    stbtt_fontinfo info{};
    stbtt_InitFont(&info, carom_font, 0);
    return info;
  }();
  return &kFont;
}

/// Another program's file may hold any bytes, and at worst they show as the font's empty box.
std::vector<int> code_points(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  std::vector<int> codes;
  for (const unsigned char byte : text) {
    const int ones = std::countl_one(byte);
    if (ones == 1 && !codes.empty()) {
      codes.back() = (codes.back() & 0x7fff) << 6 | (byte & 0x3f);
    } else if (codes.size() == kLongest) {
      codes.back() = U'\u2026';
      break;
    } else {
      codes.push_back(std::max<int>(byte & 0xff >> ones, ones == 0 ? ' ' : 0));
    }
  }
  return codes;
}

}  // namespace

Lettering::Lettering(std::string_view text, double height)
    : height_(height), scale_(stbtt_ScaleForPixelHeight(font(), static_cast<float>(height))) {
  for (const int code : code_points(text)) {
    int advance = 0;
    stbtt_GetCodepointHMetrics(font(), code, &advance, nullptr);
    glyphs_.push_back({code, width_});
    width_ += advance * double{scale_};
  }
}

void Lettering::draw(Canvas& canvas, Vec2 corner, Color color) const {
  int ascent = 0;
  stbtt_GetFontVMetrics(font(), &ascent, nullptr, nullptr);
  const double baseline = std::round(corner.y + ascent * double{scale_});
  std::vector<std::uint8_t> cover;
  for (const Glyph glyph : glyphs_) {
    const double x = std::floor(corner.x + glyph.x);
    const auto shift = static_cast<float>(corner.x + glyph.x - x);
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
    stbtt_GetCodepointBitmapBoxSubpixel(font(), glyph.code, scale_, scale_, shift, 0, &left, &top, &right, &bottom);
    cover.assign(static_cast<std::size_t>(right - left) * (bottom - top), 0);
    if (cover.empty()) continue;
    stbtt_MakeCodepointBitmapSubpixel(font(), cover.data(), right - left, bottom - top, right - left, scale_, scale_,
                                      shift, 0, glyph.code);
    canvas.stencil({{x + left, baseline + top}, {x + right, baseline + bottom}}, cover, color);
  }
}

}  // namespace carom::viz
