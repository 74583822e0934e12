// The tables of measurements that a run can be asked for.
#pragma once

#include "measure/displacement.hpp"
#include "measure/fields.hpp"
#include "output/output_file.hpp"
#include "world/run.hpp"

namespace carom {

/// A histogram that gathers the samples of a whole run, and is written at its end.
class HistogramWriter : public Observer {
 public:
  enum class Of : std::uint8_t { distances, speeds };

  HistogramWriter(OutputTarget target, Of subject, SampleClock clock, Histogram histogram)
      : target_(std::move(target)), subject_(subject), clock_(clock), histogram_(std::move(histogram)) {}
  [[nodiscard]] double next_sample_time() const override { return clock_.next(); }
  void sample(const Engine& engine) override;
  void save(RunState& state) override { (subject_ == Of::distances ? state.distances : state.speeds) = histogram_; }
  void finish(const Engine& engine) override;

 private:
  OutputTarget target_;
  Of subject_;
  SampleClock clock_;
  Histogram histogram_;
};

/// Likewise for the fields.
class FieldWriter : public Observer {
 public:
  FieldWriter(OutputTarget target, SampleClock clock, FieldSums sums)
      : target_(std::move(target)), clock_(clock), sums_(std::move(sums)) {}
  [[nodiscard]] double next_sample_time() const override { return clock_.next(); }
  void sample(const Engine& engine) override;
  [[nodiscard]] bool wants_events(const Engine& /*engine*/) const override { return sums_.samples > 0; }
  void record(const Engine& engine, std::span<const EventRecord> events) override {
    add_hits(engine.model(), events, sums_);
  }
  void save(RunState& state) override { state.fields = sums_; }
  void finish(const Engine& engine) override;

 private:
  OutputTarget target_;
  SampleClock clock_;
  FieldSums sums_;
};

class BondOrderWriter : public Observer {
 public:
  BondOrderWriter(const OutputTarget& target, SampleClock clock);
  [[nodiscard]] double next_sample_time() const override { return clock_.next(); }
  void sample(const Engine& engine) override;
  void finish(const Engine& /*engine*/) override { file_.close(); }

 private:
  OutputFile file_;
  SampleClock clock_;
};

class DisplacementWriter : public Observer {
 public:
  DisplacementWriter(const OutputTarget& target, SampleClock clock, Displacements displacements);
  [[nodiscard]] double next_sample_time() const override { return clock_.next(); }
  void sample(const Engine& engine) override;
  [[nodiscard]] bool wants_events(const Engine& engine) const override { return Displacements::needs_events(engine); }
  [[nodiscard]] bool wants_pairs() const override { return false; }
  void record(const Engine& engine, std::span<const EventRecord> events) override {
    displacements_.record(engine.model(), events, engine.ranks());
  }
  void save(RunState& state) override { state.displacements = displacements_.state(); }
  void finish(const Engine& /*engine*/) override { file_.close(); }

 private:
  OutputFile file_;
  SampleClock clock_;
  Displacements displacements_;
};

}  // namespace carom
