#include "film.hpp"

#include <fmt/format.h>

#include <numeric>

#include "encoders.hpp"
#include "frames/writers.hpp"
#include "import/spelling.hpp"

namespace carom::viz {
namespace {

constexpr int kDefaultSide = 1000;
/// The default size is no more drawn out than this.
constexpr double kLongestAspect = 5;
/// Round the view, as a share of its longer side.
constexpr double kArrowRoom = 0.08;
/// A GIF counts in hundredths of a second, and browsers slow down one that has a frame in each.
constexpr double kMostGifRate = 50;
constexpr double kMostMp4Rate = 240;
constexpr double kLeastRate = 0.1;
constexpr double kMostFilmFrames = 1e7;

std::size_t choice(std::string_view option, const std::string& word, const std::vector<std::string_view>& words) {
  const auto found = std::ranges::find(words, word);
  if (found != words.end()) return found - words.begin();
  throw InputError(fmt::format("{} cannot be {}; {}", option, in_quotes(word), spelling_hint(word, words)));
}

Coloring coloring_of(std::string_view option, const std::string& word) {
  return static_cast<Coloring>(choice(option, word, {"own", "speed", "size"}));
}

Palette palette_of(std::string_view option, const std::string& word) {
  return choice(option, word, {"dark", "light"}) == 1 ? kLightPalette : kDarkPalette;
}

/// A side that is not given follows from the view, and is even, as MP4 needs.
void set_size(Style& style, const FilmStyle& asked) {
  const auto even = [](double side) {
    return 2 * static_cast<int>(std::clamp<double>(side + 1, kLeastSide, kMostSide) / 2);
  };
  const Vec2 view = style.survey.view.size();
  const double aspect =
      asked.region ? view.x / view.y : std::clamp(view.x / view.y, 1 / kLongestAspect, kLongestAspect);
  style.width =
      asked.width.value_or(even(asked.height ? *asked.height * aspect : kDefaultSide * std::min(aspect, 1.0)));
  style.margin =
      asked.region ? 0 : 0.02 * std::min<double>(style.width, asked.height ? *asked.height : style.width / aspect);
  style.height = asked.height.value_or(even((style.width - 2 * style.margin) / aspect + 2 * style.margin));
}

/// The frame nearest to each multiple of `step` from the first, up to the last. Frames are repeated or left out.
std::vector<std::size_t> evenly_in_time(frames::GsdReader& reader, std::span<const std::size_t> chosen, double step) {
  std::vector<double> times;
  for (const std::size_t index : chosen) times.push_back(reader.time(index));
  if (!std::ranges::is_sorted(times)) throw InputError("a film at a set speed needs frames in order of time");
  const double count = std::round((times.back() - times.front()) / step) + 1;
  if (!(count <= kMostFilmFrames)) {
    throw InputError(
        fmt::format("at that speed the film would have {:g} frames, past the limit of {:g}", count, kMostFilmFrames));
  }
  std::vector<std::size_t> shown;
  for (std::size_t place = 0; static_cast<double>(shown.size()) < count;) {
    const double time = times.front() + step * static_cast<double>(shown.size());
    while (place + 1 < times.size() && std::midpoint(times[place], times[place + 1]) < time) ++place;
    shown.push_back(chosen[place]);
  }
  return shown;
}

}  // namespace

void check_style(const FilmStyle& style, const std::string& path, std::string_view dashes) {
  const auto refuse = [&](std::string_view cause) { throw InputError(fmt::format("{}{}", dashes, cause)); };
  const std::string extension = extension_of(path);
  for (const std::optional<int> side : {style.width, style.height}) {
    if (!side) continue;
    if (*side < kLeastSide || *side > kMostSide) {
      refuse(fmt::format("size must be from {} to {} pixels, not {}", kLeastSide, kMostSide, *side));
    }
    if (extension == ".mp4" && *side % 2 != 0) refuse("size must be even for an MP4 film");
  }
  if (const auto& region = style.region) {
    const Vec2 size = region->high - region->low;
    if (!(size.x > 0 && size.y > 0 && std::isfinite(size.x + size.y))) {
      refuse("region must give its lower left corner and then its upper right one");
    }
  }
  if (style.color) coloring_of(fmt::format("{}color", dashes), *style.color);
  if (style.theme) palette_of(fmt::format("{}theme", dashes), *style.theme);
  const double most_rate = extension == ".gif" ? kMostGifRate : kMostMp4Rate;
  if (style.fps && !(*style.fps >= kLeastRate && *style.fps <= most_rate)) {
    refuse(fmt::format("fps must be from {} to {} for this format, not {}", kLeastRate, most_rate, *style.fps));
  }
  if (style.speed && !(*style.speed > 0 && std::isfinite(*style.speed))) {
    refuse(fmt::format("speed must be positive and finite, not {}", *style.speed));
  }
}

Style choose_style(const FilmStyle& asked, const Survey& survey) {
  Style style{.survey = survey,
              .arrows = asked.arrows,
              .names = asked.names,
              .scale = asked.scale,
              .clock = asked.clock,
              .force_chains = asked.force_chains};
  if (asked.arrows)
    style.survey.view = survey.view.grown(kArrowRoom * std::max(survey.view.size().x, survey.view.size().y));
  if (asked.region) style.survey.view = {asked.region->low, asked.region->high};
  if (asked.color) style.coloring = coloring_of("color", *asked.color);
  if (asked.theme) style.palette = palette_of("theme", *asked.theme);
  set_size(style, asked);
  return style;
}

void render_film(frames::GsdReader& reader, std::vector<std::size_t> chosen, const FilmStyle& asked,
                 const std::string& path) {
  const bool is_gif = extension_of(path) == ".gif";
  const double rate = asked.fps.value_or(is_gif ? 25 : 50);
  Style style = choose_style(asked, survey_frames(reader, chosen));
  if (asked.speed) chosen = evenly_in_time(reader, chosen, *asked.speed / rate);
  const double duration = std::abs(reader.time(chosen.back()) - reader.time(chosen.front()));
  style.time_step = duration / static_cast<double>(std::max<std::size_t>(chosen.size(), 2) - 1);
  Painter painter(style);
  const Film film{style.width, style.height, rate, chosen.size(),
                  [&](std::size_t place) { return painter.paint(reader.frame(chosen[place])); }};
  (is_gif ? write_gif : write_mp4)(film, path);
}

}  // namespace carom::viz
