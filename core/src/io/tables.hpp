// The tables that a run can write: its last state, its totals over time, and its collisions.
#pragma once

#include "io/csv.hpp"
#include "io/output_file.hpp"
#include "measure/pressure.hpp"

namespace carom {

class FinalWriter : public Observer {
 public:
  explicit FinalWriter(std::filesystem::path path) : path_(std::move(path)) {}
  void finish(const Engine& engine) override;

 private:
  std::filesystem::path path_;
};

class SeriesWriter : public Observer {
 public:
  SeriesWriter(const std::filesystem::path& path, SampleClock clock);
  [[nodiscard]] double next_sample_time() const override { return clock_.next(); }
  void sample(const Engine& engine) override;
  void finish(const Engine& /*engine*/) override { file_.close(); }

 private:
  /// The mean since the last row. Not a number in the first row and in open space.
  double next_pressure(const Engine& engine);

  OutputFile file_;
  SampleClock clock_;
  std::optional<PressureReading> last_reading_;
};

class EventWriter : public Observer {
 public:
  explicit EventWriter(const std::filesystem::path& path);
  [[nodiscard]] bool wants_events() const override { return true; }
  void record(const Engine& engine, std::span<const EventRecord> events) override;
  void finish(const Engine& /*engine*/) override { file_.close(); }

 private:
  OutputFile file_;
};

}  // namespace carom
