// measure(): the command's meters and table writers, with the tables going to memory.
#include <csv.h>
#include <fmt/format.h>

#include <charconv>

#include <carom/measure.hpp>

#include "import/spelling.hpp"
#include "library/provenance.hpp"
#include "measure/stress.hpp"
#include "model/validation.hpp"
#include "output/measure_tables.hpp"
#include "output/table_defaults.hpp"
#include "output/tables.hpp"
#include "world/world_state.hpp"

namespace carom {
namespace {

void check_whole(std::string_view name, std::int64_t value, std::int64_t least, std::int64_t most) {
  if (value >= least && value <= most) return;
  throw InputError(fmt::format("{} must be from {} to {}, not {}", name, least, most, value));
}

void check_options(const MeasureOptions& options) {
  apply_rule(rule::positive, "sample_every", options.sample_every);
  apply_rule(rule::positive, "rdf_range", options.rdf_range);
  check_whole("samples_per_decade", options.samples_per_decade, 0, kMaxSamplesPerDecade);
  check_whole("bins", options.bins.value_or(1), 1, kMaxBins);
  const auto [columns, rows] = options.grid.value_or(std::array{1, 1});
  check_whole("the columns of grid", columns, 1, kMaxCells);
  check_whole("the rows of grid", rows, 1, kMaxCells / columns);
}

class TableOpener {
 public:
  TableOpener(const Engine& engine, const MeasureOptions& options, double from, double until, const RateMeter& rates)
      : engine_(engine), options_(options), from_(from), until_(until), rates_(rates) {
    const double duration = until - engine.time();
    interval_ = options.sample_every.value_or(default_sample_interval(duration, options.samples_per_decade));
    if (options.samples_per_decade == 0) check_sample_count("sample_every", interval_, duration);
  }

  [[nodiscard]] std::unique_ptr<Observer> open(std::string_view name, const OutputTarget& target) const {
    using Of = HistogramWriter::Of;
    const double now = engine_.time();
    if (name == "series") return std::make_unique<SeriesWriter>(target, engine_, clock(now), rates_);
    if (name == "rdf") {
      return std::make_unique<HistogramWriter>(target, Of::distances, clock(from_),
                                               histogram(distance_range(engine_, options_.rdf_range, "")));
    }
    if (name == "speeds") return std::make_unique<HistogramWriter>(target, Of::speeds, clock(from_), histogram(0));
    if (name == "msd") return std::make_unique<DisplacementWriter>(target, clock(from_), Displacements({from_}));
    if (name == "psi6") return std::make_unique<BondOrderWriter>(target, clock(now));
    if (name == "fields") {
      const std::array grid = options_.grid.value_or(default_grid(engine_, ""));
      return std::make_unique<FieldWriter>(target, clock(from_), blank_fields(grid));
    }
    if (name == "events") return std::make_unique<EventWriter>(target, engine_);
    if (name == "contacts") return std::make_unique<ContactWriter>(target);
    if (name == "final") return std::make_unique<FinalWriter>(target);
    const std::vector<std::string_view> names{"series", "rdf",    "speeds",   "msd",  "psi6",
                                              "fields", "events", "contacts", "final"};
    throw InputError(fmt::format("there is no table named {}; {}", in_quotes(name), spelling_hint(name, names)));
  }

 private:
  [[nodiscard]] SampleClock clock(double origin) const {
    return {{interval_, options_.samples_per_decade, origin}, engine_.time(), until_};
  }
  [[nodiscard]] Histogram histogram(double range) const {
    return {.range = range, .counts = std::vector<std::int64_t>(options_.bins.value_or(kDefaultBins) + 1)};
  }

  const Engine& engine_;
  const MeasureOptions& options_;
  double from_;
  double until_;
  const RateMeter& rates_;
  double interval_;
};

/// Numbers are written so that they read back to the bit.
void read_columns(Table& table) {
  struct Reader {
    Table& table;
    std::size_t column = 0;
    bool is_past_titles = false;
  } reader{table};
  const auto take_cell = [](void* text, std::size_t length, void* data) {
    Reader& self = *static_cast<Reader*>(data);
    const std::string_view cell(static_cast<const char*>(text), length);
    if (!self.is_past_titles) {
      self.table.titles.emplace_back(cell);
      self.table.columns.emplace_back();
      return;
    }
    double value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + length, value);
    const bool is_number = error == std::errc{} && end == cell.data() + length;
    self.table.columns[self.column++].push_back(is_number ? value : std::numeric_limits<double>::quiet_NaN());
  };
  const auto end_row = [](int /*terminator*/, void* data) {
    static_cast<Reader*>(data)->column = 0;
    static_cast<Reader*>(data)->is_past_titles = true;
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  if (csv_parse(&parser, table.csv.data(), table.csv.size(), take_cell, end_row, &reader) < table.csv.size()) {
    throw std::bad_alloc();
  }
}

}  // namespace

std::span<const double> Table::operator[](std::string_view title) const {
  if (const auto found = std::ranges::find(titles, title); found != titles.end())
    return columns[found - titles.begin()];
  const std::vector<std::string_view> all(titles.begin(), titles.end());
  throw InputError(fmt::format("there is no column named {}; {}", in_quotes(title), spelling_hint(title, all)));
}

Measurements measure(World& world, double duration, const MeasureOptions& options) {
  validate_time("duration", duration, 0);
  check_options(options);
  const double until = world.time() + duration;
  const double from = options.measure_from.value_or(world.time());
  validate_time("measure_from", from, world.time());
  if (!(from < until)) throw InputError("duration must reach past the start of the averages, to average over it");

  const Engine& engine = Engine::of(world);
  PressureMeter pressure(from);
  StressMeter stress(from);
  RateMeter rates(engine, from, options.side_forces.value_or(Provenance::of(world).run.side_forces));
  std::vector<Observer*> observers{&pressure, &stress, &rates};
  Measurements result;
  const TableOpener opener(engine, options, from, until, rates);
  std::vector<std::unique_ptr<Observer>> writers;
  for (const std::string& name : options.tables) {
    if (result.tables.contains(name)) continue;
    writers.push_back(opener.open(name, OutputTarget::in_memory(result.tables[name].csv)));
    observers.push_back(writers.back().get());
  }
  WorldState::of(world).advance_to(until, observers);

  if (const auto estimate = pressure.estimate(engine)) {
    const Virial mean = stress.estimate(engine, estimate->mean).value();
    result.pressure = {estimate->mean, estimate->error, {{{mean.xx(), mean.xy()}, {mean.xy(), mean.yy()}}}};
  }
  if (const auto means = rates.estimate(engine)) {
    result.collision_rate = means->collision_rate;
    for (std::size_t gauge = 0; gauge < means->forces.size(); ++gauge) {
      result.forces[rates.gauge_names()[gauge]] = means->forces[gauge];
    }
  }
  for (auto& entry : result.tables) read_columns(entry.second);
  return result;
}

}  // namespace carom
