// Opening the outputs that the options ask for, afresh or where a checkpoint left them.
#include "frame_outputs.hpp"
#include "frames/sampler.hpp"
#include "measure/structure.hpp"
#include "output/measure_tables.hpp"
#include "output/table_defaults.hpp"
#include "output/tables.hpp"
#include "session.hpp"
#include "viz_commands.hpp"

namespace carom::cli {
namespace {

/// Makes every decision, and so every refusal, before any file is touched.
class OutputPlan {
 public:
  OutputPlan(const RunOptions& options, SceneRun& run, double until)
      : options_(options),
        engine_(run.scene.engine),
        state_(run.state),
        measure_from_(run.scene.run.measure_from),
        until_(until) {
    if (options.has_samples()) settle_samples();
    if (!options.frames.empty()) settle_frames();
    if (options.rdf) distances_ = histogram_for("--rdf", state_.distances, rdf_range());
    if (options.speeds) speeds_ = histogram_for("--speeds", state_.speeds, state_.speeds ? state_.speeds->range : 0);
    if (options.fields) fields_ = field_sums();
    for (const GrowingFile& file : growing_files(options)) {
      targets_.emplace(file.path, engine_.ranks().leads() ? carry_on(file, state_.files) : file.path);
    }
  }

  std::vector<std::unique_ptr<Observer>> open(const RateMeter& rates) {
    std::vector<std::unique_ptr<Observer>> outputs;
    if (!options_.frames.empty()) open_frames(outputs);
    if (options_.final) outputs.push_back(std::make_unique<FinalWriter>(target(options_.final)));
    if (options_.series) {
      outputs.push_back(std::make_unique<SeriesWriter>(target(options_.series), engine_,
                                                       samples(0, state_.series.has_value()), rates,
                                                       state_.series.value_or(SeriesState{})));
    }
    if (options_.events) outputs.push_back(std::make_unique<EventWriter>(target(options_.events), engine_));
    if (options_.rdf) {
      outputs.push_back(std::make_unique<HistogramWriter>(target(options_.rdf), HistogramWriter::Of::distances,
                                                          samples(measure_from_, distances_.samples > 0), distances_));
    }
    if (options_.speeds) {
      outputs.push_back(std::make_unique<HistogramWriter>(target(options_.speeds), HistogramWriter::Of::speeds,
                                                          samples(measure_from_, speeds_.samples > 0), speeds_));
    }
    if (options_.contacts) outputs.push_back(std::make_unique<ContactWriter>(target(options_.contacts)));
    if (options_.fields) {
      const SampleClock times = samples(measure_from_, fields_.samples > 0);
      outputs.push_back(std::make_unique<FieldWriter>(target(options_.fields), times, std::move(fields_)));
    }
    if (options_.msd) outputs.push_back(open_displacements());
    if (options_.psi6) {
      outputs.push_back(std::make_unique<BondOrderWriter>(target(options_.psi6), samples(0, wrote("psi6"))));
    }
    return outputs;
  }

 private:
  /// Every rank has every output, and takes part in making it. Only the leader's is written.
  [[nodiscard]] OutputTarget target(const std::optional<std::string>& path) const {
    if (!engine_.ranks().leads()) return OutputTarget::nowhere();
    return targets_.contains(*path) ? targets_.at(*path) : *path;
  }

  void settle_samples() {
    if (options_.samples_per_decade) state_.samples_per_decade = static_cast<int>(*options_.samples_per_decade);
    const bool even = state_.samples_per_decade == 0;
    if (options_.sample_every) state_.sample_interval = options_.sample_every;
    if (state_.sample_interval.value_or(0) == 0) {
      state_.sample_interval = default_sample_interval(until_, state_.samples_per_decade);
    }
    if (even) check_sample_count("--sample-every", *state_.sample_interval, until_);
  }

  void settle_frames() {
    if (options_.frame_every) state_.frame_interval = options_.frame_every;
    if (state_.frame_interval.value_or(0) == 0) state_.frame_interval = frames::default_frame_interval(engine_, until_);
    check_sample_count("--frame-every", *state_.frame_interval, until_);
  }

  [[nodiscard]] double rdf_range() const {
    const double range = distance_range(engine_, options_.rdf_range, "--");
    return state_.distances && !options_.rdf_range ? state_.distances->range : range;
  }

  [[nodiscard]] Histogram histogram_for(std::string_view option, const std::optional<Histogram>& earlier,
                                        double range) const {
    const auto bins = static_cast<std::size_t>(options_.bins.value_or(kDefaultBins));
    if (!earlier || earlier->samples == 0) {
      return {.range = range,
              .counts = std::vector<std::int64_t>((earlier && !options_.bins ? earlier->bins() : bins) + 1)};
    }
    if (range == earlier->range && (!options_.bins || bins == earlier->bins())) return *earlier;
    throw InputError(fmt::format(
        "{} has been gathered in {} bins up to {}, which cannot change. --set run.measure_from={} starts it anew",
        option, earlier->bins(), earlier->range, engine_.time()));
  }

  [[nodiscard]] FieldSums field_sums() const {
    const std::optional<FieldSums>& earlier = state_.fields;
    const std::array usual = earlier ? earlier->grid : default_grid(engine_, "--");
    const std::array grid = options_.grid ? parse_grid(*options_.grid) : usual;
    if (!earlier || earlier->samples == 0) return blank_fields(grid);
    if (grid == earlier->grid) return *earlier;
    throw InputError(fmt::format(
        "--fields has been gathered on a grid of {}x{}, which cannot change. --set run.measure_from={} starts it anew",
        usual[0], usual[1], engine_.time()));
  }

  [[nodiscard]] bool wrote(std::string_view kind) const {
    return std::ranges::count(state_.files, kind, &FileMark::kind) > 0;
  }

  /// `taken` says that the run before this one has taken what was due at the checkpoint's time.
  [[nodiscard]] SampleClock clock(const Spacing& spacing, bool taken) const {
    const double now = engine_.time();
    SampleClock clock(spacing, now, until_);
    // A sample that only rounding kept from the end of that run was taken at its end.
    const double taken_up_to = state_.until == now ? now * (1 + kRounding) : now;
    while (taken && clock.next() <= taken_up_to) clock.tick();
    return clock;
  }

  [[nodiscard]] SampleClock samples(double origin, bool taken) const {
    return clock({*state_.sample_interval, state_.samples_per_decade, origin}, taken);
  }

  void open_frames(std::vector<std::unique_ptr<Observer>>& outputs) const {
    const bool taken =
        std::ranges::any_of(state_.files, [](const FileMark& mark) { return mark.kind.starts_with('.'); });
    const SampleClock times = clock({*state_.frame_interval}, taken);
    std::vector<OutputTarget> targets;
    // Pages go first: one may be refused, and opening one replaces no file yet.
    for (const std::string& path : options_.frames) {
      if (extension_of(path) == ".html") {
        outputs.push_back(
            open_page(path, state_.title, engine_, times, options_.frame_every.has_value(), options_.force_chains));
      } else {
        targets.push_back(targets_.at(path));
      }
    }
    if (!targets.empty()) outputs.push_back(open_frame_outputs(targets, state_, engine_, times, options_.force_chains));
  }

  std::unique_ptr<Observer> open_displacements() {
    const bool taken = state_.displacements && state_.displacements->count > 0;
    DisplacementState earlier =
        taken ? std::move(*state_.displacements) : DisplacementState{std::max(measure_from_, engine_.time())};
    const SampleClock times = samples(earlier.origin, taken);
    return std::make_unique<DisplacementWriter>(target(options_.msd), times, Displacements(std::move(earlier)));
  }

  const RunOptions& options_;
  const Engine& engine_;
  RunState& state_;
  double measure_from_;
  double until_;
  Histogram distances_;
  Histogram speeds_;
  FieldSums fields_;
  std::map<std::string, OutputTarget> targets_;  ///< By path.
};

}  // namespace

std::vector<GrowingFile> growing_files(const RunOptions& options) {
  std::vector<GrowingFile> files;
  for (const std::string& path : options.frames) files.push_back({extension_of(path), path});
  for (const auto& [kind, path] : {std::pair("series", options.series), std::pair("events", options.events),
                                   std::pair("msd", options.msd), std::pair("psi6", options.psi6)}) {
    if (path) files.push_back({kind, *path});
  }
  return files;
}

std::vector<std::unique_ptr<Observer>> open_outputs(const RunOptions& options, SceneRun& run, double until,
                                                    const RateMeter& rates) {
  return OutputPlan(options, run, until).open(rates);
}

}  // namespace carom::cli
