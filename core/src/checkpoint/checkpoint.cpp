#include "checkpoint/checkpoint.hpp"

#include <fmt/format.h>

#include "checkpoint/format_1.hpp"
#include "checkpoint/records.hpp"
#include "checkpoint/tracks.hpp"
#include "checkpoint/world_sections.hpp"
#include "measure/structure.hpp"
#include "scene/changes.hpp"

namespace carom {
namespace {

using checkpoint::require;
using checkpoint::WorldSections;

void transfer_run(auto& file, auto& run, auto& state) {
  file.section("run", state.title, run, state.until, state.initial_energy);
  file.section("outputs", state.sample_interval, state.samples_per_decade, state.frame_interval, state.files);
}

/// The section "meters", up to the displacements.
void transfer_meters(auto& io, auto& state) {
  io(state.pressure, state.rates, state.series, state.distances, state.speeds);
}

/// What format 1 lacks of the meters, since its count of bodies could not change.
auto turnover_of(auto& state) {
  std::vector<decltype(&state.initial_energy)> numbers;
  if (state.rates.first) numbers.push_back(&state.rates.first->body_time);
  if (state.series && state.series->rates) numbers.push_back(&state.series->rates->body_time);
  if (state.distances) numbers.push_back(&state.distances->pairs);
  return numbers;
}

void read_turnover(const checkpoint::SectionReader& file, const Engine& engine, RunState& state) {
  if (state.distances) {
    state.distances->pairs = static_cast<double>(state.distances->samples) * pairs_among(ball_scales(engine).count);
  }
  file.each("turnover", [&](checkpoint::Decoder in) {
    const auto saved = in.next<std::vector<double>>();
    const auto numbers = turnover_of(state);
    require(saved.size() == numbers.size(), "the lengths of its lists disagree");
    for (std::size_t index = 0; index < saved.size(); ++index) *numbers[index] = saved[index];
  });
}

void check_state(const Engine& engine, const RunState& state) {
  for (const auto& histogram : {state.distances, state.speeds}) {
    require(!histogram || (histogram->counts.size() > 1 && histogram->range >= 0), "a histogram is malformed");
  }
  for (const auto* ways : {&state.displacements, &state.images}) {
    const std::int64_t tracks = *ways ? (*ways)->count : 0;
    require(tracks <= std::max(engine.next_id(), 1), "the displacements are not those of its bodies");
  }
  if (const auto& fields = state.fields) {
    const auto [columns, rows] = fields->grid;
    require(columns > 0 && rows > 0 && std::int64_t{columns} * rows == std::ssize(fields->cells),
            "its fields are malformed");
  }
  require(!state.pressure.first || state.pressure.length > 0, "the blocks of the pressure have no length");
  require(!state.stress.from || (state.stress.interval > 0 && state.stress.intervals >= 0), "its stress is malformed");
}

void forget_averages(RunState& state) {
  state.pressure = {};
  state.stress = {};
  state.fields.reset();
  state.rates.first.reset();
  state.distances.reset();
  state.speeds.reset();
  state.displacements.reset();
}

SceneRun read_run(const checkpoint::SectionReader& file, const SceneOptions& options) {
  RunSettings saved;
  RunState state;
  transfer_run(file, saved, state);
  checkpoint::Decoder meters = file.section("meters");
  transfer_meters(meters, state);
  state.displacements = checkpoint::read_tracks(meters, options.ranks);
  file.each("images", [&](checkpoint::Decoder in) { state.images = checkpoint::read_tracks(in, options.ranks); });
  if (file.has("stress")) file.section("stress", state.stress);
  if (file.has("fields")) file.section("fields", state.fields);
  RunSettings run = saved;
  WorldSettings world = WorldSections::read_settings(file);
  world.threads = options.threads;
  change_world(options.overrides, world);
  Engine engine = WorldSections::read(file, world, options.ranks);
  read_turnover(file, engine, state);
  check_state(engine, state);
  // A run that was stopped goes on to where it was bound. One that got there goes on to its scene's end.
  if (state.until && (*state.until > engine.time() || !(run.until > engine.time()))) run.until = state.until;
  change_run(options.overrides, run, engine.time());
  if (run.measure_from != saved.measure_from) forget_averages(state);
  return {{std::move(engine), run}, std::move(state)};
}

SceneRun load_from(const auto& source, std::string_view name, const SceneOptions& options) {
  try {
    checkpoint::SectionReader file(source, options.ranks);
    if (file.format() < 2) checkpoint::upgrade_format_1(file);
    return read_run(file, options);
  } catch (const checkpoint::Unreadable& error) {
    throw InputError(fmt::format("{}: cannot be resumed: {}", name, error.what()));
  }
}

}  // namespace

void save_checkpoint(const std::filesystem::path& path, const Scene& scene, const RunState& state) {
  save_checkpoint(path, scene.engine, scene.run, state);
}

void save_checkpoint(const OutputTarget& target, const Engine& engine, const RunSettings& run, const RunState& state) {
  checkpoint::SectionWriter file(engine.ranks().leads() ? target : OutputTarget::nowhere());
  transfer_run(file, run, state);
  checkpoint::Encoder meters;
  transfer_meters(meters, state);
  checkpoint::write_with_tracks(file, engine.ranks(), "meters", std::move(meters), state.displacements);
  if (state.images) checkpoint::write_with_tracks(file, engine.ranks(), "images", {}, state.images);
  file.section("stress", state.stress);
  if (state.fields) file.section("fields", state.fields);
  std::vector<double> turnover;
  for (const double* number : turnover_of(state)) turnover.push_back(*number);
  file.section("turnover", turnover);
  WorldSections::write(file, engine);
  file.close();
}

SceneRun load_checkpoint(const std::filesystem::path& path, const SceneOptions& options) {
  return load_from(path, path.string(), options);
}

SceneRun load_checkpoint_bytes(std::string_view bytes, const SceneOptions& options) {
  return load_from(checkpoint::SectionReader::InMemory{bytes}, "the saved world", options);
}

}  // namespace carom
