// A run as the command line makes it: its options, its outputs and its report.
#pragma once

#include <memory>

#include "command.hpp"
#include "scene/scene.hpp"
#include "world/run.hpp"

namespace carom::cli {

struct RunOptions {
  std::optional<double> until;
  std::optional<std::int64_t> threads;
  std::vector<std::string> overrides;
  bool json = false;
  std::vector<std::string> frames;
  std::optional<double> frame_every;
  bool verify = false;
  std::optional<std::string> final;
  std::optional<std::string> series;
  std::optional<double> sample_every;
  std::optional<std::string> events;
  bool profile = false;
  std::optional<std::string> trace;
};

void declare_run_options(Command& command, RunOptions& options);

/// Refuses bad values, and outputs that cannot be written or that would replace `input` or each other. Changes no file.
void check_run_options(const RunOptions& options, const std::string& input);

/// Opens the outputs. Only now is any old file replaced, so all input must have been accepted.
std::vector<std::unique_ptr<Observer>> open_outputs(const RunOptions& options, const std::string& input,
                                                    const Engine& engine, double until);

/// Checks the options, loads the scene on the given number of threads, runs it and reports. Returns the exit status.
int run_session(const RunOptions& options, const std::string& input, const std::function<Scene(int threads)>& load);

}  // namespace carom::cli
