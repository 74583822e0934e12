// `carom render`: from its options to frames and a style, and from those to a picture or a film.
#include <fmt/format.h>

#include <numeric>
#include <sstream>

#include "encoders.hpp"
#include "film.hpp"
#include "frame_outputs.hpp"
#include "import/spelling.hpp"
#include "output/output_claim.hpp"
#include "painter.hpp"
#include "viz_commands.hpp"

namespace carom::cli {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

Region parse_region(const std::string& text) {
  std::vector<double> ends;
  for (const std::string& part : split(text, ',')) ends.push_back(parse_number("--region", part));
  if (ends.size() != 4 || ends[0] >= ends[2] || ends[1] >= ends[3]) {
    throw InputError(fmt::format("--region needs X0,Y0,X1,Y1 with X0 < X1 and Y0 < Y1, not {}", in_quotes(text)));
  }
  return {{ends[0], ends[1]}, {ends[2], ends[3]}};
}

FilmStyle style_of(const RenderOptions& options) {
  std::vector<int> sides;
  for (const std::string& part : split(options.size.value_or(""), 'x')) {
    sides.push_back(static_cast<int>(parse_whole("--size", part, viz::kLeastSide, viz::kMostSide)));
  }
  if (options.size && sides.size() != 1 && sides.size() != 2) {
    throw InputError(fmt::format("--size needs a width, or WIDTHxHEIGHT, not {}", in_quotes(*options.size)));
  }
  FilmStyle style = options.style;
  if (!sides.empty()) style.width = sides[0];
  if (sides.size() == 2) style.height = sides[1];
  if (options.region) style.region = parse_region(*options.region);
  viz::check_style(style, *options.output, "--");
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
  if (options.from || options.to || options.every || options.style.fps || options.style.speed) {
    throw InputError(
        "--from, --to, --every, --fps and --speed are for films; choose a picture's frame with --frame or --time");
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
  if (options.every && options.style.speed) throw InputError("give --every or --speed, not both");
  const std::size_t first = options.from ? nearest_frame(reader, "--from", *options.from) : 0;
  const std::size_t last = options.to ? nearest_frame(reader, "--to", *options.to) : reader.size() - 1;
  if (first > last) throw InputError("--from is later than --to");
  std::vector<std::size_t> chosen;
  for (std::size_t index = first; index <= last; index += options.every.value_or(1)) chosen.push_back(index);
  return chosen;
}

void render_picture(const RenderOptions& options, frames::GsdReader& reader, const std::string& path) {
  const std::size_t index = picture_frame(options, reader);
  viz::Painter painter(viz::choose_style(style_of(options), viz::survey_frames(reader, std::span(&index, 1))));
  viz::write_png(painter.paint(reader.frame(index)), path);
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
  if (!reader.has_velocities() && (options.style.arrows || options.style.color == "speed")) {
    throw InputError(fmt::format("{}: has no velocities for --arrows or --color speed", options.frames));
  }
  if (options.style.force_chains && !reader.has_chains()) {
    throw InputError(fmt::format("{}: has no forces to draw: give --force-chains to the run too", options.frames));
  }
  if (are_same_file(options.frames, path))
    throw InputError(fmt::format("{}: is the input, and cannot be the output too", path));
  const OutputClaim claim(path);
  if (extension == ".png") {
    render_picture(options, reader, path);
  } else {
    viz::render_film(reader, film_frames(options, reader), style_of(options), path);
  }
  return kDone;
}

}  // namespace carom::cli
