#include "output/tables.hpp"

#include "import/cells.hpp"
#include "measure/totals.hpp"
#include "parallel/loops.hpp"

namespace carom {
namespace {

constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

/// Formats rows on the world's threads, a bounded number at a time, and writes them in order.
template <class Item, class AddRow>
void write_rows(const Engine& engine, OutputFile& file, std::span<const Item> items, const AddRow& add_row) {
  constexpr std::size_t kRowsAtOnce = 32 * kIndicesPerRun;
  while (!items.empty()) {
    const auto batch = items.first(std::min(items.size(), kRowsAtOnce));
    std::vector<CsvText> pieces(run_count(std::ssize(batch)));
    engine.execute([&] {
      for_each_in_runs(std::ssize(batch), [&](std::int64_t row) { add_row(pieces[row / kIndicesPerRun], batch[row]); });
    });
    for (const CsvText& piece : pieces) file.write(piece.text());
    items = items.subspan(batch.size());
  }
}

/// In a column that also holds ids, a name must not read as one.
std::string fixed_name(const Engine& engine, Party party) {
  std::string name = engine.name_of(party);
  if (numbers_in(name).size() != 1) return name;
  const Fixture& fixture = engine.model().fixtures.fixture_of(party);
  return fmt::format("{}.{}", fixture.kind(), fixture.number);
}

void add_event_row(const Engine& engine, CsvText& csv, const EventRecord& event) {
  const Model& model = engine.model();
  const Party a = event.after[0].id;
  const Party b = event.after[0].partner;
  if (event.kind == EventKind::crossing) return;
  const bool is_pair = event.kind == EventKind::pair;
  const double time = event.after[0].time;
  csv << time << a;
  if (is_pair) {
    csv << b;
  } else {
    csv << fixed_name(engine, b);
  }
  csv << model.box.wrapped(event.outcome.point) << event.outcome.normal << event.outcome.impulse;
  csv << model.velocity_at(event.before[0], time) << (is_pair ? model.velocity_at(event.before[1], time) : Vec2{});
  csv << event.after[0].velocity << (is_pair ? event.after[1].velocity : Vec2{});
  csv << engine.name_of(a) << engine.name_of(b);
  csv.end_row();
}

std::string series_heading(const Engine& engine, const RateMeter& rates) {
  CsvText csv;
  csv << "collision_rate";
  for (const std::string& name : rates.gauge_names()) csv << name + "_fx" << name + "_fy";
  if (engine.has_turnover()) csv << "balls";
  for (const SensorCount& count : engine.sensor_counts()) csv << count.name + "_entered" << count.name + "_left";
  csv.end_row();
  return fmt::format("time,kinetic_energy,potential_energy,px,py,collisions,temperature,pressure,{}", csv.text());
}

}  // namespace

void FinalWriter::finish(const Engine& engine) {
  OutputFile file(target_, OutputFile::Mode::whole);
  file.write(fmt::format("{}\n", kBodyColumns));
  engine.visit_in_id_order([&](std::span<const BodyState> bodies) {
    write_rows(engine, file, bodies, [&](CsvText& csv, const BodyState& body) {
      add_body_cells(csv, engine.model().species[body.species], body);
      csv.end_row();
    });
  });
  file.close();
}

void ContactWriter::finish(const Engine& engine) {
  const std::vector<ContactForce> contacts = engine.contacts();
  OutputFile file(target_, OutputFile::Mode::whole);
  file.write("a,b,x,y,normal_x,normal_y,force_x,force_y,normal_force,tangent_force,overlap,a_name,b_name\n");
  write_rows(engine, file, std::span(contacts), [&](CsvText& csv, const ContactForce& contact) {
    csv << contact.a;
    is_body(contact.other) ? csv << contact.other : csv << fixed_name(engine, contact.other);
    csv << contact.point << contact.normal << contact.force << -dot(contact.normal, contact.force)
        << cross(contact.normal, contact.force) << contact.overlap;
    csv << engine.name_of(contact.a) << engine.name_of(contact.other);
    csv.end_row();
  });
  file.close();
}

SeriesWriter::SeriesWriter(const OutputTarget& target, const Engine& engine, SampleClock clock, const RateMeter& rates,
                           SeriesState last)
    : file_(target, series_heading(engine, rates)), clock_(clock), rates_(rates), last_(std::move(last)) {}

void SeriesWriter::sample(const Engine& engine) {
  const Totals totals = totals_.read(engine);
  CsvText csv;
  csv << engine.time() << totals.kinetic_energy << totals.potential_energy << totals.momentum
      << engine.tally().pair_collisions + engine.tally().wall_collisions << totals.temperature
      << next_pressure(engine, totals);
  const Rates rates = next_rates(engine);
  csv << rates.collision_rate;
  for (const Vec2 force : rates.forces) csv << force;
  if (engine.has_turnover()) csv << totals.balls;
  for (const SensorCount& count : engine.sensor_counts()) csv << count.entered << count.left;
  csv.end_row();
  file_.write(csv.text());
  file_.flush();
  clock_.tick();
}

double SeriesWriter::next_pressure(const Engine& engine, const Totals& totals) {
  if (!engine.model().box.size) return kNone;
  const PressureReading now = read_pressure(engine, totals);
  const auto last = std::exchange(last_.pressure, now);
  return last ? pressure_integral(*last, now) / (now.time - last->time) : kNone;
}

Rates SeriesWriter::next_rates(const Engine& engine) {
  const auto last = std::exchange(last_.rates, rates_.read(engine));
  if (last) return rates_between(engine, *last, *last_.rates);
  return {kNone, std::vector(rates_.gauge_names().size(), Vec2{kNone, kNone})};
}

EventWriter::EventWriter(const OutputTarget& target, const Engine& engine)
    : file_(target,
            "time,a,b,x,y,normal_x,normal_y,impulse_x,impulse_y,a_vx_before,a_vy_before,b_vx_before,b_vy_before,"
            "a_vx_after,a_vy_after,b_vx_after,b_vy_after,a_name,b_name\n"),
      from_(target.kept > 0 ? 0 : engine.time()) {}

void EventWriter::record(const Engine& engine, std::span<const EventRecord> events) {
  write_rows(engine, file_, events, [&](CsvText& csv, const EventRecord& event) {
    if (event.after[0].time >= from_) add_event_row(engine, csv, event);
  });
}

}  // namespace carom
