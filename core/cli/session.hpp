// A run as the command line makes it: its options, its outputs and its report.
#pragma once

#include <memory>

#include "checkpoint/checkpoint.hpp"
#include "checkpoint/file_marks.hpp"
#include "command.hpp"
#include "measure/rates.hpp"
#include "output/output_claim.hpp"

namespace carom::cli {

struct RunOptions {
  bool resumes = false;  ///< The input is a checkpoint.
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
  std::optional<std::int64_t> samples_per_decade;
  std::optional<std::string> rdf;
  std::optional<double> rdf_range;
  std::optional<std::string> speeds;
  std::optional<std::int64_t> bins;
  std::optional<std::string> msd;
  std::optional<std::string> psi6;
  std::optional<std::string> checkpoint;
  std::optional<double> checkpoint_minutes;
  std::optional<std::string> contacts;
  std::optional<std::string> fields;
  std::optional<std::string> grid;
  bool force_chains = false;

  [[nodiscard]] bool has_samples() const { return series || rdf || speeds || msd || psi6 || fields; }
};

/// The columns and rows that --grid spells. Throws InputError.
std::array<std::int32_t, 2> parse_grid(const std::string& text);

void declare_run_options(Command& command, RunOptions& options);

/// Refuses bad values, and outputs that cannot be written or that would replace `input` or each other. Changes no file.
/// The outputs are this run's alone for as long as the claims live.
[[nodiscard]] std::vector<OutputClaim> check_run_options(const RunOptions& options, const std::string& input);

/// Refuses an output that would replace what a scene imports. --final may, so that a run can go on from the last.
void protect_imports(const RunOptions& options, const Scene& scene);

std::vector<GrowingFile> growing_files(const RunOptions& options);

/// Opens the outputs, and notes their spacing in `run`. Only now is any old file replaced, so all input must have been
/// accepted.
std::vector<std::unique_ptr<Observer>> open_outputs(const RunOptions& options, SceneRun& run, double until,
                                                    const RateMeter& rates);

/// Checks the options, loads the scene as they say, runs it and reports. Returns the exit status.
int run_session(const RunOptions& options, const std::string& input,
                const std::function<SceneRun(const SceneOptions&)>& load);

}  // namespace carom::cli
