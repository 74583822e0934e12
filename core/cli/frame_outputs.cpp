#include "frame_outputs.hpp"

#include <fmt/format.h>

#include "frames/recorder.hpp"
#include "viz_commands.hpp"

namespace carom::cli {

void check_frame_format(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".html") {
    require_viz("--frames FILE.html");
  } else if (!frames::has_writer(path)) {
    throw InputError(fmt::format("{}: the name of a file for --frames must end in .gsd, .xyz, .csv or .html", path));
  }
}

std::unique_ptr<Observer> open_frame_outputs(const std::vector<OutputTarget>& targets, RunState& state,
                                             const Engine& engine, SampleClock clock, bool with_chains) {
  std::vector<std::unique_ptr<frames::FrameWriter>> writers;
  std::optional<Displacements> laps;
  for (const OutputTarget& target : targets) {
    const std::string extension = extension_of(target.path);
    writers.push_back(frames::open_writer(target, engine.ranks()));
    if (extension == ".gsd" && engine.model().box.is_periodic() && !laps) {
      laps.emplace(std::exchange(state.images, {}).value_or(DisplacementState{engine.time()}));
    }
  }
  return std::make_unique<frames::Recorder>(std::filesystem::path(state.title).stem().string(), clock,
                                            std::move(writers), std::move(laps), with_chains);
}

std::string page_hints(const std::vector<std::string>& paths) {
  std::string hints;
  for (const std::string& path : paths) {
    if (extension_of(path) == ".html") hints += fmt::format("Open {} in a browser to watch the run.\n", path);
  }
  return hints;
}

}  // namespace carom::cli
