// --frames: checking and opening its files.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "frames/writers.hpp"
#include "measure/run_state.hpp"
#include "output/output_file.hpp"
#include "world/run.hpp"

namespace carom::cli {

/// Throws InputError for a format that is unknown, or that this build lacks.
void check_frame_format(const std::string& path);

/// Opens the files, once none of them is to be refused. Takes over the images of `state`.
std::unique_ptr<Observer> open_frame_outputs(const std::vector<OutputTarget>& targets, RunState& state,
                                             const Engine& engine, SampleClock clock, bool with_chains);

/// A line for each page among the paths, that tells the user to open it.
std::string page_hints(const std::vector<std::string>& paths);

}  // namespace carom::cli
