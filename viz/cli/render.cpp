// `carom render`: from its options to frames and a style, and from those to a picture or a film.
#include <fmt/format.h>

#include <numeric>
#include <sstream>

#include "encoders.hpp"
#include "frame_outputs.hpp"
#include "import/spelling.hpp"
#include "output/output_claim.hpp"
#include "painter.hpp"
#include "viz_commands.hpp"

namespace carom::cli {
namespace {

constexpr int kLeastSide = 16;
constexpr int kMostSide = 8192;
constexpr int kDefaultSide = 1000;
/// The default size is no more drawn out than this.
constexpr double kLongestAspect = 5;
/// Round the view, as a share of its longer side.
constexpr double kArrowRoom = 0.08;
/// A GIF counts in hundredths of a second, and browsers slow down one that has a frame in each.
constexpr double kMostGifRate = 50;
constexpr double kMostMp4Rate = 240;
constexpr double kLeastRate = 0.1;

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::size_t choice(const std::string& option, const std::string& word, const std::vector<std::string_view>& words) {
  const auto found = std::ranges::find(words, word);
  if (found != words.end()) return found - words.begin();
  throw InputError(fmt::format("{} cannot be {}; {}", option, in_quotes(word), spelling_hint(word, words)));
}

Bounds parse_region(const std::string& text) {
  std::vector<double> ends;
  for (const std::string& part : split(text, ',')) ends.push_back(parse_number("--region", part));
  if (ends.size() != 4 || ends[0] >= ends[2] || ends[1] >= ends[3]) {
    throw InputError(fmt::format("--region needs X0,Y0,X1,Y1 with X0 < X1 and Y0 < Y1, not {}", in_quotes(text)));
  }
  return {{ends[0], ends[1]}, {ends[2], ends[3]}};
}

/// A side that is not given follows from the view, and is even, as MP4 needs.
void set_size(viz::Style& style, const RenderOptions& options) {
  std::vector<int> sides;
  for (const std::string& part : split(options.size.value_or(""), 'x')) {
    sides.push_back(static_cast<int>(parse_whole("--size", part, kLeastSide, kMostSide)));
  }
  if (options.size && sides.size() != 1 && sides.size() != 2) {
    throw InputError(fmt::format("--size needs a width, or WIDTHxHEIGHT, not {}", in_quotes(*options.size)));
  }
  const auto even = [](double side) {
    return 2 * static_cast<int>(std::clamp<double>(side + 1, kLeastSide, kMostSide) / 2);
  };
  const Vec2 view = style.survey.view.size();
  const double aspect =
      options.region ? view.x / view.y : std::clamp(view.x / view.y, 1 / kLongestAspect, kLongestAspect);
  style.width = sides.empty() ? even(kDefaultSide * std::min(aspect, 1.0)) : sides[0];
  style.margin =
      options.region ? 0 : 0.02 * std::min<double>(style.width, sides.size() == 2 ? sides[1] : style.width / aspect);
  style.height = sides.size() == 2 ? sides[1] : even((style.width - 2 * style.margin) / aspect + 2 * style.margin);
}

viz::Style choose_style(const RenderOptions& options, const viz::Survey& survey) {
  viz::Style style{.survey = survey, .arrows = options.arrows};
  if (options.arrows)
    style.survey.view = survey.view.grown(kArrowRoom * std::max(survey.view.size().x, survey.view.size().y));
  if (options.region) style.survey.view = parse_region(*options.region);
  if (options.color)
    style.coloring = static_cast<viz::Coloring>(choice("--color", *options.color, {"own", "speed", "size"}));
  if (options.theme && choice("--theme", *options.theme, {"dark", "light"}) == 1) style.palette = viz::kLightPalette;
  set_size(style, options);
  return style;
}

/// Refuses a time that is more than a frame outside the file.
std::size_t nearest_frame(frames::GsdReader& reader, const std::string& option, double time) {
  const double first = reader.time(0);
  const double last = reader.time(reader.size() - 1);
  const double slack = (last - first) / static_cast<double>(reader.size());
  if (time < first - slack || time > last + slack) {
    throw InputError(
        fmt::format("{} {} is outside the frames, which run from time {} to {}", option, time, first, last));
  }
  std::size_t low = 0;
  for (std::size_t high = reader.size() - 1; low < high;) {
    const std::size_t middle = std::midpoint(low, high);
    if (std::midpoint(reader.time(middle), reader.time(middle + 1)) < time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

std::size_t picture_frame(const RenderOptions& options, frames::GsdReader& reader) {
  if (options.from || options.to || options.every || options.fps) {
    throw InputError("--from, --to, --every and --fps are for films; choose a picture's frame with --frame or --time");
  }
  if (options.frame && options.time) throw InputError("give --frame or --time, not both");
  if (options.time) return nearest_frame(reader, "--time", *options.time);
  const std::int64_t frame = options.frame.value_or(-1);
  const auto count = static_cast<std::int64_t>(reader.size());
  if (frame < -count || frame >= count) {
    throw InputError(fmt::format("--frame {} is outside the frames, which run from 0 to {}", frame, count - 1));
  }
  return (frame + count) % count;
}

std::vector<std::size_t> film_frames(const RenderOptions& options, frames::GsdReader& reader) {
  if (options.frame || options.time) {
    throw InputError("--frame and --time are for pictures; choose a film's frames with --from, --to and --every");
  }
  const std::size_t first = options.from ? nearest_frame(reader, "--from", *options.from) : 0;
  const std::size_t last = options.to ? nearest_frame(reader, "--to", *options.to) : reader.size() - 1;
  if (first > last) throw InputError("--from is later than --to");
  std::vector<std::size_t> chosen;
  for (std::size_t index = first; index <= last; index += options.every.value_or(1)) chosen.push_back(index);
  return chosen;
}

void render_picture(const RenderOptions& options, frames::GsdReader& reader, const std::string& path) {
  const std::size_t index = picture_frame(options, reader);
  viz::Painter painter(choose_style(options, viz::survey_frames(reader, std::span(&index, 1))));
  viz::write_png(painter.paint(reader.frame(index)), path);
}

void render_film(const RenderOptions& options, frames::GsdReader& reader, const std::string& path, bool is_gif) {
  const double rate = options.fps.value_or(is_gif ? 25 : 50);
  const double most_rate = is_gif ? kMostGifRate : kMostMp4Rate;
  if (rate < kLeastRate || rate > most_rate) {
    throw InputError(fmt::format("--fps must be from {} to {} for this format, not {}", kLeastRate, most_rate, rate));
  }
  const std::vector<std::size_t> chosen = film_frames(options, reader);
  const viz::Style style = choose_style(options, viz::survey_frames(reader, chosen));
  if (!is_gif && (style.width % 2 != 0 || style.height % 2 != 0))
    throw InputError("--size must be even for an MP4 film");
  viz::Painter painter(style);
  const viz::Film film{style.width, style.height, rate, chosen.size(),
                       [&](std::size_t place) { return painter.paint(reader.frame(chosen[place])); }};
  (is_gif ? viz::write_gif : viz::write_mp4)(film, path);
}

}  // namespace

int render(const RenderOptions& options) {
  if (!options.output) throw InputError("render needs -o with a name that ends in .png, .gif or .mp4");
  const std::string& path = *options.output;
  const std::string extension = extension_of(path);
  if (extension != ".png" && extension != ".gif" && extension != ".mp4") {
    throw InputError(fmt::format("{}: the name of a picture or a film must end in .png, .gif or .mp4", path));
  }
  frames::GsdReader reader(options.frames);
  if (!reader.has_velocities() && (options.arrows || options.color == "speed")) {
    throw InputError(fmt::format("{}: has no velocities for --arrows or --color speed", options.frames));
  }
  if (are_same_file(options.frames, path))
    throw InputError(fmt::format("{}: is the input, and cannot be the output too", path));
  const OutputClaim claim(path);
  if (extension == ".png") {
    render_picture(options, reader, path);
  } else {
    render_film(options, reader, path, extension == ".gif");
  }
  return kDone;
}

}  // namespace carom::cli
