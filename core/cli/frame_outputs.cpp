#include "frame_outputs.hpp"

#include <fmt/format.h>

#include "frames/gsd_writer.hpp"
#include "frames/recorder.hpp"
#include "frames/text_writers.hpp"
#include "viz_commands.hpp"

namespace carom::cli {

std::string extension_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

void check_frame_format(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".html") {
    require_viz("--frames FILE.html");
  } else if (extension != ".gsd" && extension != ".xyz" && extension != ".csv") {
    throw InputError(fmt::format("{}: the name of a file for --frames must end in .gsd, .xyz, .csv or .html", path));
  }
}

std::unique_ptr<Observer> open_frame_outputs(const std::vector<OutputTarget>& targets, RunState& state,
                                             const Engine& engine, SampleClock clock) {
  std::vector<std::unique_ptr<frames::FrameWriter>> writers;
  std::optional<Displacements> laps;
  for (const OutputTarget& target : targets) {
    const std::string extension = extension_of(target.path);
    if (extension == ".gsd") writers.push_back(std::make_unique<frames::GsdWriter>(target));
    if (extension == ".gsd" && engine.model().box.is_periodic() && !laps) {
      laps.emplace(std::exchange(state.images, {}).value_or(DisplacementState{engine.time()}));
    }
    if (extension == ".xyz") writers.push_back(std::make_unique<frames::XyzWriter>(target));
    if (extension == ".csv") writers.push_back(std::make_unique<frames::CsvWriter>(target));
  }
  return std::make_unique<frames::Recorder>(std::filesystem::path(state.title).stem().string(), clock,
                                            std::move(writers), std::move(laps));
}

std::string page_hints(const std::vector<std::string>& paths) {
  std::string hints;
  for (const std::string& path : paths) {
    if (extension_of(path) == ".html") hints += fmt::format("Open {} in a browser to watch the run.\n", path);
  }
  return hints;
}

}  // namespace carom::cli
