#include "output/measure_tables.hpp"

#include <numeric>

#include "measure/structure.hpp"
#include "output/csv.hpp"

namespace carom {
namespace {

/// Rows of: the middle of a bin, its value, its count and its edges.
void add_bin_rows(CsvText& csv, const Histogram& histogram, std::span<const double> values) {
  for (std::size_t bin = 0; bin < histogram.bins(); ++bin) {
    const double low = histogram.edge(bin);
    const double high = histogram.edge(bin + 1);
    csv << (low + high) / 2 << values[bin] << histogram.counts[bin] << low << high;
    csv.end_row();
  }
}

std::vector<double> probability_densities(const Histogram& histogram) {
  const auto total = std::accumulate(histogram.counts.begin(), histogram.counts.end(), std::int64_t{0});
  std::vector<double> values;
  for (const std::int64_t count : histogram.counts) {
    values.push_back(count == 0 ? 0 : static_cast<double>(count) / static_cast<double>(total) / histogram.edge(1));
  }
  return values;
}

}  // namespace

void HistogramWriter::sample(const Engine& engine) {
  subject_ == Of::distances ? count_distances(engine, histogram_) : count_speeds(engine, histogram_);
  clock_.tick();
}

void HistogramWriter::finish(const Engine& engine) {
  const bool of_distances = subject_ == Of::distances;
  CsvText csv;
  if (histogram_.samples > 0) {
    add_bin_rows(csv, histogram_,
                 of_distances ? radial_distribution(engine, histogram_) : probability_densities(histogram_));
  }
  OutputFile file(target_, OutputFile::Mode::whole);
  file.write(of_distances ? "r,g,count,r_low,r_high\n" : "speed,density,count,speed_low,speed_high\n");
  file.write(csv.text());
  file.close();
}

void FieldWriter::sample(const Engine& engine) {
  sample_fields(engine, sums_);
  clock_.tick();
}

void FieldWriter::finish(const Engine& engine) {
  OutputFile file(target_, OutputFile::Mode::whole);
  file.write("x,y,density,mass_density,area_fraction,vx,vy,temperature,stress_xx,stress_xy,stress_yy\n");
  CsvText csv;
  for (std::size_t cell = 0; cell < sums_.cells.size() && sums_.samples > 0; ++cell) {
    const FieldValues mean = field_values(engine, sums_, cell);
    csv.clear();
    csv << mean.centre << mean.density << mean.mass_density << mean.area_fraction << mean.velocity << mean.temperature
        << mean.stress.xx() << mean.stress.xy() << mean.stress.yy();
    csv.end_row();
    file.write(csv.text());
  }
  file.close();
}

BondOrderWriter::BondOrderWriter(const OutputTarget& target, SampleClock clock)
    : file_(target, "time,psi6,psi6_real,psi6_imaginary,psi6_local\n"), clock_(clock) {}

void BondOrderWriter::sample(const Engine& engine) {
  const BondOrder order = bond_order(engine);
  CsvText csv;
  csv << engine.time() << length(order.mean) << order.mean << order.local;
  csv.end_row();
  file_.write(csv.text());
  file_.flush();
  clock_.tick();
}

DisplacementWriter::DisplacementWriter(const OutputTarget& target, SampleClock clock, Displacements displacements)
    : file_(target, "time,lag,msd,msd_x,msd_y\n"), clock_(clock), displacements_(std::move(displacements)) {}

void DisplacementWriter::sample(const Engine& engine) {
  const Vec2 squares = displacements_.mean_squares(engine);
  CsvText csv;
  csv << engine.time() << engine.time() - displacements_.state().origin << squares.x + squares.y << squares;
  csv.end_row();
  file_.write(csv.text());
  file_.flush();
  clock_.tick();
}

}  // namespace carom
