// The tables that a run can write: its last state, its totals over time, and its collisions.
#pragma once

#include "measure/pressure.hpp"
#include "measure/rates.hpp"
#include "measure/totals.hpp"
#include "output/csv.hpp"
#include "output/output_file.hpp"

namespace carom {

class FinalWriter : public Observer {
 public:
  explicit FinalWriter(OutputTarget target) : target_(std::move(target)) {}
  void finish(const Engine& engine) override;

 private:
  OutputTarget target_;
};

/// The contacts of the last state.
class ContactWriter : public Observer {
 public:
  explicit ContactWriter(OutputTarget target) : target_(std::move(target)) {}
  void finish(const Engine& engine) override;

 private:
  OutputTarget target_;
};

class SeriesWriter : public Observer {
 public:
  SeriesWriter(const OutputTarget& target, const Engine& engine, SampleClock clock, const RateMeter& rates,
               SeriesState last = {});
  [[nodiscard]] double next_sample_time() const override { return clock_.next(); }
  void sample(const Engine& engine) override;
  void save(RunState& state) override { state.series = last_; }
  void finish(const Engine& /*engine*/) override { file_.close(); }

 private:
  /// The mean since the last row. Not a number in the first row and in open space.
  double next_pressure(const Engine& engine, const Totals& totals);
  /// The means since the last row. Not numbers in the first.
  Rates next_rates(const Engine& engine);

  OutputFile file_;
  SampleClock clock_;
  const RateMeter& rates_;
  SeriesState last_;
  RunningTotals totals_;
};

class EventWriter : public Observer {
 public:
  EventWriter(const OutputTarget& target, const Engine& engine);
  [[nodiscard]] bool wants_events(const Engine& /*engine*/) const override { return true; }
  void record(const Engine& engine, std::span<const EventRecord> events) override;
  void save(RunState& /*state*/) override { file_.flush(); }
  void finish(const Engine& /*engine*/) override { file_.close(); }

 private:
  OutputFile file_;
  /// The contact solver reports a slice whole, and so once more what a run that ended within it has written.
  double from_;
};

}  // namespace carom
